# From the selector, at the start of a round: each world's module, sub-goals and goal.
std_msgs/Header header
string run_id
uint32 round
IntArray plans    # (W, L): modules to go through. The chosen one is last, repeated to fill the row.
FloatArray goals  # (W, L, K): the sub-goals as of the first state, and last the goal.
FloatArray gains  # (W, L, K, D): each sub-goal moves by its gain times the change in the observation.
bool[] self_evaluation  # (W): played without noise, to measure competence.
