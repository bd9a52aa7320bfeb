//! The picks against the GPU while the window runs: under the cursor, and over the whole view.
//!
//! No frame waits for a readback. Each is kept with the scene and the view that it was drawn from.

use std::sync::Arc;

use glam::DVec2;

use super::{
    State,
    dump::{Account, Dump},
    job::Job,
    layers::Layers,
    log,
    verdict::{Answers, Seen, Verdict, WORST},
};
use crate::{
    pick::{Cull, MarkSizes, Query, Scene, View},
    render::{Canvas, Gpu, Latest, Readback, Settings, Spheres, object_of_id},
    verify::{Comparison, Drawn, classify},
    world::World,
};

#[derive(Default)]
pub(super) struct Compare {
    pub shows_heat_map: bool,
    /// Whether the heat map marks harmless edges and ties, beside the faults.
    pub marks_harmless: bool,
    /// Whether a dump is shown as its depth, ours and the error, in place of the marked scene.
    pub shows_wipe: bool,
    /// The place among the worst pixels of the one that is marked.
    pub marked: Option<usize>,
    pub dump: Option<ShownDump>,
    /// It is set if the last change to the shaders parted the picture from the picks.
    pub warning: Option<String>,
    /// How many times the scene has been drawn.
    drawings: u64,
    /// How many times the shaders or their settings have changed.
    shader_changes: u64,

    answered: Option<(Asked, Answers)>,
    probed: Latest<Probed>,
    probe: Option<Probe>,
    /// The pixel rule visits every face in a pixel. Seen from afar that can be millions, so no frame waits for it.
    classifying: Job<Option<(Asked, Answers)>>,

    whole_view: Option<Judged>,
    /// The drawing whose whole view was last read back.
    last_read: u64,
    /// Whether the shaders or their settings have changed since then.
    wants_check: bool,
    checked_settings: Settings,
    reading: Option<Reading>,
    judging: Job<Option<Judged>>,
}

pub(super) struct ShownDump {
    pub verdict: Verdict,
    pub layers: Layers,
    pub account: Account,
}

/// The pixel that was last asked for, and of which drawing.
#[derive(PartialEq)]
struct Probed {
    drawing: u64,
    asked: Asked,
}

/// A pixel, and all that decides what is drawn there. Its answers are shown only while this stays the same.
#[derive(Clone, PartialEq)]
struct Asked {
    pixel: DVec2,
    view: View,
    revision: u64,
    spheres: Spheres,
    shader_changes: u64,
}

/// What the picks need of the world, as it was when a frame was drawn.
struct Snapshot {
    scene: Arc<Scene>,
    cull: Cull,
    sizes: MarkSizes,
    revision: u64,
}

/// One pixel on its way from the GPU.
struct Probe {
    readback: Readback,
    asked: Asked,
    world: Snapshot,
}

/// A whole view on its way from the GPU.
struct Reading {
    readback: Readback,
    world: Snapshot,
    /// Whether it checks a change to the shaders.
    is_check: bool,
}

/// What a [`Reading`] comes to.
struct Judged {
    verdict: Verdict,
    revision: u64,
    is_check: bool,
}

impl Snapshot {
    fn of(world: &World) -> Self {
        Self { scene: world.scene.clone(), cull: world.cull, sizes: world.mark_sizes(), revision: world.revision }
    }

    fn query(&self) -> Query<'_> {
        self.scene.query().cull(self.cull).sized(self.sizes)
    }
}

impl Probe {
    fn answers(self, gpu: &Gpu) -> Option<(Asked, Answers)> {
        let pixel = self.asked.pixel;
        let capture = self.readback.wait(gpu).ok()?;
        let view = &capture.view;
        let query = self.world.query();
        let hit = query.pick(view, pixel);
        let picked =
            Seen { object: hit.map(|hit| hit.object().index()), distance: hit.map_or(f64::INFINITY, |hit| hit.t()) };
        let drawn = Seen { object: object_of_id(capture.ids[0]), distance: capture.distances[0] };
        let in_frame = Drawn::in_frame(view, &view.ray_through(pixel), drawn.object, drawn.distance);
        Some((self.asked, Answers { picked, drawn, class: classify(&query, view, pixel, in_frame) }))
    }
}

impl Reading {
    fn judge(self, ctx: &egui::Context, gpu: &Gpu) -> Option<Judged> {
        let capture = self.readback.wait(gpu).ok()?;
        let comparison = Comparison::of_frame(&self.world.query(), &capture.view, &capture.ids, &capture.distances);
        let Snapshot { scene, revision, .. } = self.world;
        Some(Judged { verdict: Verdict::new(ctx, &scene, comparison, capture.ids), revision, is_check: self.is_check })
    }
}

impl Compare {
    /// `dump` is of the view that `state` has pinned.
    pub fn new(ctx: &egui::Context, state: &State, dump: Option<Dump>) -> Self {
        let mut compare = Self::default();
        if let Some(dump) = dump {
            compare.show_dump(ctx, &state.world.scene, dump);
        }
        compare
    }

    pub fn show_dump(&mut self, ctx: &egui::Context, scene: &Scene, Dump { comparison, account }: Dump) {
        let layers = Layers::new(ctx, &comparison);
        self.dump = Some(ShownDump { verdict: Verdict::new(ctx, scene, comparison, Vec::new()), layers, account });
        self.shows_heat_map = true;
        self.marked = None;
    }

    pub fn into_dump(self) -> Option<Dump> {
        self.dump.map(|shown| Dump { comparison: shown.verdict.comparison, account: shown.account })
    }

    /// The dump, while the window shows its view. The picks are then compared with it, and not with the GPU.
    pub fn pinned_dump(&self, state: &State) -> Option<&ShownDump> {
        self.dump.as_ref().filter(|_| state.pinned.is_some())
    }

    /// What the picks are compared with.
    pub fn source(&self, state: &State) -> &'static str {
        if self.pinned_dump(state).is_some() { "Dump" } else { "GPU" }
    }

    /// The comparison of what is on screen, if there is one yet.
    pub fn verdict(&self, state: &State) -> Option<&Verdict> {
        if let Some(dump) = self.pinned_dump(state) {
            return Some(&dump.verdict);
        }
        let Judged { verdict, revision, .. } = self.whole_view.as_ref()?;
        let is_current = *revision == state.world.revision && state.view.as_ref() == Some(&verdict.comparison.view);
        is_current.then_some(verdict)
    }

    /// The answers for the cursor's pixel as it is drawn now, once they have arrived.
    pub fn under_cursor(&self, state: &State) -> Option<Answers> {
        let Some(dump) = self.pinned_dump(state) else {
            let (asked, answers) = self.answered.as_ref()?;
            return (*asked == self.asked(state)?).then_some(*answers);
        };
        // The dump has a size of its own.
        let dump_size = dump.verdict.comparison.view.extent();
        let pixel = (state.hover.pixel? / state.view.as_ref()?.extent() * dump_size).floor();
        Some(dump.verdict.answers((pixel.y * dump_size.x + pixel.x) as usize))
    }

    fn asked(&self, state: &State) -> Option<Asked> {
        Some(Asked {
            pixel: state.hover.pixel?,
            view: state.view.clone()?,
            revision: state.world.revision,
            spheres: state.spheres,
            shader_changes: self.shader_changes,
        })
    }

    /// A slider can move geometry just as an edit can.
    pub fn check_if_changed(&mut self, settings: &Settings) {
        if self.checked_settings != *settings {
            self.checked_settings = settings.clone();
            self.check_next_frame();
        }
    }

    pub fn check_next_frame(&mut self) {
        self.wants_check = true;
        self.shader_changes += 1;
    }

    pub fn is_waiting(&self) -> bool {
        self.probe.is_some() || self.reading.is_some()
    }

    /// Takes in what has arrived.
    pub fn collect(&mut self, ctx: &egui::Context, gpu: &Gpu, state: &State) {
        if let Some(probe) = self.probe.take_if(|probe| probe.readback.is_ready()) {
            let gpu = gpu.clone();
            self.classifying.start(ctx, move || probe.answers(&gpu));
        }
        if let Some(answered) = self.classifying.finished() {
            self.answered = answered;
        }
        if let Some(reading) = self.reading.take_if(|reading| reading.readback.is_ready()) {
            let own_ctx = ctx.clone();
            let gpu = gpu.clone();
            self.judging.start(ctx, move || reading.judge(&own_ctx, &gpu));
        }
        if let Some(judged) = self.judging.finished().flatten() {
            if judged.is_check {
                self.warn_of(&judged.verdict, state.spheres);
            }
            self.whole_view = Some(judged);
        }
    }

    fn warn_of(&mut self, verdict: &Verdict, spheres: Spheres) {
        let summary = &verdict.comparison.summary;
        // Faceted spheres differ from the picks with any shaders, and so do the blocks of edge pixels along their rims.
        let wrong = if spheres == Spheres::Faceted && verdict.sphere_gap.pixels > 0 {
            summary.mismatches() - verdict.sphere_gap.pixels
        } else {
            summary.mismatches() + summary.edge_blocks
        };
        self.warning = (wrong > 0).then(|| format!("with these shaders, {wrong} pixels no longer match the picks"));
        if let Some(warning) = &self.warning {
            log(&format!("warning: {warning}"));
        }
    }

    /// Starts the readbacks that the frame just drawn calls for. None starts during a drag, since holding on to
    /// the scene would make each step of the drag copy it.
    pub fn request(&mut self, gpu: &Gpu, canvas: &Canvas, state: &State, is_new_scene: bool) {
        self.drawings += u64::from(is_new_scene);
        if !state.is_dragging() {
            self.request_pixel(gpu, canvas, state);
            self.request_whole_view(gpu, canvas, state);
        }
    }

    fn request_pixel(&mut self, gpu: &Gpu, canvas: &Canvas, state: &State) {
        if self.probe.is_none()
            && !self.classifying.is_running()
            && let Some(asked) = self.asked(state)
            && self.probed.update(Probed { drawing: self.drawings, asked: asked.clone() })
        {
            let readback = canvas.read(gpu, Some(asked.pixel));
            self.probe = Some(Probe { readback, asked, world: Snapshot::of(&state.world) });
        }
    }

    fn request_whole_view(&mut self, gpu: &Gpu, canvas: &Canvas, state: &State) {
        let shows_own_heat_map = self.shows_heat_map && self.pinned_dump(state).is_none();
        let is_wanted = self.wants_check || (shows_own_heat_map && self.last_read != self.drawings);
        let is_busy = self.reading.is_some() || self.judging.is_running();
        if is_wanted && !is_busy {
            let world = Snapshot::of(&state.world);
            self.reading = Some(Reading { readback: canvas.read(gpu, None), world, is_check: self.wants_check });
            self.last_read = self.drawings;
            self.wants_check = false;
        }
    }

    pub fn switch_heat_map(&mut self) {
        self.shows_heat_map = !self.shows_heat_map;
        self.marked = None;
    }

    /// Moves the mark by `steps` among the worst pixels. With none marked, it goes to the very worst.
    pub fn mark_worst(&mut self, state: &State, steps: isize) {
        let count = self.verdict(state).map_or(WORST, |verdict| verdict.worst.len()).max(1);
        self.marked = Some(self.marked.map_or(0, |place| (place as isize + steps).rem_euclid(count as isize) as usize));
        self.shows_heat_map = true;
    }
}
