# A module, and how well the agent does at it.
string name
float64 competence  # Its recent success in practice.
float64[] success   # At each evaluation so far.
string[] plan       # The modules that lead to it, and last itself.
float64 tolerance   # The distance within which its goal is met.
# Only from list_skills in serve mode: the box of goals that it takes now, in the frame `scene`.
geometry_msgs/Point goal_low
geometry_msgs/Point goal_high
