# Reach, push, pick and stack, as in CURIOUS. docs/cubes.md explains the numbers.
format: 1

objects:
  cube_a: &cube
    shape: box
    size: 0.05
    mass: 2
    start: &near {x: [1.192, 1.492], y: [0.599, 0.899]}
  cube_b: *cube
spacing: 0.1
mirror: true

modules:
  reach:
    moves: gripper
    goal: &above {<<: *near, z: [0.425, 0.875]}
  push:
    moves: cube_a
    goal: *near
  pick:
    moves: cube_a
    goal: *above
  stack:
    moves: cube_a
    relative_to: cube_b
    follow: true
    goal: {z: 0.05}
    gripper_clearance: 0.06

distractors:
  count: 0
  start:
    - {x: [1.79, 1.81], y: [0.98, 1.02]}
    - &crowd {x: [1.79, 1.81], y: [0.78, 0.82]}
    - {x: [1.89, 1.91], y: [0.88, 0.92]}
    - {x: [1.89, 1.91], y: [0.68, 0.72]}
    - *crowd
  drift: 0.005
  goal: *near

hints:
  push: {after: reach}
  pick: {after: reach}
  stack: {after: reach}
