# From the learner or, in serve mode, from the policy.
std_msgs/Header header
uint64[] steps  # At which each evaluation was made.
Skill[] skills
