use super::*;
use crate::pick::Scene;

fn distance(first: &Object, second: &Object) -> f64 {
    let [from, to] = first.nearest_points(second).unwrap();
    from.distance(to)
}

fn at(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

fn vector(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() * 2.0 - 1.0))
}

fn random_placement(random: &mut fastrand::Rng) -> DAffine3 {
    let turn = DQuat::from_scaled_axis(vector(random) * PI);
    DAffine3::from_scale_rotation_translation(vector(random) * 0.5 + 1.0, turn, vector(random) * 1.5)
}

/// By the scene's closest point, which shares no search with the code under test.
fn distance_to(part: &Object) -> impl Fn(DVec3) -> f64 + use<> {
    let mut scene = Scene::new();
    let matrix = glam::DMat4::from(part.world_from_object()).to_cols_array();
    scene.insert(part.shape().into_owned(), &matrix).unwrap();
    move |point| scene.query().closest_point(point.to_array()).unwrap().t()
}

#[test]
fn the_walk_finds_what_brute_force_finds() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut crossing = 0;
    for _ in 0..40 {
        let [first, second] = [(); 2].map(|()| {
            let triangle = |_| [vector(&mut random); 3].map(|centre| centre + vector(&mut random) * 0.3);
            (Vec::from_iter((0..40).map(triangle)), random_placement(&mut random))
        });
        let singles = |(triangles, placement): &(Triangles, DAffine3)| {
            let stored = soup(triangles);
            Vec::from_iter(stored.triangles().map(|it| object(soup(&[it.map(DVec3::from)]), *placement)))
        };
        let others = singles(&second);
        let nearest_other = |one: &Object| others.iter().map(|other| distance(one, other)).fold(f64::MAX, f64::min);
        let expected = singles(&first).iter().map(nearest_other).fold(f64::MAX, f64::min);
        let found = distance(&object(soup(&first.0), first.1), &object(soup(&second.0), second.1));
        assert_close(found, expected, 1e-6);
        crossing += usize::from(found == 0.0);
    }
    assert!((3..35).contains(&crossing), "{crossing} pairs cross");
}

#[test]
fn points_lie_on_both_shapes_and_no_sample_is_nearer() {
    let mut random = fastrand::Rng::with_seed(2);
    let triangle = [DVec3::X, DVec3::Y, DVec3::Z];
    let shapes = [soup(&[triangle]), soup(&globe(8)), Shape::cuboid([1.0; 3]).unwrap(), Shape::sphere(0.7).unwrap()];
    let shapes = [&shapes[..], &[Shape::sphere(3.0).unwrap(), Shape::plane()]].concat();
    for (first, second) in shapes.iter().flat_map(|first| shapes.iter().map(move |second| (first, second))) {
        for _ in 0..4 {
            let parts = [first, second].map(|shape| object(shape.clone(), random_placement(&mut random)));
            let [from, to] = parts[0].nearest_points(&parts[1]).unwrap();
            let [to_first, to_second] = parts.each_ref().map(distance_to);
            assert!(to_first(from) < 1e-9 && to_second(to) < 1e-9, "{first:?}, {second:?}");
            // No point has a shorter way to both than the gap between them.
            for spread in [1e-3, 0.03, 0.3, 3.0].repeat(10) {
                let sample = from.midpoint(to) + vector(&mut random) * spread;
                assert!(
                    to_first(sample) + to_second(sample) >= from.distance(to) * (1.0 - 1e-6),
                    "{first:?}, {second:?}"
                );
            }
        }
    }
}

#[test]
fn known_gaps_hold_at_any_size_and_place() {
    let cube = || Shape::cuboid([2.0; 3]).unwrap();
    let ball = |radius: f64| Shape::sphere(radius).unwrap();
    let wire = Shape::lines(&[[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]], [[0, 1]]).unwrap();
    let cases = [
        (cube(), cube(), at(2.5, 0.3, 0.1), 0.5),
        (cube(), cube(), at(5.0, 6.0, 0.0), 5.0),
        (cube(), cube(), at(1.0, 0.5, 0.2), 0.0),
        (cube(), ball(0.25), at(0.5, 0.0, 0.0), 0.25),
        (cube(), wire, at(0.0, 4.0, 5.0), 5.0),
        (ball(1.0), ball(2.0), at(3.0, 4.0, 0.0), 2.0),
        (ball(1.0), ball(3.0), at(0.0, 0.5, 0.0), 1.5),
        (ball(1.0), ball(3.0), at(0.0, 0.0, 0.0), 2.0),
        (ball(1.0), ball(1.0), at(0.0, 0.0, 1.9), 0.0),
        (ball(2.0), cube(), at(0.0, 0.0, 0.0), 2.0 - 3_f64.sqrt()),
        (ball(1.0), ball(1.0), at(5.0, 0.0, 0.0) * DAffine3::from_scale(DVec3::new(3.0, 1.0, 2.0)), 1.0),
        (Shape::plane(), soup(&globe(16)), at(7.0, -3.0, 0.0), 2.0),
        (Shape::plane(), Shape::plane(), at(7.0, 3.0, 0.0), 3.0),
    ];
    for (first, second, offset, gap) in cases {
        for (placement, scale) in placements() {
            let first = object(first.clone(), placement);
            let second = object(second.clone(), placement * offset);
            assert_close(distance(&first, &second), gap * scale, 2e-6);
            assert_close(distance(&second, &first), gap * scale, 2e-6);
        }
    }
}

#[test]
fn parallel_plates_and_a_shaft_in_its_bore_have_their_clearance() {
    let plate = |height: f64| grid(30, 30, move |x, y| DVec3::new(x as f64 / 30.0, y as f64 / 30.0, height));
    let tube = |radius: f64| lathe(64, &[[radius, 0.0], [radius, 5.0]]);
    for (first, second, gap) in [(plate(0.0), plate(0.25), 0.25), (tube(1.0), tube(1.1), 0.1 * (PI / 64.0).cos())] {
        for (placement, scale) in placements() {
            for (first, second) in placed_and_baked(&first, placement).iter().zip(&placed_and_baked(&second, placement))
            {
                assert_close(distance(first, second), gap * scale, 2e-5);
            }
        }
    }
}

#[test]
fn an_empty_mesh_has_no_nearest_point() {
    let empty = object(soup(&[]), DAffine3::IDENTITY);
    assert_eq!(empty.nearest_points(&object(Shape::plane(), DAffine3::IDENTITY)), None);
}
