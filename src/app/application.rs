//! What the window holds beside its state. `frame.rs` runs it, and `document.rs` opens and saves for it.

use std::{path::PathBuf, sync::Arc, time::Duration};

use super::{
    Dump, Memory, Recovery, State,
    backup::Backup,
    checker::Checker,
    clock::Clock,
    compare::Compare,
    inspecting::Inspecting,
    job::Job,
    painter::{Painter, Picture},
    question::{Loaded, Question},
    stage::Stage,
    tuning::Tuning,
    ui::{self, Panels},
};
use crate::{
    load::{LoadError, Progress},
    render::{Canvas, Renderer, Settings},
};

/// What the window opens with.
pub(crate) struct Launch {
    pub state: State,
    /// The size of the viewport, in physical pixels.
    pub size: Option<[u32; 2]>,
    /// The folder of shaders to watch.
    pub folder: Option<PathBuf>,
    pub settings: Settings,
    /// Where the clock is paused, if it is.
    pub time: Option<f64>,
    /// Another renderer's depth, of the view that `state` has pinned.
    pub dump: Option<Dump>,
    pub recovery: Recovery,
    pub memory: Memory,
}

/// All of the window but the window itself, so that tests and benchmarks can drive it.
pub(super) struct App {
    pub ctx: egui::Context,
    pub state: State,
    pub renderer: Renderer,
    pub painter: Painter,
    pub stage: Stage,
    /// The same view in an earlier look.
    pub pinned: Option<Stage>,
    /// The scene from above.
    pub overview: Canvas,
    pub overview_picture: Picture,
    pub panels: Panels,
    pub compare: Compare,
    pub checker: Checker,
    pub tuning: Tuning,
    pub clock: Clock,
    pub inspecting: Inspecting,
    /// The file dialog, which gives the paths that were chosen.
    pub browsing: Job<Vec<PathBuf>>,
    pub loading: Job<Result<Loaded, LoadError>>,
    pub progress: Arc<Progress>,
    pub question: Option<Question>,
    pub trial: Option<Trial>,
    pub recovery: Recovery,
    pub memory: Memory,
    pub is_closed: bool,
    /// The time that the last frame took over its input and its panels.
    pub frame_time: Duration,
}

/// A world has been opened that the GPU has not yet drawn, and may have no room for. This is what to go back to.
pub(super) struct Trial {
    pub previous: State,
    pub previous_dump: Option<Dump>,
    /// The copy of unsaved work that the new world was read from.
    pub backup: Option<Backup>,
}

impl App {
    /// `renderer` has the built-in shaders, and `format` is that of what frames are drawn into.
    pub fn new(launch: Launch, mut renderer: Renderer, format: wgpu::TextureFormat) -> Self {
        let Launch { state, folder, settings, time, dump, recovery, memory, .. } = launch;
        renderer.look.settings = settings;
        let ctx = ui::context();
        let mut painter = Painter::new(&renderer.gpu, format);
        Self {
            stage: Stage::new(&renderer, painter.new_picture(&renderer.gpu), None),
            pinned: None,
            overview: Canvas::new(&renderer.gpu),
            overview_picture: painter.new_picture(&renderer.gpu),
            panels: Panels::new(memory.layout),
            checker: Checker::new(&ctx, dump.as_ref()),
            compare: Compare::new(&ctx, &state, dump),
            tuning: Tuning::new(folder, &renderer, &ctx),
            clock: Clock::new(time),
            inspecting: Inspecting::default(),
            ctx,
            state,
            renderer,
            painter,
            browsing: Job::default(),
            loading: Job::default(),
            progress: Arc::default(),
            question: None,
            trial: None,
            recovery,
            memory,
            is_closed: false,
            frame_time: Duration::ZERO,
        }
    }
}
