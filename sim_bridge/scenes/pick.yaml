# The task, observation and actions of FetchPickAndPlace-v4. See docs/cubes.md.
format: 1
table: {x: [1.05, 1.55], y: [0.4, 1.1]}
workspace: {x: [0.9, 1.8], y: [0.2, 1.3], z: [0.3, 1.1]}  # The stock task has no limits.

objects:
  cube:
    shape: box
    size: 0.05
    mass: 2
    start: &near {x: [1.192, 1.492], y: [0.599, 0.899]}
spacing: 0.1
mirror: true

modules:
  reach:
    moves: gripper
    goal: &above {<<: *near, z: [0.425, 0.875]}
  pick:
    moves: cube
    goal: [*near, *above]

hints:
  pick: {after: reach}
