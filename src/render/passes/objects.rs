//! Draws objects, with their colour, ids and depth. Clouds are drawn first, and lit while they are alone. Then comes what
//! is opaque, and then what is see-through, once for its colour from back to front and once for its ids and depth.
//!
//! Those are render passes of their own because OpenGL 3.3 cannot blend one target and leave another alone.

use std::sync::Arc;

use wgpu::{RenderPass, TextureView};

use crate::pick::Primitive;
use crate::render::{
    Show,
    instances::{Batch, Instances, Placed},
    meshes::Piece,
    recorder::{Attach, Purpose, Recorder},
    shaders::Pipe,
    targets::{SceneTargets, screen_group},
};

/// With more see-through instances than this, they are drawn by mesh and not one by one in order.
const MAX_SORTED: usize = 4096;

/// One instance of a piece that is see-through.
struct Blended {
    /// A batch of just that instance.
    batch: Batch,
    pieces: Arc<[Piece]>,
    piece: usize,
    depth: f64,
}

/// The time is listed under `name`. `waste` is a colour target that may be overwritten.
pub(super) fn draw(
    recorder: &mut Recorder,
    name: &'static str,
    instances: &Instances,
    into: &SceneTargets,
    waste: &TextureView,
) {
    let SceneTargets { color, ids, depth, .. } = into;
    let is_cloud = |batch: &Batch| recorder.marks(batch).is_some_and(|marks| marks.primitive() == Primitive::Point);
    let has_clouds = instances.batches.iter().any(is_cloud);
    let mut pass = begin(recorder, name, &[Attach::Clear(&color.view), Attach::Clear(ids)], Attach::Clear(depth));
    if has_clouds {
        recorder.objects(&mut pass, instances, Purpose::Points);
        drop(pass);
        light_clouds(recorder, name, into);
        pass = begin(recorder, name, &[Attach::Keep(&color.view), Attach::Keep(ids)], Attach::Keep(depth));
    }
    recorder.objects(&mut pass, instances, Purpose::Opaque);
    drop(pass);

    let sorted = blended_from_back_to_front(recorder, instances);
    if !sorted.as_ref().is_some_and(Vec::is_empty) {
        let mut pass = begin(recorder, name, &[Attach::Keep(&color.view)], Attach::Keep(depth));
        blend(recorder, &mut pass, instances, sorted);
        drop(pass);
        // The colour that comes with the ids is not wanted.
        let mut pass = begin(recorder, name, &[Attach::Clear(waste), Attach::Keep(ids)], Attach::Keep(depth));
        recorder.objects(&mut pass, instances, Purpose::BlendedIds);
    }
    if recorder.frame.world.has_xray() && recorder.frame.show.is_shaded() {
        let ghosts = ghosts(recorder, instances);
        let mut pass = begin(recorder, name, &[Attach::Keep(&color.view)], Attach::Keep(depth));
        recorder.objects(&mut pass, &ghosts, Purpose::Ghost);
    }
    if recorder.frame.show == Show::Wireframe {
        let mut pass = begin(recorder, name, &[Attach::Keep(&color.view)], Attach::Keep(depth));
        recorder.objects(&mut pass, instances, Purpose::Wireframe);
    }
}

/// Draws only the nearest surface at each pixel, see-through or not, with its colour going to `color`.
pub(super) fn draw_nearest(
    recorder: &mut Recorder,
    name: &'static str,
    instances: &Instances,
    color: &TextureView,
    into: &SceneTargets,
) {
    let mut pass = begin(recorder, name, &[Attach::Clear(color), Attach::Clear(&into.ids)], Attach::Clear(&into.depth));
    recorder.objects(&mut pass, instances, Purpose::Points);
    recorder.objects(&mut pass, instances, Purpose::Opaque);
    recorder.objects(&mut pass, instances, Purpose::BlendedIds);
}

fn ghosts(recorder: &Recorder, solids: &Instances) -> Instances {
    /// They are placed one by one, and more would only make a thicker fog.
    const MOST_GHOSTS: usize = 20_000;
    let Recorder { gpu, frame, .. } = *recorder;
    let ghosts = frame.world.ghosts().step_by(frame.world.ghosts().count() / MOST_GHOSTS + 1).collect();
    Instances::new(gpu, &solids.view, vec![Placed::in_view(gpu, frame, &solids.view, ghosts)])
}

fn light_clouds(recorder: &mut Recorder, name: &'static str, into: &SceneTargets) {
    let inputs = screen_group(recorder.gpu, &into.ids, &recorder.gpu.fixtures.white);
    let mut pass = recorder.begin(name, &[Attach::Keep(&into.color.view)], None, Some(&inputs));
    recorder.screen(&mut pass, Pipe::EyeDome, 0);
}

fn begin(recorder: &mut Recorder, name: &'static str, colors: &[Attach], depth: Attach) -> RenderPass<'static> {
    let shadow_map = recorder.shadow_map.clone();
    recorder.begin(name, colors, Some(depth), Some(&shadow_map))
}

fn blend(recorder: &mut Recorder, pass: &mut RenderPass, instances: &Instances, sorted: Option<Vec<Blended>>) {
    let Some(sorted) = sorted else { return recorder.objects(pass, instances, Purpose::BlendedColor) };
    for Blended { batch, pieces, piece, .. } in sorted {
        recorder.piece(pass, instances, &batch, &pieces[piece], Purpose::BlendedColor);
    }
}

/// All that is see-through, or `None` if that is too much to sort.
fn blended_from_back_to_front(recorder: &mut Recorder, instances: &Instances) -> Option<Vec<Blended>> {
    let mut blended = Vec::new();
    for batch in &instances.batches {
        let pieces = recorder.pieces(batch, Purpose::BlendedColor);
        for piece in (0..pieces.len()).filter(|&piece| pieces[piece].is_blended) {
            if blended.len() + batch.range.len() > MAX_SORTED {
                return None;
            }
            blended.extend(batch.one_by_one().map(|batch| Blended {
                depth: instances.depth_of(&batch, pieces[piece].centre),
                batch,
                pieces: pieces.clone(),
                piece,
            }));
        }
    }
    blended.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    Some(blended)
}
