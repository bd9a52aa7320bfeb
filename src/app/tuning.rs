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
    render::{Gpu, Renderer, SETTINGS_FILE, Settings, Shaders, Sources},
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
    news: Arc<News>,
}

/// The outcome of the latest build that the window has not yet taken.
type News = Mutex<Option<Result<Shaders, String>>>;

/// Runs on a thread of its own, and ends when it holds the only handle to `news`.
struct Watcher {
    folder: PathBuf,
    gpu: Gpu,
    /// The files that were last built, whether or not that went well.
    known: Sources,
    /// The last set that built.
    good: Shaders,
    news: Arc<News>,
}

impl Watcher {
    fn run(mut self, ctx: &egui::Context) {
        while Arc::strong_count(&self.news) > 1 {
            sleep(POLL);
            if self.rebuild() {
                ctx.request_repaint();
            }
        }
    }

    /// Builds the files if they have changed, and returns whether there is news.
    fn rebuild(&mut self) -> bool {
        let sources = self.read();
        if sources == self.known {
            return false;
        }
        let built = Shaders::build(&self.gpu, &sources, Some(&self.good));
        match &built {
            Ok(shaders) => self.good = shaders.clone(),
            Err(_) => {
                sleep(GRACE);
                if self.read() != sources {
                    return false;
                }
            }
        }
        self.known = sources;
        *self.news.lock().unwrap_or_else(PoisonError::into_inner) = Some(built.map_err(|error| error.to_string()));
        true
    }

    fn read(&self) -> Sources {
        Sources::read(&self.folder).unwrap_or_else(|_| Sources::none_in(&self.folder)).missing_from(&self.known)
    }
}

impl Tuning {
    pub fn new(folder: PathBuf, renderer: &Renderer, ctx: &egui::Context) -> Self {
        let news = Arc::new(News::default());
        let mut watcher = Watcher {
            folder: folder.clone(),
            gpu: renderer.gpu.clone(),
            known: Sources::default(),
            good: renderer.shaders.clone(),
            news: news.clone(),
        };
        // The first build is waited for, so that the first frame is already the user's.
        watcher.rebuild();
        let ctx = ctx.clone();
        std::thread::spawn(move || watcher.run(&ctx));
        Self { settings_stamp: Stamp::of_file(&folder.join(SETTINGS_FILE)), folder, error: None, news }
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
        match built {
            Ok(shaders) => {
                if self.error.take().is_some() {
                    log("the shaders are mended");
                }
                let are_new = shaders != renderer.shaders;
                renderer.shaders = shaders;
                are_new
            }
            Err(error) => {
                log(&format!("error: {error}"));
                self.error = Some(error);
                false
            }
        }
    }
}
