"""The ROS 2 nodes. They translate messages and call the libraries, and hold no algorithm."""
