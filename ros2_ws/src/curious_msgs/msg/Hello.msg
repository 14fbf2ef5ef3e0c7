# From a node that has started, or that cannot finish its round. The run is briefed afresh.
std_msgs/Header header
string node
