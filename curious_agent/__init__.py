"""A robot arm that teaches itself its skills. Exports load on first use, to keep start-up quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from curious_agent.app.evaluate import evaluate
    from curious_agent.app.explore import explore
    from curious_agent.app.train import train
    from curious_agent.control.policy import Policy
    from curious_agent.curiosity.bayesian import BayesianSurprise, Divergence
    from curious_agent.curiosity.icm import ICM
    from curious_agent.curiosity.settings import CuriositySettings
    from curious_agent.errors import CuriousError
    from curious_agent.goals.rounds import Episodes
    from curious_agent.motivation.interest import ProportionalInterest
    from curious_agent.motivation.signal import SurpriseSignal
    from curious_agent.runs.folder import load_policy
    from curious_agent.runs.run import Status

__all__ = [
    "ICM",
    "BayesianSurprise",
    "CuriositySettings",
    "CuriousError",
    "Divergence",
    "Episodes",
    "Policy",
    "ProportionalInterest",
    "Status",
    "SurpriseSignal",
    "evaluate",
    "explore",
    "load_policy",
    "train",
]

_HOMES = {
    "BayesianSurprise": "curiosity.bayesian",
    "CuriositySettings": "curiosity.settings",
    "CuriousError": "errors",
    "Divergence": "curiosity.bayesian",
    "ICM": "curiosity.icm",
    "Episodes": "goals.rounds",
    "Policy": "control.policy",
    "ProportionalInterest": "motivation.interest",
    "Status": "runs.run",
    "SurpriseSignal": "motivation.signal",
    "evaluate": "app.evaluate",
    "explore": "app.explore",
    "load_policy": "runs.folder",
    "train": "app.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
