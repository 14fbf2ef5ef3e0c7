# MoveIt Servo (its jazzy branch), with the names of MoveIt's Panda.
# Copy this file, and put in your own frames, measures and joint. See docs/robot.md.
format: 1

base: {frame: panda_link0, position: [0.85, 0.75, 0.4], yaw: 0}

# Set Servo's command_in_type to speed_units, and switch it to twists before you activate:
#   ros2 service call /servo_node/switch_command_type moveit_msgs/srv/ServoCommandType "{command_type: 1}"
# The frame is yours to add, between the fingertips. It must come at 30 Hz or more, which is above
# robot_state_publisher's default publish_frequency.
arm:
  command: twist
  topic: servo_node/delta_twist_cmds
  times_out_after: 0.1  # Servo's incoming_command_timeout.
  pose: {frame: panda_hand_tcp}
  orientation: {x: 1, y: 0, z: 0, w: 0}

gripper: {action: panda_hand_controller/gripper_cmd, joint: panda_finger_joint1, open: 0.04, closed: 0, gap: 0.08}

# Your tracker. Each pose is of the object's origin, with the axes that it has in the scene file.
objects:
  hook: {frame: hook}
  box: {frame: box}

workspace: {x: [1.08, 1.54], y: [0.38, 1.12], z: [0.41, 0.92]}
limits: {speed: 0.25, acceleration: 2.5, angular_speed: 0.5, grip_force: 70, lead: 0.02}
