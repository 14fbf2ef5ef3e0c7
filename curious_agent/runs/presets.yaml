# Settings that take the place of the defaults: first those for a kind of world, then an agent's,
# then that agent's for that kind. docs/agents.md gives the reasons.
worlds:
  # Only its scales and its scoring. Nothing here tells what the modules are.
  arena:
    worlds: 16
    stop: {steps: 1_200_000, target: 0.65}
    scene: {hold: 10}
    evaluation: {every: 51_200, episodes: 20}
    selector: {self_evaluations: 0, window: 10}
    planner: {follow: true}
    exploration: {guidance: 1, hand_over: 1}
    replay: {moved_steps: 0.8, future_goals: 0.6, capacity: 1_000_000}
    learner:
      {width: 64, updates_per_action: 0.8, discount: 0.95, action_penalty: 0.01, offset_weight: 0}

  # Their steps are slow and come one world at a time, so more is learned from each.
  foreign:
    worlds: 16
    evaluation: {episodes: 20}
    replay: {future_goals: 0.7}
    learner: {updates_per_action: 1}

agents:
  default: {}

  # Other kinds of world already learn this much from each step.
  frugal:
    arm:
      learner: {updates_per_action: 0.5}

  oracle:
    all:
      planner: {graph: given, sub_goals: given}

  curious:
    all: &curious
      selector: {rule: proportional, uniform_share: 0.4, self_evaluations: 0.1}
      planner: {graph: none, sub_goals: random, follow: false}
      surprise: {enabled: false}
      exploration: {random_actions: 0.3}
      replay: {future_goals: 1, played_goals: 0.2, moved_episodes: 1}

  random-modules:
    all: &random
      <<: *curious
      selector: {rule: proportional, uniform_share: 1, self_evaluations: 0.1}

  experts:
    all:
      <<: *random
      replay: {future_goals: 0.8, moved_episodes: 1}
      learner: {networks: per-module}

  her:
    all:
      <<: *random
      replay: {future_goals: 0.8, moved_episodes: 0}
      learner: {networks: all-goals}

  cwyc:
    all:
      selector: {rule: bandit, uniform_share: 0.05, window: 10, self_evaluations: 0}
      planner: {graph: timing, sub_goals: relational, follow: true, exploration: 0.05}
      surprise: {warm_up: 8, layers: 4, width: 100, updates: 100, memory: 50_000, min_deviation: 0.2}
      exploration: {guidance: 1, hand_over: 1}
      learner: {networks: per-module}
    arena:
      planner: {exploration: 0.1}
      surprise: {threshold: 5, min_deviation: 0.01}
      scene: {reward: dense}
      exploration: &own_noise {random_actions: 0}
      replay: &as_played {hindsight: false}
      learner: &sac {algorithm: sac, networks: per-module, critics: 2}

  ddpg-her:
    all: &baseline
      selector: {uniform_share: 1, self_evaluations: 0}
      planner: {graph: none, sub_goals: random, follow: false}
      surprise: {enabled: false}
      learner: {networks: per-module}

  sac:
    all: &soft
      <<: *baseline
      exploration: *own_noise
      replay: *as_played
      learner: *sac
    arm: &cool
      learner: {temperature: 0.03}
    arena: &dense
      scene: {reward: dense}

  icm-s:
    all: {<<: *soft, surprise: {reward: surprise}}
    arm: {<<: *cool, surprise: {reward_weight: 0.3}}
    arena: *dense

  icm-e:
    all: {<<: *soft, surprise: {reward: error}}
    arm: {<<: *cool, surprise: {reward_weight: 0.2}}
    arena: *dense

  hiro:
    all:
      <<: *baseline
      replay: *as_played
      learner:
        {algorithm: hiro, networks: per-module, critics: 2, target_noise: 0.2, clip_targets: false,
         action_penalty: 0.01, rest_penalty: 0}
    arena: *dense

# For `explore`. docs/explore.md gives the reasons.
exploring:
  pictures:
    worlds: 8
    ppo: {steps: 128, epochs: 4, learning_rate: 2.5e-4, discount: 0.99, clip: 0.1}
    curiosity: {batch_size: 64}
  curious-on-vectors:
    ppo: {epochs: 4, learning_rate: 2e-3, discount: 0.9, entropy_weight: 0.03, width: 128}
    curiosity: {epochs: 4, learning_rate: 3e-3, samples: 8}
