//! Builds shaders off the UI thread, and builds them again whenever their folder changes.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread::{JoinHandle, sleep},
    time::Duration,
};

use crate::render::{Example, Gpu, Renderer, ShaderError, Shaders, Sources, rehearse};

/// The files are few and small, so they are simply read this often. Unlike change notices, that works for every
/// way of saving and on every file system.
const POLL: Duration = Duration::from_millis(15);
/// An editor may truncate or remove a file before it writes it, so a fault counts only once it has lasted this long.
const GRACE: Duration = Duration::from_millis(100);

/// Where shaders come from.
#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    BuiltIn,
    Example(&'static Example),
    Folder(PathBuf),
}

pub(super) struct Builder {
    pub origin: Origin,
    news: Arc<Mutex<News>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct News {
    is_building: bool,
    is_dismissed: bool,
    /// The outcome of the latest build that the window has not yet taken.
    built: Option<Result<Shaders, ShaderError>>,
}

/// It runs on a thread of its own, until it is dismissed.
struct Worker {
    origin: Origin,
    gpu: Gpu,
    ctx: egui::Context,
    /// The files that were last built, whether or not that went well.
    known: Option<Sources>,
    /// The last set that built.
    good: Shaders,
    news: Arc<Mutex<News>>,
}

fn locked(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Worker {
    fn new(origin: Origin, renderer: &Renderer, ctx: &egui::Context) -> Self {
        let good = renderer.look.shaders.clone();
        Self { origin, gpu: renderer.gpu.clone(), ctx: ctx.clone(), known: None, good, news: Arc::default() }
    }

    fn spawn(mut self) -> Builder {
        let origin = self.origin.clone();
        let news = self.news.clone();
        let thread = std::thread::spawn(move || {
            self.build_if_changed();
            while matches!(self.origin, Origin::Folder(_)) && !locked(&self.news).is_dismissed {
                sleep(POLL);
                self.build_if_changed();
            }
        });
        Builder { origin, news, thread: Some(thread) }
    }

    fn build_if_changed(&mut self) {
        let sources = self.read();
        if self.known.as_ref() == Some(&sources) {
            return;
        }
        locked(&self.news).is_building = true;
        self.ctx.request_repaint();
        let built = self.build(&sources);
        let is_half_saved = built.is_err() && {
            sleep(GRACE);
            self.read() != sources
        };
        let mut news = locked(&self.news);
        news.is_building = false;
        if !is_half_saved {
            news.built = Some(built);
            self.known = Some(sources);
        }
        drop(news);
        self.ctx.request_repaint();
    }

    fn build(&mut self, sources: &Sources) -> Result<Shaders, ShaderError> {
        let shaders = Shaders::build(&self.gpu, sources, Some(&self.good))?;
        rehearse(&self.gpu, &shaders, &self.good);
        shaders.check()?;
        self.good = shaders.clone();
        Ok(shaders)
    }

    fn read(&self) -> Sources {
        match &self.origin {
            Origin::BuiltIn => Sources::default(),
            Origin::Example(example) => Sources::of_example(example),
            Origin::Folder(folder) => {
                let sources = Sources::read(folder).unwrap_or_else(|_| Sources::none_in(folder));
                self.known.iter().fold(sources, Sources::missing_from)
            }
        }
    }
}

impl Builder {
    /// For a renderer that has the built-in shaders already.
    pub fn idle() -> Self {
        Self { origin: Origin::BuiltIn, news: Arc::default(), thread: None }
    }

    pub fn start(origin: Origin, renderer: &Renderer, ctx: &egui::Context) -> Self {
        Worker::new(origin, renderer, ctx).spawn()
    }

    /// As [`Self::start`], but it returns only after the first build.
    pub fn start_and_wait(origin: Origin, renderer: &Renderer, ctx: &egui::Context) -> Self {
        let mut worker = Worker::new(origin, renderer, ctx);
        worker.build_if_changed();
        worker.spawn()
    }

    pub fn is_building(&self) -> bool {
        locked(&self.news).is_building
    }

    /// The outcome of the latest build, once.
    pub fn take(&self) -> Option<Result<Shaders, ShaderError>> {
        locked(&self.news).built.take()
    }
}

impl Drop for Builder {
    /// Waits for a build that is under way, since a driver crashes if the program ends while it compiles.
    fn drop(&mut self) {
        locked(&self.news).is_dismissed = true;
        drop(self.thread.take().map(JoinHandle::join));
    }
}
