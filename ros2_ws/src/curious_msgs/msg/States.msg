# From the world, at every step. A round is one episode in each world.
std_msgs/Header header
string run_id
uint32 round  # With step, the sequence number.
uint32 step
FloatArray observations  # (W, D)
FloatArray goals         # (W, N, K): the goal that each module is offered now.
int32[] elapsed          # (W): control steps played. A world whose episode has ended stands still.
bool[] succeeded         # (W): the world's own verdict on the goal that it judges.
bool[] lost              # (W): the world has ended the episode for good, and not by a success.
bool[] failed            # (W): the world has broken down, and its episode is void. A robot is not active.
