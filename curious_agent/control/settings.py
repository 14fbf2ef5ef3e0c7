"""Settings of acting and learning."""

from typing import Literal

from pydantic import Field

from curious_agent.settings import Settings, Share


class ExplorationSettings(Settings):
    noise: float = Field(default=0.3, ge=0, le=10)
    """Standard deviation of the noise on each action."""
    persistence: Share = 0.6
    """Correlation of that noise from one action to the next."""
    random_actions: Share = 0.1
    """Share of actions that are drawn uniformly instead."""
    guidance: Share = 0.85
    """Share of steps that follow the plan's current sub-goal; the others pursue the final goal."""
    hand_over: float = Field(default=0.4, gt=0, le=100)
    """A sub-goal is done within this multiple of its module's tolerance."""


class ReplaySettings(Settings):
    capacity: int = Field(default=400_000, ge=1, le=20_000_000)
    """Steps to keep. The oldest episodes make way."""
    hindsight: bool = True
    """Replay any step for any module. Otherwise a step keeps the module and goal that it had."""
    future_goals: Share = 0.4
    """Share of samples whose goal is an outcome from later in their episode."""
    played_goals: Share = 0
    """Share of samples that keep the module and goal that they were played for after all."""
    moved_episodes: Share = 0.7
    """Share of a module's samples that come from episodes in which its outcome moved."""
    moved_steps: Share = 0
    """Share of the samples from such an episode that come from after it began to move."""
    floors: bool = True
    """With a later outcome as the goal, a clipped target is at least what the episode earned."""
    margin: Share = 0.7
    """Each sample's tolerance is cut by a random share, up to this. Not under a dense reward, nor
    on a Gymnasium id."""
    mirror: bool = True
    """Where the scene has a `mirror`, half of the samples are mirror images."""


class LearnerSettings(Settings):
    algorithm: Literal["ddpg", "sac", "hiro"] = "ddpg"
    """What trains the networks."""
    networks: Literal["shared", "per-module", "all-goals"] = "shared"
    """One M-UVFA, an actor and critic for each module, or one pair for all goals at once."""
    critics: int = Field(default=1, ge=1, le=16)
    """Targets take the lowest of their values."""
    layers: int = Field(default=3, ge=1, le=16)
    """Hidden layers of the actor and of the critic."""
    width: int = Field(default=96, ge=1, le=4096)
    """Units in each hidden layer."""
    offset_weight: float = Field(default=0.5, ge=0, le=10)
    """In their input, of the offsets in tolerances from the module's outcome to the others."""
    optimiser: Literal["soap", "adam"] = "soap"
    """`soap` is Adam along the principal axes of each layer's gradients."""
    learning_rate: float = Field(default=2e-3, gt=0, le=1e30)
    """Its step size at the start."""
    full_rate_actions: int = Field(default=64_000, ge=1)
    """After this many actions, the rate falls in inverse proportion to them, to a quarter."""
    weight_decay: float = Field(default=0.02, ge=0, le=10)
    """Each update shrinks the weights by this times the learning rate."""
    discount: float = Field(default=0.95, gt=0, lt=1)
    """Per action. Unless it is given, it is 1 - 2.5 / the actions in an episode, at least 0.9."""
    batch_size: int = Field(default=128, ge=1, le=16_384)
    """Samples in an update."""
    updates_per_action: float = Field(default=0.125, gt=0, le=100)
    """Critic updates for each action played, however long it is held."""
    actor_every: int = Field(default=2, ge=1)
    """Critic updates for each actor update."""
    target_every: int = Field(default=10, ge=1, le=100)
    """Critic updates between two moves of the target networks."""
    target_rate: float = Field(default=0.2, gt=0, le=1)
    """How far the target networks go towards the trained ones in a move."""
    averaging_rate: float = Field(default=0.02, gt=0, le=1)
    """The same for the actor that plays. A slow average is far steadier than the trained one."""
    action_penalty: float = Field(default=0.1, ge=0)
    """Weight of the mean squared action in the actor's loss."""
    rest_penalty: float = Field(default=2.0, ge=0)
    """Added to that weight where the goal is met, so that the arm leaves well alone."""
    clip_targets: bool = True
    """Keep DDPG's targets to what rewards of -1 or 0 can add up to."""
    target_noise: float = Field(default=0, ge=0)
    """Standard deviation of the noise on the action in DDPG's targets, as in TD3."""
    temperature: float = Field(default=0.2, ge=0)
    """Weight of the entropy in SAC."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of the hidden layers in training. `auto` is bfloat16 where the CPU has it."""
