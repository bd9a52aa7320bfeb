//! The app with no window, for tests and benchmarks.

use std::path::PathBuf;

use egui::{Event, Pos2};
use glam::DVec2;

use super::{Launch, State, application::App, ui};
use crate::render::Renderer;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SECONDS_PER_FRAME: f64 = 1.0 / 60.0;
const LONG_PAUSE: f64 = 600.0;

pub(super) struct Offscreen {
    pub app: App,
    /// The window's size in pixels.
    pub size: [u32; 2],
    /// The window's scale factor.
    pub scale: f32,
    pub time: f64,
    pub target: Option<wgpu::TextureView>,
}

impl Offscreen {
    pub fn new(renderer: Renderer, state: State, viewport: [u32; 2], folder: Option<PathBuf>) -> Self {
        let launch = Launch {
            time: None,
            state,
            size: None,
            folder,
            settings: renderer.look.settings.clone(),
            dump: None,
            recovery: Default::default(),
            memory: Default::default(),
        };
        let size = launch.memory.layout.window_size(Some(viewport), 1.0, None);
        Self { app: App::new(launch, renderer, FORMAT), size, scale: 1.0, time: 0.0, target: None }
    }

    /// Runs one frame, and waits for the GPU to finish it.
    pub fn frame(&mut self, events: Vec<Event>) -> Result<egui::FullOutput, String> {
        let [width, height] = self.size;
        self.target.take_if(|target| [target.texture().width(), target.texture().height()] != self.size);
        if self.target.is_none() && width * height > 0 {
            self.target = Some(crate::render::target(&self.app.renderer.gpu, self.size, FORMAT));
        }
        let input = self.input(events);
        let output = self.app.frame(input, self.target.as_ref());
        self.app.renderer.gpu.finish().map(|()| output)
    }

    /// Lets time pass, and runs frames until the picture is finished.
    pub fn settle(&mut self) -> Result<(), String> {
        while !self.app.stage.is_finished() {
            self.rest()?;
        }
        Ok(())
    }

    /// Runs one frame, after a pause longer than any frame.
    pub fn rest(&mut self) -> Result<egui::FullOutput, String> {
        self.time += LONG_PAUSE;
        self.frame(Vec::new())
    }

    pub fn input(&mut self, events: Vec<Event>) -> egui::RawInput {
        let [width, height] = self.size;
        self.time += SECONDS_PER_FRAME;
        let screen = egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(width as f32, height as f32) / self.scale);
        let mut input =
            egui::RawInput { screen_rect: Some(screen), time: Some(self.time), events, ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        input
    }

    /// The event of moving the cursor to a pixel of the viewport.
    pub fn moved(&self, pixel: DVec2) -> Event {
        Event::PointerMoved(self.point_of(pixel))
    }

    pub fn left_button(&self, pixel: DVec2, pressed: bool) -> Event {
        let button = egui::PointerButton::Primary;
        Event::PointerButton { pos: self.point_of(pixel), button, pressed, modifiers: Default::default() }
    }

    fn point_of(&self, pixel: DVec2) -> Pos2 {
        Pos2::new(pixel.x as f32, pixel.y as f32) / self.scale + egui::vec2(0.0, ui::TOOLBAR)
    }
}
