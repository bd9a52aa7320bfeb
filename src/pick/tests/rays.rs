//! Single rays against single shapes, with values worked out by hand.

use glam::DQuat;

use super::*;

const DOWN_Z: [f64; 3] = [0.0, 0.0, -1.0];

fn t(shape: Shape, origin: [f64; 3], direction: [f64; 3]) -> Option<f64> {
    scene_of([(shape, IDENTITY)]).0.cast(&ray(origin, direction)).map(|hit| hit.t())
}

fn scaled(scale: [f64; 3]) -> [f64; 16] {
    DMat4::from_scale(scale.into()).to_cols_array()
}

#[test]
fn a_hit_has_its_distance_point_and_normal() {
    let (scene, [id]) = scene_of([(Shape::sphere(5.0).unwrap(), at(1.0, 0.0, 0.0))]);
    let hit = scene.cast(&ray([4.0, 0.0, 10.0], [0.0, 0.0, -7.0])).unwrap();
    assert_eq!((hit.object(), hit.t(), hit.point(), hit.triangle()), (id, 6.0, [4.0, 0.0, 4.0], None));
    assert_near(hit.normal(), [0.6, 0.0, 0.8], 1e-15);
}

#[test]
fn a_mesh_hit_has_its_triangle_and_barycentrics_from_either_side() {
    let (scene, _) = scene_of([(quad(), IDENTITY)]);
    for side in [1.0, -1.0] {
        let hit = scene.cast(&ray([-0.5, 0.5, 3.0 * side], [0.0, 0.0, -side])).unwrap();
        assert_eq!((hit.t(), hit.triangle(), hit.normal()), (3.0, Some(1), [0.0, 0.0, side]));
        assert_eq!(hit.barycentrics(), Some([0.25, 0.25, 0.5]));
    }
}

#[test]
fn what_lies_behind_the_origin_is_missed() {
    for shape in [ball(), cube(), quad()] {
        assert_eq!(t(shape, [0.0, 0.0, -5.0], DOWN_Z), None);
    }
    assert_eq!(t(Shape::plane(), [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]), None);
    assert_eq!(t(Shape::plane(), [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]), None);
    assert_near([t(Shape::plane(), [0.0, 3.0, 0.0], [4.0, -3.0, 0.0]).unwrap()], [5.0], 2e-15);
}

#[test]
fn a_ray_that_starts_inside_hits_at_once_but_a_pixel_finds_the_inner_wall() {
    for shape in [ball(), cube()] {
        assert_eq!(t(shape.clone(), [0.0, 0.0, 0.5], DOWN_Z), Some(0.0));
        let hit = scene_of([(shape, IDENTITY)]).0.pick(&view_from([0.0, 0.0, 0.5], [2, 2]), [1.0, 1.0]).unwrap();
        assert_eq!((hit.t(), hit.normal()), (1.5, [0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_ray_parallel_to_an_axis_hits_within_the_slab_and_exactly_on_it() {
    for zero in [0.0, -0.0] {
        for (x, expected) in [(0.5, Some(4.0)), (1.0, Some(4.0)), (-1.0, Some(4.0)), (1.0_f64.next_up(), None)] {
            assert_eq!(t(cube(), [x, 1.0, 5.0], [zero, zero, -1.0]), expected, "x = {x}");
        }
    }
}

#[test]
fn a_tangent_ray_hits() {
    assert_eq!(t(ball(), [1.0, 0.0, 5.0], DOWN_Z), Some(5.0));
    assert_eq!(t(ball(), [1.0_f64.next_up(), 0.0, 5.0], DOWN_Z), None);
}

#[test]
fn the_nearest_wins_though_the_far_sphere_is_listed_first() {
    let (scene, [_, near]) = scene_of([(ball(), at(0.0, 0.0, -10.0)), (ball(), at(0.0, 0.0, -5.0))]);
    assert_eq!(scene.cast(&ray([0.0; 3], DOWN_Z)).map(|hit| (hit.object(), hit.t())), Some((near, 4.0)));
}

#[test]
fn a_tie_goes_to_the_earliest_object_and_the_lowest_triangle() {
    let (mut scene, ids) = scene_of([(); 40].map(|()| (quad(), IDENTITY)));
    scene.remove(ids[0]).unwrap();
    scene.insert(quad(), &IDENTITY).unwrap();
    scene.set_transform(ids[1], &IDENTITY).unwrap();
    let hit = scene.cast(&ray([0.25, 0.25, 1.0], DOWN_Z)).unwrap();
    assert_eq!((hit.object(), hit.triangle()), (ids[1], Some(0)));
    assert_eq!(scene.pick_image(&front_view()).objects().nth(100 * 200 + 100), Some(Some(1)));
}

#[test]
fn t_is_a_world_distance_under_any_scale() {
    for size in [1e-12, 1e-3, 1.0, 1e12] {
        for (shape, depth) in [(ball(), 3.0), (cube(), 3.0), (quad(), 0.0)] {
            let (scene, _) = scene_of([(shape, scaled([-2.0 * size, size, 3.0 * size]))]);
            let hit = scene.cast(&ray([0.0, 0.0, 10.0 * size], DOWN_Z)).unwrap();
            assert_near([hit.t() / size], [10.0 - depth], 1e-14);
            assert_near(hit.normal(), [0.0, 0.0, 1.0], 1e-15);
        }
    }
}

#[test]
fn a_stretched_normal_is_square_to_the_surface() {
    // x²/4 + z² = 1 at x = 1.2, where z = 0.8 and the gradient is (0.3, 0, 0.8).
    let hit = scene_of([(ball(), scaled([2.0, 1.0, 1.0]))]).0.cast(&ray([1.2, 0.0, 5.0], DOWN_Z)).unwrap();
    assert_near(hit.normal(), [0.3, 0.0, 0.8].map(|x| x / 0.73_f64.sqrt()), 1e-15);
}

#[test]
fn a_turned_box_is_not_its_bounds() {
    let turned = DMat4::from_quat(DQuat::from_rotation_z(45_f64.to_radians())).to_cols_array();
    let (scene, _) = scene_of([(cube(), turned)]);
    assert!(scene.cast(&ray([1.4, 0.0, 5.0], DOWN_Z)).is_some());
    assert!(scene.cast(&ray([0.8, 0.8, 5.0], DOWN_Z)).is_none());
}

#[test]
fn a_flattened_mesh_is_picked_and_a_flattened_solid_is_refused() {
    let (mut scene, _) = scene_of([(quad(), scaled([2.0, 1.0, 0.0]))]);
    assert_eq!(scene.cast(&ray([1.9, 0.0, 5.0], DOWN_Z)).map(|hit| hit.t()), Some(5.0));
    assert_eq!(scene.cast(&ray([2.1, 0.0, 5.0], DOWN_Z)), None);
    assert_eq!(scene.insert(cube(), &scaled([2.0, 1.0, 0.0])), Err(Error::Singular("transform")));
}

#[test]
fn a_triangle_with_no_area_is_never_hit() {
    let line = Shape::mesh(&[[-1.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0]], [[0, 1, 2], [1, 1, 1]]).unwrap();
    assert_eq!(t(line, [0.0, 0.0, 1.0], DOWN_Z), None);
    assert_eq!(t(Shape::mesh(&QUAD[..0], [[0; 3]; 0]).unwrap(), [0.0; 3], DOWN_Z), None);
}

#[test]
fn a_small_far_sphere_keeps_its_outline() {
    let (scene, _) = scene_of([(Shape::sphere(0.01).unwrap(), at(6e3, 0.0, 8e3))]);
    let towards = |y: f64| scene.cast(&ray([0.0; 3], [6e3, y, 8e3])).is_some();
    assert!(towards(0.009_999_9) && !towards(0.010_000_1));
}

#[test]
fn a_centimetre_keeps_its_shape_at_5000_kilometres() {
    let far = QUAD.map(|[x, y, z]| [5e6 + 0.005 * x, 4e6 + 0.005 * y, z]);
    let shape = Shape::mesh(&far, [[0, 1, 2], [0, 2, 3]]).unwrap();
    assert_eq!(t(shape.clone(), [5e6 + 0.004_99, 4e6, 2.0], DOWN_Z), Some(2.0));
    assert_eq!(t(shape, [5e6 + 0.005_01, 4e6, 2.0], DOWN_Z), None);
}

#[test]
fn a_ray_passes_through_the_holes_of_a_mask() {
    let fence =
        Shape::masked_mesh(&QUAD, [[0, 1, 2], [0, 2, 3]], |triangle, weights| triangle == 0 && weights[0] < 0.5);
    let (scene, [fence, wall]) = scene_of([(fence.unwrap(), IDENTITY), (quad(), at(0.0, 0.0, -1.0))]);
    let object = |x: f64, y: f64| scene.cast(&ray([x, y, 1.0], DOWN_Z)).unwrap().object();
    assert_eq!([object(0.5, -0.9), object(-0.5, -0.9), object(0.5, 0.9)], [fence, wall, wall]);
}

#[test]
fn a_section_shows_the_inner_wall() {
    let (mut scene, _) = scene_of([(ball(), IDENTITY)]);
    scene.set_section(Some([0.0, 0.0, -2.0, 1.0])).unwrap();
    assert_eq!(scene.cast(&ray([0.0, 0.0, 5.0], DOWN_Z)).map(|hit| hit.t()), Some(6.0));
    assert_eq!(scene.cast(&ray([5.0, 0.0, 0.6], [-1.0, 0.0, 0.0])), None);
    assert_eq!(scene.cast(&ray([0.0, 0.0, -5.0], [0.0, 0.0, 1.0])).map(|hit| hit.t()), Some(4.0));
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(Ray::new([0.0; 3], [0.0; 3]), Err(Error::ZeroVector("ray's direction")));
    assert_eq!(Ray::new([f64::NAN; 3], DOWN_Z), Err(Error::NotFinite("ray's origin")));
    assert_eq!(ray([0.0; 3], DOWN_Z).within(0.0, f64::NAN), Err(Error::NotFinite("ray's range")));
    assert_eq!(ray([0.0; 3], [1e-320, 0.0, 0.0]).direction(), [1.0, 0.0, 0.0]);
    assert_eq!(Shape::sphere(0.0).unwrap_err(), Error::NotPositive("radius"));
    assert_eq!(Shape::cuboid([1.0, f32::INFINITY, 1.0]).unwrap_err(), Error::NotFinite("size"));
    assert_eq!(Shape::mesh(&QUAD, [[0, 1, 2], [0, 4, 1]]).unwrap_err(), Error::BadIndex { triangle: 1, vertex: 4 });
    assert!(matches!(Shape::mesh(&[[f32::NAN; 3]], [[0; 3]]), Err(Error::NotFinite(_))));

    let mut scene = Scene::new();
    let row_major = DMat4::from_cols_array(&at(1.0, 2.0, 3.0)).transpose().to_cols_array();
    assert_eq!(scene.insert(ball(), &row_major), Err(Error::NotAffine("transform")));
    assert_eq!(scene.insert(ball(), &at(1e30, 0.0, 0.0)), Err(Error::TooLarge("object")));
    assert!(scene.set_section(Some([0.0, 0.0, 0.0, 1.0])).is_err());
}
