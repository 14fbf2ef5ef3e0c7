import os
import uuid
from unittest.mock import patch

import pytest

from curious_agent.app.network import loopback_variables, tie_sockets_to_loopback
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


@pytest.fixture(scope="session")
def ros(sourced):
    """ROS in this process, on loopback. The variables for that are not passed on to the nodes."""
    with patch.dict(os.environ, loopback_variables(os.environ)):
        import rclpy

        rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
        keeper = rclpy.create_node("keeper")  # DDS lasts from the first node to the last.
    tie_sockets_to_loopback()
    yield
    keeper.destroy_node()
    rclpy.shutdown()


@pytest.fixture
def user(ros, namespace):
    from tests.ros.user import User

    user = User(namespace)
    with user.link:
        yield user
