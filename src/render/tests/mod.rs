mod cells;
mod culling;
mod inputs;
mod looks;
mod outline;
mod refinement;

use std::{collections::BTreeSet, fs, path::Path};

use glam::{DAffine3, DMat4, DVec2, DVec3};
use serde_json::json;

use super::*;
use crate::{
    pick::{BoxMode, View},
    verify::{Class, Comparison},
    world::{Camera, Lens, World},
};

const SIZE: [u32; 2] = [480, 270];
const ORANGE: [u8; 4] = [0xff, 0x8c, 0x1a, 0xff];

impl Renderer {
    pub fn with(gpu: Gpu, sources: &Sources) -> Self {
        Self::new(gpu.clone(), Shaders::build(&gpu, sources, None).unwrap(), Settings::default())
    }
}

struct Studio {
    renderer: Renderer,
    canvas: Canvas,
}

impl Studio {
    fn new(sources: &Sources) -> Self {
        let renderer = Renderer::with(Gpu::headless().unwrap(), sources);
        Self { canvas: Canvas::new(&renderer.gpu), renderer }
    }

    fn capture(&mut self, frame: &Frame) -> readback::Capture {
        self.renderer.draw(&mut self.canvas, frame);
        self.canvas.read(&self.renderer.gpu, None).wait(&self.renderer.gpu).unwrap()
    }

    fn colors(&mut self, frame: &Frame) -> Vec<[u8; 4]> {
        self.renderer.draw(&mut self.canvas, frame);
        self.canvas.colors(&self.renderer.gpu).unwrap()
    }

    fn compare(&mut self, world: &World, camera: &Camera, size: [u32; 2]) -> Comparison {
        let view = view(world, camera, size);
        let capture = self.capture(&Frame::new(world, camera, &view));
        Comparison::of_frame(&world.query(), &view, &capture.ids, &capture.distances)
    }
}

fn view(world: &World, camera: &Camera, size: [u32; 2]) -> View {
    camera.view_of(size, &world.scene).unwrap()
}

fn demo() -> (World, Camera, View) {
    let world = World::demo();
    let camera = world.camera.unwrap();
    let view = view(&world, &camera, SIZE);
    (world, camera, view)
}

fn open(name: &str, text: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    World::open(&[folder.path().join(name)], &Default::default()).unwrap()
}

fn from_z(distance: f64) -> Camera {
    Camera { eye: DVec3::Z * distance, target: DVec3::ZERO, up: DVec3::Y, lens: Lens::Fov(45.0) }
}

#[test]
fn every_pick_is_what_is_drawn() {
    let studio = &mut Studio::new(&Sources::default());
    let (mut cut, mut hidden) = (World::demo(), World::demo());
    cut.set_section(Some([0.3, -1.0, -0.2, 0.9])).unwrap();
    hidden.set_hidden(1, true);
    let odd = |size: f64, at: f64| {
        World::of(json!([
            {"shape": "sphere", "scale": [size, -2.0 * size, 0.5 * size], "rotation": [20, 30, 40], "position": [at, 0, at]},
            {"shape": "box", "scale": [-3.0 * size, size, size], "rotation": [0, 50, 10], "position": [at, size, at]},
        ]))
    };
    for world in [World::demo(), cut, hidden, World::generate(2_000), odd(1e-3, 0.0), odd(0.01, 5e6), odd(1e6, 0.0)] {
        let bounds = world.bounds();
        let framed = Camera::framing(bounds, DVec3::Y, Lens::default(), SIZE);
        let eye = world.object(1).world_from_object().translation;
        let inside = Camera { eye, target: eye + bounds.half() * DVec3::new(0.2, -1.0, 0.3), ..framed };
        for camera in (1..5).map(|seed| framed.seeded(bounds, seed)).chain([framed, inside]) {
            let comparison = studio.compare(&world, &camera, SIZE);
            assert!(comparison.summary.passed(), "{:?} from {camera:?}", comparison.summary.counts);
        }
    }
}

#[test]
fn a_section_that_lies_in_a_face_keeps_it_whole() {
    let (studio, (mut world, camera, _)) = (&mut Studio::new(&Sources::default()), demo());
    let whole = Vec::from_iter(studio.compare(&world, &camera, SIZE).picks.objects());
    world.set_section(Some([0.0, 3.0, 0.0, 0.0])).unwrap();
    assert!(studio.compare(&world, &camera, SIZE).picks.objects().eq(whole));
    world.set_section(Some([0.0, -1.0, 0.0, 1.5])).unwrap();
    assert!((0..4).all(|seed| studio.compare(&world, &camera.seeded(world.bounds(), seed), SIZE).summary.passed()));
}

#[test]
fn a_vast_face_agrees_from_close_by() {
    let world = World::of(json!([{"shape": "box", "size": [2e4, 1, 2e4], "position": [0, -0.5, 0]}]));
    let camera = Camera { eye: DVec3::new(1.0, 2.0, 3.0), ..from_z(1.0) };
    let comparison = Studio::new(&Sources::default()).compare(&world, &camera, SIZE);
    assert!(comparison.summary.passed(), "{:?}", comparison.summary.counts);
}

#[test]
fn each_island_of_a_mesh_is_drawn_to_the_millimetre() {
    // The triangles of the two islands alternate. In f32 about one pivot, the far ones would be centimetres off.
    let sites = [DVec3::ZERO, DVec3::new(512_345.678, 5_412_345.678, 312.345)];
    let mut text = String::new();
    for step in [0.0, 1.0] {
        for site in sites {
            for corner in [DVec3::new(-0.1, -0.1, 0.001), DVec3::new(0.0, -0.1, 0.001), DVec3::new(-0.1, 0.1, 0.001)] {
                let point = site + corner + step * DVec3::new(0.1, 0.0, 0.002);
                text += &format!("v {} {} {}\n", point.x, point.y, point.z);
            }
            text += "f -3 -2 -1\n";
        }
    }
    let world = open("survey.obj", &text);
    assert_eq!(world.object(0).shape().as_mesh().unwrap().islands().len(), 2);
    let studio = &mut Studio::new(&Sources::default());
    for site in sites {
        for (x, height) in [(-0.08, 0.001), (0.02, 0.003)] {
            let target = site + DVec3::new(x, -0.05, 0.0);
            let camera = Camera { eye: target + DVec3::Z * 0.5, target, ..from_z(1.0) };
            let comparison = studio.compare(&world, &camera, [65, 65]);
            let at_centre = comparison.drawn[32 * 65 + 32];
            assert!((at_centre - (0.5 - height)).abs() < 1e-5, "{at_centre} over {site}");
            assert!(comparison.summary.passed(), "{:?} over {site}", comparison.summary.counts);
        }
    }
}

#[test]
fn rows_are_read_back_right_at_any_width() {
    let (studio, (world, camera, _)) = (&mut Studio::new(&Sources::default()), demo());
    for width in [1, 63, 64, 65, 801] {
        let comparison = studio.compare(&world, &camera, [width, 40]);
        assert!(comparison.summary.passed(), "{:?} at a width of {width}", comparison.summary.counts);
    }
}

#[test]
fn each_injected_fault_is_caught() {
    let (studio, (world, camera, view)) = (&mut Studio::new(&Sources::default()), demo());
    let passes =
        |ids: &[u32], distances: &[f64]| Comparison::of_frame(&world.query(), &view, ids, distances).summary.passed();
    let readback::Capture { ids, distances, .. } = studio.capture(&Frame::new(&world, &camera, &view));
    assert!(passes(&ids, &distances));

    fn flipped<T: Copy>(image: &[T]) -> Vec<T> {
        image.rchunks(SIZE[0] as usize).flatten().copied().collect()
    }
    assert!(!passes(&flipped(&ids), &flipped(&distances)), "a flipped y");
    assert!(!passes(&ids, &Vec::from_iter(distances.iter().map(|t| t * 1.001))), "a distance 0.1% off");
    assert!(!passes(&Vec::from_iter(ids.iter().map(|&id| if id == 3 { 4 } else { id })), &distances), "a wrong id");

    for quarter in [DVec2::X, DVec2::Y].map(|axis| axis * 0.5 / view.extent()) {
        let lens = DMat4::from_translation(quarter.extend(0.0)) * view.clip_from_view;
        let shifted = View::placed(view.world_from_view, lens, view.depth, SIZE).unwrap();
        let capture = studio.capture(&Frame::new(&world, &camera, &shifted));
        assert!(!passes(&capture.ids, &capture.distances), "a quarter of a pixel");
    }

    // From near enough that 0.1% of the radius is more than the tolerance on the distance.
    let camera = Camera { eye: DVec3::new(0.0, 2.0, 4.0), target: DVec3::Y, ..camera };
    let view = self::view(&world, &camera, SIZE);
    let mut larger = world.clone();
    larger.place(1, world.object(1).world_from_object() * DAffine3::from_scale(DVec3::splat(1.001))).unwrap();
    let capture = studio.capture(&Frame::new(&larger, &camera, &view));
    assert!(
        !Comparison::of_frame(&world.query(), &view, &capture.ids, &capture.distances).summary.passed(),
        "a radius 0.1% off"
    );
    assert!(studio.compare(&world, &camera, SIZE).summary.passed());
}

#[test]
fn coincident_faces_are_ties_and_not_mismatches() {
    let world = World::of(json!([{"shape": "box", "size": [3, 1, 1]}, {"shape": "box", "size": [1, 3, 1]}]));
    let comparison =
        Studio::new(&Sources::default()).compare(&world, &Camera { eye: DVec3::splat(3.0), ..from_z(1.0) }, SIZE);
    assert!(
        comparison.summary.passed() && comparison.summary.counts[Class::Tie] > 0,
        "{:?}",
        comparison.summary.counts
    );
}

#[test]
fn a_visible_box_selects_what_the_id_image_holds() {
    let world = World::generate(3_000);
    let camera = Camera::framing(world.bounds(), DVec3::Y, Lens::default(), SIZE);
    let view = view(&world, &camera, SIZE);
    let capture = Studio::new(&Sources::default()).capture(&Frame::new(&world, &camera, &view));
    let comparison = Comparison::of_frame(&world.query(), &view, &capture.ids, &capture.distances);
    let selected = world.scene.select_box(&view, [[200.0, 80.0], [300.0, 180.0]], BoxMode::Visible).unwrap();
    let selected = BTreeSet::from_iter(selected.iter().map(|id| id.index()));

    let drawn_at = |pixel: usize| object_of_id(capture.ids[pixel]);
    let picked_at = |pixel: usize| comparison.picks.object_at(pixel);
    let pixels = (80..180).flat_map(|y| (200..300).map(move |x| y * 480 + x));
    let (same, rounded): (Vec<_>, Vec<_>) = pixels.partition(|&pixel| drawn_at(pixel) == picked_at(pixel));
    assert!(comparison.summary.passed() && selected.len() > 300 && rounded.len() < 30);
    let drawn = BTreeSet::from_iter(same.into_iter().filter_map(drawn_at));
    let lost_to_rounding = BTreeSet::from_iter(rounded.into_iter().filter_map(picked_at));
    assert!(drawn.is_subset(&selected) && (&selected - &drawn).is_subset(&lost_to_rounding));
}

#[test]
fn each_debug_view_is_another_picture_and_the_stencil_holds_the_silhouette() {
    let (studio, (world, camera, view)) = (&mut Studio::new(&Sources::default()), demo());
    let frame = Frame { hovered: Some(6), ..Frame::new(&world, &camera, &view) };
    let shows = <Show as clap::ValueEnum>::value_variants();
    let pictures = Vec::from_iter(shows.iter().map(|&show| studio.colors(&Frame { show, ..frame })));
    assert_eq!(BTreeSet::from_iter(&pictures).len(), 6);
    let (stencil, ids) = (&pictures[Show::Stencil as usize], studio.capture(&frame).ids);
    assert!(stencil.iter().zip(ids).all(|(color, id)| (*color != stencil[0]) == (id == 7)));
}

#[test]
fn the_example_shaders_change_the_picture_and_not_the_picks() {
    let (world, camera, _) = demo();
    let size = [160, 90];
    let view = view(&world, &camera, size);
    let cursor = DVec2::new(80.5, 43.5);
    let hit = world.scene.pick(&view, cursor);
    let frame = Frame { hovered: Some(1), hit, cursor: Some(cursor), ..Frame::new(&world, &camera, &view) };
    let mut pictures = BTreeSet::from([Studio::new(&Sources::default()).colors(&frame)]);
    assert_eq!(EXAMPLES.len(), fs::read_dir("examples/shaders").unwrap().count());
    for example in &EXAMPLES {
        let name = example.name;
        let moves = ["pulse", "ripple"].contains(&name);
        let studio = &mut Studio::new(&Sources::of_example(example));
        let [now, later] = [0.0, 0.4].map(|time| studio.colors(&Frame { time, ..frame }));
        assert!((now != later) == moves && studio.renderer.look.shaders.uses(Live::Time) == moves, "{name}");
        assert!(pictures.insert(now) && studio.compare(&world, &camera, size).summary.passed(), "{name}");
    }
}

#[test]
fn mip_levels_keep_the_light_of_a_fine_pattern() {
    let (black, white, clear_red) = ([0, 0, 0, 255], [255; 4], [255, 0, 0, 0]);
    // Half the light is 1.055 * 0.5^(1 / 2.4) - 0.055 = 0.7354 in sRGB.
    assert_eq!(mipmaps::mean([black, white, white, black]), [188, 188, 188, 255]);
    assert!((0..=255).all(|byte| mipmaps::mean([[byte; 4]; 4]) == [byte; 4]));
    assert_eq!(mipmaps::mean([white, clear_red, white, white]), [255, 255, 255, 191]);
}

#[test]
fn a_section_spares_the_windows_floor_and_cuts_that_of_a_scene_file() {
    let mut bare = open("wedge.obj", "v -1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    bare.lay_floor(DVec3::Y);
    let scene = World::of(json!([{"shape": "sphere"}, {"shape": "plane"}]));
    let camera = Camera { eye: DVec3::new(0.0, 4.0, 4.0), ..from_z(1.0) };
    for sources in [Sources::default(), Sources::read(Path::new("tests/release/shaders")).unwrap()] {
        let studio = &mut Studio::new(&sources);
        for (mut world, on_the_left) in [(bare.clone(), Some(1)), (scene.clone(), None)] {
            world.set_section(Some([1.0, 0.0, 0.0, 0.0])).unwrap();
            let comparison = studio.compare(&world, &camera, [64, 64]);
            assert!(comparison.summary.passed(), "{:?}", comparison.summary.counts);
            assert!((0..64 * 64).filter(|at| at % 64 < 32).all(|at| comparison.picks.object_at(at) == on_the_left));
            let below = crate::Ray::new([-5.0, 1.0, 0.0], [0.0, -1.0, 0.0]).unwrap();
            assert_eq!(world.query().crossings(&below).len(), usize::from(on_the_left.is_some()));
            let closest = world.query().closest_point([-5.0, 1.0, 0.0]).unwrap();
            assert_eq!(closest.t() < 1.01, on_the_left.is_some());
        }
    }
}
