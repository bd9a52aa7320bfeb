//! The picks against the GPU while the window runs: under the cursor, and over the whole view.
//!
//! No frame waits for a readback. Each is kept with the scene and the view that it was drawn from.

use std::sync::Arc;

use glam::DVec2;

use super::{State, job::Job, log};
use crate::{
    pick::{Scene, View},
    render::{Canvas, Gpu, Readback, Settings, Spheres, replace},
    verify::{Class, Comparison, DECADES, DepthReport, Drawn, SphereGap, classify},
};

const WORST: usize = 50;

/// Both answers for one pixel. An object is an index, and a miss has none.
#[derive(Clone, Copy)]
pub(super) struct Answers {
    pub cpu: (Option<usize>, f64),
    pub gpu: (Option<usize>, f64),
    pub class: Class,
}

/// A whole view, compared.
pub(super) struct Verdict {
    pub comparison: Comparison,
    pub histogram: [usize; DECADES],
    pub worst: Vec<usize>,
    pub heat_map: egui::TextureHandle,
    pub sphere_gap: SphereGap,
    /// A dump has none.
    ids: Vec<u32>,
    /// The revision of the world.
    world: u64,
}

impl Verdict {
    pub fn new(ctx: &egui::Context, scene: &Scene, comparison: Comparison, ids: Vec<u32>, world: u64) -> Self {
        let [width, height] = comparison.view.size.map(|side| side as usize);
        // A dump may be larger than any texture.
        let (step, full) =
            (width.max(height).div_ceil(ctx.input(|input| input.max_texture_side)), comparison.heat_map());
        let rows = full.as_chunks::<3>().0.chunks(width).step_by(step);
        let rgb: Vec<u8> = rows.flat_map(|row| row.iter().step_by(step)).flatten().copied().collect();
        let image = egui::ColorImage::from_rgb([width, height].map(|side| side.div_ceil(step)), &rgb);
        let heat_map = ctx.load_texture("heat map", image, egui::TextureOptions::NEAREST);
        let (histogram, worst) = (comparison.histogram(), comparison.worst(WORST));
        Self { sphere_gap: SphereGap::of(scene, &comparison, &ids), comparison, histogram, worst, heat_map, ids, world }
    }

    pub fn answers(&self, index: usize) -> Answers {
        let Comparison { picks, drawn, classes, .. } = &self.comparison;
        let object = |id: Option<&u32>| (*id? as usize).checked_sub(1);
        let cpu = (picks.object_at(index), picks.distances[index]);
        Answers { cpu, gpu: (object(self.ids.get(index)), drawn[index]), class: classes[index] }
    }
}

#[derive(Default)]
pub(super) struct Compare {
    pub shows_heat_map: bool,
    /// Which of the worst pixels is marked.
    pub marked: Option<usize>,
    /// Another renderer's depth, with the view to pin for it.
    pub dump: Option<(Verdict, DepthReport, View)>,
    /// Set if the last shader edit parted the picture from the picks.
    pub warning: Option<String>,
    /// Under the cursor.
    answers: Option<Answers>,
    own: Option<Verdict>,
    /// Counts the times that the scene was drawn.
    drawings: u64,
    probed: Option<(u64, DVec2)>,
    probe: Option<(Readback, DVec2, Arc<Scene>)>,
    verified: u64,
    wants_check: bool,
    /// Those of the last check.
    settings: Settings,
    /// Each with whether it follows a shader edit.
    reading: Option<(Readback, Arc<Scene>, u64, bool)>,
    job: Job<Option<(Verdict, bool)>>,
}

impl Compare {
    /// The comparison of what is on screen, if there is one yet.
    pub fn verdict(&self, state: &State) -> Option<&Verdict> {
        match &self.dump {
            Some((dump, ..)) if state.pinned.is_some() => Some(dump),
            _ => self
                .own
                .as_ref()
                .filter(|own| Some(&own.comparison.view) == state.view.as_ref() && own.world == state.world.revision),
        }
    }

    /// Whose depth the picks are compared with, and both answers under the cursor.
    pub fn under_cursor(&self, state: &State) -> (&'static str, Option<Answers>) {
        let Some((dump, ..)) = self.dump.as_ref().filter(|_| state.pinned.is_some()) else {
            return ("GPU", self.answers);
        };
        let own = &dump.comparison.view;
        let place = state
            .hover
            .pixel
            .zip(state.view.as_ref())
            .map(|(pixel, view)| (pixel / view.extent() * own.extent()).floor());
        ("Dump", place.map(|place| dump.answers((place.y * own.extent().x + place.x) as usize)))
    }

    /// A slider can move geometry just as an edit can.
    pub fn check_if_changed(&mut self, settings: &Settings) {
        self.wants_check |= replace(&mut self.settings, settings.clone());
    }

    pub fn check_next_frame(&mut self) {
        self.wants_check = true;
    }

    pub fn is_waiting(&self) -> bool {
        self.probe.is_some() || self.reading.is_some()
    }

    /// Takes in what has arrived.
    pub fn collect(&mut self, ctx: &egui::Context, gpu: &Gpu, state: &State) {
        if let Some((readback, pixel, scene)) = self.probe.take_if(|(readback, ..)| readback.is_ready()) {
            self.answers = readback.wait(gpu).ok().map(|capture| {
                let (view, id, t) = (&capture.view, capture.ids[0], capture.distances[0]);
                let (ray, hit) = (view.ray_through(pixel), scene.pick(view, pixel));
                let cpu = hit.map_or((None, f64::INFINITY), |hit| (Some(hit.object().index()), hit.t()));
                let object = (id as usize).checked_sub(1);
                let class = classify(&scene.query(), view, pixel, Drawn::in_frame(view, &ray, object, t));
                Answers { cpu, gpu: (object, t), class }
            });
        }
        self.answers.take_if(|_| state.hover.pixel.is_none() || state.is_dragging());
        if let Some((readback, scene, world, is_check)) = self.reading.take_if(|(readback, ..)| readback.is_ready()) {
            let (own_ctx, gpu) = (ctx.clone(), gpu.clone());
            self.job.start(ctx, move || {
                let capture = readback.wait(&gpu).ok()?;
                let comparison = Comparison::of_frame(&scene.query(), &capture.view, &capture.ids, &capture.distances);
                Some((Verdict::new(&own_ctx, &scene, comparison, capture.ids, world), is_check))
            });
        }
        if let Some((verdict, is_check)) = self.job.finished().flatten() {
            if is_check {
                let summary = &verdict.comparison.summary;
                let on_facets = if state.spheres == Spheres::Faceted { verdict.sphere_gap.pixels } else { 0 };
                let unjudged = if on_facets == 0 { summary.edge_blocks } else { 0 };
                let wrong = summary.mismatches() - on_facets + unjudged;
                self.warning =
                    (wrong > 0).then(|| format!("with these shaders, {wrong} pixels no longer match the picks"));
                self.warning.iter().for_each(|warning| log(&format!("warning: {warning}")));
            }
            self.own = Some(verdict);
        }
    }

    /// Starts the readbacks that the frame just drawn calls for. None starts during a drag, since holding on to
    /// the scene would make each step of the drag copy it.
    pub fn request(&mut self, gpu: &Gpu, canvas: &Canvas, state: &State, is_new_scene: bool) {
        self.drawings += u64::from(is_new_scene);
        if state.is_dragging() {
            return;
        }
        if self.probe.is_none() && replace(&mut self.probed, state.hover.pixel.map(|pixel| (self.drawings, pixel))) {
            self.probe =
                state.hover.pixel.map(|pixel| (canvas.read(gpu, Some(pixel)), pixel, state.world.scene.clone()));
        }
        let is_stale =
            self.shows_heat_map && self.verified != self.drawings && !(self.dump.is_some() && state.pinned.is_some());
        if (is_stale || self.wants_check) && self.reading.is_none() && !self.job.is_running() {
            self.reading =
                Some((canvas.read(gpu, None), state.world.scene.clone(), state.world.revision, self.wants_check));
            (self.verified, self.wants_check) = (self.drawings, false);
        }
    }

    /// Marks the next of the worst pixels, or the one before.
    pub fn step(&mut self, state: &State, back: bool) {
        let count = self.verdict(state).map_or(WORST, |verdict| verdict.worst.len()).max(1);
        self.marked = Some(self.marked.map_or(0, |at| (at + if back { count - 1 } else { 1 }) % count));
        self.shows_heat_map = true;
    }
}
