//! Instances that stay on the GPU are drawn where they are picked, and follow every edit.

use super::*;
use crate::pick::Cull;

const SMALL: [u32; 2] = [240, 135];

/// Enough objects for several cells, moved as a whole to `site`.
fn heap_at(site: DVec3) -> (World, Camera) {
    let mut world = World::generate(20_000);
    for index in 0..world.items.len() {
        let mirror = DAffine3::from_scale(DVec3::new(if index % 3 == 0 { -1.0 } else { 1.0 }, 1.0, 1.0));
        let place = DAffine3::from_translation(site) * world.object(index).world_from_object() * mirror;
        world.place(index, place).unwrap();
    }
    let camera = Camera::framing(world.bounds(), DVec3::Y, Lens::default(), SMALL);
    (world, camera)
}

/// How many instances a frame has to upload, and how many it draws.
fn uploaded_and_drawn(cells: &mut super::super::cells::Cells, frame: &Frame) -> [usize; 2] {
    let gpu = Gpu::validator();
    cells.follow(frame.world);
    let instances = cells.in_view(&gpu, frame, frame.view, true);
    let count = |batches: Vec<&instances::Batch>| batches.iter().map(|batch| batch.range.len()).sum();
    let (stored, placed): (Vec<_>, Vec<_>) = instances.batches.iter().partition(|batch| batch.is_stored());
    let (stored, placed): (usize, usize) = (count(stored), count(placed));
    [placed, stored + placed]
}

#[test]
fn far_cells_are_stored_and_near_ones_are_placed() {
    let (world, framed) = heap_at(DVec3::ZERO);
    let counts = |camera: Camera, detail: Detail| {
        let view = view(&world, &camera, SMALL);
        let frame = Frame { detail, ..Frame::new(&world, &camera, &view) };
        uploaded_and_drawn(&mut super::super::cells::Cells::new(&frame), &frame)
    };
    let [placed, drawn] = counts(framed, Detail::Full);
    assert!(placed < 200 && drawn == 20_000, "{placed} of {drawn}");
    let [placed, drawn] = counts(Camera { eye: DVec3::Z, target: DVec3::ZERO, ..framed }, Detail::Full);
    assert!(placed > 100 && drawn < 10_000, "{placed} of {drawn} from within");
    let [_, thinned] = counts(framed, Detail::Coarse);
    assert!((20_000 / 64..20_000 / 3).contains(&thinned), "{thinned}");
}

#[test]
fn stored_cells_are_drawn_as_they_are_picked_far_from_the_origin() {
    let (mut world, framed) = heap_at(DVec3::new(512_345.678, 5_412_345.678, 312.345));
    world.set_cull(Cull::Back);
    let bounds = world.bounds();
    let through_telescope = Camera { eye: framed.target + DVec3::splat(3e3), lens: Lens::Fov(0.3), ..framed };
    let flat = Camera { lens: Lens::Ortho(30.0), ..framed };
    let studio = &mut Studio::new(&Sources::default());
    for camera in [framed, through_telescope, flat, framed.seeded(bounds, 1), framed.seeded(bounds, 2)] {
        let summary = studio.compare(&world, &camera, SMALL).summary;
        assert!(summary.passed() && summary.counts[Class::Edge] < 300, "{:?} from {camera:?}", summary.counts);
    }
}

#[test]
fn a_stored_cell_follows_edits_and_their_undoing() {
    let (mut world, camera) = heap_at(DVec3::ZERO);
    world.set_hidden(7, true);
    let studio = &mut Studio::new(&Sources::default());
    let shown = |studio: &mut Studio, world: &World| {
        let comparison = studio.compare(world, &camera, SMALL);
        assert!(comparison.summary.passed(), "{:?}", comparison.summary.counts);
        [5, 7].map(|index| comparison.picks.objects().filter(|&object| object == Some(index)).count() > 20)
    };
    assert_eq!(shown(studio, &world), [false, false]);
    let before = world.clone();
    for (index, x) in [(5, -6.0), (7, 6.0)] {
        let place = DAffine3::from_translation(DVec3::new(x, 14.0, 0.0)) * DAffine3::from_scale(DVec3::splat(25.0));
        world.place(index, place).unwrap();
    }
    assert_eq!(shown(studio, &world), [true, false]);
    world.set_hidden(5, true);
    world.set_hidden(7, false);
    assert_eq!(shown(studio, &world), [false, true]);
    assert_eq!(shown(studio, &before), [false, false]);
}

#[test]
fn shaders_that_know_no_cells_draw_a_large_scene_too() {
    let (world, camera) = heap_at(DVec3::X * 1e5);
    let studio = &mut Studio::new(&Sources::read(Path::new("tests/release/shaders")).unwrap());
    assert!(!studio.renderer.look.shaders.know_cells());
    assert!(studio.compare(&world, &camera, SMALL).summary.passed());
    assert!(Renderer::with(Gpu::validator(), &Sources::default()).look.shaders.know_cells());
}
