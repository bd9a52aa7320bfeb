"""Rays, points and edits, against values worked out by hand or by brute force."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import raypick

DOWN = [0, 0, -1]


def shifted(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def test_a_hit_and_a_miss(scene):
    hits = scene.cast([[0.5, -0.25, 5], [3, 0, 5], [0.5, -0.25, 0]], [0, 0, -7])
    assert_array_equal(hits.t, [4, np.inf, 1])
    assert_array_equal(hits.point, [[0.5, -0.25, 1], [np.nan] * 3, [0.5, -0.25, -1]])
    assert_array_equal(hits.normal, [[0, 0, 1], [np.nan] * 3, [0, 0, 1]])
    assert (hits.object.tolist(), hits.index.tolist()) == ([0, -1, 0], [2, -1, 1])
    assert hits.front.tolist() == [True, False, False]
    assert scene.cast([0, 0, 0], DOWN, cull="back").t == np.inf


def test_many_rays_agree_with_a_brute_force():
    random = np.random.default_rng(1)
    corners = random.uniform(-1, 1, (20, 3, 3)).astype("f4").astype(float)
    scene = raypick.Scene()
    scene.add_mesh(corners.reshape(-1, 3), np.arange(60).reshape(-1, 3))
    # They are more than one batch.
    origins, directions = random.uniform(-2, 2, (70_000, 3)), random.normal(size=(70_000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)

    distances = []
    for a, b, c in corners:
        system = np.stack(np.broadcast_arrays(b - a, c - a, -directions), axis=-1)
        u, v, t = np.linalg.solve(system, (origins - a)[..., None])[..., 0].T
        distances.append(np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0), t, np.inf))
    hits, is_hit = scene.cast(origins, directions), np.isfinite(distances).any(axis=0)
    assert_allclose(hits.t, np.min(distances, axis=0), atol=1e-7)
    assert_array_equal(hits.index[is_hit], np.argmin(distances, axis=0)[is_hit])
    assert_array_equal(scene.occluded(origins, directions), is_hit)
    assert_array_equal(scene.crossings(origins, directions).count, np.isfinite(distances).sum(axis=0))


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f4", "g", "i1"])
def test_any_type_order_and_stride_goes_in(scene, dtype):
    origins = np.array([[0, 0, 2], [9, 9, 9], [0, 0, 3], [9, 9, 9]], dtype)
    packed = np.zeros(2, [("flag", "u1"), ("origin", dtype, 3)])
    packed["origin"] = origins[::2]
    for array in origins[::2], np.asfortranarray(origins[::2]), origins[::-1][1::2][::-1], packed["origin"]:
        assert_array_equal(scene.cast(array, np.array(DOWN, dtype)).t, [1, 2])


def test_shapes_broadcast(scene):
    hits = scene.cast([[[0, 0, 2]], [[0, 0, 3]]], [DOWN, [0, 0, 1], DOWN], far=[9, 9, 1.5])
    assert_array_equal(hits.t, [[1, np.inf, 1], [2, np.inf, np.inf]])
    assert hits.point.shape == (2, 3, 3)
    assert scene.cast([0, 0, 2], DOWN, near=1.5).t.tolist() == 3
    assert scene.cast(np.empty((0, 3)), DOWN).normal.shape == (0, 3)


def test_a_shared_edge_is_crossed_once(scene):
    crossings = scene.crossings([[0, 0, 5], [4, 0, 5], [0, 0, 0]], DOWN)
    assert (crossings.count.tolist(), crossings.ray.tolist()) == ([2, 0, 1], [0, 0, 2])
    assert_array_equal(crossings.t, [4, 6, 1])


def test_the_closest_point(scene):
    hits = scene.closest_point([[4, 5, 0.5], [0, 0.75, 0]])
    assert_allclose(hits.t, [5, 0.25])
    assert_allclose(hits.point, [[1, 1, 0.5], [0, 1, 0]], atol=1e-12)


def test_a_mesh_at_survey_coordinates_keeps_its_millimetres(cube):
    site = np.array([431_873.123, 5_411_231.456, 207.0])
    scene = raypick.Scene()
    scene.add_mesh(cube[0] * 0.001 + site, cube[1])
    assert_allclose(scene.cast(site + [0, 1, 0], [0, -1, 0]).t, 0.999, atol=1e-8, rtol=0)


def test_edits_take_effect_at_once(scene, cube):
    assert scene.add_mesh(*cube, transform=shifted(0, 0, 3)) == 1
    assert (scene.names, scene.cast([0, 0, 9], DOWN).t) == (["cube", "mesh 1"], 5)
    scene.set_hidden(1)
    scene.set_transform("cube", shifted(0, 0, -2))
    assert_array_equal(scene.transform(0), shifted(0, 0, -2))
    assert scene.cast([0, 0, 9], DOWN).t == 10
    scene.set_vertices(0, scene.vertices(0) * 3)
    assert scene.cast([2, 0, 9], DOWN).t == 8


def test_a_file_opens_with_its_names_and_its_warnings(tmp_path):
    path = tmp_path / "wände.obj"
    path.write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\no wall\nusemtl a\nf 1 2 3\n")
    with pytest.warns(UserWarning, match="gone.mtl"):
        scene = raypick.Scene.open(path)
    assert (scene.names, scene.cast([0.2, 0.2, 2], DOWN).t) == (["wall"], 2)

    with pytest.raises(FileNotFoundError, match="gone.glb"):
        raypick.Scene.open(tmp_path / "gone.glb")
    path.write_text("v 0 0 0\nf 1 2 3\n")
    with pytest.raises(ValueError, match="wände.obj"):
        raypick.Scene.open(str(path))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda scene: scene.cast([0, 0], DOWN), "origins must have the shape"),
        (lambda scene: scene.cast(np.zeros((2, 3)), np.ones((3, 3))), "broadcast"),
        (lambda scene: scene.cast([0, 0, 0], [DOWN, [0, 0, 0]]), "ray 1: .* zero"),
        (lambda scene: scene.occluded([np.nan, 0, 0], DOWN), "ray 0: .* NaN"),
        (lambda scene: scene.cast([0, 0, 0], DOWN, far=np.nan), "NaN"),
        (lambda scene: scene.cast([0, 0, 1j], DOWN), "real numbers"),
        (lambda scene: scene.cast(None, DOWN), "real numbers"),
        (lambda scene: scene.cast([0, 0, 0], DOWN, cull="front"), "none, back, file"),
        (lambda scene: scene.closest_point([np.inf, 0, 0]), "finite"),
        (lambda scene: scene.add_mesh(np.eye(3), [[0, 1, 3]]), "vertex 3"),
        (lambda scene: scene.add_mesh(np.eye(3), [[0, 1, -1]]), "whole numbers"),
        (lambda scene: scene.add_mesh(np.eye(3), [[0, 1, 2]], np.eye(3)), "transform must have"),
        (lambda scene: scene.set_transform(0, shifted(1, 2, 3).T), "last row"),
        (lambda scene: scene.set_vertices(0, np.eye(3)), "8 vertices"),
        (lambda scene: scene.set_hidden(-1), "no object -1"),
        (lambda scene: scene.set_hidden("ball"), "named 'ball'"),
    ],
)
def test_bad_input_is_a_value_error_and_changes_nothing(scene, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(scene)
    assert (len(scene), scene.cast([0, 0, 5], DOWN).t) == (1, 4)


def test_more_hits_than_fit_in_memory_are_a_memory_error(scene):
    with pytest.raises(MemoryError):
        scene.cast(np.broadcast_to([0, 0, 5.0], (10**15, 3)), DOWN)
