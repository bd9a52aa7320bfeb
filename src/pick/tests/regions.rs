//! Boxes, lassos, the pick radius and snapping.

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering},
};

use fastrand::Rng;
use glam::DVec2;

use super::{oracle::*, *};

fn seen(bodies: &Bodies, view: &View, counts: impl Fn(DVec2) -> bool) -> Vec<ObjectId> {
    let centres = (0..view.pixel_count()).map(|index| view.centre_of(index)).filter(|&centre| counts(centre));
    let picks = centres.filter_map(|centre| Some(all_hits(bodies, &view.ray_through(centre), 0.0).first()?.0));
    Vec::from_iter(BTreeSet::from_iter(picks))
}

#[test]
fn a_box_and_a_concave_lasso_select_what_their_pixels_show() {
    let (scene, bodies) = random_scene(&mut Rng::with_seed(8), 200);
    let view = view_from([10.0, 20.0, 50.0], [96, 64]);
    let in_box = |at: DVec2| (20.2..70.7).contains(&at.x) && at.y < 40.4;
    let boxed = scene.select_box(&view, [[70.7, -9.0], [20.2, 40.4]], BoxMode::Visible).unwrap();
    assert_eq!(boxed, seen(&bodies, &view, in_box));

    let notched = [[20.2, 0.0], [70.7, 0.0], [70.7, 40.4], [45.0, 10.1], [20.2, 40.4]];
    let above_notch = |at: DVec2| at.y < 10.1 + 30.3 * ((at.x - 45.0) / 25.7).max((45.0 - at.x) / 24.8);
    let lassoed = scene.select_lasso(&view, &notched).unwrap();
    assert_eq!(lassoed, seen(&bodies, &view, |at| in_box(at) && above_notch(at)));
    assert!(10 < lassoed.len() && lassoed.len() < boxed.len());
}

/// A body crosses a box if one of its corners is in it, or a ray through the box's border or middle hits it.
/// It is inside if it crosses, and no ray through the border does. The bodies are convex, or nearly.
#[test]
fn crossing_and_inside_agree_with_rays_along_the_border() {
    let rng = &mut Rng::with_seed(9);
    let (scene, bodies) = random_scene(rng, 300);
    let view = view_from([10.0, 20.0, 50.0], [400, 300]);
    let (low, high) = (DVec2::new(130.0, 90.0), DVec2::new(260.0, 190.0));
    let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y), low];
    let border = corners.windows(2).flat_map(|side| (0..1_500).map(|i| side[0].lerp(side[1], f64::from(i) / 1_500.0)));
    let on_border: BTreeSet<_> =
        border.flat_map(|pixel| all_hits(&bodies, &view.ray_through(pixel), 0.0)).map(|hit| hit.0).collect();
    let centre_is_in = |body: &Body| {
        let [x, y, _] = view.project(body.matrix.w_axis.truncate().to_array()).unwrap();
        DVec2::new(x, y).clamp(low, high) == DVec2::new(x, y)
    };
    let centred: BTreeSet<_> = bodies.iter().filter(|(_, body)| centre_is_in(body)).map(|(id, _)| *id).collect();
    let select = |mode| scene.select_box(&view, [low, high], mode).unwrap();
    assert_eq!(select(BoxMode::Crossing), Vec::from_iter(&centred | &on_border));
    assert_eq!(select(BoxMode::Inside), Vec::from_iter(&centred - &on_border));
    assert!(select(BoxMode::Inside).len() > 20 && on_border.len() > 20);
}

#[test]
fn a_box_goes_by_the_geometry_and_never_selects_a_plane() {
    let wall = DMat4::from_rotation_x(1.5).to_cols_array();
    let (mut scene, [round, behind, _]) = scene_of([
        (ball(), at(0.0, 0.0, 5.0)),
        (Shape::sphere(0.5).unwrap(), at(0.0, 0.0, 2.0)),
        (Shape::plane(), wall),
    ]);
    let select = |scene: &Scene, corners, mode| scene.select_box(&front_view(), corners, mode).unwrap();
    // The corner of the ball's bounds, then a little more.
    assert_eq!(select(&scene, [[107.2, 107.2], [120.0, 120.0]], BoxMode::Crossing), []);
    assert_eq!(select(&scene, [[107.0, 107.0], [120.0, 120.0]], BoxMode::Crossing), [round]);
    let most = [[80.0, 80.0], [109.9, 120.0]];
    assert_eq!(select(&scene, most, BoxMode::Visible), [round]);
    assert_eq!(select(&scene, most, BoxMode::Crossing), [round, behind]);
    assert_eq!(select(&scene, most, BoxMode::Inside), [behind]);
    scene.set_section(Some([-1.0, 0.0, 0.0, -0.6])).unwrap();
    assert_eq!(select(&scene, most, BoxMode::Inside), [round]);
    assert!(scene.select_box(&front_view(), [[f64::NAN; 2]; 2], BoxMode::Inside).is_err());
}

#[test]
fn a_radius_finds_the_nearest_visible_thing_though_it_is_thinner_than_a_pixel() {
    let wire = || Shape::cuboid([0.001, 8.0, 0.001]).unwrap();
    let wall = DMat4::from_rotation_x(RIGHT_ANGLE).to_cols_array();
    let (scene, [near, far, _, floor]) = scene_of([
        (wire(), at(0.3, 0.0, 1.0)),
        (wire(), at(-0.4, 0.0, 2.0)),
        (wire(), at(0.1, 0.0, -1.0)),
        (Shape::plane(), wall),
    ]);
    let pick = |x: f64, radius: f64| scene.pick_near(&front_view(), [x, 100.0], radius).unwrap().object();
    assert_eq!([pick(100.0, 5.0), pick(99.0, 5.0), pick(100.0, 2.9), pick(100.0, 0.0)], [near, far, floor, floor]);
}

#[test]
fn a_radius_finds_a_stretched_sphere_near_its_tip() {
    let (scene, _) = scene_of([(ball(), DMat4::from_scale(DVec3::new(1e-3, 8.0, 1e-3)).to_cols_array())]);
    assert_near(scene.pick_near(&front_view(), [103.0, 30.0], 4.0).unwrap().point(), [0.0, 7.0, 0.0], 1e-3);
}

#[test]
fn a_radius_reaches_as_far_as_a_fine_search_does() {
    let rng = &mut Rng::with_seed(10);
    let (scene, bodies) = random_scene(rng, 40);
    let view = view_from([10.0, 20.0, 50.0], [300, 200]);
    let mut found = 0;
    for _ in 0..150 {
        let cursor = DVec2::new(70.0 + rng.f64() * 160.0, 20.0 + rng.f64() * 160.0);
        let offsets = (-12..=12).flat_map(|x| (-12..=12).map(move |y| DVec2::new(x.into(), y.into()) / 2.0));
        let hitting = offsets.filter(|&offset| !all_hits(&bodies, &view.ray_through(cursor + offset), 0.0).is_empty());
        let Some(nearest) = hitting.map(DVec2::length).filter(|&gap| gap < 5.9).reduce(f64::min) else { continue };
        let [x, y, _] = view.project(scene.pick_near(&view, cursor.to_array(), 6.0).unwrap().point()).unwrap();
        assert!(cursor.distance(DVec2::new(x, y)) < nearest + 0.1);
        found += usize::from(nearest > 0.0);
    }
    assert!(found > 15, "only {found} picks needed the radius");
}

#[test]
fn snapping_prefers_a_vertex_then_an_edge_and_ignores_a_flat_diagonal() {
    let large = DMat4::from_scale(DVec3::splat(4.0)).to_cols_array();
    for (shape, z) in [(quad(), 0.0), (cube(), 4.0)] {
        let (scene, _) = scene_of([(shape, large)]);
        for (pixel, kind, [x, y]) in [
            ([137.0, 61.0], SnapKind::Vertex, [4.0, 4.0]),
            ([143.0, 58.0], SnapKind::Vertex, [4.0, 4.0]),
            ([137.0, 90.0], SnapKind::Edge, [4.0, 1.0]),
            ([111.0, 90.0], SnapKind::Surface, [1.1, 1.0]),
        ] {
            let snap = scene.snap(&front_view(), pixel, 5.0).unwrap();
            assert_eq!(snap.kind(), kind);
            assert_near(snap.point(), [x, y, z], 1e-9);
        }
        assert_eq!(scene.snap(&front_view(), [150.0, 100.0], 5.0), None);
    }
}

#[test]
fn a_snapped_vertex_is_the_nearest_that_brute_force_sees() {
    let rng = &mut Rng::with_seed(11);
    let (scene, bodies) = random_scene(rng, 150);
    let eye = DVec3::new(10.0, 20.0, 50.0);
    let view = view_from(eye.into(), [600, 400]);
    let corners: Vec<DVec3> = bodies.iter().flat_map(|(_, body)| body.world_faces().flatten()).collect();
    let (mut snapped, mut passed_over) = (0, 0);
    for _ in 0..200 {
        let cursor = DVec2::new(200.0 + rng.f64() * 200.0, 100.0 + rng.f64() * 200.0);
        let gap = |point: DVec3| cursor.distance(DVec3::from(view.project(point.to_array()).unwrap()).truncate());
        let is_seen = |point: &DVec3| {
            let hits = all_hits(&bodies, &ray(eye.into(), (*point - eye).into()), 0.0);
            hits.first().is_none_or(|hit| hit.1 > point.distance(eye) - 1e-6)
        };
        let mut near: Vec<_> = corners.iter().copied().filter(|&corner| gap(corner) <= 6.0).collect();
        near.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let expected = near.iter().copied().find(is_seen);
        let snap = scene.snap(&view, cursor.to_array(), 6.0).filter(|snap| snap.kind() == SnapKind::Vertex);
        assert_near(snap.map_or([0.0; 3], |snap| snap.point()), expected.unwrap_or_default().into(), 1e-9);
        snapped += usize::from(expected.is_some());
        passed_over += usize::from(expected != near.first().copied());
    }
    assert!(snapped > 30 && passed_over > 10, "{snapped} snapped, and {passed_over} hidden were passed over");
}

#[test]
fn snapping_works_on_the_eyes_own_plane_and_passes_over_what_is_cut_out_or_off_screen() {
    let lens = rh::proj::directx::orthographic(-10.0, 10.0, -10.0, 10.0, -10.0, 10.0).to_cols_array();
    let flat = View::new(&IDENTITY, &lens, ClipDepth::ZeroToOne, [200, 200]).unwrap();
    let half = Shape::masked_mesh(&QUAD, [[0, 1, 2], [0, 2, 3]], |triangle, _| triangle == 0).unwrap();
    let (scene, _) = scene_of([(half, IDENTITY), (quad(), at(11.2, 0.0, 0.0))]);
    let snap = |pixel: [f64; 2]| scene.snap(&flat, pixel, 5.0).map(|snap| snap.point());
    assert_eq!([[111.0, 111.0], [89.0, 89.0], [199.0, 90.0]].map(snap), [Some([1.0, -1.0, 0.0]), None, None]);
}

#[test]
fn a_box_with_no_area_crosses_what_its_ray_hits() {
    let rng = &mut Rng::with_seed(12);
    let (scene, bodies) = random_scene(rng, 300);
    let (view, mut hits) = (view_from([10.0, 20.0, 50.0], [100, 100]), 0);
    for pixel in std::iter::repeat_with(|| vector(rng, 30.0).truncate() + 50.0).take(300) {
        let expected = BTreeSet::from_iter(all_hits(&bodies, &view.ray_through(pixel), 0.0).iter().map(|hit| hit.0));
        hits += expected.len();
        assert_eq!(scene.select_box(&view, [pixel; 2], BoxMode::Crossing).unwrap(), Vec::from_iter(expected));
    }
    assert!(hits > 100, "only {hits} hits");
}

/// A wall, and behind it a ball of 90,000 triangles that covers a few pixels. Trying each vertex and edge would visit the wall
/// 450,000 times.
#[test]
fn a_search_around_the_cursor_passes_over_what_is_hidden_or_further() {
    let (positions, triangles) = bumpy_ball(&mut Rng::with_seed(14), 150);
    let small = DMat4::from_scale(DVec3::splat(0.2)).to_cols_array();
    let wall = (DMat4::from_translation(DVec3::Z) * DMat4::from_scale(DVec3::splat(9.0))).to_cols_array();
    let (mut scene, [ball, wall]) = scene_of([(Shape::mesh(&positions, triangles).unwrap(), small), (quad(), wall)]);
    scene.set_background(wall, true).unwrap();
    for (is_hidden, kind, object, most_rays) in
        [(true, SnapKind::Surface, wall, 45_000), (false, SnapKind::Vertex, ball, 400)]
    {
        scene.set_hidden(wall, !is_hidden).unwrap();
        let visits = AtomicUsize::new(0);
        let query = scene.query().filter(|_| visits.fetch_add(1, Ordering::Relaxed) < usize::MAX);
        let snap = query.snap(&front_view(), [103.0, 104.0], 8.0).unwrap();
        assert_eq!((snap.kind(), snap.object()), (kind, object));
        assert_eq!(query.pick_near(&front_view(), [103.0, 104.0], 8.0).unwrap().object(), object);
        assert!(visits.load(Ordering::Relaxed) < most_rays, "{visits:?} objects were visited");
    }
}
