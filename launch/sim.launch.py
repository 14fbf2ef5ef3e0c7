"""Train or serve in simulation."""

from launch import LaunchDescription

from curious_ros.launching import description

ARGUMENTS = {
    "scene": "A built-in scene, a scene file or a Gymnasium id.",
    "agent": "The agent.",
    "seed": "The random seed.",
    "config": "A YAML file of settings.",
    "target": "Stop at this success on all modules.",
}
SWITCHES = {"resume": "Go on from the checkpoint in the run folder."}


def generate_launch_description() -> LaunchDescription:
    return description(ARGUMENTS, SWITCHES, mode="train")
