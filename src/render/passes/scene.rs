//! The scene: colour, ids and depth, at the centre of each pixel.

use super::{
    inputs::{Content, StepInputs},
    objects,
};
use crate::{
    pick::View,
    render::{
        Detail, Latest, instances::Instances, interface::Camera, recorder::Recorder, shaders::Step, targets::Targets,
    },
};

/// All that the pass depends on. The shadow map follows from `content` and `shadow_code`.
#[derive(PartialEq)]
struct Key {
    content: Content,
    view: View,
    camera: Camera,
    detail: Detail,
    shadow_code: u64,
    inputs: StepInputs,
}

#[derive(Default)]
pub(in crate::render) struct ScenePass {
    drawn: Latest<Key>,
    instances: Option<Instances>,
}

impl ScenePass {
    /// Grows each time that the pass draws.
    pub fn version(&self) -> u64 {
        self.drawn.version()
    }

    /// The view that the pass last drew.
    pub fn view(&self) -> Option<&View> {
        self.drawn.get().map(|key| &key.view)
    }

    /// What the pass last drew, which can be drawn again.
    pub(super) fn instances(&self) -> &Instances {
        self.instances.as_ref().expect("the scene is drawn before the passes that follow it")
    }

    /// Returns whether it drew.
    pub fn update(&mut self, recorder: &mut Recorder, targets: &Targets, content: &Content) -> bool {
        let frame = recorder.frame;
        let key = Key {
            content: content.clone(),
            view: frame.view.clone(),
            camera: recorder.camera,
            detail: frame.detail,
            shadow_code: recorder.shaders.fingerprint(Step::Shadow),
            inputs: StepInputs::of(Step::Scene, recorder),
        };
        let is_stale = self.drawn.update(key);
        if is_stale {
            let instances = self.instances.insert(recorder.instances_in(frame.view));
            objects::draw(recorder, "scene", instances, &targets.scene, targets.waste(recorder.gpu));
        }
        is_stale
    }
}
