//! Outlines. The objects are drawn once into the stencil buffer and a mask. The mask is then widened on screen,
//! and the stencil test lets that through only outside the objects, which leaves a ring of even width.

use glam::{DVec2, UVec2};
use wgpu::{BindGroup, RenderPass};

use crate::{
    pick::{Bounds, View},
    render::{
        Show,
        instances::{Instances, Placed},
        recorder::{Attach, Purpose, Recorder},
        shaders::Pipe,
        targets::Targets,
    },
};

/// How many pixels an outline can reach: `WIDEST` in `outline.wgsl`, and one more for its soft edge.
const REACH: f64 = 97.0;

/// The value that an outline leaves in the stencil buffer. See the `MARK_` constants in `screen.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Hovered = 1,
    Selected = 2,
}

#[derive(Default)]
pub(super) struct Outline;

/// What the render passes of one outline share.
struct Steps {
    scissor: Scissor,
    mark: Mark,
}

/// A rectangle of pixels.
struct Scissor {
    corner: UVec2,
    size: UVec2,
}

impl Outline {
    /// Outlines the objects with these indices together. The background and hidden objects get none.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder,
        targets: &Targets,
        mark: Mark,
        objects: impl Iterator<Item = usize>,
    ) {
        let frame = recorder.frame;
        let scene = &frame.world.scene;
        let objects: Vec<_> = objects.filter(|&index| !scene.is_hidden(index) && !scene.is_background(index)).collect();
        let each_bounds = objects.iter().map(|&index| frame.world.object(index).loose_bounds());
        let Some(scissor) = Scissor::around(frame.view, each_bounds.fold(Bounds::EMPTY, Bounds::union)) else { return };
        let placed = Placed::in_view(recorder.gpu, frame, frame.view, objects);
        let instances = Instances::new(recorder.gpu, frame.view, vec![placed]);
        let steps = Steps { scissor, mark };

        let cleared_stencil = Some(Attach::Clear(&targets.stencil));
        let mut pass = steps.begin(recorder, Attach::Clear(&targets.mask.view), cleared_stencil, &targets.scene.color.group);
        recorder.objects(&mut pass, &instances, Purpose::Mask);
        drop(pass);

        let target = Attach::Keep(match mark {
            Mark::Selected => &targets.picture,
            Mark::Hovered => &targets.output,
        });
        let stencil = Some(Attach::Keep(&targets.stencil));
        if frame.show == Show::Stencil {
            steps.screen(recorder, Pipe::Stencil, target, stencil, &targets.mask.group);
        } else {
            steps.screen(recorder, Pipe::OutlineRows, Attach::Clear(&targets.rows.view), None, &targets.mask.group);
            steps.screen(recorder, Pipe::OutlineColumns, target, stencil, &targets.rows.group);
        }
    }
}

impl Steps {
    /// `source` holds what the step reads.
    fn begin(
        &self,
        recorder: &mut Recorder,
        target: Attach,
        stencil: Option<Attach>,
        source: &BindGroup,
    ) -> RenderPass<'static> {
        let Scissor { corner, size } = self.scissor;
        let mut pass = recorder.begin("outline", &[target], stencil, Some(source));
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.set_stencil_reference(self.mark as u32);
        pass
    }

    /// A step that runs a shader on every pixel of the scissor.
    fn screen(&self, recorder: &mut Recorder, pipe: Pipe, target: Attach, stencil: Option<Attach>, source: &BindGroup) {
        let mut pass = self.begin(recorder, target, stencil, source);
        recorder.screen(&mut pass, pipe, self.mark as u32);
    }
}

impl Scissor {
    /// The pixels that an outline around `bounds` can reach, if there are any.
    fn around(view: &View, bounds: Bounds) -> Option<Self> {
        if bounds.is_empty() {
            return None;
        }
        let mut low = DVec2::ZERO;
        let mut high = view.extent();
        let clips = bounds.corners().map(|corner| view.clip(corner));
        let is_ahead_of_eye = clips.iter().all(|clip| clip.w > 0.0);
        if is_ahead_of_eye {
            let pixels = clips.map(|clip| view.pixel_of(clip));
            low = (pixels.into_iter().fold(DVec2::INFINITY, DVec2::min) - REACH).floor().max(low);
            high = (pixels.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max) + REACH).ceil().min(high);
        }
        let size = (high - low).as_uvec2();
        (size.min_element() > 0).then_some(Self { corner: low.as_uvec2(), size })
    }
}
