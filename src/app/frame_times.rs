//! The app with no window, and the benchmark of its frames.

use std::{path::PathBuf, time::Instant};

use egui::{Event, Pos2};
use glam::DVec2;
use serde_json::{Value, json};

use super::{App, Launch, State, ui};
use crate::{
    render::{Renderer, Sources},
    world::{Camera, Random, World},
};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) struct Offscreen {
    pub app: App,
    /// The window's size in pixels, and its scale factor.
    pub size: [u32; 2],
    pub scale: f32,
    pub time: f64,
    target: Option<wgpu::TextureView>,
}

impl Offscreen {
    pub fn new(renderer: Renderer, state: State, viewport: [u32; 2], folder: Option<PathBuf>) -> Self {
        let launch = Launch { state, size: None, folder, settings: renderer.settings.clone(), dump: None };
        let size = ui::window_size(Some(viewport), 1.0, None);
        Self { app: App::new(launch, renderer, FORMAT), size, scale: 1.0, time: 0.0, target: None }
    }

    /// Runs one frame, and waits for the GPU to finish it.
    pub fn frame(&mut self, events: Vec<Event>) -> Result<egui::FullOutput, String> {
        let [width, height] = self.size;
        self.target.take_if(|target| [target.texture().width(), target.texture().height()] != self.size);
        if self.target.is_none() && width * height > 0 {
            self.target = Some(crate::render::target(&self.app.renderer.gpu, self.size, FORMAT));
        }
        self.time += 1.0 / 60.0;
        let screen = egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(width as f32, height as f32) / self.scale);
        let mut input =
            egui::RawInput { screen_rect: Some(screen), time: Some(self.time), events, ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        let output = self.app.frame(input, self.target.as_ref());
        self.app.renderer.gpu.finish().map(|()| output)
    }

    /// The event of moving the cursor to a pixel of the viewport.
    pub fn moved(&self, pixel: DVec2) -> Event {
        Event::PointerMoved(Pos2::new(pixel.x as f32, pixel.y as f32) / self.scale + egui::vec2(0.0, ui::TOOLBAR))
    }
}

/// Medians in milliseconds, panels included. Saves are timed only in a scene that draws quickly.
pub(crate) fn frame_times(renderer: Renderer, world: World, camera: Camera, size: [u32; 2]) -> Result<Value, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    Sources::export(folder.path()).map_err(|error| error.to_string())?;
    let (gpu, adapter) = (renderer.gpu.clone(), renderer.gpu.name.clone());
    let window = &mut Offscreen::new(renderer, State::new(world, camera), size, Some(folder.path().into()));
    window.frame(Vec::new())?;
    let median = |count: usize, work: &mut dyn FnMut(usize) -> Result<(), String>| {
        let timed = (0..count)
            .map(|number| Some(Instant::now()).map(|start| work(number).map(|()| start.elapsed().as_secs_f64() * 1e3)));
        let mut times = timed.flatten().collect::<Result<Vec<f64>, String>>()?;
        times.sort_by(f64::total_cmp);
        Ok::<_, String>(times[count / 2])
    };
    let full = median(3, &mut |_| {
        window.app.state.camera.orbit(camera.target, DVec2::new(0.01, 0.0));
        window.app.state.apply(super::Input::Leave);
        window.frame(Vec::new()).map(drop)
    })?;

    let (view, scene) =
        (window.app.state.view.clone().ok_or("the viewport is empty")?, window.app.state.world.scene.clone());
    let mut random = Random::new(1);
    let pixels =
        std::iter::repeat_with(|| (random.vector(0.0, 1.0).truncate() * view.extent()).floor() + 0.5).take(100_000);
    let is_object = |pixel: &DVec2| {
        scene.pick(&view, pixel.to_array()).is_some_and(|hit| scene.object(hit.object()).is_ok_and(|o| !o.is_plane()))
    };
    let pixels: Vec<_> = pixels.filter(is_object).take(1000).collect();
    let pixel = |number: usize| pixels.get(number % pixels.len().max(1)).copied().ok_or("no object is in view");
    let hover = median(61, &mut |number| window.frame(vec![window.moved(pixel(number)?)]).map(drop))?;
    let readback =
        median(61, &mut |number| window.app.canvases[0].0.read(&gpu, Some(pixel(number)?)).wait(&gpu).map(drop))?;
    let picks = median(5, &mut |_| {
        Ok(pixels.iter().for_each(|pixel| _ = std::hint::black_box(scene.pick(&view, pixel.to_array()))))
    })?;

    let mut reloads = Vec::new();
    for file in ["ring.wgsl", "lighting.wgsl"].into_iter().filter(|_| full < 200.0) {
        let path = folder.path().join(file);
        let text = std::fs::read_to_string(&path).map_err(|error| error.to_string())?;
        let mut times = Vec::new();
        for number in 0..7 {
            // The check that follows a reload is left to finish, as it would between two saves.
            (0..20).try_for_each(|_| window.frame(Vec::new()).map(drop))?;
            let (before, unique) =
                (window.app.renderer.shaders.clone(), f64::from(std::process::id() % 9973 * 7 + number) * 1e-6);
            let edited = text
                .replace("1.0), params", &format!("{:?}), params", 1.0 - unique))
                .replace("0.7 *", &format!("{:?} *", 0.7 + unique));
            times.push(median(1, &mut |_| {
                std::fs::write(&path, &edited).map_err(|error| error.to_string())?;
                while window.app.renderer.shaders == before
                    && window.app.tuning.as_ref().is_some_and(|tuning| tuning.error.is_none())
                {
                    std::thread::sleep(std::time::Duration::from_millis(1));
                    window.app.collect();
                }
                window.frame(Vec::new()).map(drop)
            })?);
        }
        times.sort_by(f64::total_cmp);
        reloads.push((file.to_string(), json!(times[3])));
    }
    let reloads = Value::Object(reloads.into_iter().collect());
    Ok(
        json!({"adapter": adapter, "frame": full, "hover": hover, "readback": readback, "pick": picks / pixels.len() as f64, "reload": reloads}),
    )
}
