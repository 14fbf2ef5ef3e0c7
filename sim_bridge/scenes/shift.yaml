# The perturbation of CURIOUS: after a while, one cube's position reads wrong. See docs/cubes.md.
format: 1

objects:
  cube_a: &cube
    shape: box
    size: 0.05
    mass: 2
    start: &near {x: [1.192, 1.492], y: [0.599, 0.899]}
  cube_b: *cube
  cube_c: *cube
spacing: 0.1

modules:
  reach:
    moves: gripper
    goal: {<<: *near, z: [0.425, 0.875]}
  push_a:
    moves: cube_a
    goal: *near
  hold:
    moves: cube_a
    relative_to: cube_b
    follow: true
    goal: {z: [0.05, 0.45]}
  push_c:
    moves: cube_c
    goal: *near

sensor_shift: {object: cube_c, offset: [0.05, 0, 0], step: 400_000}

hints:
  push_a: {after: reach}
  hold: {after: reach}
  push_c: {after: reach}
