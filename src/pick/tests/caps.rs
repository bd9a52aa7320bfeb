//! Picks on the caps of a section.

use glam::DQuat;

use super::*;

/// It keeps z <= 0, so [`front_view`] looks at the cut.
const KEEP_BEHIND: [f64; 4] = [0.0, 0.0, -1.0, 0.0];
/// [`front_view`] has this many pixels to a unit of area.
const PIXELS_PER_AREA: usize = 100;

/// The surface that a closed profile of (half of a square's side, z) sweeps out around the z axis. No two faces share
/// a vertex. A side of zero closes it.
fn turned_square(profile: &[[f64; 2]], middle: DVec3) -> Vec<[DVec3; 3]> {
    let corner = |[half, z]: [f64; 2], number: usize| {
        let [x, y, _] = QUAD[number % 4];
        middle + DVec3::new(half * x, half * y, z)
    };
    let mut triangles = Vec::new();
    for (from, to) in edges(profile) {
        for side in 0..4 {
            let [a, b, c, d] = [corner(from, side), corner(from, side + 1), corner(to, side + 1), corner(to, side)];
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

/// 6 wide, with a bore of 2, from z = -1 to 1.
fn tube(middle: DVec3) -> Vec<[DVec3; 3]> {
    turned_square(&[[3.0, -1.0], [3.0, 1.0], [1.0, 1.0], [1.0, -1.0]], middle)
}

fn block(half: f64) -> Vec<[DVec3; 3]> {
    turned_square(&[[0.0, -half], [half, -half], [half, half], [0.0, half]], DVec3::ZERO)
}

fn mesh(triangles: &[[DVec3; 3]]) -> Shape {
    let corners = (0..triangles.len() as u32).map(|number| [0, 1, 2].map(|corner| 3 * number + corner));
    Shape::mesh(triangles.as_flattened(), corners).unwrap()
}

fn capped<const N: usize>(objects: [(Shape, [f64; 16]); N], plane: [f64; 4]) -> (Scene, [ObjectId; N]) {
    let (mut scene, ids) = scene_of(objects);
    scene.set_section(Some(plane)).unwrap();
    scene.set_caps(true);
    (scene, ids)
}

fn down_at(x: f64, y: f64) -> Ray {
    ray([x, y, 10.0], [0.0, 0.0, -1.0])
}

/// How many pixels of [`front_view`] show the plane z = 0.
fn pixels_in_plane(scene: &Scene) -> usize {
    scene.query().image(&front_view()).distances().iter().filter(|&&t| t == 10.0).count()
}

#[test]
fn a_tubes_cap_is_a_ring_even_if_it_is_mirrored() {
    for scale in [DVec3::ONE, DVec3::new(-1.0, 1.0, 1.0)] {
        let matrix = DMat4::from_scale(scale).to_cols_array();
        let (scene, [id]) = capped([(mesh(&tube(DVec3::ZERO)), matrix)], KEEP_BEHIND);
        assert_eq!(pixels_in_plane(&scene), (36 - 4) * PIXELS_PER_AREA);

        let hit = scene.query().cull(Cull::Back).nearest(&down_at(2.0, 0.5)).unwrap();
        assert_eq!((hit.object(), hit.point(), hit.normal()), (id, [2.0, 0.5, 0.0], [0.0, 0.0, 1.0]));
        assert_eq!((hit.front(), hit.triangle()), (true, None));
        assert!(!scene.query().any(&down_at(0.5, 0.5)), "the bore is open");
        assert!(scene.query().filter(|_| false).nearest(&down_at(2.0, 0.5)).is_none());
    }
}

#[test]
fn every_question_sees_a_cap() {
    let (scene, _) = capped([(mesh(&tube(DVec3::ZERO)), IDENTITY)], KEEP_BEHIND);
    let query = scene.query();
    let distances = |hits: Vec<Hit>| Vec::from_iter(hits.iter().map(|hit| (hit.t(), hit.front())));
    assert_eq!(distances(query.all(&down_at(2.0, 0.5))), [(10.0, true)]);
    assert_eq!(distances(query.crossings(&down_at(2.0, 0.5))), [(10.0, true), (11.0, false)]);
    let from_behind = ray([2.0, 0.5, -5.0], [0.0, 0.0, 1.0]);
    assert_eq!(distances(query.all(&from_behind)), [(4.0, true)]);
    assert_eq!(distances(query.crossings(&from_behind)), [(4.0, true), (5.0, false)]);

    let closest = query.closest_point([2.0, 0.5, 0.25]).unwrap();
    assert_eq!((closest.point(), closest.triangle()), ([2.0, 0.5, 0.0], None));
    // The bore's far corner is within reach, but behind the cap.
    let view = view_from([8.0, 0.0, 4.0], [200, 200]);
    let far_corner = view.pixel_of(view.clip(DVec3::new(1.0, 1.0, -1.0)));
    assert_near([query.snap(&view, far_corner.to_array(), 2.0).unwrap().point()[2]], [0.0], 1e-9);
}

#[test]
fn many_rays_meet_the_caps_that_single_ones_do() {
    // They fly one by one among the many objects, and go together among the few.
    for count in [1200, 900] {
        let mut scene = Scene::new();
        let place = |number: u32| at(f64::from(number % 40) * 2.5, f64::from(number / 40) * 2.5, 0.5);
        scene
            .insert_all((0..count).map(|number| (if number % 2 == 0 { ball() } else { cube() }, place(number))))
            .unwrap();
        scene.set_section(Some(KEEP_BEHIND)).unwrap();
        scene.set_caps(true);
        let rays = Vec::from_iter((0..300).map(|number| down_at(0.31 * f64::from(number), 0.17 * f64::from(number))));
        let hits = scene.query().nearest_many(&rays);
        assert_eq!(hits, Vec::from_iter(rays.iter().map(|ray| scene.cast(ray))));
        assert!(hits.iter().flatten().filter(|hit| hit.t() == 10.0).count() > 100);
    }
}

#[test]
fn a_cap_keeps_its_shape_far_from_the_origin() {
    let far = DVec3::new(431_873.0, 5_411_231.0, 207.0);
    let slope = 0.125;
    let (scene, _) = capped([(mesh(&tube(far)), IDENTITY)], [slope, 0.0, -1.0, far.z - slope * far.x]);
    let down = |x: f64| scene.cast(&ray((far + DVec3::new(x, 0.0, 10.0)).into(), [0.0, 0.0, -1.0]));
    for x in [1.000_01, 2.999_99, -2.0] {
        let hit = down(x).unwrap();
        assert_near(hit.point(), (far + DVec3::new(x, 0.0, slope * x)).into(), 1e-8);
        assert_near(hit.normal(), DVec3::new(-slope, 0.0, 1.0).normalize().into(), 1e-15);
    }
    assert!(down(0.999_99).is_none() && down(3.000_01).is_none());
}

#[test]
fn an_ellipsoid_gets_an_ellipse_and_a_turned_box_a_hexagon() {
    let stretched = DMat4::from_translation(DVec3::Z * 0.6) * DMat4::from_scale(DVec3::new(-5.0, 2.5, 1.0));
    let (scene, _) = capped([(ball(), stretched.to_cols_array())], KEEP_BEHIND);
    for (x, y) in [(4.0, 0.0), (0.0, -2.0), (2.4, 1.6)] {
        assert_eq!(scene.cast(&down_at(x * 0.999_999, y * 0.999_999)).unwrap().t(), 10.0);
        assert!(scene.cast(&down_at(x * 1.0001, y * 1.0001)).is_none());
    }
    let on_its_corner = DMat4::from_quat(DQuat::from_rotation_arc(DVec3::ONE.normalize(), DVec3::Z));
    let (scene, _) = capped([(Shape::cuboid([8.0; 3]).unwrap(), on_its_corner.to_cols_array())], KEEP_BEHIND);
    let area = pixels_in_plane(&scene) as f64 / PIXELS_PER_AREA as f64;
    assert_near([area], [48.0 * 3.0_f64.sqrt()], 0.2);
}

#[test]
fn an_open_mesh_gets_no_cap_and_a_cavity_stays_open() {
    let mut open = tube(DVec3::ZERO);
    open.pop();
    assert_eq!(pixels_in_plane(&capped([(mesh(&open), IDENTITY)], KEEP_BEHIND).0), 0);

    let cavity = block(2.0).into_iter().map(|[a, b, c]| [a, c, b]).collect();
    let (scene, _) = capped([(mesh(&[block(3.0), cavity, block(1.0)].concat()), IDENTITY)], KEEP_BEHIND);
    assert_eq!(pixels_in_plane(&scene), (36 - 16 + 4) * PIXELS_PER_AREA);
}

#[test]
fn hairline_cracks_are_bridged_and_wide_ones_are_not() {
    for (shrinkage, area) in [(1e-4, 36 - 4), (1e-1, 0)] {
        let shrunk = |[a, b, c]: [DVec3; 3]| [a, b, c].map(|corner| corner.lerp((a + b + c) / 3.0, shrinkage));
        let cracked = Vec::from_iter(tube(DVec3::ZERO).into_iter().map(shrunk));
        assert_eq!(pixels_in_plane(&capped([(mesh(&cracked), IDENTITY)], KEEP_BEHIND).0), area * PIXELS_PER_AREA);
    }
}

#[test]
fn the_plane_may_pass_through_vertices_and_lie_on_faces() {
    let double_pyramid = turned_square(&[[0.0, -1.0], [2.0, 0.0], [0.0, 1.0]], DVec3::ZERO);
    let step = turned_square(&[[0.0, -1.0], [3.0, -1.0], [3.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]], DVec3::ZERO);
    let tip = turned_square(&[[0.0, -1.0], [2.0, -1.0], [0.0, 0.0]], DVec3::ZERO);
    for (triangles, area) in [(double_pyramid, 16), (step, 36), (tip, 0)] {
        let (scene, _) = capped([(mesh(&triangles), IDENTITY)], KEEP_BEHIND);
        assert_eq!(pixels_in_plane(&scene), area * PIXELS_PER_AREA);
        assert_eq!(scene.query().crossings(&down_at(1.5, 0.25)).len(), 2);
    }
    // An f32 puts this top a little above the plane. The block that stands on it is all cut away.
    let (scene, [_, lower]) =
        capped([(cube(), at(0.0, 0.0, 1.1)), (mesh(&block(0.1)), IDENTITY)], [0.0, 0.0, -1.0, 0.1]);
    let hit = scene.cast(&down_at(0.05, 0.0)).unwrap();
    assert_eq!((hit.object(), hit.t()), (lower, 9.9));
}

#[test]
fn caps_follow_every_edit_and_the_earliest_wins_where_they_overlap() {
    let (mut scene, [first, second]) = capped([(cube(), IDENTITY), (ball(), at(0.5, 0.0, 0.0))], KEEP_BEHIND);
    let seen = |scene: &Scene| scene.cast(&down_at(0.5, 0.0)).map(|hit| (hit.object(), hit.t()));
    assert_eq!(seen(&scene), Some((first, 10.0)));
    scene.set_hidden(first, true).unwrap();
    assert_eq!(seen(&scene), Some((second, 10.0)));
    scene.set_section(Some([0.0, 0.0, -2.0, 1.0])).unwrap();
    assert_eq!(seen(&scene), Some((second, 9.5)));
    scene.set_caps(false);
    assert_eq!(seen(&scene), Some((second, 11.0)));
    scene.set_caps(true);
    scene.set_transform(second, &at(5.0, 0.0, 0.0)).unwrap();
    assert_eq!(seen(&scene), None);
}
