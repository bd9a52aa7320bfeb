"""From whatever a user passes to the arrays that the native module takes."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Shape: TypeAlias = tuple[int, ...]
Cull: TypeAlias = Literal["none", "back", "file"]
Kind: TypeAlias = Literal["view-z", "distance", "buffer", "reversed", "log", "log-range"]


def floats(name: str, values: ArrayLike) -> Floats:
    """The values as float32 if they are so, and otherwise as float64."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise ValueError(f"{name} must be real numbers, and not {array.dtype}")
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, ["ALIGNED"])


def finite(name: str, array: Floats) -> Floats:
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def vectors(name: str, values: ArrayLike, length: int = 3) -> Floats:
    array = floats(name, values)
    if array.shape[-1:] != (length,):
        raise ValueError(f"{name} must have the shape (..., {length}), and not {array.shape}")
    return array


def matrix(name: str, values: ArrayLike, *shapes: Shape) -> Floats:
    array = floats(name, values)
    if array.shape not in shapes:
        raise ValueError(f"{name} must have the shape {' or '.join(map(str, shapes))}, and not {array.shape}")
    return finite(name, array.astype(np.float64))


def columns(name: str, values: ArrayLike) -> list[float]:
    """A 4 by 4 matrix, column after column."""
    return [float(number) for number in matrix(name, values, (4, 4)).T.flat]


def triangles(values: ArrayLike) -> NDArray[np.uint32]:
    array = vectors("faces", values).reshape(-1, 3)
    if not ((array >= 0) & (array < 2**32) & (array == np.floor(array))).all():
        raise ValueError("faces must be whole numbers that count the vertices from 0")
    return array.astype(np.uint32)


def rays(origins: ArrayLike, directions: ArrayLike, near: ArrayLike, far: ArrayLike) -> tuple[Shape, list[Floats]]:
    """The shape that they broadcast to, and a row for each ray in the origins, the directions and the ranges."""
    ranges = np.stack(np.broadcast_arrays(floats("near", near), floats("far", far)), axis=-1)
    arrays = [vectors("origins", origins), vectors("directions", directions), ranges]
    shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    return shape, [np.broadcast_to(array, shape + array.shape[-1:]).reshape(-1, array.shape[-1]) for array in arrays]
