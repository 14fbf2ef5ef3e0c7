"""The `robot_bridge` node: a real arm in place of the simulation, which only a person activates."""

from itertools import count

import numpy as np
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from curious_agent.app.worlds import arm_scene
from curious_agent.goals.arrays import Arrays, Floats
from curious_agent.goals.layout import CONTROL_PERIOD, SCENE_FRAME
from curious_agent.goals.rounds import Commands, States, random_stream
from curious_agent.robot.driver import Driver, read_driver
from curious_agent.robot.guard import Fault
from curious_agent.robot.robot import Robot, Task
from curious_agent.runs.briefing import Briefing
from curious_agent.settings import Settings
from curious_ros import geometry, markers, parameters
from curious_ros.diagnostics import ERROR, OK, WARN
from curious_ros.driver_topics import DriverTopics
from curious_ros.exchange import Exchange
from curious_ros.lifecycle import SwitchedNode
from curious_ros.link import LATCHED, Link, Pace
from sim_bridge.placement import Placement
from sim_bridge.scene import Scene

NODE = SwitchedNode
TICK = 0.01
"""s between two commands to the driver."""
SHOW_PERIOD = 0.1
SETTLING = 0.5
"""s from a reset to the start of the episode."""


class Options(Settings):
    driver: str
    """A driver file, or the name of a shipped one."""


def serve(link: Link) -> None:
    RobotBridge(link, read_driver(parameters.read(link.node, Options).driver)).run()


class RobotBridge:
    def __init__(self, link: Link, driver: Driver) -> None:
        self._link, self._driver, node = link, driver, link.node
        self._exchange = Exchange(link, sends=[States], receives=[Commands])
        self._topics = DriverTopics(link, driver, self._feel, self._note_estop)
        self._tf = geometry.Broadcaster(node)
        self._robot: Robot | None = None
        self._run: Briefing | None = None
        self._active = self._estop = False
        self._round = self._sent_round = self._step = 0
        """In serve mode each activation begins a round, so that no earlier command counts."""
        node.switch_on, node.switch_off = self._switch_on, self._switch_off
        node.trigger_configure()
        link.diagnostics.report(OK, "inactive")

    def run(self) -> None:
        try:
            self._exchange.follow(self._play)
        finally:
            self._hold()
            self._topics.flush()

    def _play(self, run: Briefing, _: Arrays) -> None:
        scene = arm_scene(run.blueprint, "drive a robot")
        robot = self._robot = self._robot or self._open(scene)
        self._run, self._round, self._sent_round, self._step = run, run.round, run.round, 0
        try:
            if run.mode == "serve":
                self._serve(robot, run)
            else:
                self._practise(robot, run, scene)
        finally:
            self._run = None
            if not self._link.signals:
                self._stop("the policy, the selector or the learner has started anew")

    def _open(self, scene: Scene) -> Robot:
        points = {name: thing.tracked_point for name, thing in scene.objects.items()}
        task = Task(scene.layout, points, scene.workspace.corners, scene.gripper_speed)
        link, base = self._link, self._driver.base
        robot = Robot(self._driver, task, self._topics.frames)
        origin = base.pose.inv().numbers()
        self._tf.fix([geometry.transform(link.stamp(), base.frame, SCENE_FRAME, origin)])
        link.node.create_publisher(MarkerArray, "markers", LATCHED).publish(markers.scenery(scene))
        link.every(TICK, lambda: self._tick(robot))
        link.every(SHOW_PERIOD, lambda: self._show(robot))
        return robot

    def _serve(self, robot: Robot, run: Briefing) -> None:
        pace, goals = Pace(self._link, CONTROL_PERIOD), np.zeros((1, *run.spec.coordinates.shape))
        for self._step in count():
            self._send(robot.observation(), goals)
            pace.wait()
            self._exchange.check_briefing()

    def _practise(self, robot: Robot, run: Briefing, scene: Scene) -> None:
        """Returns if an episode is cut short. The learner then has it played again."""
        placement, exchange, positions = Placement(scene), self._exchange, scene.layout.positions
        for self._round in count(run.round):
            exchange.wait(lambda: self._active)
            if not self._reset():
                return
            self._step, observation = 0, robot.observation()
            starts = observation[:, positions]
            goals, _ = placement.goals(random_stream(run.config.seed, "goals", self._round), starts)
            self._send(observation, goals)
            # The arm stands while the learner works.
            first = exchange.receive(Commands, self._round)
            if not (self._active and self._start(robot)):
                return
            robot.command(first.actions[0], self._link.now())
            pace = Pace(self._link, CONTROL_PERIOD)
            for step in range(1, run.spec.episode_steps * run.states_per_action + 1):
                pace.wait()
                exchange.check_briefing()
                if not robot.moving:
                    return
                self._step, observation = step, robot.observation()
                self._send(
                    observation, placement.followed(goals, observation[:, positions] - starts)
                )
            self._hold()

    def _reset(self) -> bool:
        """Wait until the user's service has laid the scene out again. Returns whether it has."""
        client, wait = self._topics.reset, self._exchange.wait
        self._link.diagnostics.report(OK, f"active; waiting for {client.srv_name}")
        wait(lambda: client.service_is_ready() or not self._active)
        if not self._active:
            return False
        answer = client.call_async(Trigger.Request())
        wait(lambda: answer.done() or not self._active)
        if self._active and not answer.result().success:
            self._stop(f"the reset failed: {answer.result().message}")
        self._link.wait(seconds=SETTLING)
        return self._active

    def _send(self, observations: Floats, goals: Floats) -> None:
        self._sent_round = self._round
        no, failed = np.array([[False], [not self._active]])
        elapsed = np.array([self._step])
        self._exchange.send(
            States(self._round, self._step, observations, goals, elapsed, no, no, failed)
        )

    def _tick(self, robot: Robot) -> None:
        now = self._link.now()
        robot.sense(now)
        if self._run and (robot.moving or self._run.mode == "serve"):
            oldest = max(self._step - int(self._driver.limits.stale / CONTROL_PERIOD), 0)
            first, last = (self._round, oldest), (self._round, self._step)
            if commands := self._exchange.newest(Commands, first, last):
                robot.command(commands.actions[0] if len(commands.actions) else None, now)
            self._exchange.refuse_before(Commands, (self._sent_round, oldest))
        if robot.moving:
            try:
                motion, grip = robot.move(now)
            except Fault as fault:
                return self._stop(str(fault))
            self._topics.move(motion)
            if grip:
                self._topics.grip(grip)
        return None

    def _switch_on(self) -> bool:
        robot, run = self._robot, self._run
        try:
            if self._estop:
                raise Fault("estop is on; publish false on it first")
            if not (robot and run):
                raise Fault("the policy is not there yet")
            if deaf := self._topics.deaf():
                raise Fault(deaf)
            if run.mode == "serve":
                robot.check_policy(self._link.now())
            self._topics.move(robot.start(self._link.now()))
        except Fault as fault:
            self._report(WARN, f"activation refused: {fault}")
            return False
        if run.mode == "serve":
            self._round += 1
        else:
            robot.stop(self._link.now())  # Until the first episode begins.
        self._active = True
        self._link.diagnostics.report(OK, "active")
        return True

    def _start(self, robot: Robot) -> bool:
        try:
            self._topics.move(robot.start(self._link.now()))
        except Fault as fault:
            self._stop(str(fault))
        return robot.moving

    def _switch_off(self) -> None:
        self._hold()
        if self._active:
            self._active = False
            self._link.diagnostics.report(OK, "inactive")

    def _stop(self, reason: str) -> None:
        if self._active:
            self._hold()
            self._link.node.trigger_deactivate()
            self._report(ERROR, f"stopped: {reason}")

    def _hold(self) -> None:
        if self._robot and (motion := self._robot.stop(self._link.now())):
            self._topics.move(motion)

    def _report(self, level: bytes, message: str) -> None:
        self._link.diagnostics.report(level, message)
        self._link.node.get_logger().warning(message)

    def _note_estop(self, on: bool) -> None:
        self._estop = on
        if on:
            self._stop("estop")

    def _feel(self, joint: float) -> None:
        if self._robot:
            self._robot.feel(joint, self._link.now())

    def _show(self, robot: Robot) -> None:
        stamp, now = self._link.stamp(), self._link.now()
        fresh = {name: track for name, track in robot.tracks.items() if not track.is_stale(now)}
        self._tf.send(
            [
                geometry.transform(stamp, SCENE_FRAME, markers.frame_of(name), track.pose.numbers())
                for name, track in fresh.items()
            ]
        )
