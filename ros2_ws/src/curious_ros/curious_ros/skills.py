"""The modules and how well they are learned, as messages."""

from typing import Any

from curious_msgs.msg import Skill, Skills

from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import Progress, route
from curious_agent.runs.metrics import Row


def skills_message(stamp: Any, spec: WorldSpec, progress: Progress, rows: list[Row]) -> Any:
    skills = [
        Skill(
            name=module.name,
            competence=float(competence),
            success=[row["success"][module.name] for row in rows],
            plan=[spec.names[each] for each in route(plan)],
            tolerance=module.tolerance,
        )
        for module, competence, plan in zip(
            spec.modules, progress.competence, progress.plans, strict=True
        )
    ]
    message = Skills(steps=[row["steps"] for row in rows], skills=skills)
    message.header.stamp = stamp
    return message
