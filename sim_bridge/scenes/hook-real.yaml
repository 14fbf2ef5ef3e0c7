# `hook` as a real arm could do it: light, slow, noisy and late. See docs/hook.md.
format: 1
episode_steps: 200
gripper_speed: 0.2
arm_force: 100
grip_force: 70
sensor_noise: 0.002
action_delay: [1, 3]
table: {x: [1.15, 2.45], y: [0.2, 1.3]}
workspace: {x: [1.1, 1.52], y: [0.4, 1.1], z: [0.42, 0.9]}

objects:
  box:
    shape: box
    size: 0.05
    mass: [0.05, 0.2]
    friction: [0.4, 0.9]
    start:
      relative_to: hook
      x: [0, 0.185]  # Any further, it would overlap the cross-piece.
      y: [0.05, 0.25]
      within: {x: [1.62, 2.45], y: [0.2, 1.3]}
  hook:
    parts:
      - {shape: box, size: [0.5, 0.04, 0.04], share: 1}
      - {shape: box, size: [0.04, 0.3, 0.04], position: [0.23, 0.17, 0], share: 1}
    mass: [0.25, 0.5]
    friction: [0.4, 0.9]
    start: {relative_to: gripper, x: [0, 0.3], y: [-0.15, 0.15]}
    tracked_point: [-0.125, 0, 0]

modules:
  reach:
    moves: gripper
    relative_to: gripper
    goal: {x: [-0.15, 0.15], y: [-0.15, 0.15], z: [-0.15, 0.15]}
  hook:
    moves: hook
    relative_to: hook
    goal: {x: [-0.15, 0.15], y: [-0.15, 0.15]}
  box:
    moves: box
    relative_to: box
    goal: {x: [-0.15, -0.06]}

hints:
  hook: {after: reach}
  box: {after: hook, offset: [-0.35, -0.15, -0.005]}
