"""Whether a value that came from another process is fit for a run."""

from curious_agent.errors import CuriousError
from curious_agent.goals.arrays import check_finite
from curious_agent.goals.rounds import Commands, Episodes, Progress, States, Tasks, Weights
from curious_agent.runs.briefing import Briefing

SHAPES: dict[type, str] = {
    States: "observations:WD goals:WNK elapsed:W succeeded:W lost:W failed:W",
    Commands: "actions:CA",
    Tasks: "plans:WL goals:WLK gains:WLKD self_evaluation:W",
    Episodes: "observations:EUD actions:ETR goals:EUNK plans:EL stages:ET pursued:ET aims:ETK"
    " self_evaluation:E lengths:E succeeded:E lost:E",
    Progress: "competence:N progress:N odds:N setbacks:N practised:N surprises:N graph:NN"
    " plans:NL gains:NLKD offsets:NLK examples:N curiosity:ET",
    Weights: "",
}
"""Beside the usual letters: U is T + 1, and R the size of a recorded action. L and E are free."""


def check(value: object, run: Briefing) -> None:
    """Raise an error that names the first field with a wrong shape or a wrong number."""
    sizes, (modules, steps) = _sizes(run), (len(run.spec.modules), run.spec.episode_steps)
    if isinstance(value, Commands) and run.mode == "serve" and not len(value.actions):
        sizes["C"] = 0
    ranges = {"plans": (0, modules - 1), "pursued": (0, modules - 1), "lengths": (1, steps)}
    ranges |= {"odds": (0, 2)} | ({"actions": (-1, 1)} if isinstance(value, Commands) else {})
    for entry in SHAPES[type(value)].split():
        name, letters = entry.split(":")
        array = getattr(value, name)
        for letter, size in zip(letters, array.shape, strict=False):
            sizes.setdefault(letter, max(size, 1) if letter == "L" else size)
        if array.shape != (shape := tuple(sizes.get(letter) for letter in letters)):
            raise CuriousError(f"{name} has the shape {array.shape}, and not {shape}")
        if array.dtype.kind == "f":
            check_finite({name: array})
        if name in ranges and (array != array.clip(*ranges[name])).any():
            raise CuriousError(f"{name} has a value that is out of range")
    if isinstance(value, Weights):
        if {name: array.shape for name, array in value.arrays.items()} != run.weight_shapes:
            raise CuriousError("they belong to another scene or network")
        check_finite(value.arrays)
    if isinstance(value, Progress):
        check_finite(value.state)


def _sizes(run: Briefing) -> dict[str, int]:
    spec, ways = run.spec, run.spec.coordinates.size * (run.config.learner.algorithm == "hiro")
    sizes = {"D": spec.observation_size, "A": spec.action_size, "R": spec.action_size + ways}
    sizes |= {"N": len(spec.modules), "K": spec.goal_size, "W": run.worlds, "C": run.worlds}
    return sizes | {"T": spec.episode_steps, "U": spec.episode_steps + 1}
