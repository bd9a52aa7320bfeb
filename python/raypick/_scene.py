"""A scene, its edits and its queries."""

import math
import operator
import warnings
from os import PathLike
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Cull, Floats, Kind, columns, finite, rays, triangles, vectors
from ._camera import Camera
from ._hits import Crossings, Hits, shaped


class Scene:
    """Meshes in a world. An object goes by its number or its name.

    Each edit takes effect at once. Queries use all cores, and other threads run meanwhile.
    `cull` says which faces a ray passes through: "none", their "back", or the backs that a glTF "file" does not show.
    """

    def __init__(self) -> None:
        """An empty scene."""
        self._native = _native.Scene()

    @classmethod
    def open(cls, path: str | PathLike[str]) -> "Scene":
        """Reads glTF, GLB, OBJ, PLY, STL, OFF, 3MF or a point cloud. Each part becomes an object.

        It raises `OSError` for a file that cannot be opened and `ValueError` for a bad one, and warns of what it omits.
        """
        scene = cls()
        scene._native, omitted = _native.Scene.open(path)
        for message in omitted:
            warnings.warn(f"{path}: {message}", stacklevel=2)
        return scene

    @property
    def names(self) -> list[str]:
        """The name of each object, by its number."""
        return self._native.names()

    def __len__(self) -> int:
        return self._native.count()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Scene cannot be copied or pickled; open it in each process, or fork")

    def __repr__(self) -> str:
        return f"<Scene of {len(self)} objects>"

    def add_mesh(
        self, vertices: ArrayLike, faces: ArrayLike, transform: ArrayLike | None = None, name: str | None = None
    ) -> int:
        """Adds triangles, and returns their object's number. `transform` is 4 by 4, and takes them to the world."""
        place = columns("transform", np.eye(4) if transform is None else transform)
        return self._native.add_mesh(vectors("vertices", vertices).reshape(-1, 3), triangles(faces), place, name)

    def transform(self, obj: int | str) -> Floats:
        """The 4 by 4 matrix that takes an object to the world."""
        return np.array(self._native.transform(self._number(obj))).reshape(4, 4).T

    def set_transform(self, obj: int | str, transform: ArrayLike) -> None:
        """Moves an object."""
        self._native.set_transform(self._number(obj), columns("transform", transform))

    def vertices(self, obj: int | str) -> Floats:
        """A copy of a mesh's vertices, in its own space."""
        return self._native.vertices(self._number(obj)).reshape(-1, 3)

    def set_vertices(self, obj: int | str, vertices: ArrayLike) -> None:
        """Deforms a mesh. It keeps its triangles, and so needs as many vertices as it had."""
        self._native.set_vertices(self._number(obj), vectors("vertices", vertices).reshape(-1, 3))

    def set_hidden(self, obj: int | str, hidden: bool = True) -> None:
        """Takes an object out of all queries, or puts it back."""
        self._native.set_hidden(self._number(obj), bool(hidden))

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        near: ArrayLike = 0.0,
        far: ArrayLike = math.inf,
        cull: Cull = "none",
    ) -> Hits:
        """The nearest hit of each ray, between the distances `near` and `far`. The four arrays broadcast."""
        shape, rows = rays(origins, directions, near, far)
        return shaped(self._native.cast(rows, cull), shape)

    def occluded(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        near: ArrayLike = 0.0,
        far: ArrayLike = math.inf,
        cull: Cull = "none",
    ) -> NDArray[np.bool_]:
        """Whether each ray hits anything. It is quicker than `cast`."""
        shape, rows = rays(origins, directions, near, far)
        return self._native.occluded(rows, cull).reshape(shape)

    def crossings(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        near: ArrayLike = 0.0,
        far: ArrayLike = math.inf,
        cull: Cull = "none",
    ) -> Crossings:
        """Every place where each ray passes through a surface. An edge or a vertex that triangles share counts once."""
        shape, rows = rays(origins, directions, near, far)
        count, flat = self._native.crossings(rows, cull)
        ray = np.repeat(np.arange(count.size), count)
        return Crossings(**vars(shaped(flat, ray.shape)), ray=ray, count=count.reshape(shape))

    def closest_point(self, points: ArrayLike) -> Hits:
        """The closest point of any surface to each point, as a hit whose `t` is the distance."""
        array = finite("points", vectors("points", points))
        return shaped(self._native.closest_point(array.reshape(-1, 3)), array.shape[:-1])

    def pick(self, camera: Camera, pixels: ArrayLike, *, cull: Cull = "none") -> Hits:
        """What is drawn at each (x, y), points and lines too. The top left pixel's centre is (0.5, 0.5).

        That is 0.5 more than a place that `K` gives. A camera with lens distortion is refused.
        """
        if "distortion" in camera.to_dict():
            raise ValueError("pick takes no camera with lens distortion")
        array = finite("pixels", vectors("pixels", pixels, 2))
        return shaped(self._native.pick(camera._native, array.reshape(-1, 2), cull), array.shape[:-1])

    def depth(self, camera: Camera, kind: Kind = "view-z", *, cull: Cull = "none") -> Floats:
        """The exact depth image, of the shape (height, width) with the top row first.

        "view-z" is along the camera's axis and "distance" along each ray; both are infinite where there is nothing.
        The other kinds are those of depth buffers, from 0 to 1, and need a camera with planes.
        A kind, a scale or a culling among the camera's keys plays no part.
        """
        return self._native.depth(camera._native, kind, cull).reshape(camera.size[::-1])

    def _number(self, obj: int | str) -> int:
        if isinstance(obj, str):
            names = self.names
            if names.count(obj) != 1:
                raise ValueError(f"{names.count(obj)} objects are named {obj!r}")
            return names.index(obj)
        if not 0 <= operator.index(obj) < len(self):
            raise ValueError(f"there is no object {obj} in a scene of {len(self)}")
        return operator.index(obj)
