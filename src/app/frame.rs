//! One frame of the window: events become actions, actions change the state, and the state is drawn.

use std::time::{Duration, Instant};

use super::{
    Command, Input,
    action::Action,
    application::App,
    clock::Clock,
    events::{self, Typing},
    question::Leaving,
    state::Notice,
    ui::{self, Faults, Shown, Statistics, Workbench},
};
use crate::world::{Pose, csv};

/// Nothing wakes the window when a readback arrives, so it looks this often while one is on its way.
const READBACK_POLL: Duration = Duration::from_millis(20);

impl App {
    /// Takes in `input`, and draws into `target` if there is one.
    pub(super) fn frame(&mut self, input: egui::RawInput, target: Option<&wgpu::TextureView>) -> egui::FullOutput {
        let start = Instant::now();
        let ctx = self.ctx.clone();
        self.collect();
        let mut output = egui::FullOutput::default();
        for input in events::one_click_at_a_time(input) {
            // This is asked beforehand, since Esc ends the typing or closes the menu as egui begins.
            let typing = self.typing();
            output.append(ctx.run_ui(input, |ui| self.interact(ui, typing)));
        }
        if self.trial.is_none() && !self.state.is_dragging() {
            self.recovery.update(&self.state, &ctx);
            self.memory.note_open_files(&self.state.world);
        }
        self.memory.save_when_settled(self.panels.layout, &ctx);
        self.frame_time = start.elapsed();
        if target.is_some() {
            self.draw_scene();
        }
        // egui's painter panics on a lost device.
        let gpu = &self.renderer.gpu;
        self.painter.paint(gpu, &ctx, &mut output, target.filter(|_| gpu.check().is_ok()));
        if self.compare.is_waiting() || self.inspecting.is_waiting() {
            ctx.request_repaint_after(READBACK_POLL);
        }
        output
    }

    /// Takes in what other threads and the GPU have finished.
    pub(super) fn collect(&mut self) {
        // A failure here is the device's fault, which the window checks after each frame.
        drop(self.renderer.gpu.device.poll(wgpu::PollType::Poll));
        self.compare.collect(&self.ctx, &self.renderer.gpu, &self.state);
        self.inspecting.collect(&self.renderer.gpu);
        if self.tuning.update(&mut self.renderer) {
            self.compare.check_next_frame();
        }
        if self.tuning.folder.is_some() && !self.ctx.input(|input| input.pointer.any_down()) {
            self.compare.check_if_changed(&self.renderer.look.settings);
        }
        match self.browsing.finished() {
            Some(paths) if paths.is_empty() => {
                let hint = "No file was chosen. Files can also be dropped on the window";
                self.state.notice = Some(Notice::Success(hint.into()));
            }
            Some(paths) => self.open(paths),
            None => {}
        }
        self.collect_world();
        self.collect_dump();
    }

    fn typing(&self) -> Typing {
        if self.panels.move_card.has_untouched_focus() {
            Typing::Untouched
        } else if self.ctx.text_edit_focused() || egui::Popup::is_any_open(&self.ctx) {
            Typing::Yes
        } else {
            Typing::No
        }
    }

    /// Acts on the mouse and the keys, lays out the panels, and acts on what they ask for.
    fn interact(&mut self, ui: &mut egui::Ui, typing: Typing) {
        let ctx = self.ctx.clone();
        let viewport =
            ui::Viewport::new(&ctx, &self.panels.layout, self.state.pinned.as_ref(), self.renderer.gpu.max_side());
        self.state.apply(Input::Resize { size: viewport.size, scale: ctx.pixels_per_point().into() });
        self.animate();
        let is_modal = self.question.is_some() || self.panels.shows_keys;
        let mut actions = events::actions(&ctx, viewport.rect, typing);
        if is_modal {
            // The release of a button would not arrive.
            actions.retain(Action::is_of_modifiers);
            actions.push(Command::CancelDrag.into());
        } else if actions.iter().any(Action::ends_typing) {
            actions.splice(0..0, self.panels.move_card.finish_typing(&self.state));
        }
        // The panels change only once they have been laid out around this viewport.
        let (for_panels, others): (Vec<_>, Vec<_>) = actions.into_iter().partition(Action::changes_panels);
        others.into_iter().for_each(|action| self.act(action));
        self.state.preview_region();
        for action in self.show_panels(ui, viewport.rect).into_iter().chain(for_panels) {
            self.act(action);
            ctx.request_repaint();
        }
    }

    /// Poses the scene before anything is picked or drawn in this frame. A clip starts over at its end.
    fn animate(&mut self) {
        self.clock.tick(self.ctx.input(|input| input.time));
        let animations = &self.state.world.animations;
        let Some(Pose { clip, .. }) = animations.pose() else { return };
        let length = animations.clips[clip].seconds;
        if !self.clock.is_paused && length > 0.0 {
            self.clock.time = self.clock.time.rem_euclid(length);
            self.ctx.request_repaint();
        }
        self.state.apply(Input::Pose(Some(Pose { clip, seconds: self.clock.time })));
    }

    fn show_panels(&mut self, ui: &mut egui::Ui, viewport: egui::Rect) -> Vec<Action> {
        let gpu = &self.renderer.gpu;
        let work = self.work_under_way();
        let shown = Shown {
            state: &self.state,
            compare: &self.compare,
            scene_texture: self.stage.picture.texture,
            overview_texture: self.overview_picture.texture,
            loading: self.loading.is_running().then_some(&*self.progress),
            work,
            faults: Faults {
                shader_error: self.tuning.error.as_ref(),
                mismatch: self.compare.warning.as_deref(),
                backup_failure: self.recovery.failure(),
            },
            offers: &self.recovery.offers,
            recent: &self.memory.recent,
            question: self.question.as_ref(),
            workbench: Workbench {
                shaders: &self.renderer.look.shaders,
                settings: &mut self.renderer.look.settings,
                tuning: &self.tuning,
                clock: &mut self.clock,
                inspecting: &mut self.inspecting,
                pinned: self.pinned.as_ref().map(|pinned| pinned.picture.texture),
            },
            statistics: Statistics {
                frame_time: self.frame_time,
                draws: self.stage.full.draws,
                adapter: &gpu.name,
                pass_times: self.stage.full.pass_times(gpu),
            },
        };
        self.panels.show(ui, viewport, shown)
    }

    fn work_under_way(&self) -> Option<&'static str> {
        if self.tuning.builder.is_building() {
            return Some("Building the shaders…");
        }
        self.checker.is_busy().then_some("Checking the dump…")
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Input(input) => self.state.apply(input),
            Action::Browse => self.browse(),
            Action::Open(paths) => self.open(paths),
            Action::Save => self.save(None),
            Action::Close => self.ask_to_leave(Leaving::Close),
            Action::Answer(answer) => self.answer(answer),
            Action::Restore(offer) => self.restore(offer),
            Action::DiscardOffer(offer) => self.recovery.offers.remove(offer).remove(),
            Action::PostponeOffers => self.recovery.offers.clear(),
            Action::CopyMeasurements => self.copy_measurements(),
            Action::ExportMeasurements => self.export_measurements(),
            Action::Play(clip) => {
                self.clock = Clock::new(None);
                self.state.apply(Input::Pose(clip.map(|clip| Pose { clip, seconds: 0.0 })));
            }
            Action::SwitchHeatMap => {
                self.compare.switch_heat_map();
                // A comparison needs a scene that stands still.
                self.clock.is_paused |= self.compare.shows_heat_map && self.state.world.animations.pose().is_some();
            }
            Action::SwitchHarmlessMarks => self.compare.marks_harmless = !self.compare.marks_harmless,
            Action::SwitchWipe => self.compare.shows_wipe = !self.compare.shows_wipe,
            Action::CorrectDump(applies) => {
                let correction = self.compare.dump.as_ref().and_then(|dump| dump.account.correction.clone());
                self.checker.check_with(correction.filter(|_| applies));
            }
            Action::NextWorstPixel => self.compare.mark_worst(&self.state, 1),
            Action::PreviousWorstPixel => self.compare.mark_worst(&self.state, -1),
            Action::SwitchSidePanel => self.panels.layout.shows_side = !self.panels.layout.shows_side,
            Action::ShowKeys => self.panels.shows_keys = true,
            Action::Shaders(action) => self.act_on_shaders(action),
        }
    }

    fn browse(&mut self) {
        if self.browsing.is_running() {
            return;
        }
        let dialog = rfd::AsyncFileDialog::new()
            .set_title("Open models, a scene, or a depth image with its camera")
            .pick_files();
        self.browsing.start(&self.ctx, move || {
            let files = pollster::block_on(dialog).unwrap_or_default();
            files.iter().map(|file| file.path().into()).collect()
        });
    }

    fn copy_measurements(&mut self) {
        if !self.state.world.measurements.is_empty() {
            self.ctx.copy_text(csv(&self.state.world));
            self.state.notice = Some(Notice::Success("The measurements are copied, as CSV".into()));
        }
    }
}
