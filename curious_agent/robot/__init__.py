"""Driving a real arm safely, without ROS: its driver file, its tracks, and the guard."""
