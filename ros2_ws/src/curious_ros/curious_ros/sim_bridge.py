"""The `sim_bridge` node: MuJoCo worlds, in lock-step with the policy, or one in real time."""

import sys
from itertools import count
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from curious_agent.app.worlds import make_world
from curious_agent.goals.arrays import Arrays, Floats
from curious_agent.goals.layout import CONTROL_PERIOD, SCENE_FRAME
from curious_agent.goals.rounds import Commands, States
from curious_agent.runs.briefing import Briefing
from curious_agent.runs.world import World
from curious_agent.settings import Settings
from curious_ros import geometry, markers, parameters
from curious_ros.arm_display import ArmDisplay
from curious_ros.exchange import Exchange
from curious_ros.link import LATCHED, Link, Pace
from sim_bridge.arm import ArmVectorEnv
from sim_bridge.urdf import arm_links

FRAME = "world"
"""In simulation, the same as the scene's."""
SHOW_PERIOD = 0.05
"""s of wall time, in training."""
ANSWERING = 0.01
"""s after a state in which the bridge idles, since the policy often wakes on the same core."""


def serve(link: Link) -> None:
    parameters.read(link.node, Settings)
    SimBridge(link).run()


class SimBridge:
    def __init__(self, link: Link) -> None:
        self._link, self._exchange = link, Exchange(link, sends=[States], receives=[Commands])
        self._world: World | None = None
        self._round = 0
        self._fingers: Floats = np.zeros((1, 1))
        """The newest action for them, which goes on while the arm stands still."""

    def run(self) -> None:
        self._exchange.follow(self._play)

    def _play(self, run: Briefing, _: Arrays) -> None:
        world = self._world = self._world or self._open(run)
        if run.mode == "serve":
            self._play_in_real_time(world)
        for round in count(run.round):
            self._exchange.send(run.start(world, round))
            for step in range(run.spec.episode_steps):
                commands = self._exchange.receive(Commands, round, step)
                self._exchange.send(world.step(commands.actions))

    def _open(self, run: Briefing) -> World:
        blueprint = run.blueprint
        if run.mode == "serve":
            endless = blueprint.scene.model_copy(update={"episode_steps": sys.maxsize, "hold": 1})
            blueprint = blueprint.model_copy(update={"scene": endless})
            self._link.node.create_service(Trigger, "reset_scene", self._reset)
        world = make_world(blueprint, run.worlds, run.config.seed)
        self._start(world)
        self._display = Display(self._link, world.envs)
        if run.mode != "serve":
            self._link.every(SHOW_PERIOD, self._display.publish)
        return world

    def _play_in_real_time(self, world: World) -> None:
        """A round lasts until the scene is reset."""
        pace = Pace(self._link, CONTROL_PERIOD)
        while True:
            states = world.states
            self._exchange.send(states)
            self._link.wait(seconds=ANSWERING)
            self._display.publish()
            pace.wait()
            self._exchange.check_briefing()
            if world.states is not states:
                continue
            place = states.round, states.step
            commands = self._exchange.newest(Commands, place, place)
            self._exchange.refuse_before(Commands, (states.round, states.step + 1))
            actions = np.hstack([world.envs.physics.standing_still(), self._fingers])
            if commands and len(commands.actions):
                actions, self._fingers = commands.actions, commands.actions[:, 3:]
            if world.step(actions).failed.any():
                self._start(world)

    def _start(self, world: World) -> None:
        self._round, self._fingers = self._round + 1, np.zeros((1, 1))
        world.reset(self._round, "serving")

    def _reset(self, _: Any, response: Any) -> Any:
        assert self._world
        self._start(self._world)
        response.success = True
        return response


class Display:
    """The first world, as standard messages."""

    def __init__(self, link: Link, envs: Any) -> None:
        self._link, self._envs, node = link, envs, link.node
        self._poses = {n: node.create_publisher(PoseStamped, f"{n}/pose", 10) for n in envs.poses()}
        self._clock, self._time = node.create_publisher(Clock, "/clock", 10), 0.0
        self._tf, self._arm = geometry.Broadcaster(node), None
        self._tf.fix([geometry.transform(link.stamp(), FRAME, SCENE_FRAME, [0, 0, 0, 1, 0, 0, 0])])
        if isinstance(envs, ArmVectorEnv):
            self._arm = ArmDisplay(link, self._tf, SCENE_FRAME, arm_links()[0].origin)
            scenery = node.create_publisher(MarkerArray, "markers", LATCHED)
            scenery.publish(markers.scenery(envs.scene))

    def publish(self) -> None:
        """Only what someone listens to."""
        stamp, poses = self._link.stamp(), self._envs.poses()
        if geometry.seconds(stamp) > self._time and self._clock.get_subscription_count():
            self._time = geometry.seconds(stamp)
            self._clock.publish(Clock(clock=stamp))
        for name, publisher in self._poses.items():
            if publisher.get_subscription_count():
                header = Header(stamp=stamp, frame_id=FRAME)
                publisher.publish(PoseStamped(header=header, pose=geometry.pose(poses[name])))
        if self._arm and (self._tf.heard() or self._arm.joint_states.get_subscription_count()):
            things = [
                geometry.transform(stamp, SCENE_FRAME, markers.frame_of(name), numbers)
                for name, numbers in poses.items()
            ]
            self._arm.publish(stamp, self._envs.physics.joints()[0], things)
