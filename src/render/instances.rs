//! The objects of one pass as instances in view space, sorted by mesh.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};
use rayon::prelude::*;

use super::{Frame, Gpu, Spheres};
use crate::pick::{Kind, Object, View};

/// Changes are found and uploaded in runs of this many instances.
const RUN: usize = 256;
/// An object that comes nearer to the eye's plane than this share of its size has vertices so far off the screen that
/// a rasteriser treats them as badly as those behind the eye.
const EYE_CLEARANCE: f64 = 0.05;

/// See `Instance` in `object.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    rows: [[f32; 4]; 3],
    id: u32,
    color: [u8; 4],
    extra: f32,
}

/// What an object is drawn with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Form {
    Cube,
    Sphere,
    Model(u32),
    Plane,
}

/// What instances must share to be drawn together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    form: Form,
    is_around_eye: bool,
}

/// Instances of one form that lie in one buffer.
pub(super) struct Batch {
    pub form: Form,
    /// Whether their triangles may reach behind the eye.
    pub is_around_eye: bool,
    pub range: Range<usize>,
}

#[derive(Default)]
pub(super) struct Instances {
    /// What the buffers hold.
    data: Vec<Instance>,
    buffers: Vec<wgpu::Buffer>,
    per_buffer: usize,
    pub batches: Vec<Batch>,
    /// Of the view that they are placed for.
    pub view_size: [u32; 2],
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Uint32, 8 => Unorm8x4, 9 => Float32],
    };

    /// The eye is subtracted in f64, so that nothing jitters far from the world's origin.
    fn new(frame: &Frame, view: &View, index: usize) -> Self {
        let (object, axes) = (frame.world.object(index), view.world_from_view.matrix3.transpose());
        let world_from_object = object.world_from_object();
        let (mut linear, mut position) =
            (axes * world_from_object.matrix3, axes * (world_from_object.translation - view.eye()));
        let mut extra = 0.0;
        match &object.shape().0 {
            Kind::Sphere(sphere) => {
                // The same sphere unmirrored, so that the back faces of its mesh stay at the back.
                linear *= sphere.radius * linear.determinant().signum();
                extra = (linear.inverse() * position).length_squared() - 1.0;
            }
            Kind::Cuboid(cuboid) => linear *= DMat3::from_diagonal(cuboid.half),
            Kind::Mesh(mesh) => position += linear * mesh.islands()[0].pivot,
            Kind::Plane(_) => {
                let cell = 10.0_f64.powf((frame.distance / 4.0).log10().floor());
                let (normal, u) = (linear.z_axis.cross(linear.x_axis).normalize(), linear.x_axis.normalize() / cell);
                let v = u.cross(normal);
                linear = DMat3::from_cols(normal, u, v).transpose();
                // The grid repeats every ten cells.
                position = -DVec3::new(normal.dot(position), u.dot(position) % 10.0, v.dot(position) % 10.0);
            }
        }
        let matrix = DMat4::from(DAffine3::from_mat3_translation(linear, position));
        Self {
            rows: [0, 1, 2].map(|row| DVec4::as_vec4(matrix.row(row)).into()),
            id: index as u32 + 1,
            color: frame.world.items[index].color.map_or([0; 4], |[r, g, b]| [r, g, b, 255]),
            extra: extra as f32,
        }
    }
}

impl BatchKey {
    fn new(frame: &Frame, view: &View, index: usize) -> Self {
        let object = frame.world.object(index);
        let form = match (frame.world.items[index].model, &object.shape().0) {
            (Some(model), _) => Form::Model(model as u32),
            (_, Kind::Sphere(_)) => Form::Sphere,
            (_, Kind::Plane(_)) => Form::Plane,
            _ => Form::Cube,
        };
        let has_triangles = form != Form::Plane && (form != Form::Sphere || frame.spheres == Spheres::Faceted);
        Self { form, is_around_eye: has_triangles && view.is_perspective() && is_around_eye(view, object) }
    }
}

fn is_around_eye(view: &View, object: &Object) -> bool {
    let bounds = object.loose_bounds();
    let forward = -view.world_from_view.matrix3.z_axis;
    let nearest_depth = (bounds.centre() - view.eye()).dot(forward) - bounds.half().dot(forward.abs());
    nearest_depth < EYE_CLEARANCE * bounds.half().element_sum()
}

impl Instances {
    /// All that `view` may show.
    pub fn in_view(frame: &Frame, view: &View) -> Vec<usize> {
        let scene = &frame.world.scene;
        let mut indices: Vec<usize> = scene.endless().collect();
        // A pixel wider, since the rasteriser's snapping may pull in what lies just outside.
        let frustum = view.frustum(glam::DVec2::NEG_ONE, view.extent() + 1.0);
        scene.near_region(&frustum, |index, _| indices.push(index));
        indices
    }

    /// Uploads only what differs from the last time.
    pub fn update(&mut self, gpu: &Gpu, frame: &Frame, view: &View, indices: Vec<usize>) {
        let keyed = |index: usize| (BatchKey::new(frame, view, index), index as u32);
        let mut sorted: Vec<_> = indices.into_par_iter().with_min_len(4096).map(keyed).collect();
        sorted.par_sort_unstable();
        let instance = |&(_, index): &(BatchKey, u32)| Instance::new(frame, view, index as usize);
        let data: Vec<Instance> = sorted.par_iter().with_min_len(4096).map(instance).collect();

        if data.len() > self.per_buffer * self.buffers.len() {
            let most = gpu.max_buffer().min(1 << 26) / size_of::<Instance>() / RUN * RUN;
            self.per_buffer = data.len().next_power_of_two().clamp(RUN, most);
            let buffer = |_| gpu.buffer(self.per_buffer * size_of::<Instance>(), wgpu::BufferUsages::VERTEX);
            self.buffers = (0..data.len().div_ceil(self.per_buffer)).map(buffer).collect();
            self.data.clear();
        }
        self.batches.clear();
        for (number, (buffer, new)) in self.buffers.iter().zip(data.chunks(self.per_buffer.max(1))).enumerate() {
            let first = number * self.per_buffer;
            for run in changed(self.data.get(first..).unwrap_or_default(), new) {
                gpu.queue.write_buffer(
                    buffer,
                    (run.start * size_of::<Instance>()) as u64,
                    bytemuck::cast_slice(&new[run]),
                );
            }
            let mut start = first;
            for same in sorted[first..first + new.len()].chunk_by(|a, b| a.0 == b.0) {
                let (BatchKey { form, is_around_eye }, _) = same[0];
                self.batches.push(Batch { form, is_around_eye, range: start..start + same.len() });
                start += same.len();
            }
        }
        self.data = data;
        self.view_size = view.size;
    }

    /// Binds instances that lie in one buffer, and returns their range for a draw.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, range: &Range<usize>) -> Range<u32> {
        let offset = range.start % self.per_buffer * size_of::<Instance>();
        pass.set_vertex_buffer(0, self.buffers[range.start / self.per_buffer].slice(offset as u64..));
        0..range.len() as u32
    }

    /// How far along the view's axis a point of an instance's mesh lies.
    pub fn depth_of(&self, instance: usize, point: glam::Vec3) -> f32 {
        -glam::Vec4::from(self.data[instance].rows[2]).dot(point.extend(1.0))
    }
}

/// The ranges of `new` that differ from `old`, in whole runs.
pub(super) fn changed<T: Pod>(old: &[T], new: &[T]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for run in (0..new.len()).step_by(RUN).map(|start| start..new.len().min(start + RUN)) {
        if old.get(run.clone()).map(bytemuck::cast_slice::<T, u8>) != Some(bytemuck::cast_slice(&new[run.clone()])) {
            match ranges.last_mut() {
                Some(last) if last.end == run.start => last.end = run.end,
                _ => ranges.push(run),
            }
        }
    }
    ranges
}
