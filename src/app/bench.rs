//! The timings that need the program's insides. All are medians in milliseconds.

use std::{
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use glam::DVec2;
use serde_json::{Value, json};

use super::{Input, State, offscreen::Offscreen};
use crate::{
    pick::{BoxMode, BoxTest, Scene, View},
    render::{Renderer, Sources},
    world::{Camera, Random, World},
};

type Timed = Result<f64, Box<dyn std::error::Error>>;

fn time<T>(work: impl FnOnce() -> Result<T, String>) -> Timed {
    let start = Instant::now();
    black_box(work()?);
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn median(count: usize, run: impl FnMut(usize) -> Timed) -> Timed {
    let mut times = (0..count).map(run).collect::<Result<Vec<_>, _>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[count / 2])
}

/// Frames include the panels, and the wait for the GPU to finish them.
pub(crate) fn bench(
    renderer: Renderer,
    world: World,
    camera: Camera,
    size: [u32; 2],
) -> Result<Value, Box<dyn std::error::Error>> {
    let (folder, gpu) = (tempfile::tempdir()?, renderer.gpu.clone());
    let window = &mut Offscreen::new(renderer, State::new(world, camera), size, Some(folder.path().into()));
    window.frame(Vec::new())?;
    let frame = median(3, |_| {
        window.app.state.camera.orbit(camera.target, DVec2::new(0.01, 0.0));
        window.app.state.apply(Input::Leave);
        time(|| window.frame(Vec::new()))
    })?;

    let (view, scene) =
        (window.app.state.view.clone().ok_or("the viewport is empty")?, window.app.state.world.scene.clone());
    let mut random = Random::new(1);
    let pixels =
        std::iter::repeat_with(|| (random.vector(0.0, 1.0).truncate() * view.extent()).floor() + 0.5).take(100_000);
    let pick = |pixel: &DVec2| scene.pick(&view, *pixel);
    let is_object = |pixel: &DVec2| pick(pixel).is_some_and(|hit| !scene.is_background(hit.object().index()));
    let pixels: Vec<_> = pixels.filter(is_object).take(5000).collect();
    let pixel = |number: usize| pixels.get(number).copied().ok_or("too few objects are in view");
    let hover = median(61, |number| time(|| window.frame(vec![window.moved(pixel(number)?)])))?;
    let readback = median(61, |number| time(|| window.app.canvases[0].0.read(&gpu, Some(pixel(number)?)).wait(&gpu)))?;
    let picks = median(5, |round| time(|| Ok(pixels.iter().skip(round).step_by(5).filter_map(pick).count())))?;

    let mut times = json!({"adapter": gpu.name, "frame": frame, "hover": hover, "readback": readback, "pick": 5.0 * picks / pixels.len() as f64});
    times["box"] =
        json!({"crossing": boxes(&scene, &view, BoxMode::Crossing)?, "inside": boxes(&scene, &view, BoxMode::Inside)?});
    if frame < 200.0 {
        Sources::export(folder.path())?;
        for (file, number) in [("ring.wgsl", "1.0"), ("lighting.wgsl", "0.7")] {
            times["reload"][file] = json!(reloads(window, &folder.path().join(file), number)?);
        }
    }
    Ok(times)
}

/// A box that holds a tenth of the objects: through the tree, and by giving every object the same exact test.
fn boxes(scene: &Scene, view: &View, mode: BoxMode) -> Result<[f64; 2], Box<dyn std::error::Error>> {
    let corners = |half: f64| [view.extent() / 2.0 - half, view.extent() / 2.0 + half];
    let select = |half: f64| scene.select_box(view, corners(half), mode).map_err(|error| error.to_string());
    let half = (1..1000)
        .map(|step| 4.0 * f64::from(step))
        .find(|&half| select(half).is_ok_and(|ids| 10 * ids.len() >= scene.len()));
    let half = half.ok_or("too few objects are in view")?;
    let query = scene.query();
    let test = BoxTest::new(&query, view, corners(half), mode);
    let each = || {
        Vec::from_iter(
            (0..scene.len())
                .filter_map(|index| scene.at(index))
                .filter(|(_, object)| test.selects(object))
                .map(|(id, _)| id),
        )
    };
    if each() != select(half)? {
        return Err("the tree selects other objects than testing each does".into());
    }
    Ok([median(5, |_| time(|| select(half)))?, median(3, |_| time(|| Ok(each())))?])
}

/// From saving a file with `number` changed to the end of the first frame that shows it.
fn reloads(window: &mut Offscreen, path: &Path, number: &str) -> Timed {
    let text = std::fs::read_to_string(path)?;
    median(7, |round| {
        // The check that follows a reload is left to finish, as it would between two saves.
        (0..20).try_for_each(|_| window.frame(Vec::new()).map(drop))?;
        // No two edits are alike, in this run or another, so the driver's cache of compiled shaders is no help.
        let edited =
            text.replace(number, &format!("({number} - {}e-7)", std::process::id() % 99_991 * 7 + round as u32));
        let before = window.app.renderer.shaders.clone();
        time(|| {
            std::fs::write(path, edited).map_err(|error| error.to_string())?;
            while window.app.renderer.shaders == before {
                window.app.tuning.iter().find_map(|tuning| tuning.error.clone()).map_or(Ok(()), Err)?;
                std::thread::sleep(Duration::from_millis(1));
                window.app.collect();
            }
            window.frame(Vec::new())
        })
    })
}
