//! The trees and the SIMD kernels, against brute force.

use fastrand::Rng;

use super::{oracle::*, *};

#[test]
fn the_trees_find_what_brute_force_finds() {
    let rng = &mut Rng::with_seed(1);
    let (scene, bodies) = random_scene(rng, 500);
    let [scene, portable] = on_each_path(scene);
    let mut hits = 0;
    for _ in 0..5_000 {
        let ray = random_ray(rng);
        let expected = all_hits(&bodies, &ray, 0.0);
        assert_same(scene.cast(&ray), expected.first().copied());
        assert_same(scene.cast_all(&ray), expected.clone());
        assert_eq!(scene.hits_any(&ray), !expected.is_empty());
        assert_eq!([portable.cast(&ray), scene.trace(&ray).hit()], [scene.cast(&ray); 2]);

        let is_odd = |id: ObjectId| id.index() % 2 == 1;
        assert_same(scene.cast_filtered(&ray, is_odd), expected.into_iter().find(|hit| is_odd(hit.0)));
        let in_range = all_hits(&bodies, &ray, 35.0).into_iter().find(|hit| hit.1 <= 45.0);
        assert_same(scene.cast(&ray.within(35.0, 45.0).unwrap()), in_range);

        if let Some(hit) = scene.cast(&ray) {
            let (_, normal, triangle) = bodies[hit.object().index()].1.first_surface(&ray, 0.0).unwrap();
            let facing = normal * -normal.dot(ray.direction().into()).signum();
            assert_near(hit.normal(), facing.into(), 1e-7);
            assert!(hit.triangle().is_none_or(|found| found == triangle));
            hits += 1;
        }
    }
    assert!(hits > 3_000, "only {hits} rays hit anything");
}

#[test]
fn a_section_keeps_what_brute_force_finds_beyond_it() {
    let rng = &mut Rng::with_seed(2);
    let (mut scene, bodies) = random_scene(rng, 300);
    scene.set_section(Some([0.0, 0.0, -1.0, 2.0])).unwrap();
    let view = view_from([3.0, 5.0, 40.0], [48, 48]);
    let mut hits = 0;
    for index in 0..view.pixel_count() {
        let ray = view.ray_through(view.centre_of(index));
        // The plane is 38 below the eye, and a pixel's ray keeps 4e-6 of that and of its length beyond it.
        let expected = all_hits(&bodies, &ray, 38.0 * (1.0 - 4e-6) / (4e-6 - ray.direction()[2]));
        assert_same(scene.cast(&ray), expected.first().copied());
        hits += usize::from(!expected.is_empty());
    }
    assert!(hits > 500, "only {hits} rays hit anything");
}

#[test]
fn no_ray_leaks_through_the_vertices_and_edges_of_a_closed_mesh() {
    let rng = &mut Rng::with_seed(3);
    let (positions, triangles) = bumpy_ball(rng, 40);
    for (scale, distance) in [(1.0, 0.0), (1e-6, 0.0), (1e6, 0.0), (1.0, 1e7)] {
        let matrix = DMat4::from_translation(DVec3::splat(distance))
            * DMat4::from_scale(DVec3::splat(scale))
            * transform(rng, 3.0);
        let mesh = Shape::mesh(&positions, triangles.clone()).unwrap();
        for scene in on_each_path(scene_of([(mesh, matrix.to_cols_array())]).0) {
            for triangle in &triangles {
                let [a, b, c] = triangle.map(|vertex| DVec3::from(positions[vertex as usize].map(f64::from)));
                for target in [a, a.midpoint(b), b.lerp(c, rng.f64())] {
                    // From within, and from far outside.
                    for origin in [vector(rng, 0.3), (target + vector(rng, 0.3)) * 1e3] {
                        let [origin, target] = [origin, target].map(|point| matrix.transform_point3(point));
                        let hit = scene.cast(&ray(origin.into(), (target - origin).into())).expect("a leak");
                        assert!((hit.t() - origin.distance(target)).abs() < 1e-5 * scale, "a leak to the far side");
                    }
                }
            }
        }
    }
}

#[test]
fn coincident_and_very_uneven_objects_make_a_tree_that_works() {
    let mut scene = Scene::new();
    let ids = scene.insert_all((0..100_000).map(|_| (ball(), IDENTITY))).unwrap();
    assert_eq!(scene.cast(&ray([0.0, 0.0, 3.0], [0.0, 0.0, -1.0])).map(|hit| hit.object()), Some(ids[0]));

    let sizes = || (-4_000..4_000).map(|power| 1.01_f64.powi(power));
    let balls = || sizes().map(|x| (Shape::sphere(x / 1e3).unwrap(), at(x, 0.0, 0.0)));
    let (mut whole, mut piecemeal) = (Scene::new(), Scene::new());
    whole.insert_all(balls()).unwrap();
    for (shape, matrix) in balls() {
        piecemeal.insert(shape, &matrix).unwrap();
    }
    for scene in [whole, piecemeal] {
        for (index, x) in sizes().enumerate().step_by(7) {
            assert_eq!(scene.cast(&ray([x, x, 0.0], [0.0, -1.0, 0.0])).map(|hit| hit.object().index()), Some(index));
        }
    }
}

#[test]
fn trees_that_are_built_in_parallel_find_what_brute_force_finds() {
    let rng = &mut Rng::with_seed(13);
    let (positions, triangles) = bumpy_ball(rng, 110);
    assert!(triangles.len() > 4 * bvh::PARALLEL);
    let mesh = Body::of_mesh(&positions, &triangles, DMat4::IDENTITY);
    let (scene, _) = scene_of([(mesh.shape.clone(), IDENTITY)]);
    for _ in 0..60 {
        let origin = vector(rng, 1.0).normalize() * 3.0;
        let ray = ray(origin.into(), (vector(rng, 0.5) - origin).into());
        let (t, _, triangle) = mesh.first_surface(&ray, 0.0).unwrap();
        let hit = scene.cast(&ray).unwrap();
        assert!(hit.triangle() == Some(triangle) && (hit.t() - t).abs() < 1e-9);
    }

    let bodies = Vec::from_iter((0..40_000).map(|_| Body::ball(DMat4::from_translation(vector(rng, 15.0) * 20.0))));
    let (scene, bodies) = scene_with(bodies);
    let mut hits = 0;
    for _ in 0..150 {
        let origin = vector(rng, 1.0).normalize() * 600.0;
        let ray = ray(origin.into(), (vector(rng, 200.0) - origin).into());
        let expected = all_hits(&bodies, &ray, 0.0);
        hits += expected.len();
        assert_same(scene.cast_all(&ray), expected);
    }
    assert!(hits > 20, "only {hits} hits");
}

#[test]
fn a_trace_visits_a_small_part_of_a_large_mesh() {
    let (positions, triangles) = bumpy_ball(&mut Rng::with_seed(5), 150);
    let (scene, _) = scene_of([(Shape::mesh(&positions, triangles).unwrap(), at(10.0, 0.0, 0.0))]);
    let trace = scene.trace(&ray([10.2, 0.1, 5.0], [0.0, 0.0, -1.0]));
    assert!((2..100).contains(&trace.primitives()) && (3..30).contains(&trace.nodes().len()));
    assert!(trace.nodes().iter().all(|corners| corners[0][0] <= 10.201 && corners[7][0] >= 10.199));
}
