//! Snapping and picking within a radius, against a plain pick, on a million triangles that are seen from afar.

use std::hint::black_box;

use glam::{Mat4, Vec3};
use raypick::{Scene, Shape};

use crate::{
    Table, fastest,
    scenes::{Description, Random, SIZE},
    seconds,
};

const PIXELS: usize = 300;
/// In pixels. It is the window's.
const RADIUS: f64 = 8.0;
/// From this many times as far as usual, the mesh is about 12 pixels wide.
const DISTANCE: f32 = 80.0;
/// The cursor lies up to this many pixels from the mesh's middle: on it, or beside it and within the radius.
const REACH: f32 = 9.0;

pub fn run(table: &mut Table) -> Result<(), raypick::Error> {
    let mut description = Description::named("mesh", 1.0);
    description.eye *= DISTANCE;
    let view = description.view();
    let mesh = &description.meshes[0];
    let mut scene = Scene::new();
    let ball = scene.insert(Shape::mesh(&mesh.positions, &mesh.triangles)?, &Mat4::IDENTITY.to_cols_array())?;

    let mut random = Random(5);
    let pixel = |_| SIZE.map(|side| side as f32 / 2.0 + random.within(-REACH, REACH));
    let (on_it, beside): (Vec<_>, Vec<_>) =
        (0..PIXELS).map(pixel).partition(|&pixel| scene.pick(&view, pixel).is_some());
    let mut measure = |scene: &Scene, name: &str, pixels: &[[f32; 2]]| {
        let microseconds =
            |ask: &dyn Fn([f32; 2])| seconds(|| pixels.iter().copied().for_each(ask)).0 * 1e6 / pixels.len() as f64;
        let [plain, snap, near] = fastest(5, |which| match which {
            0 => microseconds(&|pixel| _ = black_box(scene.pick(&view, pixel))),
            1 => microseconds(&|pixel| _ = black_box(scene.snap(&view, pixel, RADIUS))),
            _ => microseconds(&|pixel| _ = black_box(scene.pick_near(&view, pixel, RADIUS))),
        });
        table.versus("snap", name, "us", snap, "a pick", plain);
        table.versus("radius", name, "us", near, "a pick", plain);
    };
    measure(&scene, "on the mesh", &on_it);
    measure(&scene, "beside it", &beside);
    let in_front = Mat4::from_translation(Vec3::Z * 3.0).to_cols_array();
    let wall = scene.insert(Shape::cuboid([50.0, 50.0, 0.1])?, &in_front)?;
    scene.set_background(wall, true)?;
    measure(&scene, "behind a wall", &on_it);

    let [refit, build] = fastest(3, |which| match which {
        0 => seconds(|| scene.set_vertices(ball, &mesh.positions)).0,
        _ => seconds(|| Shape::mesh(&mesh.positions, &mesh.triangles)).0,
    });
    table.versus("set-vertices", "mesh", "ms", refit * 1e3, "a build", build * 1e3);
    Ok(())
}
