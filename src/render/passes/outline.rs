//! Outlines. The objects are drawn into the stencil buffer and a mask. The mask is then widened on screen, and the
//! stencil test lets that through only outside the objects, which leaves a ring of even width. Inside them, it lets
//! through the ring's inner edge and the lines between objects.
//!
//! The mask's red holds how much of each pixel the objects cover, which makes both edges smooth. It is found by
//! drawing them several times, shifted within the pixel. Its green, and the stencil buffer, are of the pixel's centre.

use glam::DVec2;
use wgpu::{BindGroup, Color, RenderPass};

use crate::{
    pick::{Bounds, View},
    render::{
        Area, Detail, Show,
        instances::{Instances, Placed},
        jitter,
        recorder::{Attach, Purpose, Recorder},
        shaders::{NEVER_STORED, Pipe},
        targets::Targets,
    },
};

/// `WIDEST` in `outline.wgsl`.
const WIDEST: f64 = 96.0;
/// A ring's soft edge reaches this many pixels further than its width.
const SOFT_EDGE: f64 = 2.0;
/// Objects of up to this many triangles are light, and can be drawn several times in any frame.
const FEW_TRIANGLES: usize = 10_000;
const FEW_SAMPLES: u32 = 4;
const MANY_SAMPLES: u32 = 8;
/// Outlined objects are placed one by one, so a coarse frame leaves out an outline of more than this many.
const MOST_OBJECTS_IN_DRAFT: usize = 20_000;
/// The cover of a pixel whose centre alone is hit, so that the finest object still has a ring.
const LEAST_COVER: f64 = 1.0 / 255.0;

/// The value that an outline leaves in the stencil buffer. See the `MARK_` constants in `screen.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Hovered = 1,
    Selected = 2,
}

/// Each sample of the cover leaves a value of its own in the stencil buffer, from this one on. So it counts a pixel
/// once, however many faces lie there.
const FIRST_SAMPLE_MARK: u32 = 3;

/// An outline that has been drawn.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    /// It lies within this.
    pub area: Area,
    /// If not, a frame with more time can do better.
    pub is_finished: bool,
}

/// What the render passes of one outline share.
struct Steps<'a> {
    targets: &'a Targets,
    area: Area,
    mark: Mark,
}

impl Outline {
    /// Outlines the objects with these indices together. The background and hidden objects get none.
    pub fn draw(
        recorder: &mut Recorder,
        targets: &Targets,
        mark: Mark,
        objects: impl Iterator<Item = usize>,
    ) -> Option<Self> {
        let frame = recorder.frame;
        let scene = &frame.world.scene;
        let objects: Vec<_> = objects.filter(|&index| !scene.is_hidden(index) && !scene.is_background(index)).collect();
        if frame.detail == Detail::Coarse && objects.len() > MOST_OBJECTS_IN_DRAFT {
            return None;
        }
        let has_seams = objects.len() > 1;
        let each_bounds = objects.iter().map(|&index| frame.world.object(index).loose_bounds());
        let width = recorder.ring_width.map_or(WIDEST, |width| (width * frame.scale).clamp(0.0, WIDEST));
        let area = area_around(frame.view, each_bounds.fold(Bounds::EMPTY, Bounds::union), width + SOFT_EDGE)?;
        let placed = Placed::in_view(recorder.gpu, frame, frame.view, objects);
        let instances = Instances::new(recorder.gpu, frame.view, vec![placed]);

        let steps = Steps { targets, area, mark };
        let samples = samples_for(recorder, &instances);
        steps.mask(recorder, &instances, samples);
        steps.ring(recorder, has_seams);
        Some(Self { area, is_finished: frame.effort.redraws })
    }
}

fn samples_for(recorder: &mut Recorder, instances: &Instances) -> u32 {
    let mut triangles = 0;
    for batch in &instances.batches {
        let pieces = recorder.pieces(batch, Purpose::Mask);
        triangles += batch.range.len() * pieces.iter().map(|piece| piece.triangle_count as usize).sum::<usize>();
    }
    let is_light = triangles <= FEW_TRIANGLES;
    let has_time = recorder.frame.effort.redraws;
    match (is_light, has_time) {
        (true, true) => MANY_SAMPLES,
        (true, false) | (false, true) => FEW_SAMPLES,
        (false, false) => 0,
    }
}

impl Steps<'_> {
    /// With no `samples`, the centre of each pixel stands for all of it.
    fn mask(&self, recorder: &mut Recorder, instances: &Instances, samples: u32) {
        let Targets { mask, stencil, scene, .. } = self.targets;
        let mut pass =
            self.begin(recorder, Attach::Clear(&mask.view), Some(Attach::Clear(stencil)), &scene.color.group);
        for number in 0..samples {
            recorder.look_through(&mut pass, &jitter::camera(&recorder.camera, number, samples));
            pass.set_stencil_reference(FIRST_SAMPLE_MARK + number);
            pass.set_blend_constant(Color { r: 1.0 / f64::from(samples), ..Color::TRANSPARENT });
            recorder.objects(&mut pass, instances, Purpose::Mask);
        }
        // Every face counts here, since any of them may be the one in sight.
        recorder.look_through(&mut pass, &recorder.camera);
        pass.set_stencil_reference(self.mark as u32 | NEVER_STORED);
        pass.set_blend_constant(Color { r: if samples == 0 { 1.0 } else { LEAST_COVER }, ..Color::WHITE });
        recorder.objects(&mut pass, instances, Purpose::Mask);
    }

    fn ring(&self, recorder: &mut Recorder, has_seams: bool) {
        let Targets { mask, rows, stencil, picture, output, .. } = self.targets;
        let target = Attach::Keep(match self.mark {
            Mark::Selected => picture,
            Mark::Hovered => output,
        });
        let stencil = Some(Attach::Keep(stencil));
        if recorder.frame.show == Show::Stencil {
            return self.screen(recorder, &[Pipe::Stencil], target, stencil, &mask.group);
        }
        self.screen(recorder, &[Pipe::OutlineRows], Attach::Clear(&rows.view), None, &mask.group);
        let mut pipes = vec![Pipe::OutlineColumns, Pipe::OutlineRim];
        pipes.extend(has_seams.then_some(Pipe::OutlineSeams));
        pipes.retain(|&pipe| recorder.shaders.has(pipe));
        self.screen(recorder, &pipes, target, stencil, &rows.group);
    }

    /// A step that runs shaders on every pixel of the area.
    fn screen(&self, recorder: &mut Recorder, pipes: &[Pipe], to: Attach, stencil: Option<Attach>, source: &BindGroup) {
        let mut pass = self.begin(recorder, to, stencil, source);
        pass.set_stencil_reference(self.mark as u32);
        for &pipe in pipes {
            recorder.screen(&mut pass, pipe, self.mark as u32);
        }
    }

    /// `source` holds what the step reads.
    fn begin(
        &self,
        recorder: &mut Recorder,
        target: Attach,
        stencil: Option<Attach>,
        source: &BindGroup,
    ) -> RenderPass<'static> {
        let mut pass = recorder.begin("outline", &[target], stencil, Some(source));
        pass.set_scissor_rect(self.area.min.x, self.area.min.y, self.area.size().x, self.area.size().y);
        pass
    }
}

/// The pixels within `reach` of `bounds`, if there are any.
fn area_around(view: &View, bounds: Bounds, reach: f64) -> Option<Area> {
    if bounds.is_empty() {
        return None;
    }
    let mut low = DVec2::ZERO;
    let mut high = view.extent();
    let clips = bounds.corners().map(|corner| view.clip(corner));
    let is_ahead_of_eye = clips.iter().all(|clip| clip.w > 0.0);
    if is_ahead_of_eye {
        let pixels = clips.map(|clip| view.pixel_of(clip));
        low = (pixels.into_iter().fold(DVec2::INFINITY, DVec2::min) - reach).floor().max(low);
        high = (pixels.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max) + reach).ceil().min(high);
    }
    low.cmplt(high).all().then(|| Area { min: low.as_uvec2(), max: high.as_uvec2() })
}
