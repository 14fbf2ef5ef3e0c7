# From the selector, once it has seen the episodes of a round.
std_msgs/Header header
string run_id
uint32 round
float64[] competence  # (N): recent success.
float64[] progress    # (N): absolute learning progress.
float64[] odds        # (N): the probability of each module, in acting and in replay.
bool[] setbacks       # (N): competence has collapsed, so what was learned may no longer hold.
int32[] practised     # (N): how often each module has been chosen, self-evaluations aside.
int32[] surprises     # (N): the episodes so far with a surprise for each module.
FloatArray graph      # (N, N): how strongly the row's module calls for the column's first. Its own means none.
IntArray plans        # (N, L): the best plan for each module, as in Tasks.
FloatArray gains      # (N, L, K, D): with offsets, those plans' sub-goals: gain @ observation + offset.
FloatArray offsets    # (N, L, K)
int32[] examples      # (N): the positive examples behind the sub-goal just before each module.
FloatArray curiosity  # (W, T): an intrinsic reward for each step. Zero for most agents.
uint8[] state         # The selector's memory, for the checkpoint, in safetensors format.
