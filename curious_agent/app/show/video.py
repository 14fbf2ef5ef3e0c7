"""A performance as a GIF or a video. It needs no screen, no GPU and no OpenGL."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import imageio.v2 as imageio
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from curious_agent.app.show.painter import Painter
from curious_agent.app.show.performance import Moment, Performance, Picture
from curious_agent.errors import CuriousError, needing
from curious_agent.files import reporting
from curious_agent.runs.storage import write_atomically
from sim_bridge.looks import Looks

SIZE = (640, 400)
MOST_FRAMES = 3000


def write_video(performance: Performance, path: Path, episodes: int | None) -> int:
    """Returns the number of frames."""
    kind = path.suffix.lower()
    if kind not in (".gif", ".mp4"):
        raise CuriousError(f"the name {path} must end in .gif or .mp4")
    if kind == ".mp4":
        with needing("video"):
            import imageio_ffmpeg  # noqa: F401
    with reporting("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
    moments = chain.from_iterable(islice(performance.episodes, episodes or performance.skills))
    period, count = performance.period, 0
    options: Any = {"duration": 1000 * period, "loop": 0} if kind == ".gif" else {"fps": 1 / period}
    with TemporaryDirectory() as scratch:
        with imageio.get_writer(draft := Path(scratch, f"video{kind}"), **options) as writer:
            for picture in _pictures(performance.looks, islice(moments, MOST_FRAMES)):
                writer.append_data(picture)
                count += 1
        write_atomically(path, draft.read_bytes())
    return count


def _pictures(looks: Looks | None, moments: Iterator[Moment]) -> Iterator[Picture]:
    painter = looks and Painter(looks, SIZE)
    for caption, scene in moments:
        if painter and isinstance(scene, dict):
            image = painter(scene)
        else:
            image = ImageOps.pad(Image.fromarray(np.asarray(scene)).convert("RGB"), SIZE)
        style: Any = {"stroke_width": 2, "stroke_fill": "white", "font_size": 20}
        ImageDraw.Draw(image).text((12, 8), caption, "black", **style)
        yield np.asarray(image)
