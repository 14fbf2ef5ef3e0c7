"""Point the ROS wheels' CMake files at this Python's headers, in place of their builder's."""

import re
import sys
import sysconfig
from pathlib import Path

import numpy as np

HEADERS = {
    r"/opt/python/[^/]+/include/python[\d.]+": sysconfig.get_path("include"),
    r"/opt/python/[^/]+/lib/python[\d.]+/site-packages/numpy/_?core/include": np.get_include(),
}

for file in Path(sys.prefix).glob("share/*/cmake/*generator_pyExport.cmake"):
    text = file.read_text()
    for theirs, ours in HEADERS.items():
        text = re.sub(theirs, ours, text)
    file.write_text(text)
