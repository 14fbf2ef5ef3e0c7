# From the world, at every step. A round is one episode in each world.
std_msgs/Header header
string run_id
uint32 round  # With step, the sequence number.
uint32 step
FloatArray observations  # (W, D)
FloatArray goals         # (W, N, K): the goal that this episode offers each module.
bool[] failed            # (W): the world has broken down, and its episode is void.
