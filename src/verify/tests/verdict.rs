//! What a whole view's verdict says, and how much it says that it could have seen.

use glam::DMat4;

use super::{Grid, Seams, at, scene_of, strip, unit_view};
use crate::{
    pick::{Scene, Shape},
    verify::{DepthKind, DepthReport, class::Class, compare_depth, comparison::count_edge_blocks},
};

const PLANES: [f64; 2] = [0.0, 100.0];

/// The report on a picture of `drawn`, for `scene`.
fn report(scene: &Scene, drawn: &Scene, change: impl Fn(f64) -> f64) -> DepthReport {
    let view = unit_view(21, PLANES);
    let depths = Vec::from_iter(drawn.pick_image(&view).distances().iter().copied().map(change));
    compare_depth(scene, &view, &depths, DepthKind::Distance).unwrap()
}

fn wall() -> (Shape, DMat4) {
    (strip(&[[-50.0, 20.0], [50.0, 20.0]]), DMat4::IDENTITY)
}

/// It recedes by a 32nd to the side of a pixel's square, and its middle is at 20.
fn slanted_wall() -> (Shape, DMat4) {
    (strip(&[[-20.0, 10.0], [20.0, 30.0]]), DMat4::IDENTITY)
}

/// Five pixels wide, in cells of a sixteenth of a pixel.
fn panel(seams: Seams) -> (Shape, DMat4) {
    let grid = Grid::new(80, 0.0, seams, &mut fastrand::Rng::with_seed(1));
    (grid.shape(), at(0.01, 0.02, -10.0) * DMat4::from_scale([2.5; 3].into()))
}

#[test]
fn a_picture_that_lacks_a_finely_meshed_object_fails_at_each_of_its_pixels() {
    let scene = scene_of([slanted_wall(), panel(Seams::Shared)]);
    assert!(report(&scene, &scene, |t| t).passed());
    let lacking = report(&scene, &scene_of([slanted_wall()]), |t| t);
    assert_eq!((lacking.passed(), lacking.mismatch(), lacking.edge()), (false, 25, 0));
    assert!(lacking.diagnosis()[0].message().starts_with("\"object 1\" is missing"), "{lacking}");
}

#[test]
fn an_object_of_loose_specks_cannot_be_judged_and_does_not_pass() {
    let scene = scene_of([wall(), panel(Seams::Cracked(0.01))]);
    let lacking = report(&scene, &scene_of([wall()]), |t| t);
    assert_eq!((lacking.passed(), lacking.mismatch(), lacking.edge()), (false, 0, 25));
    assert!(lacking.to_string().contains("too fine to judge at this size") && lacking.diagnosis().is_empty());
}

#[test]
fn only_whole_blocks_of_edge_pixels_count() {
    let blocks = |rows: &[&str]| {
        let classes =
            rows.concat().chars().map(|mark| if mark == 'e' { Class::Edge } else { Class::Agree }).collect::<Vec<_>>();
        count_edge_blocks(&classes, rows[0].len())
    };
    assert_eq!(blocks(&["eeee", "eeee", "eee."]), 1);
    assert_eq!(blocks(&["eeee", "eeee", "....", "eeee"]), 0);
    assert_eq!(blocks(&["ee.ee", "ee.ee", "ee.ee", "ee.ee"]), 0, "rows do not wrap");
    assert_eq!(blocks(&["e", "e", "e", "e", "e"]), 0);
}

#[test]
fn the_resolution_is_the_error_that_just_fails() {
    // A wall at 20 allows 1e-4 of that, and 8 × 2⁻²⁴ of the 100 between the planes.
    let flat = scene_of([wall()]);
    let slanted = scene_of([slanted_wall()]);
    for (scene, expected) in [(&flat, 1.04e-4), (&slanted, 1.04e-4 + 1.0 / 32.0 / 20.0)] {
        let resolution = report(scene, scene, |t| t).resolution().unwrap();
        assert!((resolution / expected - 1.0).abs() < 0.1, "{resolution} is not {expected}");
        assert!(report(scene, scene, |t| t * (1.0 + 0.7 * resolution)).passed());
        assert!(report(scene, scene, |t| t * (1.0 + 1.1 * resolution)).mismatch() > 21 * 21 / 2);
    }
    assert_eq!(report(&flat, &Scene::new(), |t| t).resolution(), None);
}

#[test]
fn objects_that_cover_no_pixel_are_counted_apart() {
    let ball = |radius: f64, x: f64, z: f64| (Shape::sphere(radius).unwrap(), at(x, 0.0, z));
    let (seen, speck, hidden, aside) =
        (ball(2.0, 0.0, -9.0), ball(0.1, 5.5, -9.0), ball(2.0, 0.0, -30.0), ball(2.0, 40.0, -9.0));
    let scene = scene_of([wall(), seen, speck, hidden, aside]);
    let report = report(&scene, &scene, |t| t);
    assert_eq!((report.passed(), report.objects_seen(), report.objects_in_view()), (true, 2, 4));
    assert!(report.to_string().contains("2 of 4 objects in view covered a pixel"), "{report}");
}
