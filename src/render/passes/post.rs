//! The user's post-process, if there is one. It takes the scene's linear light, and gives sRGB over the background.
//!
//! It runs for each sample of the refined picture too, so what it draws has smooth edges.

use wgpu::TextureView;

use super::{inputs::StepInputs, objects, scene::ScenePass};
use crate::render::{
    Latest, Show,
    instances::Instances,
    recorder::{Attach, Recorder},
    shaders::{Pipe, Step},
    targets::{self, SceneTargets, Source, Targets},
};

/// All that the pass depends on.
#[derive(PartialEq)]
struct Key {
    /// The version of the scene pass.
    scene: u64,
    inputs: StepInputs,
}

#[derive(Default)]
pub(in crate::render) struct PostPass {
    drawn: Latest<Key>,
}

impl PostPass {
    /// Grows each time that the scene or its post-process changes.
    pub fn version(&self) -> u64 {
        self.drawn.version()
    }

    pub fn update(&mut self, recorder: &mut Recorder, targets: &Targets, scene: &ScenePass) {
        if self.drawn.update(Key { scene: scene.version(), inputs: StepInputs::of(Step::Post, recorder) }) {
            process(recorder, targets, scene.instances(), &targets.scene);
        }
    }
}

/// The views of buffers show them as they are.
fn applies(recorder: &Recorder) -> bool {
    recorder.shaders.has(Pipe::Post) && recorder.frame.show.is_shaded()
}

/// The colour that the later passes take.
pub(super) fn outcome<'a>(recorder: &Recorder, drawn: &'a SceneTargets) -> &'a Source {
    drawn.processed.get().filter(|_| applies(recorder)).unwrap_or(&drawn.color)
}

/// `instances` have been drawn into `drawn`, through the recorder's camera.
pub(super) fn process(recorder: &mut Recorder, targets: &Targets, instances: &Instances, drawn: &SceneTargets) {
    if applies(recorder) {
        let processed = drawn.processed.get_or_init(|| Source::new(recorder.gpu, targets::COLOR, &drawn.ids));
        draw(recorder, targets, instances, drawn, &processed.view);
    }
}

pub(super) fn draw(
    recorder: &mut Recorder,
    targets: &Targets,
    instances: &Instances,
    drawn: &SceneTargets,
    into: &TextureView,
) {
    let normals =
        if recorder.shaders.post_reads_normals() { normals(recorder, targets, instances) } else { &drawn.color };
    let mut pass = recorder.begin("post-process", &[Attach::Clear(into)], None, Some(&drawn.color.group));
    pass.set_bind_group(2, &normals.group, &[]);
    recorder.screen(&mut pass, Pipe::Post, 0);
}

/// The scene's shaders write only colour and ids, but as their colour they can write normals.
fn normals<'a>(recorder: &mut Recorder, targets: &'a Targets, instances: &Instances) -> &'a Source {
    let spare = targets.spare(recorder.gpu);
    let show = std::mem::replace(&mut recorder.camera.show, Show::Normals as u32);
    objects::draw_nearest(recorder, "normals", instances, &spare.color.view, spare);
    recorder.camera.show = show;
    &spare.color
}
