# From the policy, in answer to the states with this round and step.
std_msgs/Header header
string run_id
uint32 round
uint32 step
FloatArray actions  # (W, A), in [-1, 1]. In serve mode, (0, A) is to stand still and keep the grip.
