# From the policy, at the end of a round. W counts only the worlds that did not fail.
std_msgs/Header header
string run_id
uint32 round
FloatArray observations  # (W, T + 1, D)
FloatArray actions       # (W, T, A)
FloatArray goals         # (W, N, K): the goal that the world offered each module.
int32[] modules          # (W): the chosen module.
bool[] self_evaluation   # (W)
