"""The `viewer` node: the scene, learning curves and task graph in a browser, on loopback."""

from collections import deque
from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import viser
from curious_msgs.msg import Skills
from pydantic import Field

from curious_agent.app.show.browser import paragraph, serving
from curious_agent.errors import CuriousError
from curious_agent.settings import Settings
from curious_ros import geometry, parameters
from curious_ros.client import Client
from curious_ros.link import LATCHED, Link
from curious_ros.view_scene import SceneView

FRAME_PERIOD, RETRY = 1 / 15, 0.3
"""s."""
COLOURS = ("#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f")
COLUMN, ROW = 95, 26
"""Of the task graph, in pixels."""


class Options(Settings):
    port: int = Field(default=8080, ge=1024, le=65535)
    """If it is taken, the next free one is used."""


def serve(link: Link) -> None:
    with serving(parameters.read(link.node, Options).port) as (server, address):
        print(f"View: {address}", flush=True)
        Viewer(link, server).run()


class Viewer:
    def __init__(self, link: Link, server: viser.ViserServer) -> None:
        self._link, self._server, self._client = link, server, Client(link, patience=2)
        server.initial_camera.position = (2.3, -0.15, 1.25)
        server.initial_camera.look_at = (1.4, 0.85, 0.55)
        self._scene = SceneView(link, server)
        self._text = server.gui.add_html("", order=0)
        self._graph = server.gui.add_html("", order=20)
        self._plot: Any = None
        self._choice: Any = None
        self._handle: Any = None
        self._clicks: deque[Callable[[], None]] = deque()
        """viser calls back in threads of its own, and ROS is used in this one."""
        link.node.create_subscription(Skills, "skills", self._show_skills, LATCHED)
        link.every(FRAME_PERIOD, self._refresh)

    def run(self) -> None:
        while self._link.wait(lambda: self._clicks):
            try:
                self._clicks.popleft()()
            except CuriousError as error:
                self._say(str(error))

    def _refresh(self) -> None:
        if self._server.get_clients():
            self._scene.follow_frames()
            self._text.content = paragraph(self._scene.text)
        if self._plot and not self._choice and self._client.serving():
            self._add_controls()

    def _show_skills(self, message: Any) -> None:
        self._names = [skill.name for skill in message.skills]
        steps = np.array([0, *message.steps]) / 1000
        data = (steps, *(np.array([0, *skill.success]) for skill in message.skills))
        if self._plot is None:
            lines: list[Any] = [
                {"label": name, "stroke": COLOURS[index % len(COLOURS)], "width": 2}
                for index, name in enumerate(self._names)
            ]
            scales: Any = {"x": {"time": False}, "y": {"range": (0, 1)}}
            self._plot = self._server.gui.add_uplot(
                data,
                ({"label": "1,000 steps"}, *lines),
                title="Success",
                scales=scales,
                aspect=1.4,
                order=10,
            )
        elif not np.array_equal(data, self._plot.data):
            self._plot.data = data
        self._graph.content = task_graph({skill.name: skill.plan for skill in message.skills})

    def _add_controls(self) -> None:
        gui, later = self._server.gui, self._clicks.append
        self._choice = gui.add_dropdown("Skill", self._names, order=1)
        self._choice.on_update(lambda _: later(self._choose))
        self._goal = self._server.scene.add_transform_controls(
            "/goal", scale=0.2, disable_rotations=True, depth_test=False
        )
        self._numbers: Any = gui.add_vector3("Goal", (0, 0, 0), step=0.01, order=2)
        self._goal.on_update(lambda _: setattr(self._numbers, "value", self._goal.position))
        self._numbers.on_update(self._note_typing)
        gui.add_button("Go", order=3).on_click(lambda _: later(self._go))
        gui.add_button("Cancel", order=4).on_click(lambda _: later(self._cancel))
        self._answer = gui.add_html("", order=5)
        later(self._choose)

    def _note_typing(self, event: Any) -> None:
        if event.client:  # Not our own change, after a drag.
            self._goal.position = self._numbers.value

    def _choose(self) -> None:
        """Put the goal in the middle of the region that the skill takes now."""
        (skill,) = (each for each in self._client.skills() if each.name == self._choice.value)
        low, high = np.array([geometry.xyz(skill.goal_low), geometry.xyz(skill.goal_high)])
        if (low == high).all():  # The policy has not seen the world yet.
            self._link.wait(seconds=RETRY)
            self._clicks.append(self._choose)
            return
        self._goal.position = self._numbers.value = tuple(((low + high) / 2).round(3).tolist())
        self._server.scene.add_box(
            "/region",
            (30, 190, 80),
            np.abs(high - low),
            opacity=0.15,
            cast_shadow=False,
            position=(low + high) / 2,
        )

    def _go(self) -> None:
        handle = self._handle = self._client.send_goal(self._choice.value, self._goal.position)
        self._say("on its way")

        def tell(future: Any) -> None:
            if handle is self._handle:
                self._say(future.result().result.message)

        handle.get_result_async().add_done_callback(tell)

    def _cancel(self) -> None:
        if self._handle:
            self._client.cancel(self._handle)

    def _say(self, text: str) -> None:
        self._answer.content = paragraph(text)


def task_graph(plans: dict[str, list[str]]) -> str:
    """As SVG. Each module stands one column to the right of the one that comes before it."""
    rows = {name: ROW * (index + 1) for index, name in enumerate(plans)}
    columns = {name: 12 + COLUMN * (len(plan) - 1) for name, plan in plans.items()}
    shapes = []
    for name, plan in plans.items():
        x, y = columns[name], rows[name]
        shapes.append(f'<text x="{x}" y="{y}" font-size="13">{escape(name)}</text>')
        for before in plan[-2:-1]:
            way = f"M{columns[before] + 10} {rows[before] + 4} V{y - 4} H{x - 4} m-5 -4 l5 4 l-5 4"
            shapes.append(f'<path d="{way}" fill="none" stroke="gray"/>')
    size = f"{max(max(columns.values()) + COLUMN, 3 * COLUMN)} {ROW * (len(plans) + 1)}"
    return f'{paragraph("Task graph")}<svg viewBox="0 0 {size}">{"".join(shapes)}</svg>'
