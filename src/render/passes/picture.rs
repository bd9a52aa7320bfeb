//! The picture: the scene with smoothed edges over the background, or a view for debugging, and then the selection's
//! outline.

use wgpu::TextureView;

use super::{
    inputs::StepInputs,
    outline::{Mark, Outline},
    refine::RefinePass,
};
use crate::{
    render::{
        Latest,
        recorder::{Attach, Recorder},
        shaders::{Pipe, Step},
        targets::Targets,
    },
    world::Selection,
};

/// All that the pass depends on. It also draws again when there is time for a smoother outline.
#[derive(PartialEq)]
struct Key {
    /// The version of the refinement, which follows that of the scene.
    refine: u64,
    /// How many samples the refined colour has.
    samples: u32,
    /// The revision of the selection.
    selection: Option<u64>,
    inputs: StepInputs,
    /// They count only while something is selected.
    outline_inputs: Option<StepInputs>,
}

#[derive(Default)]
pub(in crate::render) struct PicturePass {
    drawn: Latest<Key>,
    outline: Option<Outline>,
    version: u64,
}

impl PicturePass {
    /// Grows each time that the pass draws.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn is_finished(&self) -> bool {
        self.outline.is_none_or(|outline| outline.is_finished)
    }

    pub fn update(&mut self, recorder: &mut Recorder, targets: &Targets, refine: &RefinePass) {
        let frame = recorder.frame;
        let key = Key {
            refine: refine.version(),
            samples: refine.shown(),
            selection: frame.selection.map(Selection::revision),
            inputs: StepInputs::of(Step::Resolve, recorder),
            outline_inputs: Mark::Selected.objects(frame).next().map(|_| StepInputs::of(Step::Outline, recorder)),
        };
        let can_improve = !self.is_finished() && frame.effort.redraws;
        if !self.drawn.update(key) && !can_improve {
            return;
        }
        self.version += 1;
        resolve(recorder, targets, refine, &targets.picture);
        self.outline = Outline::draw(recorder, targets, Mark::Selected, &targets.picture);
    }
}

pub(super) fn resolve(recorder: &mut Recorder, targets: &Targets, refine: &RefinePass, into: &TextureView) {
    let pipe = if recorder.frame.show.is_shaded() { Pipe::Resolve } else { Pipe::Buffers };
    let color = refine.best(recorder, targets);
    let mut pass = recorder.begin("resolve", &[Attach::Clear(into)], None, Some(&color.source.group));
    recorder.screen(&mut pass, pipe, color.has_smooth_edges.into());
}
