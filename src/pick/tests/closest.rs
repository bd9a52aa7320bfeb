use fastrand::Rng;
use glam::DVec2;

use super::{oracle::*, *};

/// The least of a function over a rectangle, by a grid that closes in on its best point.
fn least_on_grid(mut centre: DVec2, mut reach: DVec2, value: impl Fn(DVec2) -> f64) -> f64 {
    for steps in [20].into_iter().chain([4; 30]) {
        let grid = (-steps..=steps).flat_map(|x| (-steps..=steps).map(move |y| DVec2::new(x.into(), y.into())));
        let points = grid.map(|place| centre + reach * place / f64::from(steps));
        centre = points.min_by(|&a, &b| value(a).total_cmp(&value(b))).unwrap();
        reach *= 2.0 / f64::from(steps);
    }
    value(centre)
}

fn distance_to(body: &Body, point: DVec3) -> f64 {
    let to_triangle = |[a, b, c]: [DVec3; 3]| {
        least_on_grid(DVec2::splat(0.5), DVec2::splat(0.5), |shares| {
            let shares = shares.clamp(DVec2::ZERO, DVec2::ONE);
            a.lerp(b, shares.x).lerp(c, shares.y).distance(point)
        })
    };
    let to_sphere = || {
        least_on_grid(DVec2::ZERO, DVec2::new(3.2, 1.6), |angles| {
            let around = DVec2::from_angle(angles.x) * angles.y.cos();
            body.matrix.transform_point3(around.extend(angles.y.sin())).distance(point)
        })
    };
    let nearest_corner =
        body.world_faces().flatten().map(|corner| corner.distance(point)).fold(f64::INFINITY, f64::min);
    let may_be_nearest =
        |&[a, b, c]: &[DVec3; 3]| a.distance(point) - a.distance(b).max(a.distance(c)) <= nearest_corner;
    body.world_faces().filter(may_be_nearest).map(to_triangle).reduce(f64::min).unwrap_or_else(to_sphere)
}

#[test]
fn the_closest_point_is_what_a_search_of_every_surface_finds() {
    let rng = &mut Rng::with_seed(22);
    let (scene, bodies) = random_scene(rng, 60);
    for (round, (_, near_body)) in bodies.iter().enumerate().take(30) {
        let point = near_body.matrix.transform_point3(vector(rng, if round % 3 == 0 { 0.5 } else { 3.0 }));
        let hit = scene.query().closest_point(point).unwrap();
        let near = bodies.iter().filter(|(_, body)| body.matrix.w_axis.truncate().distance(point) < hit.t() + 4.0);
        let (expected, id) =
            near.map(|(id, body)| (distance_to(body, point), *id)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!(hit.object() == id && (hit.t() - expected).abs() < 1e-3, "{hit:?} is not {expected} away");
        assert!((point.distance(hit.point().into()) - hit.t()).abs() < 1e-12);
    }
}

#[test]
fn the_closest_point_from_the_middle_of_an_ellipsoid_is_on_its_shortest_axis() {
    let (scene, _) = scene_of([(ball(), DMat4::from_scale(DVec3::new(3.0, 0.5, 2.0)).to_cols_array())]);
    let hit = scene.query().closest_point([0.0; 3]).unwrap();
    assert_near(hit.point().map(f64::abs), [0.0, 0.5, 0.0], 1e-12);
    assert!(!hit.front());
    assert_eq!([[f64::NAN; 3], [0.0; 3]].map(|point| Scene::new().query().closest_point(point)), [None; 2]);
}

#[test]
fn the_closest_point_lies_on_what_the_section_keeps() {
    let flat = DMat4::from_rotation_x(-RIGHT_ANGLE).to_cols_array();
    for (shape, matrix, expected) in [
        (ball(), IDENTITY, [0.6, 0.8, 0.0]),
        (quad(), flat, [0.6, 0.0, 0.0]),
        (Shape::plane(), IDENTITY, [0.6, 0.0, 0.0]),
    ] {
        let (mut scene, _) = scene_of([(shape, matrix)]);
        scene.set_section(Some([2.0, 0.0, 0.0, -1.2])).unwrap();
        assert_near(scene.query().closest_point([-1.0, 3.0, 0.0]).unwrap().point(), expected, 1e-12);
    }
}

#[test]
fn the_far_side_of_a_cut_ellipsoid_can_be_closer_than_the_rim() {
    let (mut scene, _) = scene_of([(ball(), DMat4::from_scale(DVec3::new(10.0, 1.0, 10.0)).to_cols_array())]);
    scene.set_section(Some([0.0, -1.0, 0.0, 0.0])).unwrap();
    assert_near(scene.query().closest_point([0.0, 2.0, 0.0]).unwrap().point(), [0.0, -1.0, 0.0], 1e-9);
}

#[test]
fn at_an_edge_the_face_that_is_most_square_to_the_point_is_taken() {
    let hit = scene_of([(cube(), IDENTITY)]).0.query().closest_point([-1.0, 3.0, 0.0]).unwrap();
    assert_eq!((hit.t(), hit.normal(), hit.front()), (2.0, [0.0, 1.0, 0.0], true));
}

#[test]
fn a_section_with_a_huge_normal_cuts_as_any_other() {
    let (mut scene, _) = scene_of([(ball(), IDENTITY), (cube(), at(0.0, 4.0, 0.0))]);
    scene.set_section(Some([0.0, -1e200, 0.0, 0.6e200])).unwrap();
    assert_near(scene.query().closest_point([1.0, 5.0, 0.0]).unwrap().point(), [0.8, 0.6, 0.0], 1e-12);
}

#[test]
fn a_turned_part_far_away_has_the_closest_point_of_its_triangles_taken_singly() {
    let rng = &mut Rng::with_seed(24);
    let (positions, triangles) = bumpy_ball(rng, 6);
    let far = Vec::from_iter(positions.iter().map(|&point| DVec3::from(point.map(f64::from)) * 0.01 + 1e8));
    let matrix = DMat4::from_rotation_y(0.5);
    let shape = Shape::mesh(&far, triangles).unwrap();
    let single =
        |corners: [[f64; 3]; 3]| scene_of([(Shape::mesh(&corners, [[0, 1, 2]]).unwrap(), matrix.to_cols_array())]).0;
    let singles = Vec::from_iter(shape.triangles().map(single));
    let (scene, _) = scene_of([(shape.clone(), matrix.to_cols_array())]);
    for vertex in shape.vertices() {
        let point = matrix.transform_point3(DVec3::from(vertex) + vector(rng, 3e-8));
        let distance = |scene: &Scene| scene.query().closest_point(point).unwrap().t();
        let least = singles.iter().map(distance).fold(f64::INFINITY, f64::min);
        assert!(distance(&scene) <= least * (1.0 + 1e-9), "{} is not {least}", distance(&scene));
    }
}
