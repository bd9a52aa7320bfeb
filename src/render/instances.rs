//! The objects of one pass as instances in view space, sorted into batches that can each be drawn at once.

use std::ops::Range;

use bytemuck::Pod;
use glam::{DAffine3, DMat2, DMat3, DMat4, DVec2, DVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::{
    Frame, Gpu,
    interface::{Instance, id_of_object},
    kinds::{self, Drawing},
    meshes::MeshKey,
};
use crate::pick::{Cull, Object, View};

/// Changes are found and uploaded in runs of this many instances.
const RUN: usize = 256;
/// Instances are spread over buffers of at most this size, so that no driver is asked for one vast block.
const MAX_BUFFER_BYTES: usize = 64 << 20;
/// Fewer instances than this are not worth handing to another thread.
const INSTANCES_PER_TASK: usize = 4096;
/// An object that comes nearer to the eye's plane than this share of its size has vertices so far off the screen that
/// a rasteriser treats them as badly as those behind the eye.
const EYE_CLEARANCE: f64 = 0.05;

/// Which shader draws an instance, and from which mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Technique {
    Triangles(MeshKey),
    ExactSphere,
    Floor,
}

/// What instances must share to be drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BatchKey {
    pub technique: Technique,
    /// Whether their triangles may reach behind the eye.
    pub is_around_eye: bool,
    /// Whether their fronts are wound clockwise on the screen. It is only worked out where something is culled.
    pub is_mirrored: bool,
    /// Whether they are floors that the section leaves whole.
    pub is_spared: bool,
}

/// Instances that are drawn alike, and lie in one buffer.
#[derive(Clone)]
pub(super) struct Batch {
    pub key: BatchKey,
    pub range: Range<usize>,
}

/// What one instance is made from: an object, or one island of its mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    key: BatchKey,
    object: u32,
}

#[derive(Default)]
pub(super) struct Instances {
    /// What the buffers hold.
    uploaded: Vec<Instance>,
    buffers: Vec<wgpu::Buffer>,
    per_buffer: usize,
    pub batches: Vec<Batch>,
    /// The size of the view that they are placed for.
    pub view_size: [u32; 2],
}

/// The indices of all objects that `view` may show.
pub(super) fn objects_in_view(frame: &Frame, view: &View) -> Vec<usize> {
    let scene = &frame.world.scene;
    let mut objects: Vec<usize> = scene.endless().collect();
    // The frustum is a pixel wider, since the rasteriser's snapping may pull in what lies just outside.
    let frustum = view.frustum(DVec2::NEG_ONE, view.extent() + 1.0);
    scene.near_region(&frustum, |index, _| objects.push(index));
    objects
}

impl Instances {
    /// Places the objects with these indices for `view`, and uploads only what differs from the last time.
    pub fn update(&mut self, gpu: &Gpu, frame: &Frame, view: &View, objects: Vec<usize>) {
        let objects = objects.into_par_iter().with_min_len(INSTANCES_PER_TASK);
        let mut entries: Vec<Entry> = objects.flat_map_iter(|index| entries_of(frame, view, index)).collect();
        entries.par_sort_unstable();
        let sorted = entries.par_iter().with_min_len(INSTANCES_PER_TASK);
        let instances: Vec<Instance> = sorted.map(|entry| instance(frame, view, entry)).collect();

        self.make_room(gpu, instances.len());
        self.upload(gpu, instances);
        self.batches = batches(&entries, self.per_buffer);
        self.view_size = view.size;
    }

    fn make_room(&mut self, gpu: &Gpu, count: usize) {
        if self.buffers.is_empty() || count > self.per_buffer * self.buffers.len() {
            let most_runs = gpu.max_buffer().min(MAX_BUFFER_BYTES) / size_of::<[Instance; RUN]>();
            self.per_buffer = count.next_power_of_two().clamp(RUN, most_runs * RUN);
            let bytes = self.per_buffer * size_of::<Instance>();
            let buffer_count = count.div_ceil(self.per_buffer);
            self.buffers = (0..buffer_count).map(|_| gpu.buffer(bytes, wgpu::BufferUsages::VERTEX)).collect();
            self.uploaded.clear();
        }
    }

    fn upload(&mut self, gpu: &Gpu, instances: Vec<Instance>) {
        let mut old_chunks = self.uploaded.chunks(self.per_buffer);
        for (buffer, new) in self.buffers.iter().zip(instances.chunks(self.per_buffer)) {
            for run in changed(old_chunks.next().unwrap_or_default(), new) {
                let offset = run.start * size_of::<Instance>();
                gpu.queue.write_buffer(buffer, offset as u64, bytemuck::cast_slice(&new[run]));
            }
        }
        self.uploaded = instances;
    }

    /// Binds the instances of a batch, and returns their range for a draw.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, batch: &Batch) -> Range<u32> {
        let buffer = &self.buffers[batch.range.start / self.per_buffer];
        let offset = batch.range.start % self.per_buffer * size_of::<Instance>();
        pass.set_vertex_buffer(0, buffer.slice(offset as u64..));
        0..batch.range.len() as u32
    }

    /// How far along the view's axis a point of an instance's mesh lies.
    pub fn depth_of(&self, instance: usize, point: Vec3) -> f32 {
        -Vec4::from(self.uploaded[instance].rows[2]).dot(point.extend(1.0))
    }
}

/// An object has one entry, but a mesh has one for each island, and an object that is culled whole has none.
fn entries_of(frame: &Frame, view: &View, index: usize) -> impl Iterator<Item = Entry> {
    let world = frame.world;
    let object = world.object(index);
    let drawing = Drawing::of(object, frame.spheres);
    let count = if world.cull == Cull::Back && shows_only_its_back(object, drawing, view) {
        0
    } else {
        object.shape().as_mesh().map_or(1, |mesh| mesh.islands().len())
    };
    let has_triangles = matches!(drawing, Drawing::UnitMesh { .. } | Drawing::Model);
    let is_around_eye = has_triangles && view.is_perspective() && is_around_eye(view, object);
    let is_mirrored = world.cull != Cull::None && is_mirrored(object, drawing) != mirrors_the_world(view);
    (0..count as u32).map(move |island| {
        let technique = match drawing {
            Drawing::UnitMesh { mesh, .. } => Technique::Triangles(MeshKey::Unit(mesh)),
            Drawing::Model => {
                let model = world.items[index].model.expect("each mesh of a world is one of its models");
                Technique::Triangles(MeshKey::Island { model: model as u32, island })
            }
            Drawing::ExactSphere { .. } => Technique::ExactSphere,
            Drawing::Floor => Technique::Floor,
        };
        Entry { key: BatchKey { technique, is_around_eye, is_mirrored, is_spared: world.scene.spares(index) }, object: index as u32 }
    })
}

/// The rasteriser culls triangles. A surface that a shader finds is culled here, where that can be done whole.
fn shows_only_its_back(object: &Object, drawing: Drawing, view: &View) -> bool {
    match drawing {
        Drawing::Floor => kinds::is_seen_from_beneath(object, view),
        Drawing::ExactSphere { scale } => {
            view.is_perspective() && kinds::power_of_eye(&scaled(view_from_object(view, object), scale)) < 0.0
        }
        Drawing::UnitMesh { .. } | Drawing::Model => false,
    }
}

fn is_around_eye(view: &View, object: &Object) -> bool {
    let bounds = object.loose_bounds();
    let forward = -view.world_from_view.matrix3.z_axis;
    let nearest_depth = (bounds.centre() - view.eye()).dot(forward) - bounds.half().dot(forward.abs());
    nearest_depth < EYE_CLEARANCE * bounds.half().element_sum()
}

/// Whether the way from the mesh that is drawn to the world mirrors it.
fn is_mirrored(object: &Object, drawing: Drawing) -> bool {
    match drawing {
        Drawing::UnitMesh { scale, .. } | Drawing::ExactSphere { scale } => {
            object.is_mirrored() != (scale.signum().element_product() < 0.0)
        }
        Drawing::Model | Drawing::Floor => object.is_mirrored(),
    }
}

/// Another renderer's camera may mirror the world, by a left-handed space or by a projection that flips y.
fn mirrors_the_world(view: &View) -> bool {
    let screen_from_view = DMat2::from_mat3(DMat3::from_mat4(view.clip_from_view));
    view.world_from_view.matrix3.determinant() * screen_from_view.determinant() < 0.0
}

fn instance(frame: &Frame, view: &View, entry: &Entry) -> Instance {
    let index = entry.object as usize;
    let object = frame.world.object(index);
    let view_from_object = view_from_object(view, object);
    let drawing = Drawing::of(object, frame.spheres);
    let matrix = match drawing {
        Drawing::UnitMesh { scale, .. } | Drawing::ExactSphere { scale } => scaled(view_from_object, scale),
        Drawing::Model => view_from_object * DAffine3::from_translation(pivot(object, entry.key.technique)),
        Drawing::Floor => kinds::grid_from_view(&view_from_object, frame.distance),
    };
    let is_exact_sphere = entry.key.technique == Technique::ExactSphere;
    Instance {
        rows: [0, 1, 2].map(|row| DMat4::from(matrix).row(row).as_vec4().into()),
        id: id_of_object(Some(index)),
        color: frame.world.items[index].color.map_or([0; 4], |[red, green, blue]| [red, green, blue, u8::MAX]),
        power_of_eye: if is_exact_sphere { kinds::power_of_eye(&matrix) as f32 } else { 0.0 },
    }
}

/// The eye is subtracted first and in f64, so that nothing jitters far from the world's origin.
fn view_from_object(view: &View, object: &Object) -> DAffine3 {
    let view_from_world = view.world_from_view.matrix3.transpose();
    let world_from_object = object.world_from_object();
    DAffine3::from_mat3_translation(
        view_from_world * world_from_object.matrix3,
        view_from_world * (world_from_object.translation - view.eye()),
    )
}

fn scaled(transform: DAffine3, scale: DVec3) -> DAffine3 {
    DAffine3 { matrix3: transform.matrix3 * DMat3::from_diagonal(scale), ..transform }
}

/// The point of the object's space that the vertices of an instance's mesh are relative to.
fn pivot(object: &Object, technique: Technique) -> DVec3 {
    match (object.shape().as_mesh(), technique) {
        (Some(mesh), Technique::Triangles(MeshKey::Island { island, .. })) => mesh.islands()[island as usize].pivot,
        _ => DVec3::ZERO,
    }
}

/// Cuts sorted entries wherever their key or their buffer changes.
fn batches(entries: &[Entry], per_buffer: usize) -> Vec<Batch> {
    let mut batches = Vec::new();
    let mut start = 0;
    for in_buffer in entries.chunks(per_buffer) {
        for alike in in_buffer.chunk_by(|a, b| a.key == b.key) {
            batches.push(Batch { key: alike[0].key, range: start..start + alike.len() });
            start += alike.len();
        }
    }
    batches
}

/// The ranges of `new` that differ from `old`, in whole runs.
pub(super) fn changed<T: Pod>(old: &[T], new: &[T]) -> Vec<Range<usize>> {
    let bytes = bytemuck::cast_slice::<T, u8>;
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for start in (0..new.len()).step_by(RUN) {
        let run = start..new.len().min(start + RUN);
        if old.get(run.clone()).map(bytes) == Some(bytes(&new[run.clone()])) {
            continue;
        }
        match ranges.last_mut() {
            Some(last) if last.end == run.start => last.end = run.end,
            _ => ranges.push(run),
        }
    }
    ranges
}
