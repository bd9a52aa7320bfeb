//! Single picks, batches and images give the very same answers, on each instruction set and any number of threads.

use fastrand::Rng;
use rayon::ThreadPoolBuilder;

use super::{oracle::*, *};

/// Something of every kind that takes a way of its own through a batch or an image.
fn varied_scene(rng: &mut Rng) -> Scene {
    let (mut scene, _) = random_scene(rng, 200);
    let (positions, triangles) = bumpy_ball(rng, 30);
    let scaled = |x: f64, y: f64, z: f64| DMat4::from_scale(DVec3::new(x, y, z));
    let large = Shape::mesh(&positions, &triangles).unwrap().with_single_sided([100..900, 2000..2500]);
    let holed = Shape::masked_mesh(&positions, &triangles, |triangle, weights| triangle % 3 != 0 && weights[0] < 0.7);
    let far_quad = QUAD.map(|[x, y, z]| [x + 1e5, y, z]);
    let islands = Shape::mesh(&[QUAD, far_quad].concat(), [[0, 1, 2], [4, 5, 6]]).unwrap();
    let objects = [
        (large.clone(), scaled(9.0, -7.0, 8.0)),
        (holed.unwrap(), DMat4::from_translation(DVec3::new(5.0, 4.0, 12.0)) * scaled(4.0, 4.0, 4.0)),
        (large, DMat4::from_translation(DVec3::new(-6.0, 5.0, 9.0)) * scaled(3.0, 3.0, 0.0)),
        (islands, DMat4::from_translation(DVec3::new(-4.0, 0.0, 9.5)) * scaled(3.0, 3.0, 3.0)),
        (Shape::plane(), DMat4::from_translation(DVec3::NEG_Y * 3.0)),
    ];
    for (shape, matrix) in objects {
        // Twins tie at every pixel, and the later has the lower index.
        let stand_in = scene.insert(ball(), &IDENTITY).unwrap();
        scene.insert(shape.clone(), &matrix.to_cols_array()).unwrap();
        scene.remove(stand_in).unwrap();
        scene.insert(shape, &matrix.to_cols_array()).unwrap();
    }
    scene
}

/// Gives `check` the scene on each path, under several sets of options, beside the same query on this CPU's best path.
fn under_each_option(scene: &Scene, check: impl Fn(&Query, &Query) + Sync) {
    let mut cut = scene.clone();
    cut.set_section(Some([0.3, 0.1, -1.0, 6.0])).unwrap();
    let mut sparing = cut.clone();
    sparing.spared = sparing.endless().take(1).collect();
    for (scene, cull, threads) in [(scene, Cull::None, 1), (&cut, Cull::Back, 3), (&sparing, Cull::SingleSided, 2)] {
        let is_seen = |id: ObjectId| cull != Cull::Back || !id.index().is_multiple_of(5);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for on_path in on_each_path(scene.clone()) {
            let [query, reference] = [&on_path, scene].map(|scene| scene.query().cull(cull).filter(is_seen));
            pool.install(|| check(&query, &reference));
        }
    }
}

#[test]
fn a_batch_holds_the_single_picks() {
    let rng = &mut Rng::with_seed(31);
    let scene = varied_scene(rng);
    let from_within = |rng: &mut Rng| ray(vector(rng, 15.0).into(), vector(rng, 1.0).into()).within(0.0, 9.0).unwrap();
    let rays =
        Vec::from_iter((0..2_500).map(|number| if number % 3 == 0 { from_within(rng) } else { random_ray(rng) }));
    under_each_option(&scene, |query, reference| {
        let singles = Vec::from_iter(rays.iter().map(|ray| reference.nearest(ray)));
        for count in [0, 1, 16, 17, rays.len()] {
            assert!(query.nearest_many(&rays[..count]) == singles[..count]);
        }
        assert!(rays.iter().map(|ray| query.any(ray)).eq(singles.iter().map(Option::is_some)));
        assert!((1_000..2_450).contains(&singles.iter().flatten().count()));
    });
}

#[test]
fn a_batch_of_neighbours_holds_the_single_picks() {
    let scene = varied_scene(&mut Rng::with_seed(5));
    let mut rays = Vec::new();
    // The second eye is within the large ball, and the rows end in the middle of a bundle.
    for view in [view_from([9.0, 12.0, 40.0], [1000, 600]), view_from([1.0, 1.0, 2.0], [1000, 600])] {
        let pixels =
            (0..600).step_by(150).flat_map(|row| (0..1000).map(move |column| [column, row + 70].map(f64::from)));
        for drawn in pixels.map(|pixel| view.ray(pixel).unwrap()) {
            rays.push(if rays.len() % 2 == 0 { drawn } else { ray(drawn.origin(), drawn.direction()) });
        }
    }
    // These are parallel, start in and out of solids, and have ranges of their own.
    for step in (0..3000).map(f64::from) {
        let parallel = ray([step / 100.0 - 15.0, step / 200.0 - 7.0, 3.0], [0.0, -0.1, 1.0]);
        rays.push(parallel.within(step % 3.0, 4.0 + step % 11.0).unwrap());
    }
    under_each_option(&scene, |query, reference| {
        let singles = Vec::from_iter(rays.iter().map(|ray| reference.nearest(ray)));
        assert!(query.nearest_many(&rays) == singles);
        assert!((rays.len() / 4..rays.len()).contains(&singles.iter().flatten().count()));
    });
}

#[test]
fn neighbours_that_meet_an_edge_take_its_lowest_triangle() {
    // Squares in a row along x. The later come first in the list, and each has its left edge in its second triangle.
    const SQUARES: u32 = 128;
    let positions = Vec::from_iter((0..=SQUARES).flat_map(|x| [0.0, 1.0].map(|y| [f64::from(x), y, 0.0])));
    let squares = (0..SQUARES).rev().flat_map(|x| [[0, 2, 3], [0, 3, 1]].map(|corners| corners.map(|it| 2 * x + it)));
    let mut scene = Scene::new();
    scene.insert(Shape::mesh(&positions, squares).unwrap(), &IDENTITY).unwrap();
    let rays = Vec::from_iter((0..4 * SQUARES).map(|step| ray([f64::from(step) / 4.0, 0.5, 1.0], [0.0, 0.0, -1.0])));
    for (step, hit) in scene.query().nearest_many(&rays).into_iter().enumerate() {
        let first_of_square = 2 * (SQUARES as usize - 1 - step / 4);
        assert_eq!(hit.unwrap().triangle(), Some(first_of_square + usize::from(step % 4 < 2)), "{step}");
    }
}

#[test]
fn an_image_holds_the_single_picks() {
    let scene = varied_scene(&mut Rng::with_seed(4));
    let views = [view_from([9.0, 12.0, 40.0], [203, 117]), view_from([1.0, 1.0, 2.0], [33, 9]), front_view()];
    under_each_option(&scene, |query, reference| {
        for view in &views {
            let image = query.image(view);
            for (index, (object, t)) in image.objects().zip(image.distances()).enumerate() {
                let hit = reference.pick(view, view.centre_of(index).to_array());
                assert_eq!(object, hit.map(|hit| hit.object().index()));
                assert_eq!(t.to_bits(), hit.map_or(f64::INFINITY, |hit| hit.t()).to_bits());
            }
            assert!(image.objects().flatten().count() > view.pixel_count() / 4);
        }
    });
}

#[test]
fn the_closest_point_is_the_same_on_each_path() {
    let rng = &mut Rng::with_seed(32);
    let scene = varied_scene(rng);
    let points = Vec::from_iter((0..100).map(|_| vector(rng, 16.0)));
    under_each_option(&scene, |query, reference| {
        for &point in &points {
            assert_eq!(query.closest_point(point), Some(reference.closest_point(point).unwrap()));
        }
    });
}
