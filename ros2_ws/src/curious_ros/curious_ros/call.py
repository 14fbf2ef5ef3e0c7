"""The node behind `curious-agent call`."""

import os
from typing import Any

from curious_msgs.action import AchieveGoal

from curious_agent.app.graph import from_parameter
from curious_agent.errors import CuriousError
from curious_ros import geometry, parameters
from curious_ros.client import Client
from curious_ros.link import Link, Stopped

NAME = f"call_{os.getpid()}"


def serve(link: Link) -> None:
    request: Any = from_parameter(parameters.given(link.node)["request"])
    client = Client(link)
    match what := request.pop("what"):
        case "skills":
            print(*map(_describe, client.skills()), sep="\n")
        case "achieve":
            _achieve(link, client, **request)
        case "activate" | "deactivate":
            client.switch(what)
            print(f"{what}d")
        case _:
            print(client.trigger("reset_scene" if what == "reset" else what) or "done")


def _describe(skill: Any) -> str:
    text = f"{skill.name}: competence {skill.competence:.2f}, plan {' > '.join(skill.plan)}"
    low, high = ([round(v, 3) for v in geometry.xyz(p)] for p in (skill.goal_low, skill.goal_high))
    return f"{text}, goals from {low} to {high}" if low != high else text


def _achieve(link: Link, client: Client, module: str, goal: list[float], **options: Any) -> None:
    stages: list[str] = []

    def note(feedback: Any) -> None:
        if feedback.module not in stages:
            stages.append(feedback.module)
            print(f"{feedback.module}: {feedback.sub_goal_distance:.3f} m to go", flush=True)

    handle = client.send_goal(module, goal, on_feedback=note, **options)
    try:
        result = client.result(handle)
    except Stopped:
        link.signals.clear()
        client.cancel(handle)
        result = client.result(handle)
    if result.outcome != AchieveGoal.Result.REACHED:
        raise CuriousError(result.message)
    print(f"reached, within {result.distance:.3f} m")
