# From the selector, once it has seen the episodes of a round.
std_msgs/Header header
string run_id
uint32 round
float64[] competence  # (N): recent success in self-evaluations.
float64[] progress    # (N): absolute learning progress.
float64[] odds        # (N): the probability of each module, in acting and in replay.
int32[] predecessors  # (N): the module that the plan puts before each, or -1.
uint8[] state         # The selector's memory, for the checkpoint, in safetensors format.
