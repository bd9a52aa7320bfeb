//! Watches a folder of shaders, and builds their pipelines off the UI thread.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    thread::sleep,
    time::Duration,
};

use super::log;
use crate::{
    load::LoadError,
    render::{Renderer, SETTINGS_FILE, Settings, Shaders, Sources},
    world::{Stamp, has_changed},
};

/// The files are few and small, so they are simply read this often. Unlike change notices, that works for every
/// way of saving and on every file system.
const POLL: Duration = Duration::from_millis(25);
/// An editor may truncate or remove a file before it writes it, so a fault counts only once it has lasted this long.
const GRACE: Duration = Duration::from_millis(100);

pub(super) struct Tuning {
    pub folder: PathBuf,
    /// What is wrong with the files as they are now.
    pub error: Option<String>,
    /// What the settings file held when it was last read or saved.
    settings_stamp: Option<Stamp>,
    /// The watcher ends when it holds the only handle.
    news: Arc<Mutex<Option<Result<Shaders, String>>>>,
}

impl Tuning {
    pub fn new(folder: PathBuf, renderer: &Renderer, ctx: &egui::Context) -> Self {
        let settings_stamp = Stamp::of_file(&folder.join(SETTINGS_FILE));
        let tuning = Self { folder: folder.clone(), error: None, settings_stamp, news: Arc::default() };
        let (news, gpu, mut good, ctx) =
            (tuning.news.clone(), renderer.gpu.clone(), renderer.shaders.clone(), ctx.clone());
        let mut known = Sources::default();
        let mut look = move || {
            let read = || Sources::read(&folder).unwrap_or_else(|_| Sources::none_in(&folder)).missing_from(&known);
            let sources = Some(read()).filter(|sources| *sources != known)?;
            let built = Shaders::build(&gpu, &sources, Some(&good));
            if built.is_err() {
                sleep(GRACE);
                (read() == sources).then_some(())?;
            }
            known = sources;
            Some(built.inspect(|shaders| good = shaders.clone()).map_err(|error| error.to_string()))
        };
        // The first look is taken at once, so that the first frame is already the user's.
        *news.lock().unwrap_or_else(PoisonError::into_inner) = look();
        std::thread::spawn(move || {
            while Arc::strong_count(&news) > 1 {
                sleep(POLL);
                if let Some(built) = look() {
                    *news.lock().unwrap_or_else(PoisonError::into_inner) = Some(built);
                    ctx.request_repaint();
                }
            }
        });
        tuning
    }

    pub fn settings_file(&self) -> PathBuf {
        self.folder.join(SETTINGS_FILE)
    }

    /// Whether something else has written to the settings file.
    pub fn settings_have_changed(&self) -> bool {
        has_changed(&self.settings_file(), self.settings_stamp)
    }

    pub fn save_settings(&mut self, settings: &Settings) -> Result<PathBuf, LoadError> {
        settings.save(&self.folder)?;
        self.settings_stamp = Stamp::of_file(&self.settings_file());
        Ok(self.settings_file())
    }

    /// Gives the renderer any new shaders, and returns whether there were any.
    pub fn update(&mut self, renderer: &mut Renderer) -> bool {
        let Some(built) = self.news.lock().unwrap_or_else(PoisonError::into_inner).take() else { return false };
        match (&built, self.error.take()) {
            (Err(error), _) => log(&format!("error: {}", self.error.insert(error.clone()))),
            (Ok(_), Some(_)) => log("the shaders are mended"),
            (Ok(_), None) => {}
        }
        built.is_ok_and(|shaders| crate::render::replace(&mut renderer.shaders, shaders))
    }
}
