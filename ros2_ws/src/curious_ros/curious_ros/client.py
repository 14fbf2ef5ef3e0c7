"""Calling a running graph: its skills, its services, and the robot's lifecycle."""

from collections.abc import Callable
from typing import Any

from curious_msgs.action import AchieveGoal
from curious_msgs.srv import ListSkills
from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.srv import ChangeState
from rclpy.action import ActionClient
from std_srvs.srv import Trigger

from curious_agent.errors import CuriousError
from curious_agent.goals.layout import SCENE_FRAME
from curious_ros import geometry
from curious_ros.diagnostics import PERIOD
from curious_ros.link import Link

ASKING_PERIOD = 3
"""s."""


class Client:
    """Names are relative to the link's namespace."""

    def __init__(self, link: Link, patience: float = 10) -> None:
        """`patience` is how long a server may take to appear or to answer, in s."""
        self._link, self._patience = link, patience
        self._action = ActionClient(link.node, AchieveGoal, "achieve_goal")
        self._services: dict[str, Any] = {}
        self.statuses: dict[str, Any] = {}
        """The newest diagnostics of each node."""
        link.node.create_subscription(DiagnosticArray, "/diagnostics", self._note, 50)

    def call(self, name: str, kind: Any, request: Any = None) -> Any:
        if name not in self._services:
            self._services[name] = self._link.node.create_client(kind, name)
        self._await(self._services[name].service_is_ready, name)
        return self._answer(self._services[name].call_async(request or kind.Request()), name)

    def trigger(self, name: str) -> str:
        response = self.call(name, Trigger)
        if not response.success:
            raise CuriousError(f"{name} failed: {response.message}")
        return str(response.message)

    def skills(self) -> list[Any]:
        return list(self.call("list_skills", ListSkills).skills)

    def switch(self, transition: str) -> None:
        """Take `robot_bridge` through a lifecycle transition, or raise an error with its reason."""
        request = ChangeState.Request()
        request.transition.label = transition
        self.statuses.pop("robot_bridge", None)
        if not self.call("robot_bridge/change_state", ChangeState, request).success:
            self._link.wait(seconds=0.1)
            self._link.wait(lambda: "robot_bridge" in self.statuses, 2 * PERIOD)
            state = getattr(self.statuses.get("robot_bridge"), "message", "silent")
            raise CuriousError(f"cannot {transition} robot_bridge: {state}")

    def serving(self) -> bool:
        return bool(self._action.server_is_ready())

    def send_goal(
        self,
        module: str,
        point: geometry.Numbers,
        frame: str = SCENE_FRAME,
        timeout: float = 0,
        on_feedback: Callable[[Any], object] = bool,
    ) -> Any:
        """Returns the goal's handle."""
        goal = AchieveGoal.Goal(module=module, timeout=float(timeout))
        goal.goal.header.frame_id, goal.goal.point = frame, geometry.point(point)
        self._await(self.serving, "achieve_goal")
        sent = self._action.send_goal_async(goal, lambda message: on_feedback(message.feedback))
        return self._answer(sent, "achieve_goal")

    def result(self, handle: Any) -> Any:
        """It asks again and again, since only then does a respawned policy deny the goal."""
        futures: list[Any] = []
        while not any(each.done() for each in futures):
            if not self.serving():
                raise CuriousError("the policy has gone")
            futures.append(handle.get_result_async())
            self._link.wait(lambda: any(each.done() for each in futures), ASKING_PERIOD)
        answer = next(each for each in futures if each.done()).result()
        if not answer.status:
            raise CuriousError("the policy has been restarted, and the goal is dropped")
        return answer.result

    def cancel(self, handle: Any) -> None:
        self._answer(handle.cancel_goal_async(), "achieve_goal")

    def _answer(self, future: Any, name: str) -> Any:
        self._await(future.done, name)
        return future.result()

    def _await(self, ready: Callable[[], object], name: str) -> None:
        if not self._link.wait(ready, self._patience):
            raise CuriousError(
                f"{name} does not answer in the namespace {self._link.node.get_namespace()};"
                " is a graph running there, in a mode that has it?"
            )

    def _note(self, message: Any) -> None:
        for status in message.status:
            if status.hardware_id == self._link.node.get_namespace():
                self.statuses[status.name.rpartition("/")[2]] = status
