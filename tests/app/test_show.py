import imageio.v2 as imageio
import numpy as np
import psutil
import pytest
import trimesh
from PIL import Image
from playwright.sync_api import expect

import curious_agent
from curious_agent.app.show.painter import Painter
from curious_agent.app.show.performance import DEMO, performance
from curious_agent.app.show.video import write_video
from curious_agent.goals.pose import Pose
from sim_bridge.looks import Looks, Solid
from tests.browser import needs_chromium, opened
from tests.processes import COMMAND, SMALL, finish, press_ctrl_c, run, started


def test_the_shipped_policy_still_succeeds():
    assert min(curious_agent.evaluate(DEMO, episodes=50).values()) >= 0.9


def test_the_arm_is_drawn_where_the_simulator_has_its_gripper():
    for _, poses in next(performance(DEMO, "box", 0).episodes):
        drawn, simulated = poses["fetch/grip"].translation, poses["gripper"].translation
        assert drawn == pytest.approx(simulated, abs=1e-6)


def test_the_painter_puts_near_before_far_and_the_ground_before_what_is_below():
    cube, ground = trimesh.creation.box(), trimesh.creation.box(bounds=[[-9, -9, -1], [9, 9, 0]])
    colours = {"ground": (0, 1, 0, 1.0), "red": (1, 0, 0, 1.0), "blue": (0, 0, 1, 1.0)}
    solids = [Solid(n, ground if n == "ground" else cube, c) for n, c in colours.items()]
    paint = Painter(Looks(solids, eye=(0, -6, 6), focus=(0, 0, 0)), (40, 30))

    def in_the_middle(**heights):  # Each cube is on the line of sight.
        poses = {name: Pose(np.array([0.0, -z, z])) for name, z in heights.items()}
        return list(colours)[[1, 0, 2][np.argmax(paint(poses).getpixel((20, 15))[:3])]]

    assert in_the_middle(ground=0, red=1, blue=3) == "blue"
    assert in_the_middle(ground=0, red=3, blue=1) == "red"
    assert in_the_middle(ground=0, red=-3) == "ground"


def test_the_demo_writes_a_gif_in_which_the_box_moves(tmp_path):
    result = run("demo", "--video", tmp_path / "new/demo.gif")
    assert (result.returncode, result.stderr) == (0, "")
    gif, places = Image.open(tmp_path / "new/demo.gif"), []
    for frame in (0, gif.n_frames - 1):
        gif.seek(frame)
        red, green, blue = np.array(gif.convert("RGB"), int).transpose(2, 0, 1)
        box = (red > green) & (red > 2 * blue)  # It is red, and brown inside its green goal.
        places.append(np.argwhere(box).mean(axis=0))
    assert np.linalg.norm(places[1] - places[0]) > 10


@pytest.mark.parametrize("world", ["arena", "CartPole-v1", "ALE/Breakout-v5"])
def test_other_worlds_make_videos_too(tmp_path, world):
    if world == "arena":
        config = SMALL | {"scene": {"episode_steps": 50}}
        curious_agent.train(world, config=config, out=tmp_path, steps=1)
    else:
        config = {"worlds": 1, "episode_steps": 8, "ppo": {"steps": 4}}
        curious_agent.explore(world, reward="extrinsic", config=config, out=tmp_path, steps=1)
    count = write_video(performance(tmp_path, None, 0), tmp_path / "video.mp4", episodes=2)
    frames = imageio.mimread(tmp_path / "video.mp4", memtest=False)
    assert len(frames) == count > 2 and np.std(frames) > 5


@pytest.mark.slow  # Without a GPU, the browser draws a few frames a second.
@needs_chromium
def test_the_demo_reaches_its_goal_in_the_browser(tmp_path):
    with started(COMMAND, "demo", "--no-open") as process:
        address = process.stdout.readline().split()[1]
        sockets = psutil.Process(process.pid).net_connections("inet")
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        with opened(
            address, viewport={"width": 900, "height": 500}, device_scale_factor=0.5
        ) as page:
            expect(page.get_by_text("box: reached")).to_be_visible()
        press_ctrl_c(process)
        assert finish(process)[0] == 0
