from pathlib import Path

import numpy as np
import pytest

import raypick

CORNERS = np.array([[x, y, z] for z in (-1, 1) for y in (-1, 1) for x in (-1, 1)], float)
SIDES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


@pytest.fixture
def cube():
    """The vertices and faces of a cube from -1 to 1. Triangles 2 and 3 are its side at z = 1."""
    return CORNERS.copy(), np.array([face for a, b, c, d in SIDES for face in ((a, b, c), (a, c, d))])


@pytest.fixture
def scene(cube):
    scene = raypick.Scene()
    scene.add_mesh(*cube, name="cube")
    return scene


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples" / "depth"
