"""When a run got somewhere, by its metrics. Steps are infinite if it never did."""

import math
from statistics import fmean

from curious_agent.goals.layout import DISTRACTOR
from curious_agent.runs.metrics import Row

RECOVERED = 0.95
"""Of the earlier success."""
EARLIER_EVALUATIONS = 3
"""The earlier success is the mean of these."""


def task_success(row: Row) -> dict[str, float]:
    """Of every module but the distractors."""
    return {name: rate for name, rate in row["success"].items() if not name.startswith(DISTRACTOR)}


def mean_success(row: Row) -> float:
    return round(fmean(task_success(row).values()), 9)


def steps_to(level: float, rows: list[Row]) -> float:
    """Until the mean success first reached `level`."""
    return next((row["steps"] for row in rows if mean_success(row) >= level), math.inf)


def steps_to_recover(shift_step: int, rows: list[Row]) -> float:
    """From a sensor shift until the mean success was nearly back where it had been."""
    earlier = [mean_success(row) for row in rows if row["steps"] < shift_step]
    if not earlier:
        return math.inf
    level = RECOVERED * fmean(earlier[-EARLIER_EVALUATIONS:])
    return steps_to(level, [row for row in rows if row["steps"] >= shift_step]) - shift_step


def result(row: Row) -> float:
    """The mean success or, of a run of `explore`, the score. That is NaN until there is one."""
    if "score" not in row:
        return mean_success(row)
    return math.nan if row["score"] is None else float(row["score"])


def result_name(row: Row) -> str:
    return "score" if "score" in row else "mean success"


def summary(row: Row) -> str:
    return f"{result_name(row)} {result(row):,.2f} after {row['steps']:,} steps"
