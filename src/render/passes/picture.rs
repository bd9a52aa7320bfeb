//! The picture: the scene with smoothed edges over the background, or a view for debugging, and then the selection's
//! outline.

use super::{
    inputs::LiveInputs,
    outline::{Mark, Outline},
    refine::RefinePass,
    scene::ScenePass,
};
use crate::{
    render::{
        Latest, Shaders, Show,
        recorder::{Attach, Recorder},
        shaders::Pipe,
        targets::Targets,
    },
    world::Selection,
};

/// All that the pass depends on. It also draws again when there is time for a smoother outline.
#[derive(PartialEq)]
struct Key {
    /// The version of the scene pass.
    scene: u64,
    /// How many samples the refined colour has.
    samples: u32,
    /// The revision of the selection.
    selection: Option<u64>,
    shaders: Shaders,
    live: LiveInputs,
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

    pub fn update(&mut self, recorder: &mut Recorder, targets: &Targets, scene: &ScenePass, refine: &RefinePass) {
        let frame = recorder.frame;
        let key = Key {
            scene: scene.version(),
            samples: refine.shown(),
            selection: frame.selection.map(Selection::revision),
            shaders: recorder.shaders.clone(),
            live: LiveInputs::read_by(recorder.shaders, frame),
        };
        let can_improve = !self.is_finished() && frame.effort.redraws;
        if !self.drawn.update(key) && !can_improve {
            return;
        }
        self.version += 1;
        let pipe = match frame.show {
            Show::Shaded | Show::Wireframe => Pipe::Resolve,
            Show::Depth | Show::Normals | Show::Ids | Show::Stencil => Pipe::Buffers,
        };
        let color = refine.best(targets);
        let mut pass = recorder.begin("resolve", &[Attach::Clear(&targets.picture)], None, Some(&color.source.group));
        recorder.screen(&mut pass, pipe, color.has_smooth_edges.into());
        drop(pass);

        let selected = frame.selection.into_iter().flat_map(Selection::indices).copied();
        self.outline = Outline::draw(recorder, targets, Mark::Selected, selected);
    }
}
