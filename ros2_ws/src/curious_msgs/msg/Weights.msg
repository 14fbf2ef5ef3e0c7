# From the learner: the policy that is to play this round.
std_msgs/Header header
string run_id
uint32 round
uint8[] arrays  # In safetensors format, named as in policy.safetensors.
