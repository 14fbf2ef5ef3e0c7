# A scene for the benchmarks alone: other shapes, masses and noise than any that was tuned on.
objects:
  can: {shape: cylinder, size: [0.045, 0.06], mass: [0.3, 0.6]}
  bar: {shape: box, size: [0.1, 0.04, 0.04], mass: 1}
  ball: {shape: sphere, size: 0.05, mass: 0.2}
spacing: 0.1
sensor_noise: 0.001
modules:
  reach: {moves: gripper, goal: {x: [1.2, 1.5], y: [0.6, 0.9], z: [0.43, 0.7]}}
  lift: {moves: can, goal: {z: [0.5, 0.65]}}
  slide: {moves: bar, goal: {x: [1.2, 1.5], y: [0.6, 0.9]}}
