# The Cartesian impedance example of franka_ros2 (its jazzy branch), on an FR3.
# Copy this file, and put in your own measures. See docs/robot.md.
#
# AS PUBLISHED, THAT CONTROLLER MOVES BY ITSELF: in every cycle, updateMotionTarget() replaces the
# target with a point on its own arc, and no stop of ours can hold it. Take that call out of
# update() first.
format: 1

base: {frame: fr3_link0, position: [0.85, 0.75, 0.4], yaw: 0}

arm:
  command: pose
  topic: cartesian_impedance_example_controller/equilibrium_pose
  pose: {topic: franka_robot_state_broadcaster/current_pose}
  orientation: {x: 1, y: 0, z: 0, w: 0}

gripper:
  action: franka_gripper/gripper_action
  joint_states: franka_gripper/joint_states
  joint: fr3_finger_joint1
  open: 0.039  # It refuses a goal beyond its measured width, which may be just under 0.08.
  closed: 0
  gap: 0.078

# Your tracker. Each pose is of the object's origin, with the axes that it has in the scene file.
objects:
  hook: {topic: tracker/hook}
  box: {topic: tracker/box}

workspace: {x: [1.08, 1.54], y: [0.38, 1.12], z: [0.41, 0.92]}
limits: {speed: 0.25, acceleration: 2.5, angular_speed: 0.5, grip_force: 70, lead: 0.02}
