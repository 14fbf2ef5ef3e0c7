objects:
  puck:
    shape: cylinder
    size: [0.07, 0.04]
    mass: [0.4, 0.6]
    friction: 0.8
    start: {x: [1.25, 1.42], y: [0.65, 0.85]}

modules:
  reach:
    moves: gripper
    goal: {x: [1.2, 1.47], y: [0.6, 0.9], z: [0.43, 0.6]}
  slide:
    moves: puck
    relative_to: puck
    goal: {x: [-0.1, 0.1], y: [-0.1, 0.1]}
    tolerance: 0.04
