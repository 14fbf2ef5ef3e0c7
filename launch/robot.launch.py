"""Drive a real arm with a trained run. Nothing moves until robot_bridge is activated."""

from launch import LaunchDescription

from curious_ros.launching import description

ARGUMENTS = {"driver": "A driver file, or the name of a shipped one."}
SWITCHES = {"stand_in": "Start a simulated driver too, for a dry run."}


def generate_launch_description() -> LaunchDescription:
    return description(ARGUMENTS, SWITCHES, mode="serve", required=("driver", "run"))
