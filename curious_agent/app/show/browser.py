"""The browser view's server, which keeps to loopback, and a performance in it."""

import io
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from curious_agent.errors import needing

with needing("view"):
    import viser
    import websockets.asyncio.server

if TYPE_CHECKING:
    from curious_agent.app.show.performance import Performance

HOST = "127.0.0.1"
OWN_PAGES = re.compile(r"http://(127\.0\.0\.1|localhost):\d+")
PAUSE = 0.6
"""s between two episodes."""


@contextmanager
def serving(port: int) -> Iterator[tuple[viser.ViserServer, str]]:
    """The server and its address. If `port` is taken, the next free one is used."""
    # viser lets any page connect, and so any website that is open could move the arm.
    server_of_sockets: Any = websockets.asyncio.server
    server_of_sockets.serve = partial(server_of_sockets.serve, origins=[OWN_PAGES])
    with redirect_stdout(io.StringIO()):
        server = viser.ViserServer(HOST, port, label="curious-agent", verbose=False)
    server.gui.configure_theme(show_logo=False, show_share_button=False)
    server.scene.configure_default_lights(cast_shadow=False)  # Too slow without a GPU.
    try:
        yield server, f"http://{HOST}:{server.get_port()}"
    finally:
        with redirect_stdout(io.StringIO()):
            server.stop()


def paragraph(text: str) -> str:
    return f'<p style="white-space: pre-wrap; margin: 0.5em; font-size: 0.85em">{escape(text)}</p>'


def show(
    performance: "Performance", port: int, episodes: int | None, ready: Callable[[str], None]
) -> None:
    """In real time, for `episodes` or for ever. `ready` gets the address."""
    with serving(port) as (server, address):
        caption, handles = server.gui.add_html(""), []
        if looks := performance.looks:
            server.initial_camera.position, server.initial_camera.look_at = looks.eye, looks.focus
            for index, (frame, mesh, (red, green, blue, alpha)) in enumerate(looks.solids):
                handle = server.scene.add_mesh_simple(
                    f"/solid{index}",
                    mesh.vertices,
                    mesh.faces,
                    color=(float(red), float(green), float(blue)),
                    opacity=alpha if alpha < 1 else None,
                    flat_shading=True,
                    visible=False,
                )
                handles.append((frame, handle))
        ready(address)
        for episode in islice(performance.episodes, episodes):
            due = time.monotonic()
            for text, scene in episode:
                with server.atomic():
                    caption.content = paragraph(text)
                    if isinstance(scene, dict):
                        _place(handles, scene)
                    else:
                        picture = scene if scene.ndim == 3 else np.dstack([scene] * 3)
                        server.scene.set_background_image(picture)
                due += performance.period
                time.sleep(max(due - time.monotonic(), 0))
            time.sleep(PAUSE)


def _place(handles: list[tuple[str, Any]], poses: dict[str, Any]) -> None:
    for frame, handle in handles:
        handle.visible = frame in poses
        if handle.visible:
            handle.position, handle.wxyz = np.split(poses[frame].numbers(), [3])
