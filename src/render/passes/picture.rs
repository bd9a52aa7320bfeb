//! The picture: the scene with smoothed edges over the background, or a view for debugging, and then the selection's
//! outline.

use super::{
    inputs::LiveInputs,
    outline::{Mark, Outline},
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

/// All that the pass depends on.
#[derive(PartialEq)]
struct Key {
    /// The version of the scene pass.
    scene: u64,
    /// The revision of the selection.
    selection: Option<u64>,
    shaders: Shaders,
    live: LiveInputs,
}

#[derive(Default)]
pub(in crate::render) struct PicturePass {
    drawn: Latest<Key>,
    outline: Outline,
}

impl PicturePass {
    /// Grows each time that the pass draws.
    pub fn version(&self) -> u64 {
        self.drawn.version()
    }

    pub fn update(&mut self, recorder: &mut Recorder, targets: &Targets, scene: &ScenePass) {
        let frame = recorder.frame;
        let key = Key {
            scene: scene.version(),
            selection: frame.selection.map(Selection::revision),
            shaders: recorder.shaders.clone(),
            live: LiveInputs::read_by(recorder.shaders, frame),
        };
        if !self.drawn.update(key) {
            return;
        }
        let pipe = match frame.show {
            Show::Shaded | Show::Wireframe => Pipe::Resolve,
            Show::Depth | Show::Normals | Show::Ids | Show::Stencil => Pipe::Buffers,
        };
        let mut pass = recorder.begin("resolve", &[Attach::Clear(&targets.picture)], None, Some(&targets.scene.color.group));
        recorder.screen(&mut pass, pipe, 0);
        drop(pass);

        let selected = frame.selection.into_iter().flat_map(Selection::indices).copied();
        self.outline.draw(recorder, targets, Mark::Selected, selected);
    }
}
