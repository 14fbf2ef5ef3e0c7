# From the learner, as it starts: all that the other nodes need in order to join the run.
std_msgs/Header header
string run_id  # New at each start of a learner. Messages with another id are ignored.
string json    # The config, the scene, the world's modules and sizes, and the first round.
uint8[] selector_state  # In safetensors format.
