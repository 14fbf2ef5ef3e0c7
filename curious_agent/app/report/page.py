"""From groups of runs to the page."""

import math
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from io import BytesIO
from pathlib import Path

import jinja2
import numpy as np
from matplotlib.axes import Axes
from threadpoolctl import threadpool_limits

from curious_agent.app import plots
from curious_agent.app.milestones import result, result_name
from curious_agent.app.report.groups import Groups, Record, by_world, find_runs, on_common_steps
from curious_agent.app.worlds import as_trained, make_test_world
from curious_agent.errors import CuriousError
from curious_agent.goals.layout import DISTRACTOR
from curious_agent.runs.evaluation import attempts
from curious_agent.runs.folder import read_policy
from curious_agent.runs.metrics import Row
from curious_agent.runs.storage import write_atomically
from curious_agent.settings import Values

Panels = dict[str, Callable[[Axes], None]]
"""By title."""
COLUMNS = 3
TRIED = 180
"""Episodes of a group, over all its runs and modules, that show where it fails."""
LEAST_TRIED = 10
"""Of each module."""
OF_MODULES = {
    "success": "Success",
    "competence": "Competence",
    "progress": "Learning progress",
    "odds": "Selection odds",
    "surprises": "Episodes with a surprise, so far",
}


def report(runs: list[Path], out: Path) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise CuriousError(f"the name {out} must end in .html")
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    with threadpool_limits(1), ThreadPoolExecutor(1) as player:  # It plays while we draw.
        worlds = [_world(groups, player) for groups in by_world(find_runs(runs))]
    page = pages.get_template("page.html.jinja").render(worlds=worlds)
    write_atomically(out.expanduser(), page.encode(errors="replace"))


def _world(groups: Groups, player: Executor) -> Values:
    begun = {name: [r for r in records if r.rows] for name, records in groups.items()}
    begun = {name: records for name, records in begun.items() if records}
    failures = {name: player.submit(_failures, records) for name, records in begun.items()}
    seeds = {name: on_common_steps(records) for name, records in begun.items()}
    measure = next((result_name(each[0][0]) for each in seeds.values()), "result")

    def compare(value: Callable[[Row], float], rate: bool, axes: Axes) -> None:
        for name, each in seeds.items():
            plots.curve(axes, each, value, name, rate)
        axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))

    overview: Panels = {
        measure.capitalize(): partial(compare, result, measure != "score"),
        "Throughput, steps a second": partial(compare, lambda row: row["speed"], False),
    }
    return {
        "name": next(iter(groups.values()))[0].settings.get("world"),
        "measure": measure,
        "figures": [_figure(overview)] if seeds else [],
        "groups": [
            {
                "name": name,
                "records": records,
                "summary": _summary(begun.get(name, [])),
                "figures": _figures(seeds[name], failures[name]) if name in begun else [],
            }
            for name, records in groups.items()
        ],
    }


def _summary(records: list[Record]) -> list[str]:
    """The result, steps and seconds of the newest lines."""

    def spread(values: list[float], style: str) -> str:
        if not (values := [value for value in values if not math.isnan(value)]):
            return "not yet"
        low, median, high = (f"{each:{style}}" for each in np.quantile(values, [0, 0.5, 1]))
        return median if low == high else f"{median} ({low} to {high})"

    newest = [record.rows[-1] for record in records]
    counts = (spread([row[key] for row in newest], ",.0f") for key in ("steps", "seconds"))
    return [spread(list(map(result, newest)), ",.2f"), *counts]


def _figures(seeds: plots.Seeds, failures: Future[Panels]) -> list[Values]:
    newest = seeds[0][-1]
    if "score" in newest:
        curves: dict[str, Callable[[Row], float]] = {"Episodes": lambda row: row["episodes"]}
        if newest.get("bonus") is not None:
            curves["Surprise: the mean bonus"] = lambda row: row.get("bonus") or math.nan
        if newest["cells"]:
            curves["Cells visited"] = lambda row: row["cells"]
        draw = partial(plots.curve, seeds=seeds, label="", rate=False)
        panels: Panels = {title: partial(draw, value=value) for title, value in curves.items()}
        if newest["measures"]:
            panels["Measures"] = partial(plots.per_module, seeds=seeds, key="measures")
        return [_figure(panels)]
    panels = {
        title: partial(
            plots.per_module, seeds=seeds, key=key, rate=key in ("success", "competence")
        )
        for key, title in OF_MODULES.items()
        if key in newest
    }
    panels["Task graph"] = partial(plots.graph, seeds=seeds)
    if isinstance(error := failures.exception(), CuriousError):
        return [_figure(panels), {"note": f"Where it fails cannot be shown: {error}"}]
    return [_figure(panels), _figure(failures.result())]


def _failures(records: list[Record]) -> Panels:
    """Where in each module's goal space the stored policies fail, on episodes played now."""
    if "score" in records[0].rows[0]:
        return {}
    tried = []
    for seed, record in enumerate(records[:LEAST_TRIED]):
        policy, blueprint, _ = trained = read_policy(record.folder)
        episodes = max(TRIED // len(policy.modules), LEAST_TRIED) // len(records[:LEAST_TRIED])
        world = as_trained(make_test_world(blueprint, episodes, seed), trained)
        tried.append(attempts(policy.pursuit, world, episodes, "report"))
    goals, reached = map(np.concatenate, zip(*tried, strict=True))
    return {
        f"{module.name}: {(~reached[:, index]).sum()} of {len(goals)} goals missed": partial(
            plots.failures,
            goals=goals[:, index, : len(module.coordinates)],
            reached=reached[:, index],
        )
        for index, module in enumerate(policy.spec.modules)
        if not module.name.startswith(DISTRACTOR)
    }


def _figure(panels: Panels) -> Values:
    """The first panel's legend serves for all."""
    shape = math.ceil(len(panels) / COLUMNS), min(len(panels) + 1, COLUMNS)
    with plots.drawing(image := BytesIO(), *shape) as grid:
        for axes, (title, draw) in zip(grid.flat, panels.items(), strict=False):
            draw(axes)
            axes.set_title(title)
        for unused in grid.flat[len(panels) :]:
            unused.remove()
        labelled = (axes.get_legend_handles_labels()[0] for axes in grid.flat)
        if handles := next((each for each in labelled if each), None):
            columns = math.ceil(len(handles) / 12 / len(grid))
            grid[0, 0].figure.legend(handles=handles, loc="outside right upper", ncols=columns)
    return {"titles": "; ".join(panels), "png": b64encode(image.getvalue()).decode()}
