"""Exact ray casting on the CPU, and a check of a renderer's depth image that says what is wrong with it.

Start with `Scene`, `Camera` and `assert_depth`.
"""

from ._camera import Camera
from ._hits import Crossings, Hits
from ._scene import Scene
from ._verify import ErrorStats, Report, assert_depth, verify

__all__ = ["Camera", "Crossings", "ErrorStats", "Hits", "Report", "Scene", "assert_depth", "verify"]
