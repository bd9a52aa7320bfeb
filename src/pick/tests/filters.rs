//! Questions aimed at the error bound of each f32 filter. The answer must be that of f64 alone.

use fastrand::Rng;
use glam::DQuat;

use super::{oracle::*, *};

/// Sizes, each with the distance of the object from the origin, and of the ray's origin from the object.
const SCALES: [(f64, f64, f64); 7] = [
    (1.0, 0.0, 3.0),
    (1.0, 0.0, 1e6),
    (1.0, 1e6, 3.0),
    (1.0, 1e6, 1e6),
    (1e-20, 1e-17, 1e-17),
    (1e-3, 1e4, 1.0),
    (1e20, 1e22, 1e23),
];

fn direction(rng: &mut Rng) -> DVec3 {
    vector(rng, 1.0).normalize()
}

/// With a second object, so that the first one's box and ball are tested.
fn scene_around(shape: Shape, matrix: DMat4) -> (Scene, ObjectId) {
    let beside = matrix * DMat4::from_translation(DVec3::splat(9.0));
    let (scene, [id, _]) = scene_of([(shape.clone(), matrix.to_cols_array()), (shape, beside.to_cols_array())]);
    (scene, id)
}

#[test]
fn a_ray_that_grazes_the_ball_around_an_object_still_hits() {
    let rng = &mut Rng::with_seed(33);
    let corners = Bounds::around(DVec3::ZERO, DVec3::ONE).corners();
    let tetrahedron =
        Shape::mesh(&[0, 3, 5, 6].map(|corner| corners[corner]), [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]);
    let shapes = [(ball(), DVec3::X), (cube(), DVec3::NEG_ONE), (tetrahedron.unwrap(), DVec3::NEG_ONE)];
    for (size, offset, distance) in SCALES {
        for (shape, outermost) in shapes.iter().cycle().take(900) {
            // A node rounds a radius up to 8 bits. Just short of a power of two, that adds nothing to the padding.
            let radius = size.log2().round().exp2() * (1.0 - rng.f64().powi(8) * 1e-3);
            let turn = DQuat::from_scaled_axis(vector(rng, 3.0));
            let scale = DVec3::splat(radius / outermost.length());
            let matrix = DMat4::from_scale_rotation_translation(scale, turn, direction(rng) * offset);
            let depth = 1e-12 * (1.0 + (offset + distance) / size);
            let target = matrix.transform_point3(outermost * (1.0 - depth));
            let along = direction(rng).cross(turn * outermost).normalize();
            let (scene, id) = scene_around(shape.clone(), matrix);
            let hits = scene.cast_all(&ray((target - along * distance).into(), along.into()));
            assert!(hits.iter().any(|hit| hit.object() == id), "{shape:?} at {size}, {offset}, {distance}");
        }
    }
}

#[test]
fn a_pixel_that_grazes_a_box_has_the_same_pick_in_an_image() {
    let rng = &mut Rng::with_seed(34);
    for (size, offset, distance) in SCALES {
        for _ in 0..40 {
            let eye = direction(rng) * offset;
            let view_from_world = rh::view::look_to_mat4(eye, direction(rng), DVec3::Y).to_cols_array();
            let lens = rh::proj::directx::perspective_infinite_reverse(1e-3, 1.0, distance / 100.0).to_cols_array();
            let view = View::new(&view_from_world, &lens, ClipDepth::OneToZero, [8, 8]).unwrap();
            // One corner of a mesh's box is a vertex, and a pixel's ray cuts just that corner off.
            let pixel = rng.usize(..view.pixel_count());
            let ray = view.ray_through(view.centre_of(pixel));
            let inwards = ray.direction.signum() * DVec3::new(1.0, -1.0, 1.0) * size;
            let depth = 1e-12 * (1.0 + (offset + distance) / size);
            let corner = ray.at(distance) - inwards * depth;
            let tip = Shape::mesh(&[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z], [[0, 1, 2], [0, 2, 3], [0, 3, 1]]);
            let (scene, id) = scene_around(tip.unwrap(), DMat4::from_translation(corner) * DMat4::from_scale(inwards));
            for scene in on_each_path(scene) {
                assert_eq!(scene.query().filter(|it| it == id).image(&view).object_at(pixel), Some(id.index()));
            }
        }
    }
}

#[test]
fn the_closest_of_faces_that_f32_cannot_tell_apart_is_found() {
    let rng = &mut Rng::with_seed(35);
    // Six walls of many small triangles each, at the distance 1 from the origin.
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let [normal, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
        for step in -8..8 {
            let middle = normal * side + u * (f64::from(step) / 64.0);
            triangles.push([0, 1, 2].map(|corner| positions.len() as u32 + corner));
            positions.extend([u + v, v - u, -2.0 * v].map(|offset| middle + offset / 256.0));
        }
    }
    let walls = Shape::mesh(&positions, &triangles).unwrap();
    for (size, offset, _) in SCALES {
        for round in 0..120 {
            let turn = DQuat::from_scaled_axis(vector(rng, if round % 2 == 0 { 3.0 } else { 0.0 }));
            let matrix = DMat4::from_scale_rotation_translation(DVec3::splat(size), turn, direction(rng) * offset);
            let wall = rng.usize(..6);
            let nudge = 1e-10 + 1e-14 * offset / size;
            let point =
                matrix.transform_point3(DVec3::AXES[wall / 2] * if wall.is_multiple_of(2) { -nudge } else { nudge });
            for scene in on_each_path(scene_around(walls.clone(), matrix).0) {
                let hit = scene.query().closest_point(point).unwrap();
                assert_eq!(hit.triangle(), Some(16 * wall + 8), "at {size}, {offset}");
            }
        }
    }
}
