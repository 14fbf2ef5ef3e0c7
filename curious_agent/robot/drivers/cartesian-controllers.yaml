# cartesian_controllers (its ros2 branch), with gripper_controllers for the fingers.
# Copy this file, and put in your own frames, measures and joint. See docs/robot.md.
format: 1

# The frame must be the controller's robot_base_link: it ignores a target in any other.
base: {frame: base_link, position: [0.85, 0.75, 0.4], yaw: 0}

# Set the controller's solver.publish_state_feedback to true, or there is no current_pose.
arm:
  command: pose
  topic: cartesian_motion_controller/target_frame
  pose: {topic: cartesian_motion_controller/current_pose}
  orientation: {x: 1, y: 0, z: 0, w: 0}

gripper: {action: gripper_controller/gripper_cmd, joint: finger_joint, open: 0.05, closed: 0, gap: 0.1}

# Your tracker. Each pose is of the object's origin, with the axes that it has in the scene file.
objects:
  hook: {topic: tracker/hook}
  box: {topic: tracker/box}

workspace: {x: [1.08, 1.54], y: [0.38, 1.12], z: [0.41, 0.92]}
limits: {speed: 0.25, acceleration: 2.5, angular_speed: 0.5, grip_force: 70, lead: 0.02}
