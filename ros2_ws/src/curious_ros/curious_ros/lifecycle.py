"""A lifecycle node that only needs to be told what to do on activation, and on any way out."""

from collections.abc import Callable
from typing import Any

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn

SUCCESS, FAILURE = TransitionCallbackReturn.SUCCESS, TransitionCallbackReturn.FAILURE


class SwitchedNode(LifecycleNode):  # type: ignore[misc]
    switch_on: Callable[[], bool]
    """Returns whether it went through."""
    switch_off: Callable[[], None]

    def on_activate(self, _: Any) -> Any:
        return SUCCESS if self.switch_on() else FAILURE

    def on_deactivate(self, _: Any) -> Any:
        self.switch_off()
        return SUCCESS

    on_shutdown = on_error = on_deactivate

    def _LifecycleNodeMixin__change_state(self, transition: int) -> Any:
        """Jazzy's own crashes the node if a transition is asked for that is not valid now."""
        try:
            return super()._LifecycleNodeMixin__change_state(transition)
        except rclpy_implementation.RCLError:
            return FAILURE
