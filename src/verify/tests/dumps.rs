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

/// Two balls before a slanted wall, in perspective.
fn yard() -> (Scene, View) {
    let ball = |x: f64| (Shape::sphere(3.0).unwrap(), at(x, 0.4 * x, -16.0));
    let lens = glam::dcamera::rh::proj::directx::perspective(0.8, 1.0, 0.1, 100.0);
    let scene = scene_of([ball(-3.3), ball(3.6), (strip(&[[-30.0, 17.0], [30.0, 33.0]]), DMat4::from_rotation_x(0.2))]);
    (scene, view_of(DMat4::IDENTITY, lens, [64; 2]))
}

fn distances_at(scene: &Scene, view: &View, [dx, dy]: [f64; 2]) -> Vec<f64> {
    let pixels = (0..64 * 64).map(|index| [f64::from(index % 64) + 0.5 + dx, f64::from(index / 64) + 0.5 + dy]);
    pixels.map(|pixel| scene.pick(view, pixel).map_or(0.0, |hit| hit.t())).collect()
}

#[test]
fn only_the_first_of_four_samples_passes_unless_another_place_is_stated() {
    let (scene, view) = yard();
    let check = || DepthCheck::new(scene.query(), &view);
    for (offset, is_multisampled) in
        [([-0.125, 0.375], true), ([-0.125, -0.375], true), ([0.125, 0.375], false), ([0.375, 0.125], false)]
    {
        let distances = distances_at(&scene, &view, offset);
        let report = check().compare(&distances).unwrap();
        let [notes, causes] =
            [report.notes(), report.diagnosis()].map(|all| Vec::from_iter(all.iter().map(|it| it.cause())));
        let expected = if is_multisampled { [vec!["multisampling"], vec![]] } else { [vec![], vec!["pixel-offset"]] };
        assert!(report.passed() == is_multisampled && [notes, causes] == expected, "{report}");
        let stated = check().pixel_offset(offset).compare(&distances).unwrap();
        assert!(
            stated.passed()
                && stated.notes().is_empty()
                && !check().pixel_offset([0.0; 2]).compare(&distances).unwrap().passed()
        );
    }
}

#[test]
fn the_even_values_of_an_exact_ramp_are_not_taken_for_steps() {
    let (scene, view) =
        (scene_of([(strip(&[[-40.0, 10.0], [40.0, 19.7]]), DMat4::IDENTITY)]), unit_view(63, [0.0, 99.0]));
    let depths = scene.pick_image(&view).distances().to_vec();
    assert!(passes(&scene, &view, &depths, |depth| depth) && !passes(&scene, &view, &depths, |depth| depth + 0.06));
    assert!(passes(&scene, &view, &depths, |depth| (depth / 0.17).round() * 0.17));
}

#[test]
fn a_mask_leaves_pixels_out_and_a_sensor_is_judged_by_its_median() {
    let (scene, view) = yard();
    let check = || DepthCheck::new(scene.query(), &view);
    let mut distances = distances_at(&scene, &view, [0.0; 2]);
    let mask = Vec::from_iter((0..64 * 64).map(|index| index >= 640));
    distances[..640].fill(1.5);
    let masked = check().mask(&mask).compare(&distances).unwrap();
    assert!(
        masked.passed() && masked.agree() + masked.edge() == 64 * 54 && !check().compare(&distances).unwrap().passed()
    );
    assert!(check().mask(&mask[1..]).compare(&distances).is_err());

    // The errors run evenly from 0.5% to 1.5%.
    let rng = &mut fastrand::Rng::with_seed(3);
    let noisy = Vec::from_iter(distances.iter().map(|distance| distance * (1.005 + 0.01 * rng.f64())));
    let [lenient, strict] = [0.011, 0.009].map(|bound| check().mask(&mask).sensor(bound).compare(&noisy).unwrap());
    let error = lenient.error().unwrap();
    let off = [error.median() - 0.01, error.p95() - 0.0145, error.max() - 0.015, error.bias() - 0.01];
    assert!(lenient.passed() && !strict.passed() && off.iter().all(|off| off.abs() < 3e-4), "{error:?}");
    let fitted = lenient.sensor.unwrap().fitted.unwrap();
    assert!((fitted.scale - 1.0 / 1.01).abs() < 2e-3 && fitted.turned < 0.1, "{fitted:?}");
}

#[test]
fn an_unknown_mistake_is_located_and_not_named() {
    let (scene, view) = yard();
    let distances = distances_at(&scene, &view, [0.0; 2]);
    let bent = Vec::from_iter(distances.iter().map(|t| t + 2e-5 * t.powi(3)));
    let report = compare_depth(&scene, &view, &bent, DepthKind::Distance).unwrap();
    let lie = report.whereabouts.as_ref().unwrap_or_else(|| panic!("{report}"));
    assert!(report.diagnosis().is_empty() && lie.grows_with_distance && lie.on_edges < 0.3, "{report}");
    assert_eq!(lie.objects[0].0.as_deref(), Some("object 2"));
}
