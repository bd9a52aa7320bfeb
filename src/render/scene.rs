//! The scene layer: colour, ids and depth. What is opaque is drawn first, and then what is see-through, once for its
//! colour from back to front and once for its ids and depth.
//!
//! Those are passes of their own because OpenGL 3.3 cannot blend one target and leave another alone.

use wgpu::{BindGroup, RenderPass};

use super::{
    Show,
    instances::{Form, Instances},
    meshes::Piece,
    recorder::{Recorder, Use},
    shaders::Pipe,
    targets::Targets,
};

/// With more see-through instances than this, they are drawn by mesh and not one by one in order.
const MAX_SORTED: usize = 4096;

#[derive(Default)]
pub(super) struct ScenePass {
    instances: Instances,
}

/// One instance of a piece that is see-through.
struct Blended<'a> {
    instance: usize,
    piece: &'a Piece,
    depth: f32,
}

impl ScenePass {
    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, groups: [&BindGroup; 2]) {
        let frame = recorder.frame;
        self.instances.update(recorder.gpu, frame, frame.view, Instances::in_view(frame, frame.view));
        let depth = Some(Use::Keep(&targets.depth));
        let color = [Use::Keep(&targets.scene.view)];

        let cleared = [Use::Clear(&targets.scene.view), Use::Clear(&targets.ids)];
        let pass = recorder.begin("scene", &cleared, Some(Use::Clear(&targets.depth)), &groups);
        self.draw_opaque(recorder, pass);

        let blended = self.blended(recorder);
        if !blended.is_empty() {
            let pass = recorder.begin("scene", &color, depth, &groups);
            self.draw_blended(recorder, pass, blended);
            // The colour that comes with the ids is not wanted. It goes to the picture, which is drawn afresh next.
            let ids = [Use::Clear(&targets.picture), Use::Keep(&targets.ids)];
            let mut pass = recorder.begin("scene", &ids, depth, &groups);
            recorder.objects(&mut pass, &self.instances, [Pipe::Mesh; 2], |piece| piece.is_blended);
        }
        if frame.show == Show::Wireframe {
            let mut pass = recorder.begin("scene", &color, depth, &groups);
            recorder.objects(&mut pass, &self.instances, [Pipe::Wireframe; 2], |_| true);
        }
    }

    fn draw_opaque(&self, recorder: &mut Recorder, mut pass: RenderPass) {
        recorder.objects(&mut pass, &self.instances, [Pipe::Mesh, Pipe::Sphere], |piece| !piece.is_blended);
        for batch in self.instances.batches.iter().filter(|batch| batch.form == Form::Plane) {
            recorder.set_pipeline(&mut pass, Pipe::Floor, &self.instances);
            let planes = self.instances.bind(&mut pass, &batch.range);
            pass.draw(0..3, planes);
            recorder.draws += 1;
        }
    }

    /// All that is see-through, or one more than can be sorted.
    fn blended<'a>(&self, recorder: &Recorder<'a>) -> Vec<Blended<'a>> {
        let mut blended = Vec::new();
        for batch in &self.instances.batches {
            for piece in recorder.pieces(batch.form).iter().filter(|piece| piece.is_blended) {
                for instance in batch.range.clone().take(MAX_SORTED + 1 - blended.len()) {
                    blended.push(Blended { instance, piece, depth: self.instances.depth_of(instance, piece.centre) });
                }
            }
        }
        blended
    }

    fn draw_blended(&self, recorder: &mut Recorder, mut pass: RenderPass, mut blended: Vec<Blended>) {
        if blended.len() > MAX_SORTED {
            return recorder.objects(&mut pass, &self.instances, [Pipe::MeshBlend; 2], |piece| piece.is_blended);
        }
        blended.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        for Blended { instance, piece, .. } in blended {
            recorder.piece(&mut pass, Pipe::MeshBlend, piece, &self.instances, &(instance..instance + 1));
        }
    }
}
