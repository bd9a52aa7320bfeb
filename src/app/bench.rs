//! The timings that need the program's insides. All are medians in milliseconds.

use std::{
    collections::BTreeMap,
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use glam::DVec2;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Input, State, offscreen::Offscreen};
use crate::{
    pick::{BoxMode, BoxTest, Scene, View},
    render::{Canvas, Frame, Gpu, Renderer, Settings, Shaders, Sources, export},
    world::{Camera, Random, World},
};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// How many times each thing is timed: what is slow only a few times, and what is quick often.
const FEW_RUNS: usize = 3;
const SOME_RUNS: usize = 5;
const MANY_RUNS: usize = 61;
const PREPARE_RUNS: usize = 15;
const DRAG_RUNS: usize = 15;
/// Each frame of the drag goes this many pixels further.
const DRAG_STEP: DVec2 = DVec2::new(6.0, 0.0);
const RELOAD_RUNS: usize = 7;
/// Picks are timed on this many pixels that show an object, of at most `TRIED_PIXELS` random ones.
const TIMED_PIXELS: usize = 5000;
const TRIED_PIXELS: usize = 100_000;
/// With frames slower than this, in milliseconds, timing a reload would only time the frame again.
const SLOWEST_FRAME_FOR_RELOADS: f64 = 1000.0;
/// The frames that let the check after a reload finish, as it would between two saves.
const SETTLING_FRAMES: usize = 20;
const TOO_FEW: &str = "too few objects are in view";

#[derive(Serialize)]
struct Times {
    adapter: String,
    /// A frame of a drag that turns the camera, which is a draft if the scene is heavy.
    frame: f64,
    /// The frame that shows the scene in full, once it has come to rest.
    full_frame: f64,
    /// The CPU's part in drawing the whole scene after a move of the camera.
    prepare: f64,
    hover: f64,
    readback: f64,
    pick: f64,
    #[serde(rename = "box")]
    boxes: BoxTimes,
    /// The key is the name of the file that was edited.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    reload: BTreeMap<&'static str, f64>,
}

/// Each has the time through the tree, and then that of testing every object.
#[derive(Serialize)]
struct BoxTimes {
    crossing: [f64; 2],
    inside: [f64; 2],
}

fn time<T>(work: impl FnOnce() -> Result<T, String>) -> Outcome<f64> {
    let start = Instant::now();
    black_box(work()?);
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// `run` is given the number of the run.
fn median(runs: usize, run: impl FnMut(usize) -> Outcome<f64>) -> Outcome<f64> {
    let mut times = (0..runs).map(run).collect::<Outcome<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}

/// Frames include the panels, and the wait for the GPU to finish them.
pub(crate) fn bench(renderer: Renderer, world: World, camera: Camera, size: [u32; 2]) -> Outcome<Value> {
    let folder = tempfile::tempdir()?;
    let gpu = renderer.gpu.clone();
    let prepare = preparation(&world, camera, size)?;
    let window = &mut Offscreen::new(renderer, State::new(world, camera), size, Some(folder.path().into()));
    window.frame(Vec::new())?;
    let full_frame = median(FEW_RUNS, |_| full_frame(window))?;
    let frame = dragged_frame(window)?;
    window.settle()?;

    let view = window.app.state.view.clone().ok_or("the viewport is empty")?;
    let scene = window.app.state.world.scene.clone();
    let pixels = pixels_of_objects(&scene, &view);
    if pixels.len() < MANY_RUNS {
        return Err(TOO_FEW.into());
    }
    let hover = median(MANY_RUNS, |run| time(|| window.frame(vec![window.moved(pixels[run])])))?;
    let canvas = &window.app.stage.full;
    let readback = median(MANY_RUNS, |run| time(|| canvas.read(&gpu, Some(pixels[run])).wait(&gpu)))?;
    let pick = time_of_a_pick(&scene, &view, &pixels)?;
    let boxes =
        BoxTimes { crossing: boxes(&scene, &view, BoxMode::Crossing)?, inside: boxes(&scene, &view, BoxMode::Inside)? };

    let mut reload = BTreeMap::new();
    if full_frame < SLOWEST_FRAME_FOR_RELOADS {
        export(folder.path(), None)?;
        for (file, number) in [("ring.wgsl", "1.0"), ("lighting.wgsl", "0.7")] {
            reload.insert(file, reloads(window, &folder.path().join(file), number)?);
        }
    }
    Ok(json!(Times { adapter: gpu.name, frame, full_frame, prepare, hover, readback, pick, boxes, reload }))
}

fn full_frame(window: &mut Offscreen) -> Outcome<f64> {
    // A small turn has the whole scene drawn again, once any input has brought the view up to date.
    let state = &mut window.app.state;
    state.camera.orbit(state.camera.target, DVec2::new(0.01, 0.0));
    state.apply(Input::Leave);
    let first = time(|| window.rest())?;
    if window.app.stage.pace.shows_draft() { time(|| window.rest()) } else { Ok(first) }
}

/// Drags there and back, so that the view ends where it began.
fn dragged_frame(window: &mut Offscreen) -> Outcome<f64> {
    let start = window.app.state.view.as_ref().ok_or("the viewport is empty")?.extent() / 2.0;
    let camera = window.app.state.camera;
    window.frame(vec![window.moved(start), window.left_button(start, true)])?;
    let place = |run: usize| start + DRAG_STEP * (run + 1) as f64;
    let frame = median(DRAG_RUNS, |run| time(|| window.frame(vec![window.moved(place(run))])))?;
    if window.app.state.camera.eye == camera.eye {
        return Err("the drag has not turned the camera".into());
    }
    window.frame(vec![window.moved(start), window.left_button(start, false)])?;
    Ok(frame)
}

/// Draws on the device that does no work, which leaves the time of raypick and of wgpu.
fn preparation(world: &World, mut camera: Camera, size: [u32; 2]) -> Outcome<f64> {
    let gpu = Gpu::validator();
    let shaders = Shaders::build(&gpu, &Sources::default(), None).map_err(|error| error.to_string())?;
    let mut canvas = Canvas::new(&gpu);
    let mut renderer = Renderer::new(gpu, shaders, Settings::default());
    median(PREPARE_RUNS, |_| {
        camera.orbit(camera.target, DVec2::new(0.01, 0.0));
        time(|| {
            let view = camera.view_of(size, &world.scene)?;
            renderer.draw(&mut canvas, &Frame::new(world, &camera, &view));
            renderer.gpu.finish()
        })
    })
}

fn pixels_of_objects(scene: &Scene, view: &View) -> Vec<DVec2> {
    let mut random = Random::new(1);
    let tried = (0..TRIED_PIXELS).map(|_| (random.vector(0.0, 1.0).truncate() * view.extent()).floor() + 0.5);
    let shows_object =
        |pixel: &DVec2| scene.pick(view, *pixel).is_some_and(|hit| !scene.is_background(hit.object().index()));
    tried.filter(shows_object).take(TIMED_PIXELS).collect()
}

/// Each run has pixels of its own, so that none finds its nodes in the cache.
fn time_of_a_pick(scene: &Scene, view: &View, pixels: &[DVec2]) -> Outcome<f64> {
    let per_run = pixels.len() / SOME_RUNS;
    let whole_run = median(SOME_RUNS, |run| {
        let own = &pixels[run * per_run..][..per_run];
        time(|| Ok(own.iter().filter_map(|pixel| scene.pick(view, *pixel)).count()))
    })?;
    Ok(whole_run / per_run as f64)
}

/// Times a box that holds a tenth of the objects: through the tree, and by giving every object the same exact test.
fn boxes(scene: &Scene, view: &View, mode: BoxMode) -> Outcome<[f64; 2]> {
    let corners = |half: f64| [view.extent() / 2.0 - half, view.extent() / 2.0 + half];
    let through_tree = |half: f64| scene.select_box(view, corners(half), mode).map_err(|error| error.to_string());
    let holds_a_tenth = |half: &f64| through_tree(*half).is_ok_and(|ids| 10 * ids.len() >= scene.len());
    let half = (4..4000).step_by(4).map(f64::from).find(holds_a_tenth).ok_or(TOO_FEW)?;

    let query = scene.query();
    let test = BoxTest::new(&query, view, corners(half), mode);
    let one_by_one = || {
        let objects = (0..scene.len()).filter(|&index| !scene.is_background(index)).filter_map(|index| scene.at(index));
        Vec::from_iter(objects.filter(|(_, object)| test.selects(object)).map(|(id, _)| id))
    };
    if one_by_one() != through_tree(half)? {
        return Err("the tree selects other objects than testing each does".into());
    }
    Ok([median(SOME_RUNS, |_| time(|| through_tree(half)))?, median(FEW_RUNS, |_| time(|| Ok(one_by_one())))?])
}

/// Times the way from saving a file with `number` changed to the end of the first frame that shows it.
fn reloads(window: &mut Offscreen, path: &Path, number: &str) -> Outcome<f64> {
    let text = std::fs::read_to_string(path)?;
    median(RELOAD_RUNS, |run| {
        window.settle()?;
        for _ in 0..SETTLING_FRAMES {
            window.frame(Vec::new())?;
        }
        // No two edits are alike, in this process or another, so the driver's cache of compiled shaders is no help.
        let unique = std::process::id() as usize % 100_000 * RELOAD_RUNS + run;
        let edited = text.replace(number, &format!("({number} - {unique}e-7)"));
        time(|| save_and_show(window, path, &edited))
    })
}

fn save_and_show(window: &mut Offscreen, path: &Path, text: &str) -> Result<(), String> {
    let before = window.app.renderer.look.shaders.clone();
    std::fs::write(path, text).map_err(|error| error.to_string())?;
    let mut says_so = false;
    while window.app.renderer.look.shaders == before {
        if let Some(error) = &window.app.tuning.error {
            return Err(error.to_string());
        }
        // The window draws one frame to say that a build is under way.
        if window.app.tuning.builder.is_building() && !std::mem::replace(&mut says_so, true) {
            window.frame(Vec::new())?;
        }
        std::thread::sleep(Duration::from_millis(1));
        window.app.collect();
    }
    window.frame(Vec::new()).map(drop)
}
