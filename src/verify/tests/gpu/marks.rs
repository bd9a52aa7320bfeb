//! Points and lines: right pictures of them pass, in views that strain their rounding too.

use std::fmt::Write;

use glam::DVec3;
use serde_json::json;

use super::{on_each_driver, world_with};
use crate::{
    pick::MarkSizes,
    verify::class::Class,
    world::{Camera, Lens, MarkStyle},
};

/// `count` points on a rough sheet from -1 to 1, as an XYZ file.
pub(super) fn cloud(count: usize, middle: DVec3, rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut text = String::new();
    for _ in 0..count {
        let [x, y, z] = (middle + DVec3::new(2.0 * rng.f64() - 1.0, 2.0 * rng.f64() - 1.0, 0.1 * rng.f64())).into();
        writeln!(text, "{x:.5} {y:.5} {z:.5}").unwrap();
    }
    text.into_bytes()
}

/// One line through the points of a cloud, as an OBJ file.
pub(super) fn tangle(count: usize, middle: DVec3, rng: &mut fastrand::Rng) -> Vec<u8> {
    let points = String::from_utf8(cloud(count, middle, rng)).unwrap();
    let vertices = String::from_iter(points.lines().map(|point| format!("v {point}\n")));
    format!("{vertices}l{}\n", String::from_iter((1..=count).map(|number| format!(" {number}")))).into_bytes()
}

#[test]
fn dense_clouds_and_lines_pass_far_from_the_origin_cut_and_from_within() {
    on_each_driver(|studio| {
        let rng = &mut fastrand::Rng::with_seed(3);
        let middle = DVec3::new(431_873.0, 5_411_231.0, 207.0);
        let stray = b"0 0 0\n".to_vec();
        let files = [("scan.xyz", [cloud(30_000, middle, rng), stray].concat()), ("wire.obj", tangle(40, middle, rng))];
        let scale = json!([1, 1, -3]);
        let objects = json!([{"shape": "model", "path": "scan.xyz"}, {"shape": "model", "path": "wire.obj", "scale": scale, "position": [0, 0, 828.3]}]);
        let mut world = world_with(objects, &files);
        let bounds = world.framing_bounds();
        assert!(bounds.half().length() < 2.0, "the stray point is not framed");
        let framed = Camera::framing(bounds, DVec3::Z, Lens::default(), [120, 90]);
        let within = Camera { eye: middle + DVec3::Z * 0.15, target: middle + DVec3::X, ..framed };
        // These are in perspective: no orthographic depth buffer orders a view that reaches as far as the stray.
        let seeded = [1, 2, 4].map(|seed| framed.seeded(bounds, seed));
        for (number, camera) in seeded.into_iter().chain([framed, within]).enumerate() {
            world.set_section((number % 2 == 0).then_some([1.0, 0.0, 0.0, 0.3 - middle.x])).unwrap();
            world.set_marks(MarkStyle { sizes: MarkSizes::USUAL.scaled(1.0 + 0.7 * number as f64), ..world.marks });
            let view = camera.view_of([120, 90], &world.scene).unwrap();
            let picture = studio.draw(&world, &camera, &view);
            let summary = picture.compare(&world, &view).summary;
            assert!(summary.passed() && summary.counts[Class::Edge] < 40, "view {number}: {:?}", summary.counts);
            assert!(picture.ids.contains(&1) && picture.ids.contains(&2), "view {number} shows both");
        }
    });
}

#[test]
fn a_grid_seen_head_on_is_drawn_just_as_wide_as_it_should_be() {
    on_each_driver(|studio| {
        // The point lies on a corner of four pixels, and the line runs through their centres. A second is seen end on.
        let obj = "v 0 0 0\nv -8 4.5 0\nv 8 4.5 0\nv -5.5 -5.5 -3\nv -5.5 -5.5 2\np 1\nl 2 3\nl 4 5\n";
        let world = world_with(json!([{"shape": "model", "path": "a.obj"}]), &[("a.obj", obj.into())]);
        let camera = Camera { eye: DVec3::Z * 10.0, target: DVec3::ZERO, up: DVec3::Y, lens: Lens::Ortho(20.0) };
        let view = camera.view_of([20, 20], &world.scene).unwrap();
        let picture = studio.draw(&world, &camera, &view);
        assert_eq!(picture.compare(&world, &view).summary.counts[Class::Agree], 400);
        assert_eq!(picture.ids.iter().filter(|&&id| id == 2).count(), 9);
        assert_eq!((0..20).filter(|row| picture.ids[20 * row + 15] == 1).count(), 2);
        assert!((picture.distances[20 * 15 + 4] - 8.0).abs() < 1e-4, "the nearer end shows");
    });
}
