"""Casts a million rays with raypick, Open3D and trimesh with embreex. Run it with `scripts/bench-python`."""

import os
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import open3d
import trimesh
from numpy.typing import NDArray

import raypick

Array = NDArray[Any]
# It takes origins and directions, and gives each ray's distance.
Caster = Callable[[Array, Array], Array]

RAYS = 1_000_000
ROUNDS = 5
# The peers work in f32.
TOLERANCE = 1e-4


def bumpy_ball(subdivisions: int) -> tuple[Array, Array]:
    ball = trimesh.creation.icosphere(subdivisions)
    bumps = 1 + 0.1 * np.prod(np.sin(7 * ball.vertices), axis=1, keepdims=True)
    return (ball.vertices * bumps).astype(np.float32), np.array(ball.faces)


def scattered_rays() -> tuple[Array, Array]:
    random = np.random.default_rng(1)
    origins = 3 * trimesh.unitize(random.normal(size=(RAYS, 3)))
    return origins, random.uniform(-1, 1, (RAYS, 3)) - origins


def camera_rays() -> tuple[Array, Array]:
    x, y = np.meshgrid(*[np.linspace(-0.4, 0.4, round(RAYS**0.5))] * 2)
    return np.tile([0.1, 0.2, -3], (RAYS, 1)), np.stack([x.ravel(), y.ravel(), np.ones(RAYS)], axis=1)


def with_raypick(vertices: Array, faces: Array) -> Caster:
    scene = raypick.Scene()
    scene.add_mesh(vertices, faces)
    return lambda origins, directions: scene.cast(origins, directions).t


def with_open3d(vertices: Array, faces: Array) -> Caster:
    scene = open3d.t.geometry.RaycastingScene()
    tensor = open3d.core.Tensor.from_numpy
    scene.add_triangles(tensor(vertices), tensor(faces.astype(np.uint32)))

    def cast(origins: Array, directions: Array) -> Array:
        rays = tensor(np.hstack([origins, directions]))
        return np.asarray(scene.cast_rays(rays)["t_hit"].numpy())

    return cast


def with_trimesh(vertices: Array, faces: Array) -> Caster:
    caster = trimesh.ray.ray_pyembree.RayMeshIntersector(trimesh.Trimesh(vertices, faces, process=False))

    def cast(origins: Array, directions: Array) -> Array:
        points, rays, _ = caster.intersects_location(origins, directions, multiple_hits=False)
        distances = np.full(len(origins), np.inf)
        distances[rays] = np.linalg.norm(points - origins[rays], axis=1)
        return distances

    return cast


def compare(title: str, casters: dict[str, Caster], origins: Array, directions: Array) -> None:
    origins, directions = origins.astype(np.float32), trimesh.unitize(directions).astype(np.float32)
    # The first round builds what is built lazily, and is not timed.
    distances = {name: cast(origins, directions) for name, cast in casters.items()}
    best = dict.fromkeys(casters, np.inf)
    for _ in range(ROUNDS):
        for name, cast in casters.items():
            start = time.perf_counter()
            cast(origins, directions)
            best[name] = min(best[name], time.perf_counter() - start)

    print(f"{title}: raypick {1000 * best['raypick']:.0f} ms")
    for name in list(casters)[1:]:
        differing = np.sum(~np.isclose(distances[name], distances["raypick"], rtol=TOLERANCE))
        print(f"  {best['raypick'] / best[name]:.2f} of {name}'s {1000 * best[name]:.0f} ms; {differing} rays differ")


def main() -> None:
    print(f"{RAYS} rays on {len(os.sched_getaffinity(0))} cores")
    for subdivisions in (5, 8):
        mesh = bumpy_ball(subdivisions)
        casters = {"raypick": with_raypick(*mesh), "Open3D": with_open3d(*mesh), "trimesh": with_trimesh(*mesh)}
        compare(f"{len(mesh[1])} triangles, scattered rays", casters, *scattered_rays())
        compare(f"{len(mesh[1])} triangles, a camera's rays", casters, *camera_rays())


if __name__ == "__main__":
    main()
