//! The proof of the check: right pictures must pass, and each must fail once it is spoiled.
//!
//! `RAYPICK_MUTATIONS=100` runs that many scenes in place of the usual few.

use glam::{DMat4, DVec2, DVec3};
use serde_json::json;

use super::{Picture, Studio, marks, on_each_driver, world_with};
use crate::{
    pick::View,
    verify::{
        check::compare_dump,
        dump::{DepthImage, DepthKind, NumberType, StatedCamera, StatedDump, Statement},
        summary::Summary,
        tests::{Grid, Seams},
    },
    world::{Camera, Lens, World},
};

const USUAL_SCENES: u64 = 4;
const SIZE: [u32; 2] = [128, 84];
/// A change must be caught if it covers a square of so many pixels a side.
const BLOCK: usize = 5;

struct Mutant {
    name: String,
    picture: Picture,
    /// Whether a picture without ids shows the change.
    changes_depth: bool,
}

/// Eight objects in two rows, over a floor in every other pair of scenes. The fine mesh has eight cells to a pixel.
fn scene(seed: u64) -> (World, Camera) {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let files = [
        ("coarse.obj", Grid::new(3, 0.5, Seams::Shared, rng).obj()),
        ("fine.obj", Grid::new(150, 0.0, Seams::Shared, rng).obj()),
        ("rough.obj", Grid::new(70, 0.05, Seams::Shared, rng).obj()),
        ("cracked.obj", Grid::new(9, 0.1, Seams::Cracked(0.02), rng).obj()),
        ("cloud.xyz", marks::cloud(1500, DVec3::ZERO, rng)),
        ("tangle.obj", marks::tangle(40, DVec3::ZERO, rng)),
    ];
    let mut objects = Vec::from_iter(files.iter().map(|(name, _)| json!({"shape": "model", "path": name})));
    objects.extend([json!({"shape": "sphere", "radius": 1}), json!({"shape": "box", "size": [2, 1.6, 1.2]})]);
    rng.shuffle(&mut objects);
    let mut about = |middle: f64, reach: f64| middle + reach * (2.0 * rng.f64() - 1.0);
    for (place, object) in (0..).zip(&mut objects) {
        let [column, row] = [place % 4, place / 4].map(f64::from);
        object["position"] = json!([about(2.2 * column - 3.3, 0.4), about(2.0 * row + 0.8, 0.3), about(0.0, 1.5)]);
        object["rotation"] = json!([about(0.0, 40.0), about(0.0, 40.0), about(0.0, 180.0)]);
    }
    if seed % 4 < 2 {
        objects.push(json!({"shape": "plane"}));
    }
    let eye = DVec3::new(about(0.0, 4.0), about(4.0, 2.5), about(10.0, 2.0));
    let lens = if seed.is_multiple_of(2) { Lens::Fov(about(42.0, 6.0)) } else { Lens::Ortho(about(8.0, 1.0)) };
    (world_with(objects.into(), &files), Camera { eye, target: DVec3::Y * 1.8, up: DVec3::Y, lens })
}

fn has_block(is_changed: impl Fn(usize) -> bool) -> bool {
    let [width, height] = SIZE.map(|side| side as usize);
    let mut corners = (0..=height - BLOCK).flat_map(|y| (0..=width - BLOCK).map(move |x| y * width + x));
    corners.any(|corner| (0..BLOCK * BLOCK).all(|at| is_changed(corner + at / BLOCK * width + at % BLOCK)))
}

fn mutants(
    studio: &mut Studio,
    world: &World,
    camera: &Camera,
    view: &View,
    right: &Picture,
    resolution: f64,
) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    let mut add = |name: String, picture: Picture, changes_depth| mutants.push(Mutant { name, picture, changes_depth });
    let large = Vec::from_iter((1..=world.items.len() as u32).filter(|&id| has_block(|at| right.ids[at] == id)));
    for (&id, &next) in large.iter().zip(large.iter().cycle().skip(1)) {
        let name = &world.items[id as usize - 1].name;
        let mut without = world.clone();
        without.set_hidden(id as usize - 1, true);
        add(format!("{name} removed"), studio.draw(&without, camera, view), true);

        for error in [10.0 * resolution, -10.0 * resolution] {
            let mut moved = right.clone();
            let own = moved.distances.iter_mut().zip(&right.ids).filter(|&(_, &own)| own == id);
            own.for_each(|(distance, _)| *distance *= 1.0 + error);
            add(format!("{name} moved by {error}"), moved, true);
        }
        let swap = |&own: &u32| if own == id || own == next { id + next - own } else { own };
        let swapped = Picture { ids: right.ids.iter().map(swap).collect(), ..right.clone() };
        add(format!("the ids of {name} and the next swapped"), swapped, false);
    }
    for way in [DVec2::X, DVec2::NEG_Y] {
        add(format!("shifted along {way}"), studio.draw(world, camera, &shifted(view, 0.25 * way)), true);
    }
    mutants
}

/// The view whose picture is this one's, moved by some pixels to the right and up.
fn shifted(view: &View, pixels: DVec2) -> View {
    let lens = DMat4::from_translation((pixels * 2.0 / view.extent()).extend(0.0)) * view.clip_from_view;
    View::placed(view.world_from_view, lens, view.depth, SIZE).unwrap()
}

fn without_ids(world: &World, view: &View, picture: &Picture, step: Option<f64>) -> Summary {
    let stored = |distance: f64| step.map_or(distance, |step| (distance / step).round() * step) as f32;
    let values = picture.distances.iter().map(|&distance| stored(distance).into()).collect();
    let query = &world.scene.query();
    let dump = StatedDump {
        query,
        stated: &Statement { kind: DepthKind::Distance, ..Statement::of(StatedCamera::of(view)) },
        image: &DepthImage::new(values, Vec::new(), NumberType::Float, query, Some(view)),
        name_of: &|index| index.to_string(),
    };
    compare_dump(&dump, false).unwrap().comparison.summary
}

#[test]
fn every_mutant_is_killed_and_no_right_picture_fails() {
    on_each_driver(|studio| {
        let scenes = std::env::var("RAYPICK_MUTATIONS").map_or(USUAL_SCENES, |count| count.parse().unwrap());
        let (mut killed, mut faults) = (0, Vec::new());
        for seed in 0..scenes {
            let (world, camera) = scene(seed);
            let view = camera.view_of(SIZE, &world.scene).unwrap();
            let right = studio.draw(&world, &camera, &view);
            let summaries = [right.compare(&world, &view).summary, without_ids(&world, &view, &right, None)];
            faults
                .extend(summaries.iter().filter(|it| !it.passed()).map(|it| format!("scene {seed}: {}", it.reason())));

            let resolution = summaries[0].resolution.unwrap().max(summaries[1].resolution.unwrap());
            for Mutant { name, picture, changes_depth } in mutants(studio, &world, &camera, &view, &right, resolution) {
                let mut verdicts = vec![("with", picture.compare(&world, &view).summary)];
                verdicts.extend(changes_depth.then(|| ("without", without_ids(&world, &view, &picture, None))));
                for (ids, summary) in verdicts {
                    match summary.mismatches() {
                        0 => faults.push(format!("scene {seed}, {name}, {ids} ids: {}", summary.reason())),
                        _ => killed += 1,
                    }
                }
            }
        }
        println!("{killed} mutants killed in {scenes} scenes");
        assert!(faults.is_empty(), "{faults:#?}");
        assert!(killed >= 45 * scenes, "only {killed} mutants");
    });
}

#[test]
fn neither_multisampling_nor_coarse_steps_let_a_mutant_live() {
    on_each_driver(|studio| {
        let scenes = std::env::var("RAYPICK_MUTATIONS").map_or(2, |count| count.parse().unwrap());
        let (mut killed, mut faults) = (0, Vec::new());
        for seed in 0..scenes {
            let (world, camera) = scene(seed);
            let stated = camera.view_of(SIZE, &world.scene).unwrap();
            let multisampled = shifted(&stated, DVec2::new(0.125, if seed % 2 == 0 { 0.375 } else { -0.375 }));
            for (view, step) in [(&multisampled, None), (&stated, Some(0.007)), (&multisampled, Some(0.007))] {
                let right = studio.draw(&world, &camera, view);
                let summary = without_ids(&world, &stated, &right, step);
                assert!(summary.passed(), "scene {seed} in steps of {step:?}: {}", summary.reason());
                let mutants = mutants(studio, &world, &camera, view, &right, summary.resolution.unwrap());
                for Mutant { name, picture, .. } in mutants.into_iter().filter(|mutant| mutant.changes_depth) {
                    match without_ids(&world, &stated, &picture, step).mismatches() {
                        0 => faults.push(format!("scene {seed} in steps of {step:?}, {name}")),
                        _ => killed += 1,
                    }
                }
            }
        }
        println!("{killed} mutants killed in {scenes} scenes");
        assert!(faults.is_empty() && killed >= 45 * scenes, "{killed} were killed, but not {faults:#?}");
    });
}
