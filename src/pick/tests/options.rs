//! A query's options hold for every question.

use fastrand::Rng;

use super::{oracle::*, *};

/// The object that each question finds at the middle of the front view.
fn answers(query: &Query) -> Vec<Option<ObjectId>> {
    let (view, pixel) = (front_view(), [108.5, 108.5]);
    let ray = view.ray(pixel).unwrap();
    let hits = [
        query.nearest(&ray),
        query.pick(&view, pixel),
        query.pick_near(&view, [112.5, 108.5], 4.0),
        query.nearest_many(&[ray])[0],
        query.all(&ray).first().copied(),
        query.crossings(&ray).first().copied(),
        query.trace(&ray).hit(),
        query.closest_point([0.0, 0.0, 10.0]),
    ];
    let mut found = Vec::from_iter(hits.map(|hit| Some(hit?.object())));
    assert_eq!(query.any(&ray), found[0].is_some());
    found.push(query.snap(&view, pixel, 4.0).map(|snap| snap.object()));
    found.push(query.image(&view).objects().nth(108 * 200 + 108).unwrap().and_then(|index| query.scene.id_at(index)));
    for mode in [BoxMode::Visible, BoxMode::Crossing, BoxMode::Inside] {
        found.push(query.in_box(&view, [[80.0, 80.0], [120.0, 120.0]], mode).unwrap().first().copied());
    }
    found.push(query.in_lasso(&view, &[[90.0, 90.0], [120.0, 90.0], [105.0, 120.0]]).unwrap().first().copied());
    found
}

#[test]
fn every_question_obeys_the_filter_the_layers_and_culling() {
    let turned_away =
        (DMat4::from_translation(DVec3::Z * 3.0) * DMat4::from_rotation_y(2.0 * RIGHT_ANGLE)).to_cols_array();
    let single_sided = quad().with_single_sided([1..2, 0..1]);
    let (mut scene, [near, far]) = scene_of([(single_sided, turned_away), (quad(), IDENTITY)]);
    scene.set_layers(far, 0b110).unwrap();
    let cases = [
        (scene.query(), Some(near)),
        (scene.query().filter(|id| id != near), Some(far)),
        (scene.query().filter(|id| id != near).filter(|id| id != far), None),
        (scene.query().layers(0b001), Some(near)),
        (scene.query().layers(0b100), Some(far)),
        (scene.query().cull(Cull::Back), Some(far)),
        (scene.query().cull(Cull::SingleSided), Some(far)),
        (scene.query().cull(Cull::Back).layers(0b001), None),
    ];
    for (query, expected) in cases {
        assert_eq!(answers(&query), [expected; 14], "{query:?}");
    }
    let (two_sided, [only]) = scene_of([(quad().with_single_sided([]), turned_away)]);
    assert_eq!(answers(&two_sided.query().cull(Cull::SingleSided)), [Some(only); 14]);
}

#[test]
fn the_front_is_the_outside_under_any_transform() {
    let rng = &mut Rng::with_seed(20);
    for _ in 0..200 {
        let body = Body::random(rng, 5.0);
        let (scene, _) = scene_of([(body.shape.clone(), body.matrix.to_cols_array())]);
        let centre = body.matrix.w_axis.truncate();
        let way = vector(rng, 1.0).normalize();
        let [inwards, outwards] = [centre - way * 20.0, centre].map(|origin| ray(origin.into(), way.into()));
        let fronts = |query: Query, ray: &Ray| Vec::from_iter(query.crossings(ray).iter().map(Hit::front));

        assert_eq!([&inwards, &outwards].map(|ray| scene.cast(ray).unwrap().front()), [true, false]);
        assert_eq!(
            [fronts(scene.query(), &inwards), fronts(scene.query(), &outwards)],
            [vec![true, false], vec![false]]
        );
        assert_eq!(fronts(scene.query().cull(Cull::Back), &inwards), [true]);
        assert_eq!(scene.query().cull(Cull::Back).nearest(&outwards), None);
        let through = scene.query().crossings(&inwards);
        let leave = body.first_surface(&inwards, 20.0).unwrap().0;
        assert!(through[0] == scene.cast(&inwards).unwrap() && (through[1].t() - leave).abs() < 1e-9);
    }
    let (floor, _) = scene_of([(Shape::plane(), IDENTITY)]);
    let fronts = [1.0, -1.0].map(|y| floor.cast(&ray([0.0, y, 0.0], [0.0, -y, 0.0])).unwrap().front());
    assert_eq!(fronts, [true, false]);
}

#[test]
fn background_is_a_property_of_an_object() {
    let facing = DMat4::from_rotation_x(RIGHT_ANGLE).to_cols_array();
    let (mut scene, [wall, ball]) = scene_of([(Shape::plane(), facing), (ball(), at(0.0, 0.0, 2.0))]);
    let selected = |scene: &Scene| {
        [BoxMode::Visible, BoxMode::Crossing]
            .map(|mode| scene.select_box(&front_view(), [[0.0; 2], [200.0; 2]], mode).unwrap())
    };
    assert_eq!(selected(&scene), [[ball]; 2]);
    scene.set_background(wall, false).unwrap();
    scene.set_background(ball, true).unwrap();
    assert_eq!(selected(&scene), [[wall]; 2]);
    assert_eq!(scene.pick_near(&front_view(), [108.0, 100.0], 4.0).unwrap().object(), wall);
}

#[test]
fn a_tag_comes_back_in_each_hit_and_is_not_inherited() {
    let (mut scene, [_, id]) = scene_of([(ball(), at(9.0, 0.0, 0.0)), (ball(), IDENTITY)]);
    let down = ray([0.0, 5.0, 0.0], [0.0, -1.0, 0.0]);
    scene.set_tag(id, u64::MAX - 1).unwrap();
    scene.set_layers(id, 8).unwrap();
    scene.set_transform(id, &at(0.0, 1.0, 0.0)).unwrap();
    assert_eq!(scene.cast(&down).unwrap().tag(), u64::MAX - 1);

    scene.remove(id).unwrap();
    assert_eq!(scene.set_tag(id, 1), Err(Error::UnknownObject));
    scene.insert(cube(), &IDENTITY).unwrap();
    assert_eq!(scene.query().layers(1).nearest(&down).unwrap().tag(), 0);
}
