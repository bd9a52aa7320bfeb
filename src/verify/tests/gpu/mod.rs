//! Pictures that a real rasteriser drew, on each driver.

mod caps;
#[path = "../../../../tests/drivers/mod.rs"]
mod drivers;
mod hard_views;
mod marks;
mod mutation;

use std::{env, fmt::Write, fs, process::Command};

use drivers::DRIVERS;
use serde_json::{Value, json};

use super::Grid;
use crate::{
    pick::View,
    render::{Canvas, Frame, Gpu, Renderer, Sources},
    verify::comparison::Comparison,
    world::{Camera, World},
};

/// Names the driver in a process that was started for it.
const DRIVER_VARIABLE: &str = "RAYPICK_TEST_DRIVER";

/// A driver is chosen once for a process, so this starts the calling test again for each of them.
fn on_each_driver(test: fn(&mut Studio)) {
    if let Ok(name) = env::var(DRIVER_VARIABLE) {
        let renderer = Renderer::with(Gpu::headless().unwrap(), &Sources::default());
        DRIVERS.iter().find(|driver| driver.name == name).unwrap().assert_is(&renderer.gpu.name);
        return test(&mut Studio { canvas: Canvas::new(&renderer.gpu), renderer });
    }
    let name = std::thread::current().name().unwrap().to_owned();
    for driver in DRIVERS {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", &name, "--nocapture"]).env(DRIVER_VARIABLE, driver.name);
        let output = command.envs(driver.environment.iter().copied()).output().unwrap();
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && text.contains(" 1 passed"), "on {}:\n{text}", driver.name);
        println!("on {}:{text}", driver.name);
    }
}

struct Studio {
    renderer: Renderer,
    canvas: Canvas,
}

#[derive(Clone)]
struct Picture {
    ids: Vec<u32>,
    distances: Vec<f64>,
}

impl Studio {
    fn draw(&mut self, world: &World, camera: &Camera, view: &View) -> Picture {
        self.renderer.draw(&mut self.canvas, &Frame::new(world, camera, view));
        let capture = self.canvas.read(&self.renderer.gpu, None).wait(&self.renderer.gpu).unwrap();
        Picture { ids: capture.ids, distances: capture.distances }
    }
}

impl Picture {
    fn compare(&self, world: &World, view: &View) -> Comparison {
        Comparison::of_frame(&world.query(), view, &self.ids, &self.distances)
    }
}

/// A world from a scene file's `objects`, and the files that they name.
fn world_with(objects: Value, files: &[(&str, Vec<u8>)]) -> World {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let path = folder.path().join("scene.json");
    fs::write(&path, json!({"objects": objects}).to_string()).unwrap();
    World::open(&[path], &Default::default()).unwrap()
}

impl Grid {
    fn obj(&self) -> Vec<u8> {
        let mut text = String::new();
        self.positions.iter().for_each(|[x, y, z]| writeln!(text, "v {x:.6} {y:.6} {z:.6}").unwrap());
        self.triangles.iter().for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap());
        text.into_bytes()
    }
}
