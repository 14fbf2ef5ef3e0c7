"""A line of `metrics.jsonl`. docs/formats.md lists its keys."""

from typing import Any

import numpy as np

from curious_agent.goals.arrays import Floats
from curious_agent.goals.modules import Hint, WorldSpec
from curious_agent.goals.rounds import Progress, route

Row = dict[str, Any]
PER_MODULE = ("competence", "progress", "odds", "practised", "surprises", "examples")


def selector_metrics(spec: WorldSpec, progress: Progress) -> Row:
    def by_name(values: Floats) -> Row:
        return dict(zip(spec.names, values.astype(float).round(4).tolist(), strict=True))

    plans = zip(spec.names, progress.plans, strict=True)
    return {
        "plan": {name: [spec.names[module] for module in route(plan)] for name, plan in plans},
        **{key: by_name(getattr(progress, key)) for key in PER_MODULE},
    }


def sub_goal_errors(
    spec: WorldSpec, progress: Progress, hints: tuple[Hint, ...], observations: Floats
) -> dict[str, float]:
    """Where a plan's last edge is the scene's: its sub-goal's mean distance from the scene's."""
    errors = {}
    for hint in hints:
        module = spec.index(hint.module)
        earlier = route(progress.plans[module])[:-1]
        if earlier[-1:] == [spec.index(hint.after)]:
            stage = module, len(earlier) - 1
            learned = observations @ progress.gains[stage].T + progress.offsets[stage]
            misses = learned - observations[:, hint.anchor] - hint.offset
            errors[hint.module] = round(float(np.linalg.norm(misses, axis=1).mean()), 4)
    return errors
