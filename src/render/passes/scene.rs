//! The scene: colour, ids and depth. What is opaque is drawn first, and then what is see-through, once for its
//! colour from back to front and once for its ids and depth.
//!
//! Those are render passes of their own because OpenGL 3.3 cannot blend one target and leave another alone.

use std::sync::Arc;

use wgpu::{BindGroup, RenderPass, TextureView};

use super::{
    inputs::{Content, LiveInputs},
    shadow::ShadowPass,
};
use crate::{
    pick::View,
    render::{
        Detail, Latest, Show,
        instances::{Batch, Instances},
        interface::Camera,
        meshes::Piece,
        recorder::{Attach, Purpose, Recorder},
        targets::{SceneTargets, Targets},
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
    detail: Detail,
    live: LiveInputs,
}

#[derive(Default)]
pub(in crate::render) struct ScenePass {
    drawn: Latest<Key>,
    objects: Option<Objects>,
}

/// What the pass last drew, which can be drawn again.
pub(super) struct Objects {
    instances: Instances,
    shadow_map: BindGroup,
}

/// One instance of a piece that is see-through.
struct Blended {
    /// A batch of just that instance.
    batch: Batch,
    pieces: Arc<[Piece]>,
    piece: usize,
    depth: f64,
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

    pub(super) fn objects(&self) -> Option<&Objects> {
        self.objects.as_ref()
    }

    /// Returns whether it drew.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        content: &Content,
        shadow: &ShadowPass,
    ) -> bool {
        let frame = recorder.frame;
        let live = LiveInputs::read_by_scene(recorder.shaders, frame);
        let key = Key {
            content: content.clone(),
            view: frame.view.clone(),
            camera: recorder.camera,
            detail: frame.detail,
            live,
        };
        let is_stale = self.drawn.update(key);
        if is_stale {
            let objects = Objects { instances: recorder.instances_in(frame.view), shadow_map: shadow.group.clone() };
            self.objects.insert(objects).draw(recorder, "scene", &targets.scene, &targets.rows.view);
        }
        is_stale
    }
}

impl Objects {
    /// The time is listed under `name`. `spare` is a colour target that may be overwritten.
    pub fn draw(&self, recorder: &mut Recorder, name: &'static str, targets: &SceneTargets, spare: &TextureView) {
        let SceneTargets { color, ids, depth } = targets;
        let begin = |recorder: &mut Recorder, colors: &[Attach], depth: Attach| {
            recorder.begin(name, colors, Some(depth), Some(&self.shadow_map))
        };
        let mut pass = begin(recorder, &[Attach::Clear(&color.view), Attach::Clear(ids)], Attach::Clear(depth));
        recorder.objects(&mut pass, &self.instances, Purpose::Opaque);
        drop(pass);

        let sorted = self.blended_from_back_to_front(recorder);
        if !sorted.as_ref().is_some_and(Vec::is_empty) {
            let mut pass = begin(recorder, &[Attach::Keep(&color.view)], Attach::Keep(depth));
            self.blend(recorder, &mut pass, sorted);
            drop(pass);
            // The colour that comes with the ids is not wanted.
            let mut pass = begin(recorder, &[Attach::Clear(spare), Attach::Keep(ids)], Attach::Keep(depth));
            recorder.objects(&mut pass, &self.instances, Purpose::BlendedIds);
        }
        if recorder.frame.show == Show::Wireframe {
            let mut pass = begin(recorder, &[Attach::Keep(&color.view)], Attach::Keep(depth));
            recorder.objects(&mut pass, &self.instances, Purpose::Wireframe);
        }
    }

    fn blend(&self, recorder: &mut Recorder, pass: &mut RenderPass, sorted: Option<Vec<Blended>>) {
        let Some(sorted) = sorted else { return recorder.objects(pass, &self.instances, Purpose::BlendedColor) };
        for Blended { batch, pieces, piece, .. } in sorted {
            recorder.piece(pass, &self.instances, &batch, &pieces[piece], Purpose::BlendedColor);
        }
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
                blended.extend(batch.one_by_one().map(|batch| Blended {
                    depth: self.instances.depth_of(&batch, pieces[piece].centre),
                    batch,
                    pieces: pieces.clone(),
                    piece,
                }));
            }
        }
        blended.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        Some(blended)
    }
}
