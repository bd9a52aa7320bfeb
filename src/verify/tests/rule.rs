//! The rule at single pixels, with answers worked out by hand, and against rays that stand in for a rasteriser.

use glam::{DMat4, DVec2, DVec3, dcamera::rh};

use super::{Grid, Seams, at, scene_of, strip, unit_view, view_of};
use crate::{
    pick::{Cull, Scene, Shape, View},
    verify::{
        class::Class::{self, Agree, Edge, Mismatch, Tie},
        drawn::{Drawn, Surface},
        rule::classify,
    },
};

/// An edge this far from the centre is in the square, and one this far is not.
const WITHIN: f64 = 0.05;
const BEYOND: f64 = 0.075;

fn class_in(scene: &Scene, view: &View, pixel: DVec2, object: Option<usize>, distance: f64) -> Class {
    classify(&scene.query(), view, pixel, Drawn::in_frame(view, &view.ray_through(pixel), object, distance))
}

/// The class of the pixel on the z axis, if it shows this object at this distance.
fn showing(scene: &Scene, object: usize, distance: f64) -> Class {
    class_in(scene, &unit_view(9, [0.0, 100.0]), DVec2::splat(4.5), Some(object), distance)
}

fn blank(scene: &Scene) -> Class {
    class_in(scene, &unit_view(9, [0.0, 100.0]), DVec2::splat(4.5), None, f64::INFINITY)
}

fn strips(profiles: &[&[[f64; 2]]]) -> Scene {
    scene_of(profiles.iter().map(|profile| (strip(profile), DMat4::IDENTITY)))
}

#[test]
fn an_edge_inside_a_sheet_is_no_excuse() {
    let scene = strips(&[&[[-9.0, 10.0], [-0.01, 10.0], [0.01, 10.0], [9.0, 10.0]], &[[-9.0, 20.0], [9.0, 20.0]]]);
    assert_eq!([showing(&scene, 0, 10.0), showing(&scene, 1, 20.0), blank(&scene)], [Agree, Mismatch, Mismatch]);
    assert_eq!([showing(&scene, 0, 10.01), showing(&scene, 0, 9.99)], [Mismatch; 2]);
}

#[test]
fn an_open_edge_in_the_square_lets_either_side_be_drawn_and_nothing_else() {
    for side in [1.0, -1.0] {
        let scene = strips(&[&[[-9.0, 10.0], [side * WITHIN, 10.0]], &[[-9.0, 20.0], [9.0, 20.0]]]);
        let expected = if side > 0.0 { [Agree, Edge] } else { [Edge, Agree] };
        assert_eq!([showing(&scene, 0, 10.0), showing(&scene, 1, 20.0)], expected);
        assert_eq!([showing(&scene, 0, 15.0), showing(&scene, 1, 10.0), blank(&scene)], [Mismatch; 3]);
    }
    assert_eq!(blank(&strips(&[&[[-9.0, 10.0], [BEYOND, 10.0]]])), Mismatch);
    assert_eq!(showing(&strips(&[&[[-9.0, 10.0], [-BEYOND, 10.0]]]), 0, 10.0), Mismatch);
}

#[test]
fn vertices_at_one_position_are_one_and_a_repeated_face_counts_once() {
    let triangle = |tip: f64| [[0.02, -9.0, -10.0], [0.02, 9.0, -10.0], [tip, 0.0, -10.0]];
    let loose = |tips: &[f64]| {
        let positions = Vec::from_iter(tips.iter().flat_map(|&tip| triangle(tip)));
        let triangles = (0..tips.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]);
        scene_of([(Shape::mesh(&positions, triangles).unwrap(), DMat4::IDENTITY)])
    };
    assert_eq!(blank(&loose(&[-9.0, 9.0])), Mismatch);
    assert_eq!(blank(&loose(&[-9.0, -9.0])), Edge);
    assert_eq!(blank(&loose(&[-9.0, -9.0, 9.0])), Mismatch);
    assert_eq!(blank(&loose(&[-9.0, -8.0, 9.0])), Mismatch, "three faces at one edge, to both sides of it");
}

#[test]
fn a_silhouette_can_miss_and_a_fold_cannot() {
    let silhouette = strips(&[&[[-9.0, 10.0], [WITHIN, 10.0], [-9.0, 11.0]]]);
    let fold = strips(&[&[[-9.0, 10.0], [0.04, 10.0], [-0.04, 10.5], [9.0, 11.0]]]);
    assert_eq!([blank(&silhouette), blank(&fold)], [Edge, Mismatch]);
    // The middle face's plane reaches 10.64 at the square's side, behind all that the sheet has there.
    assert_eq!([10.5, 10.6, 10.7].map(|t| showing(&fold, 0, t)), [Agree, Edge, Mismatch]);

    let cube = |gap: f64| scene_of([(Shape::cuboid([2.0; 3]).unwrap(), at(gap - 1.0, 0.0, -10.0))]);
    assert_eq!([blank(&cube(WITHIN)), blank(&cube(BEYOND))], [Edge, Mismatch]);
}

#[test]
fn a_slanted_face_has_the_distances_of_its_part_in_the_square() {
    // It recedes by 2 over a pixel, and so by 0.125 to the square's side.
    let scene = strips(&[&[[-4.0, 2.0], [4.0, 18.0]]]);
    assert_eq!([9.87, 9.88, 10.12, 10.13].map(|t| showing(&scene, 0, t)), [Mismatch, Agree, Agree, Mismatch]);
}

#[test]
fn the_plane_of_a_face_that_is_nearly_edge_on_is_a_witness_but_not_a_direct_one() {
    // Its own distances run from 10 to 11, and its plane's from 7.375 to 13.625.
    let scene = strips(&[&[[-0.01, 10.0], [0.01, 11.0]]]);
    assert_eq!([7.0, 8.0, 10.9, 13.0, 14.0].map(|t| showing(&scene, 0, t)), [Mismatch, Edge, Agree, Edge, Mismatch]);
}

#[test]
fn a_face_that_is_exactly_edge_on_is_no_witness_to_anything_far_from_it() {
    let scene = strips(&[&[[0.02, 90.0], [0.02, 90.5]]]);
    assert_eq!([3.0, 90.2].map(|t| showing(&scene, 0, t)), [Mismatch, Edge]);
}

#[test]
fn a_culled_face_neither_hides_nor_is_a_witness() {
    // The first runs from right to left, and so turns its back to the eye.
    let scene = strips(&[&[[9.0, 10.0], [-9.0, 10.0]], &[[-9.0, 20.0], [9.0, 20.0]]]);
    let (view, pixel) = (unit_view(9, [0.0, 100.0]), DVec2::splat(4.5));
    let classes = |cull: Cull| {
        let drawn = [(0, 10.0), (1, 20.0)].map(|(id, t)| Drawn::in_frame(&view, &view.ray_through(pixel), Some(id), t));
        drawn.map(|drawn| classify(&scene.query().cull(cull), &view, pixel, drawn))
    };
    assert_eq!([classes(Cull::None), classes(Cull::Back)], [[Agree, Mismatch], [Mismatch, Agree]]);
}

#[test]
fn a_face_that_only_its_own_rounding_brings_into_the_square_hides_nothing() {
    // Its far corner gives it a rounding of 0.05, while the edge beside the square has next to none.
    let corners = [[BEYOND, -9.0, -10.0], [BEYOND, 9.0, -10.0], [1e5, 0.0, -10.0]];
    let beside = Shape::mesh(&corners, [[0, 1, 2]]).unwrap();
    let scene = scene_of([beside, strip(&[[-4.0, 12.0], [4.0, 28.0]])].map(|shape| (shape, DMat4::IDENTITY)));
    assert_eq!(showing(&scene, 1, 20.1), Agree);
}

#[test]
fn a_tie_needs_both_objects_to_be_there() {
    let wall: &[[f64; 2]] = &[[-9.0, 10.0], [9.0, 10.0]];
    let mut scene = strips(&[wall, wall, &[[-9.0, 12.0], [9.0, 12.0]], wall]);
    scene.set_hidden(scene.id_at(3).unwrap(), true).unwrap();
    assert_eq!([0, 1, 2, 3, 4].map(|object| showing(&scene, object, 10.0)), [Agree, Tie, Mismatch, Mismatch, Mismatch]);
    assert_eq!(showing(&scene, 0, f64::NAN), Mismatch);
}

#[test]
fn a_cut_in_the_square_lets_a_sheet_miss() {
    for (gap, class) in [(WITHIN, Edge), (BEYOND, Mismatch)] {
        let mut sectioned = strips(&[&[[-9.0, 10.0], [9.0, 10.0]]]);
        sectioned.set_section(Some([-1.0, 0.0, 0.0, gap])).unwrap();
        assert_eq!(blank(&sectioned), class, "the section");

        let through_near_plane = strips(&[&[[-9.0, 9.0 + gap], [9.0, gap - 9.0]]]);
        assert_eq!(blank(&through_near_plane), class, "the near plane");

        let corners = [[-9.0, -9.0, -10.0], [9.0, -9.0, -10.0], [0.0, 9.0, -10.0]];
        let masked = Shape::masked_mesh(&corners, [[0, 1, 2]], move |_, [a, b, _]| 9.0 * (b - a) < gap).unwrap();
        assert_eq!(blank(&scene_of([(masked, DMat4::IDENTITY)])), class, "a mask");
    }
}

#[test]
fn a_sphere_is_judged_by_its_rim_and_found_between_the_corners() {
    let ball = |radius: f64, x: f64, y: f64| scene_of([(Shape::sphere(radius).unwrap(), at(x, y, -10.0))]);
    assert_eq!([WITHIN, BEYOND].map(|gap| blank(&ball(3.0, gap - 3.0, 0.0))), [Edge, Mismatch]);
    assert_eq!([WITHIN, BEYOND].map(|gap| showing(&ball(3.0, 3.0 + gap, 0.0), 0, 10.0)), [Edge, Mismatch]);
    assert_eq!([10.0, 10.1].map(|t| showing(&ball(0.01, 0.03, 0.02), 0, t)), [Edge, Mismatch]);
    assert_eq!(showing(&ball(3.0, 0.0, 0.0), 0, 13.0), Mismatch, "its far wall is hidden");
}

#[test]
fn a_floor_can_miss_only_at_its_horizon() {
    let scene = scene_of([(Shape::plane(), at(0.0, -1.0, 0.0))]);
    let view = view_of(DMat4::IDENTITY, rh::proj::directx::perspective_infinite(1.0, 1.0, 0.1), [100; 2]);
    let blank_at = |y: f64| class_in(&scene, &view, DVec2::new(50.0, 50.0 + y), None, f64::INFINITY);
    assert_eq!([-BEYOND, WITHIN, BEYOND].map(blank_at), [Agree, Edge, Mismatch]);
}

#[test]
fn a_stray_triangle_does_not_widen_the_tolerance_of_its_mesh() {
    let near = [[-9.0, -9.0, -10.0], [9.0, -9.0, -10.0], [0.0, 9.0, -10.0]];
    let far = near.map(|[x, y, z]| [x + 1e7, y, z]);
    let scene = scene_of([(Shape::mesh(&[near, far].concat(), [[0, 1, 2], [3, 4, 5]]).unwrap(), DMat4::IDENTITY)]);
    assert_eq!([showing(&scene, 0, 10.0), showing(&scene, 0, 10.01)], [Agree, Mismatch]);
}

#[test]
fn what_any_ray_of_the_square_hits_is_never_a_mismatch() {
    let rng = &mut fastrand::Rng::with_seed(3);
    let mut forgiven = 0;
    for round in 0..12 {
        let shapes = [
            Shape::sphere(0.8).unwrap(),
            Shape::cuboid([1.0, 2.0, 0.01]).unwrap(),
            Shape::plane(),
            Grid::new(40, 0.3, Seams::Shared, rng).shape(),
            Grid::new(12, 0.1, Seams::Cracked(0.05), rng).shape(),
        ];
        let mut vector = |size: f64| DVec3::from([(); 3].map(|()| size * (2.0 * rng.f64() - 1.0)));
        let mut place = |shape| {
            let turn = glam::DQuat::from_scaled_axis(vector(3.0));
            (shape, DMat4::from_scale_rotation_translation(vector(0.7).exp() * vector(1.0).signum(), turn, vector(1.5)))
        };
        let mut scene = scene_of(shapes.map(&mut place));
        scene.set_section((round % 3 == 0).then_some([0.3, 0.2, -1.0, 0.8])).unwrap();
        let lens = match round % 2 {
            0 => rh::proj::directx::perspective(0.9, 1.0, 3.0, 7.0),
            _ => rh::proj::directx::orthographic(-3.0, 2.0, -2.0, 3.0, 3.5, 7.0),
        };
        let view = view_of(at(0.0, 0.0, -5.0), lens, [48; 2]);
        let query = scene.query().cull(if round < 6 { Cull::None } else { Cull::Back });
        for index in 0..view.pixel_count() {
            let pixel = view.centre_of(index);
            let centre = view.ray_through(pixel);
            let hit = query.pick(&view, pixel + (DVec2::new(rng.f64(), rng.f64()) - 0.5) / 8.0);
            let distance = hit.map_or(f64::INFINITY, |hit| (5.0 - hit.point.z) / -centre.direction.z);
            let with_id = Drawn::in_frame(&view, &centre, hit.map(|hit| hit.object.index()), distance);
            let without_id = match with_id {
                Drawn::Surface(surface) => Drawn::Surface(Surface { object: None, ..surface }),
                background => background,
            };
            for drawn in [with_id, without_id] {
                let class = classify(&query, &view, pixel, drawn);
                assert_ne!(class, Mismatch, "round {round}, {pixel}: {drawn:?}");
                forgiven += usize::from(class == Edge);
            }
        }
    }
    assert!(forgiven > 100, "only {forgiven} pixels were on edges");
}
