mod caps;
mod closest;
mod edits;
mod filters;
mod marks;
mod meshes;
mod options;
mod oracle;
mod paths;
mod rays;
mod regions;
mod search;
mod snaps;
mod views;

use fearless_simd::Level;
use glam::{DMat4, DVec3, dcamera::rh};

use super::*;

const IDENTITY: [f64; 16] = DMat4::IDENTITY.to_cols_array();
const RIGHT_ANGLE: f64 = std::f64::consts::FRAC_PI_2;

fn at(x: f64, y: f64, z: f64) -> [f64; 16] {
    DMat4::from_translation(DVec3::new(x, y, z)).to_cols_array()
}

fn ray(origin: [f64; 3], direction: [f64; 3]) -> Ray {
    Ray::new(origin, direction).unwrap()
}

fn ball() -> Shape {
    Shape::sphere(1.0).unwrap()
}

fn cube() -> Shape {
    Shape::cuboid([2.0; 3]).unwrap()
}

/// From -1 to 1 in x and y. Triangle 0 lies below the diagonal.
fn quad() -> Shape {
    Shape::mesh(&QUAD, [[0, 1, 2], [0, 2, 3]]).unwrap()
}

const QUAD: [[f64; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];

fn scene_of<const N: usize>(objects: [(Shape, [f64; 16]); N]) -> (Scene, [ObjectId; N]) {
    let mut scene = Scene::new();
    let ids = objects.map(|(shape, matrix)| scene.insert(shape, &matrix).unwrap());
    (scene, ids)
}

/// The scene with this CPU's best instruction set, and with the scalar one that CPUs without SIMD run.
fn on_each_path(scene: Scene) -> [Scene; 2] {
    let mut portable = scene.clone();
    portable.level = Level::fallback();
    [scene, portable]
}

/// Towards the origin, with a 45 degree field.
fn view_from(eye: [f64; 3], size: [u32; 2]) -> View {
    let view = rh::view::look_at_mat4(eye.into(), DVec3::ZERO, DVec3::Y);
    let lens = rh::proj::directx::perspective(45_f64.to_radians(), f64::from(size[0]) / f64::from(size[1]), 0.1, 1e3);
    View::new(&view.to_cols_array(), &lens.to_cols_array(), ClipDepth::ZeroToOne, size).unwrap()
}

/// Orthographic from z = 10: the world's (x, y) is at pixel (100 + 10x, 100 - 10y).
fn front_view() -> View {
    let lens = rh::proj::directx::orthographic(-10.0, 10.0, -10.0, 10.0, 0.0, 100.0);
    View::new(&at(0.0, 0.0, -10.0), &lens.to_cols_array(), ClipDepth::ZeroToOne, [200, 200]).unwrap()
}

#[track_caller]
fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N], tolerance: f64) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance), "{found:?} is not {expected:?}");
}
