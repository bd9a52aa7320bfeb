//! What only meshes have: shared edges, texture coordinates, vertices that move, and clusters far apart.

use fastrand::Rng;

use super::{oracle::*, *};

#[test]
fn a_shared_edge_or_vertex_is_crossed_once() {
    // An octahedron whose triangles share nothing but positions, so that whole numbers aim rays exactly.
    let octants = (0..8).map(|bits: u32| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { 4.0 } else { -4.0 }));
    let corners = Vec::from_iter(octants.flat_map(|[x, y, z]| [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]]));
    let (scene, _) =
        scene_of([(Shape::mesh(&corners, (0..8).map(|n| [3 * n, 3 * n + 1, 3 * n + 2])).unwrap(), IDENTITY)]);
    for axis in 0..3 {
        for (u, v) in (-4..=4).flat_map(|u| (-4..=4).map(move |v| (f64::from(u), f64::from(v)))) {
            let across = DVec3::AXES[(axis + 1) % 3] * u + DVec3::AXES[(axis + 2) % 3] * v;
            let hits =
                scene.query().crossings(&ray((across - 9.0 * DVec3::AXES[axis]).into(), DVec3::AXES[axis].into()));
            let half = 4.0 - u.abs() - v.abs();
            match Vec::from_iter(hits.iter().map(Hit::t))[..] {
                [] => assert!(half <= 0.0, "no crossing at {u}, {v}"),
                ref both => assert_eq!(both, [9.0 - half, 9.0 + half]),
            }
        }
    }
}

#[test]
fn a_ray_in_the_plane_of_a_triangle_hits_only_on_it() {
    let rng = &mut Rng::with_seed(23);
    let corners = [[-1.0, 0.0, -0.5], [1.0, 0.0, 0.5], [0.0, 0.5, 0.125]];
    let (scene, _) = scene_of([(Shape::mesh(&corners, [[0, 1, 2]]).unwrap(), IDENTITY)]);
    let in_plane = |DVec3 { x, y, .. }| DVec3::new(x, y, x / 2.0 + y / 4.0);
    let rays = (0..5_000).map(|_| [in_plane(vector(rng, 5.0)), in_plane(vector(rng, 0.5))]);
    let hits = Vec::from_iter(rays.filter_map(|[from, to]| scene.cast(&ray(from.into(), (to - from).into()))));
    for [x, y, _] in hits.iter().map(Hit::point) {
        assert!(y > -1e-9 && x.abs() + 2.0 * y < 1.0 + 1e-9, "{x}, {y}");
    }
    assert!(hits.len() > 100);
}

#[test]
fn a_hit_has_the_texture_coordinates_of_its_point() {
    let uvs = QUAD.map(|[x, y, _]| [3.0 * x as f32, 1.0 - y as f32]);
    let (scene, _) = scene_of([(quad().with_uvs(&uvs).unwrap(), IDENTITY), (quad(), at(5.0, 0.0, 0.0))]);
    let uv_at = |x: f64| scene.cast(&ray([x, 0.25, 1.0], [0.0, 0.0, -1.0])).unwrap().uv();
    assert_eq!([uv_at(-0.5), uv_at(0.5), uv_at(5.0)], [Some([-1.5, 0.75]), Some([1.5, 0.75]), None]);
    assert_eq!(quad().with_uvs(&uvs[..3]).unwrap_err().to_string(), "3 values were given, but the mesh has 4 vertices");
    assert_eq!(cube().with_uvs(&uvs).unwrap_err(), Error::NotAMesh);
}

#[test]
fn picks_follow_moved_vertices_and_other_instances_do_not() {
    let rng = &mut Rng::with_seed(21);
    let (positions, triangles) = bumpy_ball(rng, 14);
    let shape = Shape::mesh(&positions, &triangles).unwrap();
    let (mut scene, [moved, other]) = scene_of([(shape.clone(), IDENTITY), (shape, at(0.0, 50.0, 0.0))]);
    let changes: [fn(DVec3) -> DVec3; 4] = [
        |point| DMat4::from_rotation_y(2.0 * point.y).transform_point3(point) * 3.0,
        // Half of the triangles lose their area, and then get it back.
        |point| if point.y > 0.0 { DVec3::Y } else { point },
        |point| point * 2.0,
        |point| point * 0.5 + 2.0,
    ];
    for change in changes {
        let new =
            Vec::from_iter(positions.iter().map(|&point| change(point.map(f64::from).into()).as_vec3().to_array()));
        scene.set_vertices(moved, &new).unwrap();
        let body = Body::of_mesh(&new, &triangles, DMat4::IDENTITY);
        for _ in 0..100 {
            let origin = vector(rng, 1.0).normalize() * 12.0;
            let ray = ray(origin.into(), (change(vector(rng, 0.4) - DVec3::Y * 0.4) - origin).into());
            assert_same(scene.cast(&ray), [(moved, body.first_surface(&ray, 0.0).unwrap().0)]);
        }
        let shape = scene.shape(moved).unwrap();
        assert!(shape.vertices().eq(new.iter().map(|point| point.map(f64::from))) && shape.indices() == triangles);
    }
    assert!(scene.shape(other).unwrap().vertices().eq(positions.iter().map(|point| point.map(f64::from))));
}

#[test]
fn a_triangle_is_hit_just_while_it_has_an_area() {
    let corners_with = |heights: [f64; 2]| {
        let triangle = |x: f64, height: f64| [[x, 0.0, 0.0], [x + 1.0, 0.1, 0.0], [x + 0.5, 0.05 + height, 0.0]];
        let flat = |x: f64| [[x, 0.0, 0.0], [x + 1.0, 0.5, 0.0], [x + 0.5, 0.25, 0.0]];
        [0, 1].map(|n| if heights[n] > 0.0 { triangle(n as f64, heights[n]) } else { flat(n as f64) }).concat()
    };
    let shape = Shape::mesh(&corners_with([1.0, 0.0]), [[0, 1, 2], [3, 4, 5]]).unwrap();
    let (mut scene, [id]) = scene_of([(shape, IDENTITY)]);
    for heights in [[2.0, 0.0], [0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [1.0, 1.0]] {
        scene.set_vertices(id, &corners_with(heights)).unwrap();
        for (number, height) in heights.into_iter().enumerate() {
            let above = [number as f64 + 0.5, 0.25, 1.0];
            let hits = scene.query().crossings(&ray(above, [0.0, 0.0, -1.0]));
            assert_eq!(
                Vec::from_iter(hits.iter().map(Hit::triangle)),
                Vec::from_iter((height > 0.0).then_some(Some(number)))
            );
            assert_eq!(scene.query().closest_point(above).is_some_and(|hit| hit.t() == 1.0), height > 0.0);
        }
    }
}

#[test]
fn a_mesh_whose_tree_has_decayed_is_built_afresh() {
    let rng = &mut Rng::with_seed(23);
    let (positions, triangles) = bumpy_ball(rng, 40);
    let mut soup = Vec::from_iter(triangles.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize])));
    let indices = (0..soup.len() as u32).map(|number| [0, 1, 2].map(|corner| 3 * number + corner));
    let (mut scene, [id]) = scene_of([(Shape::mesh(soup.as_flattened(), indices).unwrap(), IDENTITY)]);
    let work = |scene: &Scene| scene.trace(&ray([0.2, 0.1, 5.0], [0.0, 0.0, -1.0])).primitives();
    let work_when_built = work(&scene);
    // The surface stays, but each triangle takes the place of another.
    rng.shuffle(&mut soup);
    scene.set_vertices(id, soup.as_flattened()).unwrap();
    assert!(work(&scene) < 4 * work_when_built, "{} tests, from {work_when_built}", work(&scene));
}

#[test]
fn refused_vertices_change_nothing() {
    let (mut scene, [mesh, solid]) = scene_of([(quad(), IDENTITY), (ball(), at(9.0, 0.0, 0.0))]);
    assert_eq!(scene.set_vertices(solid, &QUAD), Err(Error::NotAMesh));
    for bad in [&QUAD[..3], &[[f64::NAN; 3]; 4], &[[1e30; 3]; 4]] {
        assert!(scene.set_vertices(mesh, bad).is_err());
    }
    assert_eq!(scene.cast(&ray([0.5, 0.0, 2.0], [0.0, 0.0, -1.0])).map(|hit| hit.t()), Some(2.0));
}

#[test]
fn a_far_survey_keeps_its_millimetres_beside_a_marker_at_the_origin() {
    let place = DVec3::new(612_345.678, 5_432_109.876, 321.123);
    let survey = QUAD.map(|[x, y, _]| (place + DVec3::new(x, y, 0.0137 * x)).to_array());
    let shape = Shape::mesh(&[QUAD, survey].concat(), [[4, 5, 6], [0, 1, 2], [4, 6, 7]]).unwrap();
    assert_near(shape.vertices().nth(6).unwrap(), survey[2], 1e-6);
    let (scene, _) = scene_of([(shape, IDENTITY)]);
    for (foot, t, triangle) in [
        (place + DVec3::new(0.5, -0.2, 0.0), 1.0 - 0.00685, 0),
        (place - 0.5 * DVec3::X, 1.00685, 2),
        (DVec3::X / 2.0, 1.0, 1),
    ] {
        let hit = scene.cast(&ray((foot + DVec3::Z).into(), [0.0, 0.0, -1.0])).unwrap();
        assert!((hit.t() - t).abs() < 1e-6 && hit.triangle() == Some(triangle), "{hit:?}");
    }
}
