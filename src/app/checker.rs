//! Checks dumps off the UI thread: one that is dropped on the window, saved again, or corrected.

use std::path::PathBuf;

use super::{dump::Dump, job::Job, watch::Watch};
use crate::{
    foreign::Request,
    load::{camera::CameraFile, depth::is_named_like_dump},
    verify::Statement,
    world::{Camera, World},
};

#[derive(Default)]
pub(super) struct Checker {
    /// The files that were last given. It may have a camera and no dump yet.
    request: Request,
    own_camera: Option<Camera>,
    /// Whether a check is to start, as soon as the world is there.
    is_due: bool,
    correction: Option<Statement>,
    watch: Option<Watch>,
    job: Job<Result<Dump, String>>,
}

impl Checker {
    pub fn new(ctx: &egui::Context, dump: Option<&Dump>) -> Self {
        let Some(Dump { account, .. }) = dump else { return Self::default() };
        let request = account.request.clone();
        Self { watch: Some(watch(ctx, &request)), request, own_camera: Some(account.own_camera), ..Self::default() }
    }

    /// Takes the dump and the camera file out of `paths`, and returns whether there was either.
    pub fn take_files(&mut self, paths: &mut Vec<PathBuf>) -> bool {
        let may_be_camera = |path: &PathBuf| {
            path.is_dir() || path.extension().is_some_and(|ending| ending == "json" || ending == "txt")
        };
        let depth = paths.extract_if(.., |path| is_named_like_dump(path)).last();
        let camera = paths.extract_if(.., |path| may_be_camera(path) && CameraFile::open(path).is_ok()).last();
        if depth.is_none() && camera.is_none() {
            return false;
        }
        if camera.is_some() {
            self.request.frame = None;
        }
        self.request.depth = depth.or(self.request.depth.take());
        self.request.camera = camera.or(self.request.camera.take());
        self.own_camera = None;
        self.check_with(None);
        true
    }

    pub fn has_dump(&self) -> bool {
        self.request.depth.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_running()
    }

    /// Without a correction, the dump is checked as stated.
    pub fn check_with(&mut self, correction: Option<Statement>) {
        self.correction = correction;
        self.is_due = self.has_dump();
    }

    /// Whether a check should start. One that follows a save drops any correction, since the fault may be mended.
    pub fn is_due(&mut self) -> bool {
        if self.watch.as_ref().is_some_and(Watch::has_changed) {
            self.check_with(None);
        }
        self.is_due && !self.is_busy()
    }

    /// Without a camera file, the dump is taken to be from `camera`.
    pub fn start(&mut self, ctx: &egui::Context, world: &World, camera: Camera) {
        self.is_due = false;
        self.watch = Some(watch(ctx, &self.request));
        let camera = *self.own_camera.get_or_insert(camera);
        let request = self.request.clone();
        let correction = self.correction.clone();
        let mut world = world.clone();
        // A dump has pixels of its own.
        world.set_pixel_scale(1.0);
        self.job.start(ctx, move || Dump::check(&world, request, |_| camera, correction.as_ref()));
    }

    pub fn finished(&mut self) -> Option<Result<Dump, String>> {
        self.job.finished()
    }

    /// Lets go of the files, unless they came with the world that is being opened.
    pub fn forget(&mut self) {
        if !self.is_due {
            *self = Self::default();
        }
    }
}

fn watch(ctx: &egui::Context, request: &Request) -> Watch {
    Watch::new(ctx, request.depth.iter().cloned().chain(request.other_files()).collect())
}
