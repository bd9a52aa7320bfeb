"""What rays and points have hit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats, Shape


@dataclass(frozen=True, kw_only=True, eq=False)
class Hits:
    """Arrays in the shape of the rays. `point` and `normal` have one more axis, of 3."""

    t: Floats
    """The distance in world units, however long the direction was. It is infinite for a miss."""
    point: Floats
    """It is NaN for a miss, as the normal is."""
    normal: Floats
    """The face's own, of length 1, on the side that the ray came from."""
    object: NDArray[np.int64]
    """The object's number, which is its place in `Scene.names`. It is -1 for a miss."""
    index: NDArray[np.int64]
    """The number of the triangle, the segment or the point within that object. It is -1 for a miss."""
    front: NDArray[np.bool_]
    """Whether the ray met the side from which the triangle runs counter-clockwise."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Crossings(Hits):
    """The hits of all rays in one row, ray after ray and nearest first."""

    ray: NDArray[np.int64]
    """The number of each hit's ray, among the flattened rays."""
    count: NDArray[np.int64]
    """How many hits each ray has, in the shape of the rays."""


def shaped(flat: Sequence[NDArray[Any]], shape: Shape) -> Hits:
    t, point, normal, object_, index, front = flat
    return Hits(
        t=t.reshape(shape),
        point=point.reshape(*shape, 3),
        normal=normal.reshape(*shape, 3),
        object=object_.reshape(shape),
        index=index.reshape(shape),
        front=front.reshape(shape),
    )
