import pytest
from hypothesis import settings

import curious_agent
from tests.processes import SMALL

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The folder of a small embedded run of 6,000 steps that nothing disturbed."""
    folder = tmp_path_factory.mktemp("unbroken")
    return curious_agent.train("hook", config=SMALL, out=folder, steps=6000).folder
