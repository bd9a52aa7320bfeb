//! Points and lines on the GPU. `points_and_lines.wgsl` fetches them from textures, and says how those are laid out.

use std::{collections::HashMap, ops::Range, sync::Arc};

use glam::{DVec2, DVec3, Vec3};
use wgpu::{BindingResource, TextureFormat};

use super::{Detail, Frame, Gpu, Latest, interface};
use crate::{
    load::{Appearance, Attribute, CLASS, INTENSITY, linear_from_srgb, srgb_from_linear},
    pick::{Bounds, Marks, Primitive, Side},
    world::World,
};

/// The greatest side of a texture, which every device allows. An end of a mark takes two texels.
const SIDE: usize = 2048;
const ENDS_PER_TEXTURE: usize = SIDE * SIDE / 2;
/// Marks are left out of a frame in runs of this many. Most scans list neighbours together, so a close view skips most runs.
const RUN: usize = 1 << 12;
/// The bits of an end's last word, above its intensity and its class.
const HAS_COLOR: u32 = 1 << 24;
const HAS_INTENSITY: u32 = 1 << 25;
const HAS_CLASS: u32 = 1 << 26;
const IS_THERE: u32 = 1 << 27;
/// A range of intensities or heights leaves out this share at each end, where a few strays would flatten all the rest.
const TAIL: f64 = 0.02;
/// It is judged by about this many values.
const SAMPLE: usize = 4096;

/// The points or the lines of one model.
pub(super) struct UploadedMarks {
    source: Arc<Marks>,
    /// Group 2 for each texture.
    pub chunks: Vec<wgpu::BindGroup>,
    /// The bounds of each run, in the model's space.
    runs: Vec<Bounds>,
}

/// Those of one world.
#[derive(Default)]
pub(super) struct WorldMarks {
    /// The key is a place in [`World::models`].
    models: HashMap<u32, Arc<UploadedMarks>>,
    /// For each model, which of its runs the last frame may show.
    in_sight: HashMap<u32, Vec<bool>>,
    /// The range of the visible points' heights, for a revision of the world and a direction up.
    surveyed: Latest<(u64, DVec3)>,
    heights: [f64; 2],
}

impl WorldMarks {
    pub fn get(&self, model: u32) -> Option<Arc<UploadedMarks>> {
        self.models.get(&model).cloned()
    }

    /// It uploads nothing if these very marks are there.
    pub fn set(&mut self, gpu: &Gpu, model: u32, marks: &Arc<Marks>, appearance: &Appearance) {
        if !self.models.get(&model).is_some_and(|uploaded| Arc::ptr_eq(&uploaded.source, marks)) {
            self.models.insert(model, Arc::new(UploadedMarks::new(gpu, marks, appearance)));
        }
    }

    /// How a frame draws them. A draft has about one point in sight for each of its pixels.
    pub fn style(&mut self, frame: &Frame) -> interface::MarkStyle {
        let up = frame.up.normalize();
        if self.surveyed.update((frame.world.revision, up)) {
            self.survey(frame.world, up);
        }
        let sizes = frame.mark_sizes();
        let points = self.find_runs_in_sight(frame);
        let stride = if frame.detail == Detail::Coarse { points / frame.view.pixel_count() } else { 1 };
        interface::MarkStyle {
            heights: self.heights.map(|height| (height - frame.view.eye().dot(up)) as f32),
            point_size: sizes.point as f32,
            line_width: sizes.line as f32,
            coloring: frame.world.marks.coloring as u32,
            stride: stride.max(1) as u32,
            padding: [0; 2],
        }
    }

    /// Returns about how many points those runs have.
    fn find_runs_in_sight(&mut self, frame: &Frame) -> usize {
        let margin = 1.0 + frame.reach_of_marks();
        let frustum = frame.view.frustum(DVec2::splat(-margin), frame.view.extent() + margin);
        let mut points = 0;
        self.in_sight.clear();
        for index in frame.world.scene.marks() {
            let Some(model) = frame.world.items[index].model.map(|model| model as u32) else { continue };
            let Some(uploaded) = self.models.get(&model) else { continue };
            let world_from_object = frame.world.object(index).world_from_object();
            let in_sight = self.in_sight.entry(model).or_insert_with(|| vec![false; uploaded.runs.len()]);
            for (run, bounds) in uploaded.runs.iter().enumerate() {
                if frustum.side(bounds.transformed(&world_from_object)) != Side::Outside {
                    in_sight[run] = true;
                    points += if uploaded.primitive() == Primitive::Point {
                        RUN.min(uploaded.count() - run * RUN)
                    } else {
                        0
                    };
                }
            }
        }
        points
    }

    /// The marks of a model that the frame may show: the number of a texture, and places in that.
    pub fn in_sight(&self, model: u32) -> Vec<(usize, Range<u32>)> {
        let (Some(uploaded), Some(in_sight)) = (self.models.get(&model), self.in_sight.get(&model)) else {
            return Vec::new();
        };
        let per_chunk = marks_per_texture(&uploaded.source);
        let mut ranges = Vec::new();
        for (chunk, runs) in in_sight.chunks(per_chunk / RUN).enumerate() {
            let count = uploaded.count() - chunk * per_chunk;
            let mut start = 0;
            for alike in runs.chunk_by(|run, next| run == next) {
                let end = count.min(start + alike.len() * RUN);
                ranges.extend(alike[0].then_some((chunk, start as u32..end as u32)));
                start = end;
            }
        }
        ranges
    }

    fn survey(&mut self, world: &World, up: DVec3) {
        let mut heights = Vec::new();
        for object in world.scene.marks().map(|index| world.object(index)) {
            if let Some(cloud) = object.shape().as_marks().filter(|marks| marks.primitive() == Primitive::Point) {
                heights.extend(cloud.sample().map(|point| object.world_from_object().transform_point3(point).dot(up)));
            }
        }
        self.heights = usual_range(heights);
    }
}

fn ends_per_mark(marks: &Marks) -> usize {
    if marks.primitive() == Primitive::Line { 2 } else { 1 }
}

fn marks_per_texture(marks: &Marks) -> usize {
    ENDS_PER_TEXTURE / ends_per_mark(marks)
}

fn usual_range(mut values: Vec<f64>) -> [f64; 2] {
    values.retain(|value| value.is_finite());
    values.sort_unstable_by(f64::total_cmp);
    [TAIL, 1.0 - TAIL].map(|share| values.get((share * values.len() as f64) as usize).copied().unwrap_or(0.0))
}

impl UploadedMarks {
    fn new(gpu: &Gpu, marks: &Arc<Marks>, appearance: &Appearance) -> Self {
        let packer = Packer::new(marks, appearance);
        let ends = ends_per_mark(marks);
        let per_chunk = marks_per_texture(marks);
        let chunk = |first: usize| {
            let numbers = first..marks.len().min(first + per_chunk);
            let mut texels = Vec::with_capacity((2 * ends * numbers.len()).next_multiple_of(SIDE));
            for number in numbers {
                let vertices = marks.vertices_of(number as u32);
                texels.extend(vertices[..ends].iter().flat_map(|&vertex| packer.texels(number, vertex)));
            }
            let width = texels.len().min(SIDE);
            texels.resize(texels.len().next_multiple_of(width), [0; 4]);
            let texture = gpu.texture_of(TextureFormat::Rgba32Uint, &texels, width as u32);
            gpu.bind(&gpu.layouts.marks, 0, &[BindingResource::TextureView(&texture)])
        };
        let run = |first: usize| {
            let vertices = (first..marks.len().min(first + RUN)).flat_map(|number| marks.vertices_of(number as u32));
            Bounds::of(vertices.map(|vertex| marks.positions[vertex]))
        };
        let starts = |step: usize| (0..marks.len()).step_by(step);
        Self {
            source: marks.clone(),
            chunks: starts(per_chunk).map(chunk).collect(),
            runs: starts(RUN).map(run).collect(),
        }
    }

    pub fn primitive(&self) -> Primitive {
        self.source.primitive()
    }

    pub fn count(&self) -> usize {
        self.source.len()
    }
}

struct Packer<'a> {
    marks: &'a Marks,
    appearance: &'a Appearance,
    /// With the values that are drawn as black and as white.
    intensity: Option<(&'a Attribute, [f64; 2])>,
    class: Option<&'a Attribute>,
}

impl<'a> Packer<'a> {
    fn new(marks: &'a Marks, appearance: &'a Appearance) -> Self {
        let find = |names| appearance.attributes.iter().find(|attribute| attribute.is_one_of(names));
        let with_range = |intensity: &'a Attribute| {
            let sample = (0..marks.len()).step_by(marks.len() / SAMPLE + 1);
            let [low, high] = usual_range(sample.filter_map(|point| intensity.get(point)).collect());
            (low < high).then_some((intensity, [low, high]))
        };
        Self { marks, appearance, intensity: find(INTENSITY).and_then(with_range), class: find(CLASS) }
    }

    /// The position is split into the nearest f32 and what that leaves, so that the shader has it to 48 bits.
    fn texels(&self, number: usize, vertex: usize) -> [[u32; 4]; 2] {
        let position = self.marks.positions[vertex];
        let coarse = position.as_vec3();
        let fine = (position - coarse.as_dvec3()).as_vec3();
        let texel = |part: Vec3, last: u32| [part.x.to_bits(), part.y.to_bits(), part.z.to_bits(), last];

        let material = self.appearance.material(number);
        let own_color = self.appearance.color(vertex);
        let mut traits = IS_THERE;
        // The grey that stands in for a missing material has neither a name nor a finish.
        if own_color.is_some() || material.finish.is_some() || !material.name.is_empty() {
            traits |= HAS_COLOR;
        }
        if let Some((intensity, [low, high])) = self.intensity {
            let share = (intensity.get(vertex).unwrap_or(low) - low) / (high - low);
            traits |= HAS_INTENSITY | u32::from((share * f64::from(u16::MAX)) as u16);
        }
        if let Some(class) = self.class.and_then(|class| class.get(vertex)) {
            traits |= HAS_CLASS | u32::from(class as u64 as u8) << u16::BITS;
        }
        let [red, green, blue] = tinted(own_color.unwrap_or([u8::MAX; 3]), material.color);
        [texel(coarse, u32::from_le_bytes([red, green, blue, 0])), texel(fine, traits)]
    }
}

/// An sRGB colour times a linear one.
fn tinted(color: [u8; 3], tint: [f32; 4]) -> [u8; 3] {
    if tint[..3] == [1.0; 3] {
        return color;
    }
    let channel = |axis: usize| srgb_from_linear(linear_from_srgb(f32::from(color[axis]) / 255.0) * tint[axis]);
    [0, 1, 2].map(|axis| (channel(axis) * 255.0).round() as u8)
}
