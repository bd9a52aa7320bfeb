"""A renderer's camera."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import columns, finite, floats, matrix


class Camera:
    """A camera for images of one size. Matrices are as on paper: the translation is in the last column.

    Wrong matrices are no error until they are used, so that `verify` can say what is wrong with them.
    """

    __module__ = "raypick"  # Pickles then name no private module.

    def __init__(self, keys: Mapping[str, Any], size: Sequence[int]) -> None:
        """Takes the keys of a camera file, as `to_dict` gives them. `size` is (width, height)."""
        sides = matrix("size", size, (2,))
        if not all(side.is_integer() and 1 <= side <= np.iinfo(np.uint32).max for side in sides):
            raise ValueError(f"size must be two whole numbers above zero, and not {size}")
        text = json.dumps(dict(keys), default=lambda array: floats("a camera's key", array).tolist(), allow_nan=False)
        self._native = _native.Camera(text, [int(side) for side in sides])

    @classmethod
    def from_intrinsics(
        cls,
        K: ArrayLike,
        pose: ArrayLike,
        size: Sequence[int],
        axes: Literal["opencv", "opengl"],
        *,
        distortion: ArrayLike | None = None,
    ) -> "Camera":
        """A pinhole camera. `pose` takes it to the world, and `size` is (width, height).

        In `K` the first pixel's centre is 0. "opencv" axes have y down and z forward, and "opengl" y up and z back.
        `distortion` has OpenCV's k1, k2, p1, p2 and k3.
        """
        keys = {
            "K": matrix("K", K, (3, 3)),
            "pose": matrix("pose", pose, (4, 4), (3, 4)),
            "axes": axes,
            "distortion": finite("distortion", floats("distortion", () if distortion is None else distortion)).ravel(),
        }
        return cls(keys, size)

    @classmethod
    def from_matrices(
        cls,
        view: ArrayLike,
        projection: ArrayLike,
        size: Sequence[int],
        clip_depth: Literal["minus-one-to-one", "zero-to-one", "one-to-zero"] = "minus-one-to-one",
    ) -> "Camera":
        """A rasteriser's camera. `view` takes the world to the camera, and `size` is (width, height).

        `clip_depth` is what the projection gives from near to far: OpenGL's, wgpu's and Direct3D's, or reversed Z.
        """
        keys = {"view": columns("view", view), "projection": columns("projection", projection)}
        return cls({**keys, "clip_depth": clip_depth}, size)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height of its images."""
        return self._native.size()

    def to_dict(self) -> dict[str, Any]:
        """The keys of a camera file, which `raypick verify --camera` takes as JSON."""
        return dict(json.loads(self._native.json()))

    def __reduce__(self) -> tuple[type["Camera"], tuple[dict[str, Any], tuple[int, int]]]:
        return Camera, (self.to_dict(), self.size)

    def __repr__(self) -> str:
        return f"Camera({self.to_dict()}, {self.size})"


def wrapped(native: _native.Camera) -> Camera:
    camera = Camera.__new__(Camera)
    camera._native = native
    return camera
