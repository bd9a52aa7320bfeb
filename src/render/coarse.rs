//! Coarser triangles for a mesh, to draw while the user drags. Vertices that share a cube of a grid become one.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

/// A mesh of fewer triangles is always drawn whole.
pub(super) const FEWEST_TRIANGLES: u32 = 2048;
/// The cubes are about this many pixels wide.
pub(super) const CUBE_PIXELS: f64 = 2.0;

/// The triangles that keep three corners. `side` is that of the cubes.
pub(super) fn merged(triangles: &[[u32; 3]], position: impl Fn(u32) -> Vec3, side: f32) -> Vec<[u32; 3]> {
    let mut first_in_cube = HashMap::new();
    let mut kept = HashSet::new();
    let mut merged = Vec::new();
    for triangle in triangles {
        let cubes = triangle.map(|index| (position(index) / side).floor().as_ivec3());
        if cubes[0] == cubes[1] || cubes[1] == cubes[2] || cubes[2] == cubes[0] {
            continue;
        }
        let corners = [0, 1, 2].map(|corner| *first_in_cube.entry(cubes[corner]).or_insert(triangle[corner]));
        if kept.insert(corners) {
            merged.push(corners);
        }
    }
    merged
}
