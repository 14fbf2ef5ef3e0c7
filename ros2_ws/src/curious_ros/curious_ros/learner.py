"""The `learner` node: trains, publishes weights, and alone writes the run folder."""

from contextlib import suppress

from curious_agent.app.request import Request
from curious_agent.app.train import opened
from curious_agent.cli.display import Display
from curious_agent.goals.rounds import Episodes, Progress, Weights
from curious_ros.link import Briefing, Link, Stopped

ROS_PARAMETERS = ("use_sim_time", "start_type_description_service")
"""Those that every node has."""


def serve(link: Link) -> None:
    given = link.node.get_parameters_by_prefix("")
    ours = {name: each.value for name, each in given.items() if name not in ROS_PARAMETERS}
    link.connect(sends=[Briefing, Weights], receives=[Episodes, Progress])
    with opened(Request.from_parameters(**ours)) as run, Display() as display:
        link.announce(run.briefing, run.progress.state)
        for weights in run.weights():
            link.send(weights)
        with suppress(Stopped):
            while not run.ended:
                display(run.status())
                episodes = link.receive(Episodes, round=run.round)
                link.send(run.learn(episodes, link.receive(Progress, round=run.round)))
        run.finish()
        display(run.status())
