//! Opening, saving and closing, with the questions that keep each of them from losing anything.

use std::{path::PathBuf, sync::Arc};

use super::{
    Command, Input, Launch, State,
    application::{App, Trial},
    log,
    question::{Answer, Leaving, Loaded, Question},
    state::Notice,
};
use crate::{
    load::{LoadError, Progress},
    render::Settings,
    world::{World, csv, write_atomically},
};

impl App {
    /// Among models or alone, the paths may hold a dump and its camera.
    pub(super) fn open(&mut self, mut paths: Vec<PathBuf>) {
        if self.checker.take_files(&mut paths) && paths.is_empty() {
            if !self.checker.has_dump() {
                self.state.notice = Some(Notice::Success("That is a camera. Now drop its depth image".into()));
            }
            return self.ctx.request_repaint();
        }
        self.load(move |progress| Ok(Loaded { world: World::open(&paths, progress)?, backup: None }));
    }

    /// Opens one of the recovery's offers. If that fails or is cancelled, the next start offers it again.
    pub(super) fn restore(&mut self, offer: usize) {
        let backup = self.recovery.offers.remove(offer);
        self.load(move |progress| {
            let world = World::open_copy(backup.scene_file(), &backup.note.origin, progress)?;
            Ok(Loaded { world, backup: Some(backup) })
        });
    }

    fn load(&mut self, work: impl FnOnce(&Progress) -> Result<Loaded, LoadError> + Send + 'static) {
        self.progress = Arc::default();
        let progress = self.progress.clone();
        self.loading.start(&self.ctx, move || work(&progress));
    }

    /// Takes in a world that has finished loading, once nothing else is being decided.
    pub(super) fn collect_world(&mut self) {
        if self.question.is_some() || self.trial.is_some() {
            return;
        }
        match self.loading.finished() {
            Some(Ok(loaded)) => self.ask_to_leave(Leaving::For(Box::new(loaded))),
            Some(Err(error)) => {
                log(&format!("error: {error}"));
                self.state.notice = Some(Notice::Failure(error.to_string()));
            }
            None => {}
        }
    }

    /// Shows a dump that has been checked, and starts any check that is due once its world is there.
    pub(super) fn collect_dump(&mut self) {
        match self.checker.finished() {
            Some(Ok(dump)) => {
                self.state.apply(Input::Command(Command::Pin(Box::new(dump.view().clone()))));
                self.state.notice = None;
                self.compare.show_dump(&self.ctx, &self.state.world.scene, dump);
            }
            Some(Err(error)) => {
                log(&format!("error: {error}"));
                self.state.notice = Some(Notice::Failure(error));
            }
            None => {}
        }
        if self.checker.is_due() && !self.loading.is_running() && self.question.is_none() {
            // The other renderer has not drawn the window's own floor.
            self.state.world.hide_floor();
            self.checker.start(&self.ctx, &self.state.world, self.state.camera);
        }
    }

    pub(super) fn ask_to_leave(&mut self, leaving: Leaving) {
        if self.state.history.has_unsaved_moves() {
            self.question = Some(Question::Unsaved(leaving));
        } else {
            self.leave(leaving);
        }
    }

    fn leave(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::Close => {
                self.recovery.close();
                self.is_closed = true;
            }
            Leaving::For(loaded) => {
                let Loaded { world, backup } = *loaded;
                world.warnings.iter().for_each(|warning| log(&format!("warning: {warning}")));
                let previous = self.state.open(world);
                if backup.is_some() {
                    self.state.history.mark_unsaved();
                    self.state.notice = Some(Notice::Success("Your unsaved work is restored. Ctrl+S saves it".into()));
                }
                self.checker.forget();
                let previous_dump = std::mem::take(&mut self.compare).into_dump();
                self.trial = Some(Trial { previous, previous_dump, backup });
            }
        }
    }

    /// Lets go of the previous world, if the frame that was just drawn of a new one has gone well.
    pub(super) fn end_trial(&mut self) {
        if self.trial.is_none() || self.renderer.gpu.finish().is_err() {
            return;
        }
        let restored = self.trial.take().and_then(|trial| trial.backup);
        self.recovery.update(&self.state, &self.ctx);
        if let Some(restored) = restored {
            // The copy that the work came from goes only once this window has one of its own.
            self.recovery.flush();
            if self.recovery.failure().is_none() {
                restored.remove();
            }
        }
    }

    /// What to start again with, on a new device, if this one failed on a new world's first frame.
    ///
    /// Catching the error would not do: wgpu gives up a device that runs out of memory in the course of an upload.
    pub(super) fn fall_back(self, fault: &str) -> Option<Launch> {
        let Trial { previous: mut state, previous_dump: dump, .. } = self.trial?;
        let message = format!(
            "{}: it could not be drawn, so the scene before it is kept; {fault}",
            self.state.world.origin().label()
        );
        log(&format!("error: {message}"));
        state.notice = Some(Notice::Failure(message));
        let folder = self.tuning.folder.as_ref().map(|folder| folder.path.clone());
        Some(Launch {
            time: self.clock.is_paused.then_some(self.clock.time),
            state,
            size: None,
            folder,
            settings: self.renderer.look.settings,
            dump,
            recovery: self.recovery,
            memory: self.memory,
        })
    }

    /// Saves the scene, or asks how to. `then` follows once it is saved.
    pub(super) fn save(&mut self, then: Option<Leaving>) {
        self.state.apply(Input::Command(Command::CancelDrag));
        match self.state.world.obstacle_to_saving() {
            Some((file, obstacle)) => self.question = Some(Question::Scene { file, obstacle, then }),
            None => self.write_scene(Answer::Replace, then),
        }
    }

    fn write_scene(&mut self, how: Answer, then: Option<Leaving>) {
        let State { world, camera, .. } = &mut self.state;
        let saved = if how == Answer::SaveCopy { world.save_copy(camera) } else { world.save(camera) };
        if self.report_saving(saved) {
            self.state.history.mark_saved();
            if let Some(leaving) = then {
                self.leave(leaving);
            }
        }
    }

    pub(super) fn export_measurements(&mut self) {
        let world = &self.state.world;
        let path = world.unused_path_ending("measurements", "csv");
        // Without the byte order mark, Excel would not read it as UTF-8.
        let written = write_atomically(&path, format!("\u{feff}{}", csv(world)).as_bytes());
        self.report_saving(written.map(|()| path));
    }

    pub(super) fn write_settings(&mut self, settings: &Settings) {
        if let Some(folder) = &mut self.tuning.folder {
            let saved = folder.save_settings(settings);
            self.report_saving(saved);
        }
    }

    /// Returns whether it went well.
    fn report_saving(&mut self, saved: Result<PathBuf, LoadError>) -> bool {
        self.state.notice = Some(match &saved {
            Ok(path) => Notice::Success(format!("Saved {}", path.display())),
            Err(error) => Notice::Failure(error.to_string()),
        });
        saved.is_ok()
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        match (self.question.take(), answer) {
            (Some(Question::Unsaved(leaving)), Answer::Save) => self.save(Some(leaving)),
            (Some(Question::Unsaved(leaving)), Answer::Discard) => self.leave(leaving),
            (Some(Question::Scene { then, .. }), Answer::SaveCopy | Answer::Replace) => self.write_scene(answer, then),
            (Some(Question::Settings { .. }), Answer::Replace) => {
                self.write_settings(&self.renderer.look.settings.clone())
            }
            _ => {}
        }
    }

    /// Saves any unsaved moves beside the scene, and adds to the message of a fault where they are.
    pub(super) fn rescue(&self, fault: String) -> String {
        if !self.state.history.has_unsaved_moves() {
            return fault;
        }
        let beside = self.state.world.unused_path("recovered");
        match self.state.world.save_as(&beside, &self.state.camera) {
            Ok(_) => format!("{fault}; your unsaved moves are in {}", beside.display()),
            Err(error) => format!("{fault}; {error}"),
        }
    }
}
