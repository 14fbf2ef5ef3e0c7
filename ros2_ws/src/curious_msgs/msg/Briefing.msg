# From the learner or, in serve mode, the policy: all that the other nodes need in order to join.
std_msgs/Header header
string run_id  # New in each briefing. Messages with another id are refused.
string json    # The config, the scene, the world's modules and sizes, and the first round.
uint8[] selector_state  # In safetensors format.
