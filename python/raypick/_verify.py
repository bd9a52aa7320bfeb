"""The check of a renderer's depth image."""

import base64
import html
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Cull, Kind, finite, floats, matrix
from ._camera import Camera, wrapped
from ._scene import Scene

# A diagnosis speaks of the `raypick` command's flags and files. These are patterns, with their words for Python.
IN_PYTHON = {
    r"--cull (\w+)": r'cull="\1"',
    r"--depth-kind ([\w-]+)": r'kind="\1"',
    r"--depth-scale ?": "scale=",
    r"--pixel-offset ([^,\s]+),(\S*\d)": r"pixel_offset=(\1, \2)",
    r"--(near|far)\b": r"\1=",
    r"let --fit (write|turn)": r"let report.corrected \1",
    r"that --fit writes": "in report.corrected",
    r"--hide": "scene.set_hidden",
    r"write the numbers (column after column|row after row)": "transpose it",
    r', or call it "(extrinsic|pose)"': "",
}


@dataclass(frozen=True, kw_only=True)
class ErrorStats:
    """How far an image is off, as shares of the true distances, where both have a surface."""

    median: float
    p95: float
    max: float
    bias: float
    """The median with its sign. It is positive if the image is too far away."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Report:
    """The outcome of `verify`. It is true if the image passed, and a notebook shows its heat map."""

    passed: bool
    causes: list[str]
    """The names of the mistakes that explain a failure, such as "flipped-y". There is none if nothing does."""
    messages: list[str]
    """For each cause, what is wrong and how to mend it."""
    notes: list[str]
    """The names of what was allowed for unasked: "multisampling" and "quantisation"."""
    kind: str
    """What the values were read as."""
    agree: int
    edge: int
    """The pixels on an edge that show something else, which rounding could have put there."""
    mismatch: int
    error: ErrorStats | None
    heat_map: NDArray[np.uint8] | None
    """Of the shape (height, width, 3). Green agrees, yellow is an edge and red is a mismatch."""
    corrected: Camera | None
    """The camera with the causes allowed for. There is none for a failure that nothing explains."""
    _summary: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._summary

    def _repr_html_(self) -> str:
        text = f'<pre style="white-space: pre-wrap">{html.escape(repr(self))}</pre>'
        if self.heat_map is None:
            return text
        height, width, _ = self.heat_map.shape
        png = base64.b64encode(_native.png(self.heat_map.tobytes(), width, height)).decode()
        return f'{text}<img alt="The heat map" src="data:image/png;base64,{png}">'


def verify(
    scene: Scene,
    camera: Camera,
    depth: ArrayLike,
    *,
    kind: Kind | None = None,
    cull: Cull | None = None,
    scale: float | None = None,
    near: float | None = None,
    far: float | None = None,
    pixel_offset: ArrayLike | None = None,
    mask: ArrayLike | None = None,
    max_error: float | None = None,
) -> Report:
    """Compares every pixel of a depth image with the scene, and diagnoses a failure.

    Args:
        depth: Of the shape (height, width), top row first. 0, -1, NaN, infinity or the far value mean background.
            So does a masked element of a masked array.
        kind: What the values measure. Without it, the one that fits best of the four that are not logarithmic.
        cull: What the renderer culls. Without it, what the camera's keys say, or else nothing.
        scale: Multiplies the values: 0.001 for millimetres in a scene of metres.
        near: The renderer's near plane, in place of the camera's. So is `far`.
        pixel_offset: Where the renderer samples, as (x, y) from each pixel's centre, with y down.
        mask: Leaves out the pixels at which it is false.
        max_error: For a scanned or learned map, which then passes if its median relative error is at most this.
    """
    if max_error is not None and not finite("max_error", floats("max_error", max_error)) > 0:
        raise ValueError("max_error must be greater than zero")
    options = {
        "kind": kind,
        "cull": cull,
        "scale": scale,
        "near": near,
        "far": far,
        "pixel_offset": None if pixel_offset is None else matrix("pixel_offset", pixel_offset, (2,)).tolist(),
        "max_error": max_error,
    }
    depths = _pixels("depth", np.where(np.ma.getmask(depth), np.nan, floats("depth", depth)), camera).astype(np.float64)
    judged = np.zeros(0, bool) if mask is None else _pixels("mask", np.ma.filled(np.ma.asarray(mask), 0) != 0, camera)
    native = scene._native.verify(camera._native, depths, judged, options)

    error, heat_map, corrected = native.error(), native.heat_map(), native.corrected()
    agree, edge, mismatch = native.counts()
    return Report(
        passed=native.passed(),
        causes=[cause for cause, _ in native.diagnosis()],
        messages=[_in_python(message) for _, message in native.diagnosis()],
        notes=[cause for cause, _ in native.notes()],
        kind=native.kind(),
        agree=agree,
        edge=edge,
        mismatch=mismatch,
        error=ErrorStats(median=error[0], p95=error[1], max=error[2], bias=error[3]) if error else None,
        heat_map=np.frombuffer(heat_map, np.uint8).reshape(*camera.size[::-1], 3) if heat_map else None,
        corrected=wrapped(corrected) if corrected else None,
        _summary=_in_python(native.summary()),
    )


def assert_depth(scene: Scene, camera: Camera, depth: ArrayLike, **options: Any) -> Report:
    """Raises `AssertionError` with the diagnosis, unless the image passes `verify` under the same options."""
    __tracebackhide__ = True  # pytest then shows the caller's line.
    report = verify(scene, camera, depth, **options)
    if not report.passed:
        raise AssertionError(f"the depth image {report}")
    return report


def _in_python(text: str) -> str:
    for pattern, words in IN_PYTHON.items():
        text = re.sub(pattern, words, text)
    return text


def _pixels(name: str, image: NDArray[Any], camera: Camera) -> NDArray[Any]:
    shape = camera.size[::-1]
    if image.shape not in (shape, (*shape, 1)):
        raise ValueError(f"{name} must have the camera's (height, width), {shape}, and not {image.shape}")
    return image.ravel()
