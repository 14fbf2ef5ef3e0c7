# From the policy, at the end of a round. W counts only the worlds that did not fail.
std_msgs/Header header
string run_id
uint32 round
uint32 steps             # Control steps played in the round, by all worlds.
FloatArray observations  # (W, T + 1, D)
FloatArray actions       # (W, T, A)
FloatArray goals         # (W, T + 1, N, K): the goal that the world offered each module.
IntArray plans           # (W, L), as in Tasks.
IntArray stages          # (W, T): how far each plan had got when each action was taken.
IntArray pursued         # (W, T): the module that each action was for.
FloatArray aims          # (W, T, K): the goal that each action was for.
bool[] self_evaluation   # (W)
int32[] lengths          # (W): actions taken. What follows them is padding.
bool[] succeeded         # (W), as in the last States.
bool[] lost              # (W), likewise.
uint32 diverged          # Worlds that failed, and are left out.
