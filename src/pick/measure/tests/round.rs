use super::*;
use crate::pick::{Circle, Ray, Scene};

/// What is found at the middles of about eight triangles of a range.
fn circles(part: &Object, triangles: std::ops::Range<usize>) -> Vec<Option<Circle>> {
    let placement = part.world_from_object();
    let mut scene = Scene::new();
    scene.insert(part.shape().into_owned(), &glam::DMat4::from(placement).to_cols_array()).unwrap();
    let mesh = part.regular_mesh().unwrap();
    let stride = (triangles.len() / 8) | 1;
    let circle_at = |triangle: usize| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| placement.transform_point3(corner));
        let lift = (b - a).cross(c - a).normalize() * a.distance(b) * 0.01;
        let ray = Ray::new(((a + b + c) / 3.0 + lift).to_array(), (-lift).to_array()).unwrap();
        part.roundness_at(&scene.cast(&ray).unwrap())
    };
    triangles.step_by(stride).filter(|&triangle| mesh.has_area(triangle)).map(circle_at).collect()
}

/// The triangles of the range lie on the cylinder of radius 1 about the z axis.
#[track_caller]
fn assert_cylinder(triangles: &[[DVec3; 3]], range: std::ops::Range<usize>) {
    for (placement, scale) in placements() {
        let axis = placement.matrix3.z_axis.normalize();
        for circle in placed_and_baked(triangles, placement).iter().flat_map(|part| circles(part, range.clone())) {
            let Some(circle) = circle else { panic!("no circle on {} triangles at scale {scale}", triangles.len()) };
            assert_close(circle.radius, scale, 2e-5);
            assert!(circle.axis.cross(axis).length() < 1e-4, "{circle:?}");
            assert!((circle.centre - placement.translation).cross(axis).length() < 1e-4 * scale, "{circle:?}");
        }
    }
}

#[track_caller]
fn assert_not_round(triangles: &[[DVec3; 3]], range: std::ops::Range<usize>) {
    for part in placed_and_baked(triangles, placements()[1].0) {
        assert_eq!(circles(&part, range.clone()).into_iter().flatten().next(), None, "{} triangles", triangles.len());
    }
}

fn on_circle(degrees: f64) -> [f64; 2] {
    [degrees.to_radians().cos(), degrees.to_radians().sin()]
}

/// A path in x and y, drawn out along z. Each of its steps becomes two triangles.
fn extruded(path: &[[f64; 2]]) -> Triangles {
    grid(path.len() - 1, 1, |step, row| DVec3::new(path[step][0], path[step][1], 2.0 * row as f64))
}

#[test]
fn a_chamfered_shaft_gives_the_radius_through_its_vertices() {
    for sides in [8, 13, 64, 256] {
        let shaft = lathe(sides, &[[0.0, 0.0], [0.9, 0.0], [1.0, 0.1], [1.0, 9.9], [0.9, 10.0], [0.0, 10.0]]);
        assert_cylinder(&shaft, 4 * sides..6 * sides);
        assert_not_round(&shaft, 0..4 * sides);
    }
}

#[test]
fn a_bore_may_be_a_grid_or_have_rims_that_do_not_line_up() {
    for sides in [8, 48] {
        let rows = Vec::from_iter((0..6).map(|row| [1.0, -0.3 * f64::from(row)]));
        assert_cylinder(&lathe(sides, &rows), 0..10 * sides);
        let twisted = grid(sides, 1, |side, row| {
            let [x, y] = on_circle(((side % sides) as f64 - 0.5 * row as f64) * 360.0 / sides as f64);
            DVec3::new(x, y, 3.0 * row as f64)
        });
        assert_cylinder(&twisted, 0..2 * sides);
    }
}

#[test]
fn a_fillet_is_round_and_the_faces_that_it_joins_are_not() {
    for steps in [3, 4, 16, 64] {
        let arc = (0..=steps).map(|step| on_circle(90.0 * step as f64 / steps as f64));
        let corner = extruded(&Vec::from_iter([[1.0, -3.0]].into_iter().chain(arc).chain([[-0.7, 1.0]])));
        assert_cylinder(&corner, 2..2 + 2 * steps);
        assert_not_round(&corner, 0..2);
        assert_not_round(&corner, 2 + 2 * steps..corner.len());
    }
}

#[test]
fn the_flat_of_a_shaft_is_not_round() {
    let shaft = extruded(&Vec::from_iter((4..=36).chain([4]).map(|step| on_circle(10.0 * f64::from(step)))));
    assert_cylinder(&shaft, 0..64);
    assert_not_round(&shaft, 64..66);
}

#[test]
fn cones_ovals_rings_and_bars_are_not_round() {
    let bar = [[1.0, -0.8], [1.0, 0.8], [0.8, 1.0], [-0.8, 1.0], [-1.0, 0.8], [-1.0, -0.8], [-0.8, -1.0], [0.8, -1.0]];
    let mut shapes = vec![extruded(&bar), lathe(6, &[[1.0, 0.0], [1.0, 1.0]])];
    for sides in [12, 32, 128] {
        let squash = DAffine3::from_scale(DVec3::new(1.0, 0.8, 0.6));
        let ring = (0..=16).map(|step| on_circle(22.5 * f64::from(step))).map(|[x, y]| [3.0 + x, y]);
        shapes.extend([
            lathe(sides, &[[1.0, 0.0], [0.98, 1.0]]),
            lathe(sides, &[[1.0, 0.0], [0.0, 0.5]]),
            lathe(sides, &Vec::from_iter(ring)),
            moved(&lathe(sides, &[[1.0, 0.0], [1.0, 1.0]]), squash),
            moved(&globe(sides), squash),
        ]);
    }
    for shape in shapes {
        assert_not_round(&shape, 0..shape.len());
    }
}

#[test]
fn a_tessellated_sphere_gives_a_great_circle() {
    for sides in [8, 18, 64] {
        let triangles = globe(sides);
        for (placement, scale) in placements() {
            for circle in placed_and_baked(&triangles, placement).iter().flat_map(|it| circles(it, 0..triangles.len()))
            {
                let Some(circle) = circle else { panic!("no circle with {sides} sides at scale {scale}") };
                assert_close(circle.radius, scale, 1e-4);
                assert!(circle.centre.distance(placement.translation) < 1e-4 * scale, "{circle:?}");
            }
        }
    }
}

#[test]
fn a_ball_is_round_unless_it_is_squashed() {
    for (scale, radius) in [(DVec3::splat(3.0), Some(6.0)), (DVec3::new(3.0, 3.0, 2.9), None)] {
        let mut scene = Scene::new();
        let id = scene.insert(Shape::sphere(2.0).unwrap(), &glam::DMat4::from_scale(scale).to_cols_array()).unwrap();
        let hit = scene.cast(&Ray::new([1.0, 2.0, 9.0], [0.0, 0.0, -1.0]).unwrap()).unwrap();
        let circle = scene.object(id).unwrap().roundness_at(&hit);
        assert_eq!(circle.map(|circle| circle.radius), radius);
        assert!(circle.is_none_or(|circle| circle.axis.dot(hit.point).abs() < 1e-12));
    }
}
