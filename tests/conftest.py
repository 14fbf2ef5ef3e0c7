import os

import numpy as np
import pytest
from hypothesis import settings

import curious_agent
from curious_agent.runs import storage
from tests.processes import SMALL

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ["OMP_NUM_THREADS"] = "1"  # Tests run side by side, and threads would wait on each other.


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The folder of a small embedded run of 6,000 steps that nothing disturbed."""
    folder = tmp_path_factory.mktemp("unbroken")
    return curious_agent.train("hook", config=SMALL, out=folder, steps=6000).folder


@pytest.fixture(scope="session")
def steered(tmp_path_factory):
    """A run of `hook-real` by the oracle, whose actor is set to head straight for any goal."""
    folder = tmp_path_factory.mktemp("steered")
    curious_agent.train("hook-real", agent="oracle", config=SMALL, out=folder, steps=800)
    header, arrays = storage.load(folder / "policy.safetensors")
    for name in (name for name in arrays if name.startswith("actor.")):
        arrays[name][:] = np.eye(*arrays[name].shape) if "weight" in name else 0
    both_signs = np.hstack([np.eye(3), -np.eye(3)])
    arrays["actor.0.weight.0"][:] = arrays["actor.0.weight.3"][:] = 0
    arrays["actor.0.weight.0"][40:43, :6] = both_signs  # The way to the goal.
    arrays["actor.0.weight.3"][:6, :3] = 3 * both_signs.T
    arrays["actor.0.bias.3"][3] = 1  # It opens the fingers.
    storage.save(folder / "policy.safetensors", storage.Stored(header, arrays))
    return folder
