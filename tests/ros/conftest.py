import os
import uuid

import pytest

from curious_agent.app.network import loopback_variables
from curious_agent.app.stack import WORKSPACE_SETUP, ros_environment


@pytest.fixture(scope="session")
def sourced():
    """The environment of a shell that has sourced the workspace, and stays on loopback."""
    if not WORKSPACE_SETUP.exists():
        pytest.skip("the ROS 2 packages are not built; `make ros` does that where ROS 2 exists")
    return ros_environment() | loopback_variables(os.environ)


@pytest.fixture
def namespace():
    return f"/test_{uuid.uuid4().hex}"
