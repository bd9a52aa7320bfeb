#!/usr/bin/python3
"""Draws an OBJ file with plain OpenGL, and saves its depth as OpenGL reads it back.

It stands in for "your renderer", and shares nothing with raypick. It needs moderngl and NumPy, but no display.
"""

import argparse
import json
from pathlib import Path

import moderngl
import numpy as np

VERTEX = """#version 330
uniform mat4 view, projection;
in vec3 position;
out vec3 seen;
void main() {
    seen = (view * vec4(position, 1)).xyz;
    gl_Position = projection * vec4(seen, 1);
}"""

FRAGMENT = """#version 330
in vec3 seen;
out vec2 linear;
void main() { linear = vec2(-seen.z, length(seen)); }"""


def corners(model: Path) -> bytes:
    rows = [line.split() for line in model.read_text().splitlines() if line]
    points = np.array([row[1:] for row in rows if row[0] == "v"], "f4")
    faces = [[int(word) - 1 for word in row[1:]] for row in rows if row[0] == "f"]
    return bytes(points[[[face[0], b, c] for face in faces for b, c in zip(face[1:], face[2:])]].tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("camera", type=Path, help='JSON with a column-major "view" and "projection"')
    parser.add_argument("output", type=Path, help="a .npy file, bottom row first")
    parser.add_argument("--kind", choices=["buffer", "view-z", "distance"], default="buffer")
    parser.add_argument("--size", type=int, nargs=2, default=[480, 270])
    args = parser.parse_args()

    gl = moderngl.create_standalone_context(backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
    program = gl.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
    camera = json.loads(args.camera.read_text())
    for name in ("view", "projection"):
        program[name].write(np.array(camera[name], "f4").tobytes())

    linear, buffer = gl.texture(args.size, 2, dtype="f4"), gl.depth_texture(args.size)
    target = gl.framebuffer(linear, buffer)
    target.use()
    target.clear()
    gl.enable(moderngl.DEPTH_TEST)
    gl.vertex_array(program, gl.buffer(corners(args.model)), "position").render()

    image = np.frombuffer((buffer if args.kind == "buffer" else linear).read(), "f4").reshape(*args.size[::-1], -1)
    np.save(args.output, image[..., int(args.kind == "distance")])


if __name__ == "__main__":
    main()
