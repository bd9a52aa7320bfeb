//! Opening, saving and closing, with the questions that keep each of them from losing anything.

use std::{path::PathBuf, sync::Arc};

use super::{App, Command, Input, Launch, State, backup::Backup, compare::Compare, log};
use crate::{
    load::{LoadError, Progress},
    verify::{Comparison, DepthReport},
    world::{Obstacle, World},
};

/// What the window is waiting to be told. Meanwhile it takes no other input.
pub(super) enum Question {
    /// Whether to save the moves before leaving them.
    Unsaved(Leaving),
    /// How to save the scene, since its file cannot simply be replaced.
    Scene { file: PathBuf, obstacle: Obstacle, then: Option<Leaving> },
    /// Whether to replace a settings file that has changed on disk.
    Settings { file: PathBuf },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Save,
    SaveCopy,
    Replace,
    Discard,
    Cancel,
}

/// What would lose unsaved moves.
pub(super) enum Leaving {
    Close,
    For(Box<Loaded>),
}

pub(super) struct Loaded {
    world: World,
    /// The copy of unsaved work that it was read from.
    backup: Option<Backup>,
}

/// A world that has been opened, but that the GPU has not yet drawn and may have no room for.
pub(super) struct Trial {
    previous: State,
    previous_dump: Option<(Comparison, DepthReport)>,
    backup: Option<Backup>,
}

impl App {
    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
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
                self.state.notice = Some(Err(error.to_string()));
            }
            None => {}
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
                    self.state.notice = Some(Ok("Your unsaved work is restored. Ctrl+S saves it".into()));
                }
                let Compare { dump, .. } = std::mem::take(&mut self.compare);
                let previous_dump = dump.map(|(verdict, report, _)| (verdict.comparison, report));
                self.trial = Some(Trial { previous, previous_dump, backup });
            }
        }
    }

    /// Lets go of the previous world, if the frame that was just drawn of a new one has gone well.
    pub(super) fn end_trial(&mut self) {
        let Some(trial) = self.trial.take_if(|_| self.renderer.gpu.finish().is_ok()) else { return };
        self.recovery.update(&self.state, &self.ctx);
        if let Some(restored) = trial.backup {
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
        state.notice = Some(Err(message));
        let folder = self.tuning.as_ref().map(|tuning| tuning.folder.clone());
        Some(Launch { state, size: None, folder, settings: self.renderer.settings, dump, recovery: self.recovery })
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
            then.into_iter().for_each(|leaving| self.leave(leaving));
        }
    }

    pub(super) fn save_settings(&mut self) {
        match &self.tuning {
            Some(tuning) if tuning.settings_have_changed() => {
                self.question = Some(Question::Settings { file: tuning.settings_file() });
            }
            _ => self.write_settings(),
        }
    }

    fn write_settings(&mut self) {
        if let Some(tuning) = &mut self.tuning {
            let saved = tuning.save_settings(&self.renderer.settings);
            self.report_saving(saved);
        }
    }

    /// Returns whether it went well.
    fn report_saving(&mut self, saved: Result<PathBuf, LoadError>) -> bool {
        let notice = saved.map(|path| format!("Saved {}", path.display())).map_err(|error| error.to_string());
        self.state.notice.insert(notice).is_ok()
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        match (self.question.take(), answer) {
            (Some(Question::Unsaved(leaving)), Answer::Save) => self.save(Some(leaving)),
            (Some(Question::Unsaved(leaving)), Answer::Discard) => self.leave(leaving),
            (Some(Question::Scene { then, .. }), Answer::SaveCopy | Answer::Replace) => self.write_scene(answer, then),
            (Some(Question::Settings { .. }), Answer::Replace) => self.write_settings(),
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
