//! The scene: colour, ids and depth. What is opaque is drawn first, and then what is see-through, once for its
//! colour from back to front and once for its ids and depth.
//!
//! Those are render passes of their own because OpenGL 3.3 cannot blend one target and leave another alone.

use std::sync::Arc;

use wgpu::{BindGroup, RenderPass};

use super::{
    inputs::{Content, LiveInputs},
    shadow::ShadowPass,
};
use crate::{
    pick::View,
    render::{
        Latest, Show,
        instances::{Batch, Instances, objects_in_view},
        interface::Camera,
        meshes::Piece,
        recorder::{Attach, Purpose, Recorder},
        targets::Targets,
    },
};

/// With more see-through instances than this, they are drawn by mesh and not one by one in order.
const MAX_SORTED: usize = 4096;

/// All that the pass depends on. The shadow map follows from `content`.
#[derive(PartialEq)]
struct Key {
    content: Content,
    view: View,
    camera: Camera,
    live: LiveInputs,
}

#[derive(Default)]
pub(in crate::render) struct ScenePass {
    drawn: Latest<Key>,
    instances: Instances,
}

/// One instance of a piece that is see-through.
struct Blended {
    /// A batch of just that instance.
    batch: Batch,
    pieces: Arc<[Piece]>,
    piece: usize,
    depth: f32,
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

    /// Returns whether it drew.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        content: Content,
        shadow: &ShadowPass,
    ) -> bool {
        let frame = recorder.frame;
        let live = LiveInputs::read_by_scene(recorder.shaders, frame);
        let is_stale = self.drawn.update(Key { content, view: frame.view.clone(), camera: recorder.camera, live });
        if is_stale {
            self.instances.update(recorder.gpu, frame, frame.view, objects_in_view(frame, frame.view));
            let inputs = Some(&shadow.group);
            self.draw_opaque(recorder, targets, inputs);
            self.draw_blended(recorder, targets, inputs);
            if frame.show == Show::Wireframe {
                let mut pass = begin_over(recorder, targets, inputs);
                recorder.objects(&mut pass, &self.instances, Purpose::Wireframe);
            }
        }
        is_stale
    }

    fn draw_opaque(&self, recorder: &mut Recorder, targets: &Targets, inputs: Option<&BindGroup>) {
        let colors = [Attach::Clear(&targets.scene.view), Attach::Clear(&targets.ids)];
        let mut pass = recorder.begin("scene", &colors, Some(Attach::Clear(&targets.depth)), inputs);
        recorder.objects(&mut pass, &self.instances, Purpose::Opaque);
    }

    fn draw_blended(&self, recorder: &mut Recorder, targets: &Targets, inputs: Option<&BindGroup>) {
        let sorted = self.blended_from_back_to_front(recorder);
        if sorted.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let mut pass = begin_over(recorder, targets, inputs);
        match sorted {
            Some(sorted) => {
                for Blended { batch, pieces, piece, .. } in sorted {
                    recorder.piece(&mut pass, &self.instances, &batch, &pieces[piece], Purpose::BlendedColor);
                }
            }
            None => recorder.objects(&mut pass, &self.instances, Purpose::BlendedColor),
        }
        drop(pass);

        // The colour that comes with the ids is not wanted. It goes to the picture, which is drawn afresh next.
        let colors = [Attach::Clear(&targets.picture), Attach::Keep(&targets.ids)];
        let mut pass = recorder.begin("scene", &colors, Some(Attach::Keep(&targets.depth)), inputs);
        recorder.objects(&mut pass, &self.instances, Purpose::BlendedIds);
    }

    /// All that is see-through, or `None` if that is too much to sort.
    fn blended_from_back_to_front(&self, recorder: &mut Recorder) -> Option<Vec<Blended>> {
        let mut blended = Vec::new();
        for batch in &self.instances.batches {
            let pieces = recorder.pieces(batch, Purpose::BlendedColor);
            for piece in (0..pieces.len()).filter(|&piece| pieces[piece].is_blended) {
                if blended.len() + batch.range.len() > MAX_SORTED {
                    return None;
                }
                blended.extend(batch.range.clone().map(|instance| Blended {
                    batch: Batch { key: batch.key, range: instance..instance + 1 },
                    pieces: pieces.clone(),
                    piece,
                    depth: self.instances.depth_of(instance, pieces[piece].centre),
                }));
            }
        }
        blended.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        Some(blended)
    }
}

/// Begins a render pass that adds colour to what is drawn already.
fn begin_over(recorder: &mut Recorder, targets: &Targets, inputs: Option<&BindGroup>) -> RenderPass<'static> {
    recorder.begin("scene", &[Attach::Keep(&targets.scene.view)], Some(Attach::Keep(&targets.depth)), inputs)
}
