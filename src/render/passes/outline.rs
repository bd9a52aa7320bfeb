//! Outlines. The objects are drawn into the stencil buffer and a mask. The distance to the mask is then found on
//! screen, where the stencil test lets that through only outside the objects, which gives a ring of even width. Inside
//! them, it lets through the ring's inner edge and the lines between objects. The last step paints all that.
//!
//! The mask's red holds how much of each pixel the objects cover, which makes both edges smooth. It is found by
//! drawing them several times, shifted within the pixel. Its green, and the stencil buffer, are of the pixel's centre.

use std::collections::HashSet;

use glam::DVec2;
use wgpu::{BindGroup, Color, RenderPass, TextureView};

use super::objects;
use crate::{
    pick::{Bounds, View},
    render::{
        Area, Detail, Frame, Show,
        instances::{Instances, Placed},
        jitter,
        recorder::{Attach, Purpose, Recorder},
        shaders::{NEVER_STORED, Pipe},
        targets::{Targets, screen_group},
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
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Hovered = 1,
    Selected = 2,
}

impl Mark {
    /// The indices of the objects that get this outline.
    pub fn objects<'a>(self, frame: &Frame<'a>) -> impl Iterator<Item = usize> + 'a {
        let selected = frame.selection.map(|selection| selection.indices());
        // A selected object keeps the selection's colour, so that a click shows at once.
        let hovered = frame.hovered.filter(|index| !selected.is_some_and(|selected| selected.contains(index)));
        let selected = selected.filter(|_| self == Self::Selected).into_iter().flatten().copied();
        selected.chain(hovered.filter(|_| self == Self::Hovered))
    }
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
    into: &'a TextureView,
    area: Area,
    mark: Mark,
}

impl Outline {
    /// Outlines the objects that have this mark, together. The background and hidden objects get none.
    pub fn draw(recorder: &mut Recorder, targets: &Targets, mark: Mark, into: &TextureView) -> Option<Self> {
        let frame = recorder.frame;
        let scene = &frame.world.scene;
        let objects: Vec<_> =
            mark.objects(frame).filter(|&index| !scene.is_hidden(index) && !scene.is_background(index)).collect();
        if frame.detail == Detail::Coarse && objects.len() > MOST_OBJECTS_IN_DRAFT {
            return None;
        }
        let has_seams = objects.len() > 1;
        let each_bounds = objects.iter().map(|&index| frame.world.object(index).loose_bounds());
        let width = recorder.ring_width.map_or(WIDEST, |width| (width * frame.scale).clamp(0.0, WIDEST));
        let reach = width + SOFT_EDGE + frame.reach_of_marks();
        let area = area_around(frame.view, each_bounds.fold(Bounds::EMPTY, Bounds::union), reach)?;
        let caps = recorder.meshes.caps.as_ref().and_then(|caps| {
            let owners: HashSet<usize> = objects.iter().copied().collect();
            caps.place(recorder.gpu, frame.view, |owner| owners.contains(&owner))
        });
        let placed = Placed::in_view(recorder.gpu, frame, frame.view, objects);
        let mut instances = Instances::new(recorder.gpu, frame.view, vec![placed]);
        instances.caps = caps;

        let steps = Steps { targets, into, area, mark };
        let samples = samples_for(recorder, &instances);
        steps.mask(recorder, &instances, samples);
        if frame.show == Show::Stencil {
            steps.show_stencil(recorder);
        } else if recorder.shaders.has(Pipe::OutlineColumns) {
            steps.ring_of_first_release(recorder);
        } else {
            steps.ring(recorder, &instances, has_seams);
        }
        Some(Self { area, is_finished: frame.effort.redraws })
    }
}

fn samples_for(recorder: &mut Recorder, instances: &Instances) -> u32 {
    let mut triangles = 0;
    for batch in &instances.batches {
        let pieces = recorder.pieces(batch, Purpose::Mask);
        let of_marks = recorder.marks(batch).map_or(0, |marks| marks.count());
        triangles += batch.range.len() * (of_marks + pieces.iter().map(|it| it.triangle_count as usize).sum::<usize>());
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

    fn ring(&self, recorder: &mut Recorder, instances: &Instances, has_seams: bool) {
        let Targets { mask, rows, distances, ring_width, stencil, .. } = self.targets;
        let mark = self.mark as u32;
        let mut pass = recorder.begin("outline", &[Attach::Clear(ring_width)], None, Some(&mask.group));
        recorder.screen(&mut pass, Pipe::OutlineMeasure, mark);
        drop(pass);
        let more_inputs = screen_group(recorder.gpu, self.outlined_ids(recorder, instances), ring_width);

        let mut step = |into: Attach, stencil: Option<Attach>, source: &BindGroup, draws: &[(Pipe, u32)]| {
            let mut pass = self.begin(recorder, into, stencil, source);
            pass.set_bind_group(2, &more_inputs, &[]);
            draws.iter().for_each(|&(pipe, mark)| recorder.screen(&mut pass, pipe, mark));
        };
        step(Attach::Clear(&rows.view), None, &mask.group, &[(Pipe::OutlineRows, mark)]);
        // Between them, the two sides fill the area.
        let sides = [(Pipe::OutlineOutside, mark), (Pipe::OutlineInside, has_seams.into())];
        step(Attach::Keep(&distances.view), Some(Attach::Keep(stencil)), &rows.group, &sides);
        step(Attach::Keep(self.into), None, &distances.group, &[(Pipe::OutlinePaint, mark)]);
    }

    /// The ids of the outlined objects, hidden or not, if the ring asks for them.
    fn outlined_ids(&self, recorder: &mut Recorder, instances: &Instances) -> &TextureView {
        if !recorder.shaders.ring_reads_id() {
            return &self.targets.scene.ids;
        }
        let spare = self.targets.spare(recorder.gpu);
        objects::draw_nearest(recorder, "outline", instances, &spare.color.view, spare);
        &spare.ids
    }

    /// Its `outline.wgsl` paints while it searches the columns.
    fn ring_of_first_release(&self, recorder: &mut Recorder) {
        let Targets { mask, rows, stencil, .. } = self.targets;
        let mut pass = self.begin(recorder, Attach::Clear(&rows.view), None, &mask.group);
        pass.set_bind_group(2, &mask.group, &[]);
        recorder.screen(&mut pass, Pipe::OutlineRows, self.mark as u32);
        drop(pass);
        let mut pass = self.begin(recorder, Attach::Keep(self.into), Some(Attach::Keep(stencil)), &rows.group);
        recorder.screen(&mut pass, Pipe::OutlineColumns, self.mark as u32);
    }

    fn show_stencil(&self, recorder: &mut Recorder) {
        let Targets { mask, stencil, .. } = self.targets;
        let mut pass = self.begin(recorder, Attach::Keep(self.into), Some(Attach::Keep(stencil)), &mask.group);
        recorder.screen(&mut pass, Pipe::Stencil, self.mark as u32);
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
        pass.set_stencil_reference(self.mark as u32);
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
