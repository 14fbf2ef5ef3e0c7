"""All that we take from gymnasium-robotics, and the one repair that it needs."""

import contextlib
import enum
import io
from pathlib import Path
from types import SimpleNamespace

import mujoco

with contextlib.redirect_stderr(io.StringIO()):  # It prints a notice about its Adroit tasks.
    import gymnasium_robotics
    from gymnasium_robotics.utils import mujoco_utils

FETCH_XML = Path(gymnasium_robotics.__file__).parent / "envs/assets/fetch/pick_and_place.xml"


def mend_joint_type_checks() -> None:
    """Keep the stock Fetch environments from crashing on MuJoCo 3.12 and later.

    `mujoco_utils` asserts that a NumPy integer is `in` a tuple of MuJoCo enums, which no longer
    compare equal to one. That module alone is given joint types that are plain integers.
    """
    members = {name: int(member) for name, member in mujoco.mjtJoint.__members__.items()}
    joint_types = enum.IntEnum("mjtJoint", members)  # type: ignore[misc]
    mujoco_utils.mujoco = SimpleNamespace(**vars(mujoco) | {"mjtJoint": joint_types})
