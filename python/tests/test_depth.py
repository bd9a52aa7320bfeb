"""Depth images, against values by hand and against what OpenGL draws."""

import base64
import json
import pickle
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

import raypick

K = [[40, 0, 31.5], [0, 40, 23.5], [0, 0, 1]]
BEHIND = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, -5], [0, 0, 0, 1]]
# OpenGL's, with a right angle from top to bottom and planes at 1 and 9.
PROJECTION = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1.25, -2.25], [0, 0, -1, 0]]


@pytest.fixture(scope="module")
def drawn(examples, tmp_path_factory):
    """A scene, a camera, and the depth buffer that OpenGL draws of them, bottom row first."""
    path = tmp_path_factory.mktemp("drawn") / "depth.npy"
    subprocess.run([examples / "opengl.py", examples / "steps.obj", examples / "camera.json", path], check=True)
    keys = json.loads((examples / "camera.json").read_text())
    view, projection = (np.reshape(keys[name], (4, 4)).T for name in ("view", "projection"))
    camera = raypick.Camera.from_matrices(view, projection, (480, 270))
    return raypick.Scene.open(examples / "steps.obj"), camera, np.load(path)


def test_a_pinhole_sees_the_cube_where_k_puts_it(scene):
    camera = raypick.Camera.from_intrinsics(K, BEHIND, (64, 48), "opencv")
    right = np.full((48, 64), np.inf)
    right[14:34, 22:42] = 4
    assert_allclose(scene.depth(camera), right)
    assert_allclose(scene.depth(camera, "distance")[14, 22], np.linalg.norm([0.95, 0.95, 4]))
    assert_allclose(scene.pick(camera, [37, 29]).point, [0.5, 0.5, -1])
    opengl = raypick.Camera.from_intrinsics(K, np.dot(BEHIND, np.diag([1, -1, -1, 1])), (64, 48), axes="opengl")
    assert_allclose(scene.pick(pickle.loads(pickle.dumps(opengl)), [37, 29]).point, [0.5, 0.5, -1])


@pytest.mark.parametrize(
    ("kind", "on_cube", "beside"),
    [("buffer", 27 / 32, 1), ("reversed", 5 / 32, 0), ("log", np.log10(5), 1), ("log-range", np.log(4) / np.log(9), 1)],
)
def test_each_kind_of_buffer(scene, kind, on_cube, beside):
    depth = scene.depth(raypick.Camera.from_matrices(BEHIND, PROJECTION, (32, 32)), kind)
    assert_allclose([depth[14, 17], depth[0, 0]], [on_cube, beside])


def test_what_opengl_draws_passes_and_is_the_exact_image(drawn):
    scene, camera, buffer = drawn
    report = raypick.assert_depth(scene, camera, np.flipud(buffer))
    assert (report.kind, report.causes, report.mismatch) == ("buffer", [], 0)
    assert report.error.median < 1e-4
    assert np.mean(np.abs(scene.depth(camera, "buffer") - buffer[::-1]) < 1e-4) > 0.999


def test_a_mistake_is_named_and_the_corrected_camera_passes(drawn):
    scene, camera, buffer = drawn
    report = raypick.verify(scene, camera, buffer)
    assert (bool(report), report.causes, report.heat_map.shape) == (False, ["flipped-y"], (270, 480, 3))
    assert raypick.verify(scene, raypick.Camera(report.corrected.to_dict(), camera.size), buffer).passed
    with pytest.raises(AssertionError, match="flipped-y"):
        raypick.assert_depth(scene, camera, buffer)
    png = report._repr_html_().split("base64,")[1].split('"')[0]
    assert base64.b64decode(png).startswith(b"\x89PNG")


def test_matrices_that_make_no_camera_are_diagnosed_too(drawn):
    scene, camera, buffer = drawn
    view, projection = (np.reshape(camera.to_dict()[name], (4, 4)) for name in ("view", "projection"))
    transposed = raypick.Camera.from_matrices(view, projection.T, camera.size)
    report = raypick.verify(scene, transposed, buffer[::-1])
    assert report.causes == ["transposed-matrix"] and "transpose it" in report.messages[0]
    with pytest.raises(ValueError, match="last column"):
        scene.depth(transposed)


def test_advice_is_in_the_words_of_python_and_an_argument_wins_over_a_key(drawn, cube):
    scene, camera, _ = drawn
    shifted = np.roll(scene.depth(camera), 1, axis=1)
    assert "--" not in repr(raypick.verify(scene, camera, shifted))

    inside_out = raypick.Scene()
    inside_out.add_mesh(cube[0], cube[1][:, ::-1])
    camera = raypick.Camera({"K": K, "pose": BEHIND, "axes": "opencv", "cull": "none"}, (64, 48))
    culled = inside_out.depth(camera, cull="back")
    assert not raypick.verify(inside_out, camera, culled).passed
    assert raypick.verify(inside_out, camera, culled, cull="back").passed


def test_a_scale_a_mask_and_a_sensors_bound_hold(drawn):
    scene, camera, _ = drawn
    exact = np.nan_to_num(scene.depth(camera), posinf=0)
    millimetres = np.round(exact * 1000).astype(np.uint16)
    assert "scale=" in repr(raypick.verify(scene, camera, millimetres))
    assert raypick.verify(scene, camera, millimetres, scale=0.001).passed

    blotted = exact.copy()
    blotted[100:140, 200:260] = 1.5
    assert not raypick.verify(scene, camera, blotted).passed
    assert raypick.verify(scene, camera, blotted, mask=blotted != 1.5).passed
    assert raypick.verify(scene, camera, blotted, mask=np.ma.masked_equal(blotted, 1.5) > -1).passed
    assert raypick.verify(scene, camera, blotted, max_error=0.01).passed


def test_what_a_masked_array_masks_is_background(scene):
    camera = raypick.Camera.from_intrinsics(K, BEHIND, (64, 48), "opencv")
    depth = np.ma.masked_all((48, 64))
    depth.data[:] = 7
    depth[14:34, 22:42] = 4
    assert raypick.verify(scene, camera, depth).passed
    depth[20:28, 28:36] = np.ma.masked
    assert raypick.verify(scene, camera, depth).mismatch == 64


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda scene, camera: raypick.verify(scene, camera, np.ones((64, 48))), r"\(height, width\), \(48, 64\)"),
        (lambda scene, camera: raypick.verify(scene, camera, np.ones((48, 64)), scale=0), "greater than zero"),
        (lambda scene, camera: raypick.verify(scene, camera, np.ones((48, 64)), kind="buffer"), "planes"),
        (lambda scene, camera: raypick.verify(scene, camera, np.ones((48, 64)), max_error=True), "real numbers"),
        (lambda scene, camera: scene.depth(camera, "z"), "view-z"),
        (lambda *_: raypick.Camera.from_intrinsics(K, BEHIND, (64, 0), "opencv"), "size"),
        (lambda *_: raypick.Camera.from_intrinsics(K, BEHIND, (10**6, 10**6), "opencv"), "pixels"),
        (lambda *_: raypick.Camera.from_intrinsics(K, np.zeros((4, 4)), (64, 48), "opencv"), "no inverse"),
        (lambda *_: raypick.Camera.from_intrinsics(K, BEHIND, (64, 48), axes="ros"), "opencv"),
    ],
)
def test_bad_input_is_a_value_error(scene, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(scene, raypick.Camera.from_intrinsics(K, BEHIND, (64, 48), "opencv"))
