//! The refined colour: the mean of many samples of each pixel, each with its own share of the ambient occlusion.
//!
//! A sample draws the objects again, through a camera that is shifted within the pixel, into targets of its own. So the
//! scene's ids and depth stay those of the pixels' centres.

use super::{
    inputs::{Content, StepInputs},
    objects,
    post::{self, PostPass},
    scene::ScenePass,
};
use crate::render::{
    Detail, Latest, jitter,
    recorder::{Attach, Recorder},
    shaders::{Pipe, Step},
    targets::{self, SceneTargets, Source, Targets},
};

/// The mean is shown after each this many samples. Fewer would not lie evenly about the pixel's centre.
const SAMPLES_PER_SHOWING: u32 = 4;

/// All that the pass depends on.
#[derive(PartialEq)]
struct Key {
    /// The version of the post-process, which follows that of the scene.
    post: u64,
    inputs: StepInputs,
}

#[derive(Default)]
pub(in crate::render) struct RefinePass {
    started: Latest<Key>,
    taken: u32,
    wanted: u32,
    /// Whether the samples lie apart, and not all at the pixel's centre.
    is_jittered: bool,
    /// These are made when they are first needed.
    mean: Option<Source>,
    sample: Option<SceneTargets>,
}

/// The colour that a picture is made from.
pub(super) struct Refined<'a> {
    pub source: &'a Source,
    pub has_smooth_edges: bool,
}

impl RefinePass {
    /// Grows each time that the samples start again.
    pub fn version(&self) -> u64 {
        self.started.version()
    }

    pub fn is_finished(&self) -> bool {
        self.taken == self.wanted
    }

    /// The number of samples, as far as it is worth a new picture.
    pub(super) fn shown(&self) -> u32 {
        if self.is_finished() { self.taken } else { self.taken - self.taken % SAMPLES_PER_SHOWING }
    }

    pub(super) fn best<'a>(&'a self, recorder: &Recorder, targets: &'a Targets) -> Refined<'a> {
        match &self.mean {
            Some(mean) if self.shown() > 0 => Refined { source: mean, has_smooth_edges: self.is_jittered },
            _ => Refined { source: post::outcome(recorder, &targets.scene), has_smooth_edges: false },
        }
    }

    /// Returns how many samples it took.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        content: &Content,
        scene: &ScenePass,
        post: &PostPass,
    ) -> u32 {
        let frame = recorder.frame;
        if self.started.update(Key { post: post.version(), inputs: StepInputs::of(Step::Refine, recorder) }) {
            let is_refined = frame.show.is_shaded() && frame.detail == Detail::Full;
            self.wanted = if is_refined { content.samples } else { 0 };
            self.taken = 0;
        }
        let is_jittered = frame.effort.redraws && self.wanted > 1;
        if frame.effort.samples > 0 && !self.is_finished() && is_jittered != self.is_jittered {
            self.is_jittered = is_jittered;
            self.taken = 0;
        }
        let count = frame.effort.samples.min(self.wanted - self.taken);
        for _ in 0..count {
            self.take_sample(recorder, targets, scene);
        }
        count
    }

    fn take_sample(&mut self, recorder: &mut Recorder, targets: &Targets, scene: &ScenePass) {
        let gpu = recorder.gpu;
        let centred = recorder.camera;
        let mut drawn = &targets.scene;
        if self.is_jittered {
            drawn = self.sample.get_or_insert_with(|| targets.like_scene(gpu));
            recorder.camera = jitter::camera(&centred, self.taken, self.wanted);
            objects::draw(recorder, "refine", scene.instances(), drawn, targets.waste(gpu));
            post::process(recorder, targets, scene.instances(), drawn);
        }
        let source = post::outcome(recorder, drawn);
        let mean = self.mean.get_or_insert_with(|| Source::new(gpu, targets::HALF_FLOATS, &targets.scene.ids));
        let target = if self.taken == 0 { Attach::Clear(&mean.view) } else { Attach::Keep(&mean.view) };
        let mut pass = recorder.begin("refine", &[target], None, Some(&source.group));
        let share = 1.0 / f64::from(self.taken + 1);
        pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
        recorder.screen(&mut pass, Pipe::Refine, self.taken);
        recorder.camera = centred;
        self.taken += 1;
    }
}
