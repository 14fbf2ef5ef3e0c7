worlds: [hook, hook-and-puck.yaml]
agents: [default, curious]
seeds: [0, 1, 2]
settings:
  stop: {steps: 160000}
grid:
  learner.width: [64, 128]
