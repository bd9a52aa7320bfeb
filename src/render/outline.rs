//! Outlines. The objects are drawn once into the stencil buffer and a mask. The mask is then widened on screen,
//! and the stencil test lets that through only outside the objects, which leaves a ring of even width.

use glam::DVec2;

use super::{
    Show,
    instances::Instances,
    recorder::{Recorder, Use},
    shaders::Pipe,
    targets::Targets,
};
use crate::pick::{Bounds, View};

/// `WIDEST` in `outline.wgsl`, and one more.
const WIDEST: f64 = 97.0;

/// The value that an outline leaves in the stencil buffer.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Hovered = 1,
    Selected = 2,
}

#[derive(Default)]
pub(super) struct OutlinePass {
    instances: Instances,
}

impl OutlinePass {
    /// Outlines the objects at `indices` together, onto `target`. Planes and hidden objects get none.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        uniforms: &wgpu::BindGroup,
        mark: Mark,
        indices: impl Iterator<Item = usize>,
    ) {
        let (frame, world) = (recorder.frame, recorder.frame.world);
        let indices: Vec<_> =
            indices.filter(|&index| !world.scene.is_hidden(index) && !world.scene.is_background(index)).collect();
        let bounds =
            indices.iter().fold(Bounds::EMPTY, |bounds, &index| bounds.union(world.object(index).loose_bounds()));
        let Some([x, y, width, height]) = scissor(frame.view, bounds) else { return };
        self.instances.update(recorder.gpu, frame, frame.view, indices);
        let target = match mark {
            Mark::Selected => &targets.picture,
            Mark::Hovered => &targets.output,
        };
        let mut begin = |color: Use,
                         stencil: Option<Use>,
                         source: &wgpu::BindGroup,
                         draw: &dyn Fn(&mut Recorder, &mut wgpu::RenderPass)| {
            let pass = &mut recorder.begin("outline", &[color], stencil, &[uniforms, source]);
            pass.set_scissor_rect(x, y, width, height);
            pass.set_stencil_reference(mark as u32);
            draw(recorder, pass);
        };
        let stencil = Some(Use::Keep(&targets.stencil));
        begin(
            Use::Clear(&targets.mask.view),
            Some(Use::Clear(&targets.stencil)),
            &targets.scene.group,
            &|recorder, pass| {
                recorder.objects(pass, &self.instances, [Pipe::MeshMask, Pipe::SphereMask], |_| true);
            },
        );
        if frame.show == Show::Stencil {
            return begin(Use::Keep(target), stencil, &targets.mask.group, &|recorder, pass| {
                recorder.screen(pass, Pipe::Stencil, mark as u32)
            });
        }
        begin(Use::Clear(&targets.rows.view), None, &targets.mask.group, &|recorder, pass| {
            recorder.screen(pass, Pipe::OutlineRows, mark as u32)
        });
        begin(Use::Keep(target), stencil, &targets.rows.group, &|recorder, pass| {
            recorder.screen(pass, Pipe::OutlineColumns, mark as u32)
        });
    }
}

/// The rectangle of pixels that an outline around `bounds` can reach, if there is any.
fn scissor(view: &View, bounds: Bounds) -> Option<[u32; 4]> {
    let clips = bounds.corners().map(|corner| view.clip(corner));
    let (mut low, mut high) = (DVec2::ZERO, view.extent());
    if clips.iter().all(|clip| clip.w > 0.0) {
        let pixels = clips.map(|clip| view.pixel_of(clip));
        low = (pixels.into_iter().fold(DVec2::INFINITY, DVec2::min) - WIDEST).floor().max(low);
        high = (pixels.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max) + WIDEST).ceil().min(high);
    }
    let (corner, size) = (low.as_uvec2(), (high - low).as_uvec2());
    (!bounds.is_empty() && size.min_element() > 0).then_some([corner.x, corner.y, size.x, size.y])
}
