# From the first policy at the start of a round: all that a further pair needs to play one too.
std_msgs/Header header
string run_id
uint32 round
string json      # As in Briefing.
Tasks tasks      # With each sub-goal as of an observation of zeros.
Weights weights
