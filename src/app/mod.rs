//! The window. A frame takes one way: events become actions, actions change the state, the state is drawn.

mod backup;
mod bench;
mod compare;
mod document;
mod events;
mod job;
mod offscreen;
mod recovery;
mod state;
mod tuning;
mod ui;
mod window;

use std::{
    io::Write,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

pub(crate) use bench::bench;
use compare::{Compare, Verdict};
use document::{Answer, Leaving, Loaded, Question, Trial};
use egui_wgpu::ScreenDescriptor;
use job::Job;
pub(crate) use recovery::Recovery;
pub(crate) use state::{Command, Input, State};
use tuning::Tuning;
pub(crate) use window::run;

use crate::{
    load::{LoadError, Progress},
    render::{Canvas, Renderer, Settings},
    verify::{Comparison, DepthReport},
};

/// What the window opens with.
pub(crate) struct Launch {
    pub state: State,
    /// The viewport in physical pixels.
    pub size: Option<[u32; 2]>,
    /// The shaders to watch.
    pub folder: Option<PathBuf>,
    pub settings: Settings,
    /// Another renderer's depth, of the view that `state` has pinned.
    pub dump: Option<(Comparison, DepthReport)>,
    pub recovery: Recovery,
}

enum Action {
    Input(Input),
    /// Choose files in a dialog.
    Browse,
    Open(Vec<PathBuf>),
    Save,
    Close,
    Answer(Answer),
    /// Each with a place among the recovery's offers.
    Restore(usize),
    DiscardOffer(usize),
    PostponeOffers,
    Copy,
    HeatMap,
    Worst {
        back: bool,
    },
    SaveSettings,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Input(Input::Command(command))
    }
}

/// All of the window but the window itself, so that tests and benchmarks can drive it.
struct App {
    ctx: egui::Context,
    state: State,
    renderer: Renderer,
    painter: egui_wgpu::Renderer,
    /// The scene, and the same from above. Each is a texture to egui.
    canvases: [(Canvas, egui::TextureId); 2],
    panels: ui::Panels,
    compare: Compare,
    tuning: Option<Tuning>,
    browsing: Job<Vec<PathBuf>>,
    loading: Job<Result<Loaded, LoadError>>,
    progress: Arc<Progress>,
    question: Option<Question>,
    trial: Option<Trial>,
    recovery: Recovery,
    is_closed: bool,
    /// The CPU time of the last frame.
    frame_time: Duration,
}

impl App {
    /// `renderer` has the built-in shaders, and `format` is that of what frames are drawn into.
    fn new(launch: Launch, mut renderer: Renderer, format: wgpu::TextureFormat) -> Self {
        let Launch { state, folder, settings, dump, recovery, .. } = launch;
        let ctx = ui::context();
        renderer.settings = settings;
        let device = &renderer.gpu.device;
        let mut painter = egui_wgpu::Renderer::new(
            device,
            format,
            egui_wgpu::RendererOptions { dithering: false, ..Default::default() },
        );
        let canvases = [(); 2].map(|()| {
            let canvas = Canvas::new(&renderer.gpu);
            let texture = painter.register_native_texture(device, canvas.output(), wgpu::FilterMode::Nearest);
            (canvas, texture)
        });
        let mut compare = Compare::default();
        compare.dump = dump.zip(state.pinned.clone()).map(|((comparison, report), view)| {
            (Verdict::new(&ctx, &state.world.scene, comparison, Vec::new(), 0), report, view)
        });
        compare.shows_heat_map = compare.dump.is_some();
        Self {
            tuning: folder.as_ref().map(|folder| Tuning::new(folder.clone(), &renderer, &ctx)),
            panels: ui::Panels::new(compare.dump.is_some(), folder.is_some()),
            ctx,
            state,
            renderer,
            painter,
            canvases,
            compare,
            browsing: Job::default(),
            loading: Job::default(),
            progress: Arc::default(),
            question: None,
            trial: None,
            recovery,
            is_closed: false,
            frame_time: Duration::ZERO,
        }
    }

    /// Takes in `input`, and draws into `target` if there is one.
    fn frame(&mut self, input: egui::RawInput, target: Option<&wgpu::TextureView>) -> egui::FullOutput {
        let (start, ctx) = (Instant::now(), self.ctx.clone());
        self.collect();
        // Asked before the frame, since Esc ends the typing as the frame begins.
        let is_typing = ctx.text_edit_focused();
        let mut output = ctx.run_ui(input, |ui| {
            let (viewport, size) = ui::viewport(&ctx, &self.state, self.renderer.gpu.max_side());
            self.state.apply(Input::Resize { size, scale: ctx.pixels_per_point().into() });
            if self.question.is_none() {
                events::actions(&ctx, viewport, is_typing).into_iter().for_each(|action| self.act(action));
            }
            self.state.preview_region();
            for action in ui::show(ui, self, viewport) {
                self.act(action);
                ctx.request_repaint();
            }
        });
        if self.trial.is_none() && !self.state.is_dragging() {
            self.recovery.update(&self.state, &ctx);
        }
        if target.is_some() {
            self.draw_scene(ctx.input(|input| input.time));
        }
        // egui's painter panics on a lost device.
        self.paint(&mut output, target.filter(|_| self.renderer.gpu.check().is_ok()));
        if self.compare.is_waiting() {
            ctx.request_repaint_after(Duration::from_millis(20));
        }
        self.frame_time = start.elapsed();
        output
    }

    /// Takes in what other threads and the GPU have finished.
    fn collect(&mut self) {
        // A failure here is the device's fault, which the window checks after each frame.
        drop(self.renderer.gpu.device.poll(wgpu::PollType::Poll));
        self.compare.collect(&self.ctx, &self.renderer.gpu, &self.state);
        if self.tuning.as_mut().is_some_and(|tuning| tuning.update(&mut self.renderer)) {
            self.compare.check_next_frame();
        }
        if self.tuning.is_some() && !self.ctx.input(|input| input.pointer.any_down()) {
            self.compare.check_if_changed(&self.renderer.settings);
        }
        match self.browsing.finished() {
            Some(paths) if paths.is_empty() => {
                self.state.notice = Some(Ok("No file was chosen. Files can also be dropped on the window".into()))
            }
            Some(paths) => self.act(Action::Open(paths)),
            None => {}
        }
        self.collect_world();
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Input(input) => self.state.apply(input),
            Action::Browse if self.browsing.is_running() => {}
            Action::Browse => {
                let dialog = rfd::AsyncFileDialog::new().set_title("Open models or a scene").pick_files();
                let paths =
                    move || pollster::block_on(dialog).iter().flatten().map(|file| file.path().into()).collect();
                self.browsing.start(&self.ctx, paths);
            }
            Action::Open(paths) => self.open(paths),
            Action::Save => self.save(None),
            Action::Close => self.ask_to_leave(Leaving::Close),
            Action::Answer(answer) => self.answer(answer),
            Action::Restore(offer) => self.restore(offer),
            Action::DiscardOffer(offer) => self.recovery.offers.remove(offer).remove(),
            Action::PostponeOffers => self.recovery.offers.clear(),
            Action::Copy => {
                if let Some([from, to]) = self.state.measurement() {
                    let [x, y, z] = (to - from).to_array();
                    self.ctx.copy_text(format!("length {} dx {x} dy {y} dz {z}", from.distance(to)));
                    self.state.notice = Some(Ok("The measurement is copied".into()));
                }
            }
            Action::HeatMap => {
                (self.compare.shows_heat_map, self.compare.marked) = (!self.compare.shows_heat_map, None)
            }
            Action::Worst { back } => self.compare.step(&self.state, back),
            Action::SaveSettings => self.save_settings(),
        }
    }

    fn draw_scene(&mut self, time: f64) {
        let Some(frame) = self.state.frame(time) else { return };
        let [(scene, _), (overview, _)] = &mut self.canvases;
        let is_new_scene = self.renderer.draw(scene, &frame);
        self.compare.request(&self.renderer.gpu, scene, &self.state, is_new_scene);
        if let Some((camera, view)) = &self.panels.overview {
            let from_above = crate::render::Frame::new(&self.state.world, camera, view);
            self.renderer.draw(
                overview,
                &crate::render::Frame {
                    selection: frame.selection,
                    scale: frame.scale / 2.0,
                    up: frame.up,
                    ..from_above
                },
            );
        }
        for (canvas, texture) in &self.canvases {
            self.painter.update_egui_texture_from_wgpu_texture(
                &self.renderer.gpu.device,
                canvas.output(),
                wgpu::FilterMode::Nearest,
                *texture,
            );
        }
        if self.renderer.shaders.uses(crate::render::Live::Time) {
            self.ctx.request_repaint();
        }
        self.end_trial();
    }

    /// egui's textures are kept current even when there is nothing to draw into.
    fn paint(&mut self, output: &mut egui::FullOutput, target: Option<&wgpu::TextureView>) {
        let (device, queue) = (&self.renderer.gpu.device, &self.renderer.gpu.queue);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut commands = Vec::new();
        if let Some(view) = target {
            let size_in_pixels = [view.texture().width(), view.texture().height()];
            let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
            let shapes = self.ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
            commands = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
            let color_attachments =
                &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
            let pass =
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
            self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        }
        queue.submit(commands.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}

/// Writes a message to standard error. A closed one is no reason to stop.
pub(crate) fn log(message: &str) {
    let lines: Vec<_> = message.split('\n').map(printable).collect();
    drop(writeln!(std::io::stderr(), "{}", lines.join("\n")));
}

/// Text from a file, with any control character spelled out, so that it cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests;
