//! The scene pass: colour, ids and depth. What is opaque is drawn first, and then what is see-through, once
//! for its colour from back to front and once for its ids and depth.

use super::{
    Show,
    instances::{Form, Instances},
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

impl ScenePass {
    pub fn draw(&mut self, recorder: &mut Recorder, targets: &Targets, groups: [&wgpu::BindGroup; 2]) {
        let frame = recorder.frame;
        self.instances.update(recorder.gpu, frame, frame.view, Instances::in_view(frame, frame.view));
        let (instances, colors) = (&self.instances, [Use::Clear(&targets.scene.view), Use::Clear(&targets.ids)]);
        let pass = &mut recorder.begin("scene", &colors, Some(Use::Clear(&targets.depth)), &groups);
        recorder.objects(pass, instances, [Pipe::Mesh, Pipe::Sphere], |piece| !piece.is_blended);
        for batch in instances.batches.iter().filter(|batch| batch.form == Form::Plane) {
            pass.set_pipeline(recorder.shaders.pipeline(Pipe::Floor));
            let planes = instances.bind(pass, &batch.range);
            pass.draw(0..3, planes);
            recorder.draws += 1;
        }

        let pieces = instances
            .batches
            .iter()
            .flat_map(|batch| recorder.pieces(batch.form).iter().map(move |piece| (batch, piece)));
        let blended = pieces.filter(|(_, piece)| piece.is_blended);
        let blended = blended.flat_map(|(batch, piece)| {
            batch.range.clone().map(move |at| (instances.depth_of(at, piece.centre), at, piece))
        });
        let mut blended: Vec<_> = blended.take(MAX_SORTED + 1).collect();
        if blended.len() > MAX_SORTED {
            recorder.objects(pass, instances, [Pipe::MeshBlend; 2], |piece| piece.is_blended);
        } else {
            blended.sort_by(|a, b| b.0.total_cmp(&a.0));
            blended
                .iter()
                .for_each(|&(_, at, piece)| recorder.piece(pass, Pipe::MeshBlend, piece, instances, &(at..at + 1)));
        }
        recorder.objects(pass, instances, [Pipe::MeshBlendIds; 2], |piece| piece.is_blended);
        if frame.show == Show::Wireframe {
            recorder.objects(pass, instances, [Pipe::Wireframe; 2], |_| true);
        }
    }
}
