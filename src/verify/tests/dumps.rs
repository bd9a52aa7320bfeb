//! How the values of a dump are read.

use glam::DMat4;

use super::{at, scene_of, strip, unit_view, view_of};
use crate::{
    pick::{Scene, Shape, View},
    verify::{DepthCheck, DepthKind, compare_depth},
};

/// A ramp from 5.25 behind the eye to as far before it, beside some background, with its depths by hand. It has
/// the depths 0 and -1, which also mark the background.
fn ramp() -> (Scene, Vec<f64>) {
    let scene = scene_of([(strip(&[[-10.5, -5.25], [10.5, 5.25]]), DMat4::IDENTITY)]);
    let depth = |x: f64| if x.abs() < 10.5 { x / 2.0 } else { f64::INFINITY };
    (scene, (0..31 * 31).map(|index| depth(f64::from(index % 31 - 15))).collect())
}

fn passes(scene: &Scene, view: &View, depths: &[f64], change: impl Fn(f64) -> f64) -> bool {
    let depths = Vec::from_iter(depths.iter().map(|&depth| change(depth) as f32));
    compare_depth(scene, view, &depths, DepthKind::Auto).unwrap().passed()
}

#[test]
fn depths_behind_an_orthographic_eye_have_the_other_sign() {
    let ((scene, depths), view) = (ramp(), unit_view(31, [-10.0, 10.0]));
    for background in [0.0, -1.0, f64::NAN, 10.0] {
        for sign in [1.0, -1.0] {
            let stored = |depth: f64| if depth.is_finite() { sign * depth } else { background };
            assert!(background == 10.0 && sign < 0.0 || passes(&scene, &view, &depths, stored), "{background}, {sign}");
        }
    }
    assert!(passes(&scene, &view, &depths, |depth| ((depth + 10.0) / 20.0).min(1.0)), "a buffer");
    assert!(!passes(&scene, &view, &depths, |depth| depth.max(0.0)), "cut at the eye");
    assert!(!passes(&scene, &view, &depths, f64::abs), "without its sign");
}

#[test]
fn neither_a_distant_plane_nor_a_distant_object_widens_an_orthographic_tolerance() {
    let ball = (Shape::sphere(9.0).unwrap(), at(0.327, 0.149, -20.0));
    for stray in [at(1e7, 0.0, -1e7), at(0.0, 0.0, -1e7)] {
        let scene = scene_of([ball.clone(), (Shape::cuboid([1.0; 3]).unwrap(), stray)]);
        let view = unit_view(31, [0.0, 2e7]);
        let picks = scene.pick_image(&view);
        assert!(passes(&scene, &view, picks.distances(), |depth| depth));
        assert!(!passes(&scene, &view, picks.distances(), |depth| if depth < 12.0 { depth + 0.05 } else { depth }));
    }
}

#[test]
fn linear_depths_that_show_the_steps_of_their_buffer_are_allowed_them() {
    let scene = scene_of([(Shape::sphere(9.0).unwrap(), at(0.327, 0.149, -20.0))]);
    let (view, step) = (unit_view(31, [0.0, 1e6]), 1e6 / 16_777_215.0);
    assert!(passes(&scene, &view, scene.pick_image(&view).distances(), |depth| (depth / step).round() * step));
}

#[test]
fn an_exact_image_is_not_granted_the_rounding_of_distant_planes() {
    let wall = || (strip(&[[-50.0, 20.0], [50.0, 20.0]]), DMat4::IDENTITY);
    let scene = scene_of([wall(), (Shape::cuboid([5.0, 5.0, 1.0]).unwrap(), at(0.2, 0.2, -19.5))]);
    let lens = glam::dcamera::rh::proj::directx::perspective(0.8, 1.0, 1e-6, 1e3);
    for view in [unit_view(31, [0.0, 1e7]), view_of(DMat4::IDENTITY, lens, [31; 2])] {
        assert!(passes(&scene, &view, scene.pick_image(&view).distances(), |depth| depth));
        assert!(!passes(&scene, &view, scene_of([wall()]).pick_image(&view).distances(), |depth| depth));
    }
}

#[test]
fn an_object_out_of_view_does_not_count_against_a_far_value() {
    let ball = |x: f64, z: f64| (Shape::sphere(5.0).unwrap(), at(x, 0.0, z));
    let (scene, view) = (scene_of([ball(0.0, -20.0), ball(900.0, -400.0), (Shape::plane(), at(0.0, -9.0, 0.0))]), {
        view_of(DMat4::IDENTITY, glam::dcamera::rh::proj::directx::perspective_infinite(0.8, 1.0, 0.1), [31; 2])
    });
    assert!(passes(&scene, &view, scene.pick_image(&view).distances(), |depth| depth.min(100.0)));
}

#[test]
fn the_library_has_the_options_of_the_command() {
    let ball = |x: f64| (Shape::sphere(4.0).unwrap(), at(x, 0.3, -20.0));
    let (scene, view) = (scene_of([ball(-6.0), ball(6.0)]), unit_view(31, [0.0, 100.0]));
    let only_left = scene.query().filter(|id| id.index() == 0);
    let distances = only_left.image(&view).distances().to_vec();
    let check = || DepthCheck::new(only_left.clone(), &view);

    let buffer = Vec::from_iter(distances.iter().map(|t| ((t - 10.0) / 20.0).min(1.0)));
    assert!(check().kind(DepthKind::Buffer).near(10.0).far(30.0).compare(&buffer).unwrap().passed());
    assert!(!check().kind(DepthKind::Buffer).compare(&buffer).unwrap().passed());
    assert!(check().scale(0.01).compare(&Vec::from_iter(distances.iter().map(|t| t * 100.0))).unwrap().passed());
    assert!(check().near(5.0).far(4.0).compare(&distances).is_err() && check().scale(0.0).compare(&distances).is_err());

    let both = DepthCheck::new(scene.query(), &view).names(|id| ["left", "right"][id.index()].into()).with_heat_map();
    let report = both.compare(&distances).unwrap();
    assert!(report.diagnosis()[0].message().starts_with("\"right\" is missing"), "{report}");
    let red = report.heat_map().unwrap().chunks(3).filter(|pixel| pixel[0] > pixel[1]).count();
    assert!(red == report.mismatch() && red > 40 && check().compare(&distances).unwrap().heat_map().is_none());
}
