mod bulk;
mod nearest;
mod round;

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DQuat, DVec3};

use crate::pick::{Object, Shape};

type Triangles = Vec<[DVec3; 3]>;

/// Turned, of sizes from 10⁻³ to 10³, mirrored, and up to a million sizes from the origin. Each comes with its scale.
fn placements() -> [(DAffine3, f64); 4] {
    let turn = DQuat::from_scaled_axis(DVec3::new(0.3, -0.7, 0.5));
    [(1.0, 0.0), (1e-3, 5.0), (-1e3, 0.0), (2.0, 1e6)].map(|(scale, distance): (f64, f64)| {
        let position = DVec3::new(1.0, -0.5, 0.7) * distance * scale;
        (DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, position), scale.abs())
    })
}

/// Every triangle has vertices of its own, as in an STL file.
fn soup(triangles: &[[DVec3; 3]]) -> Shape {
    let indices = (0..triangles.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    Shape::mesh::<f64>(triangles.as_flattened(), indices).unwrap()
}

fn moved(triangles: &[[DVec3; 3]], by: DAffine3) -> Triangles {
    triangles.iter().map(|corners| corners.map(|corner| by.transform_point3(corner))).collect()
}

fn object(shape: Shape, placement: DAffine3) -> Object {
    Object::new(shape, placement).unwrap()
}

/// The same part twice: placed by its transform, and with the placement in its vertices.
fn placed_and_baked(triangles: &[[DVec3; 3]], placement: DAffine3) -> [Object; 2] {
    [object(soup(triangles), placement), object(soup(&moved(triangles, placement)), DAffine3::IDENTITY)]
}

fn grid(columns: usize, rows: usize, point: impl Fn(usize, usize) -> DVec3) -> Triangles {
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
    let corners = cells.map(|(x, y)| [point(x, y), point(x + 1, y), point(x + 1, y + 1), point(x, y + 1)]);
    corners.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

/// An outline of radii and heights, turned about the z axis.
fn lathe(sides: usize, outline: &[[f64; 2]]) -> Triangles {
    grid(sides, outline.len() - 1, |side, row| {
        let [radius, height] = outline[row];
        let (sine, cosine) = (TAU * (side % sides) as f64 / sides as f64).sin_cos();
        DVec3::new(radius * cosine, radius * sine, height)
    })
}

/// Of radius 1.
fn globe(sides: usize) -> Triangles {
    let rows = sides / 2;
    let angles = (0..=rows).map(|row| PI * row as f64 / rows as f64);
    lathe(sides, &Vec::from_iter(angles.map(|angle| [angle.min(PI - angle).sin(), -angle.cos()])))
}

#[track_caller]
fn assert_close(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}
