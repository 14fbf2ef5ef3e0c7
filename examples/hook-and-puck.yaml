# The hook scene, with one more object and one more module: the puck.
table: {x: [1.15, 2.45], y: [0.2, 1.3]}
workspace: {x: [1.1, 1.52], y: [0.4, 1.1], z: [0.42, 0.9]}

objects:
  box:
    shape: box
    size: 0.05
    mass: 2
    start:
      relative_to: hook
      x: [0, 0.185]
      y: [0.05, 0.25]
      within: {x: [1.62, 2.45], y: [0.2, 1.3]}
  hook:
    parts:
      - {shape: box, size: [0.5, 0.04, 0.04], share: 1}
      - {shape: box, size: [0.04, 0.3, 0.04], position: [0.23, 0.17, 0], share: 1}
    mass: 20
    start: {relative_to: gripper, x: [0, 0.3], y: [-0.15, 0.15]}
    tracked_point: [-0.125, 0, 0]
  puck:
    shape: cylinder
    size: [0.06, 0.04]
    mass: 2
    start: {x: [1.22, 1.42], y: [0.46, 0.52]}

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
  puck:
    moves: puck
    relative_to: puck
    goal: {x: [-0.1, 0.1], y: [0, 0.12]}
