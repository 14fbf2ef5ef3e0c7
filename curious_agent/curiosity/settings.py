"""Settings of the bonus and of PPO."""

from pydantic import Field

from curious_agent.settings import Settings, Share


class CuriositySettings(Settings):
    samples: int = Field(default=1, ge=1, le=10_000)
    """Of the latent, from which a likelihood is estimated."""
    latent: int = Field(default=64, ge=1, le=4096)
    """Its size."""
    width: int = Field(default=256, ge=1, le=4096)
    """Units in each hidden layer."""
    action_weight: float = Field(default=0.8, ge=0)
    """Of the loss of predicting the action."""
    reconstruction_weight: float = Field(default=0.99, gt=0)
    """Of the CVAE's error on the next embedding."""
    divergence_weight: float = Field(default=0.01, gt=0)
    """Of its divergence from the prior."""
    forward_weight: float = Field(default=0.2, gt=0)
    """Of ICM's error on the next embedding."""
    stop_gradient: bool = True
    """The embedding learns from predicting the action alone."""
    learning_rate: float = Field(default=1e-3, gt=0, le=1)
    """Of Adam."""
    epochs: int = Field(default=1, ge=1, le=1000)
    """Passes over each batch of transitions."""
    batch_size: int = Field(default=256, ge=1)
    """Transitions in an update."""


class PPOSettings(Settings):
    steps: int = Field(default=64, ge=1, le=100_000)
    """Of each world in a round."""
    epochs: int = Field(default=10, ge=0, le=1000)
    """Passes over each round. With 0, play stays random."""
    batch_size: int = Field(default=256, ge=2)
    """Transitions in an update."""
    learning_rate: float = Field(default=1e-3, gt=0, le=1)
    """Of Adam."""
    discount: float = Field(default=0.98, gt=0, lt=1)
    """For each step."""
    trace: Share = 0.95
    """The λ of generalised advantage estimation."""
    clip: float = Field(default=0.2, gt=0)
    """How far from 1 the ratio of the new odds to the old may pay."""
    entropy_weight: float = Field(default=0.01, ge=0)
    """Of the reward for undecided actions."""
    value_weight: float = Field(default=0.5, gt=0)
    """Of the value's squared error."""
    width: int = Field(default=64, ge=1, le=4096)
    """On vectors: units in each of the two hidden layers."""
