"""Train with a callback, load the policy, and act with it: python train_and_act.py [STEPS]"""

import sys

import gymnasium

import curious_agent


def show(status: curious_agent.Status) -> None:
    competence = status.progress.competence.round(2).tolist()
    print(f"{status.steps:,} steps:", dict(zip(status.modules, competence, strict=True)))


steps = int(sys.argv[1]) if sys.argv[1:] else 200_000
status = curious_agent.train("hook", steps=steps, target=0.9, watch=show)

policy = curious_agent.load_policy(status.folder)
env = gymnasium.make("sim_bridge:CuriousHook-v0", module="box")
observation, info = env.reset(seed=0)
pull_box, ended = policy.skill("box"), False
while not ended:
    observation, _, terminated, truncated, info = env.step(pull_box(observation))
    ended = terminated or truncated
print("The box is at its goal:", info["is_success"])
