//! Which shaders the window draws with, and the folder that their settings are saved in.

use std::path::{Path, PathBuf};

use super::{
    builder::{Builder, Origin},
    log,
};
use crate::{
    load::LoadError,
    render::{Renderer, SETTINGS_FILE, Settings, ShaderError, Sources, export},
    world::{Stamp, has_changed},
};

pub(super) struct Tuning {
    pub builder: Builder,
    /// The user's folder. It stays theirs while they look at an example.
    pub folder: Option<Folder>,
    /// What is wrong with the files as they are now.
    pub error: Option<ShaderError>,
}

pub(super) struct Folder {
    pub path: PathBuf,
    /// What the settings file held when it was last read or saved.
    settings_stamp: Option<Stamp>,
}

impl Folder {
    fn new(path: PathBuf) -> Self {
        Self { settings_stamp: Stamp::of_file(&path.join(SETTINGS_FILE)), path }
    }

    pub fn settings_file(&self) -> PathBuf {
        self.path.join(SETTINGS_FILE)
    }

    /// Whether something else has written to the settings file.
    pub fn settings_have_changed(&self) -> bool {
        has_changed(&self.settings_file(), self.settings_stamp)
    }

    pub fn save_settings(&mut self, settings: &Settings) -> Result<PathBuf, LoadError> {
        settings.save(&self.path)?;
        self.settings_stamp = Stamp::of_file(&self.settings_file());
        Ok(self.settings_file())
    }
}

pub(super) fn has_shaders(folder: &Path) -> bool {
    Sources::read(folder).is_ok_and(|sources| !sources.is_empty())
}

impl Tuning {
    /// `renderer` has the built-in shaders.
    pub fn new(folder: Option<PathBuf>, renderer: &Renderer, ctx: &egui::Context) -> Self {
        // The first build is waited for, so that the first frame is already the user's.
        let start = |folder: PathBuf| Builder::start_and_wait(Origin::Folder(folder), renderer, ctx);
        Self { builder: folder.clone().map_or_else(Builder::idle, start), folder: folder.map(Folder::new), error: None }
    }

    pub fn choose(&mut self, origin: Origin, renderer: &Renderer, ctx: &egui::Context) {
        self.error = None;
        self.builder = Builder::start(origin, renderer, ctx);
    }

    /// Makes `path` the user's folder. If it has no shaders, those that are shown are exported into it.
    pub fn watch(&mut self, path: PathBuf, renderer: &mut Renderer, ctx: &egui::Context) -> Result<(), LoadError> {
        // Coming back to the same folder keeps the values that are not yet saved.
        if let Some(own) = &self.folder
            && same_file::is_same_file(&own.path, &path).unwrap_or(false)
            && has_shaders(&path)
        {
            self.choose(Origin::Folder(own.path.clone()), renderer, ctx);
            return Ok(());
        }
        if path.join(SETTINGS_FILE).exists() {
            renderer.look.settings = Settings::open(&path)?;
        }
        if !has_shaders(&path) {
            export(&path, if let Origin::Example(example) = self.builder.origin { Some(example) } else { None })?;
        }
        self.folder = Some(Folder::new(path.clone()));
        self.choose(Origin::Folder(path), renderer, ctx);
        Ok(())
    }

    /// Gives the renderer any new shaders, and returns whether they draw the scene in another way.
    pub fn update(&mut self, renderer: &mut Renderer) -> bool {
        let shaders = &mut renderer.look.shaders;
        match self.builder.take() {
            Some(Ok(built)) => {
                if self.error.take().is_some() {
                    log("the shaders are mended");
                }
                let earlier = std::mem::replace(shaders, built);
                return shaders.draws_scene_unlike(&earlier);
            }
            Some(Err(error)) => self.report(error),
            // A driver may refuse a pipeline that is first needed long after its build.
            None if self.error.is_none() => shaders.check().unwrap_or_else(|error| self.report(error)),
            None => {}
        }
        false
    }

    fn report(&mut self, error: ShaderError) {
        log(&format!("error: {error}"));
        self.error = Some(error);
    }
}
