//! Reading targets back. A readback carries the view of the frame that it came from, and can be asked whether
//! it is ready, so that the window never waits for one.

use std::sync::{Arc, OnceLock};

use glam::DVec2;
use rayon::prelude::*;

use super::{Gpu, object_of_id, shaders::numbers_in, targets::SceneTargets};
use crate::pick::{Ray, View};

/// Fewer pixels than this are not worth handing to another thread.
const PIXELS_PER_TASK: usize = 4096;
/// What eight roundings in f32 can do to a depth that runs from 0 to 1.
const BUFFER_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// A buffer on its way to the CPU.
pub(super) struct Mapping {
    buffer: wgpu::Buffer,
    outcome: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

impl Mapping {
    /// Submits `encoder`, which fills `buffer`.
    pub fn after(gpu: &Gpu, encoder: wgpu::CommandEncoder, buffer: wgpu::Buffer) -> Self {
        gpu.queue.submit([encoder.finish()]);
        let outcome = Arc::new(OnceLock::new());
        let sender = outcome.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.set(result)));
        Self { buffer, outcome }
    }

    /// As of the device's last poll.
    pub fn is_ready(&self) -> bool {
        self.outcome.get().is_some()
    }

    pub fn wait(self, gpu: &Gpu) -> Result<Vec<u8>, String> {
        // Another thread's poll may be the one that runs the callback.
        while !self.is_ready() {
            gpu.finish()?;
        }
        let bytes = self.buffer.get_mapped_range(..).map(|bytes| bytes.to_vec());
        gpu.check().and(bytes.map_err(|error| format!("the GPU's answer could not be read: {error}")))
    }
}

/// A rectangle of a texture. The copy's rows are padded to 256 bytes.
pub(super) struct Download {
    mapping: Mapping,
    /// The bytes of a row, without its padding.
    row: usize,
}

impl Download {
    pub fn start(gpu: &Gpu, view: &wgpu::TextureView, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> Self {
        let row = width * view.texture().format().block_copy_size(None).unwrap_or(4);
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer(padded as usize * height as usize, wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..view.texture().as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        Self { mapping: Mapping::after(gpu, encoder, buffer), row: row as usize }
    }

    pub fn wait<T: bytemuck::Pod>(self, gpu: &Gpu) -> Result<Vec<T>, String> {
        let bytes = self.mapping.wait(gpu)?;
        let rows = bytes.chunks(self.row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize));
        let texels = rows.flat_map(|row| row[..self.row].chunks(size_of::<T>()));
        Ok(texels.map(bytemuck::pod_read_unaligned).collect())
    }
}

/// The ids and the depth of one frame, or of one of its pixels.
pub(crate) struct Readback {
    view: View,
    pixel: Option<DVec2>,
    ids: Download,
    /// A depth texture can only be copied whole, and not on every back end. Without it, the depth that the
    /// shaders wrote beside each id is used.
    depth: Option<Download>,
}

/// What a [`Readback`] has read, row by row.
pub(crate) struct Capture {
    pub view: View,
    /// The id image as the GPU holds it. [`object_of_id`] gives the object of an id.
    pub ids: Vec<u32>,
    /// The distance along each pixel's ray, which is infinite where nothing is drawn.
    pub distances: Vec<f64>,
}

/// A texel of the id target.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct IdTexel {
    id: u32,
    /// The depth along the view's axis.
    depth: f32,
}

impl Readback {
    pub(super) fn start(gpu: &Gpu, targets: &SceneTargets, view: &View, pixel: Option<DVec2>) -> Self {
        let corner = pixel.unwrap_or_default().as_uvec2().into();
        let size = if pixel.is_some() { [1, 1] } else { view.size };
        let depth = (pixel.is_none() && !gpu.is_opengl).then(|| Download::start(gpu, &targets.depth, corner, size));
        Self { view: view.clone(), pixel, ids: Download::start(gpu, &targets.ids, corner, size), depth }
    }

    pub fn is_ready(&self) -> bool {
        self.ids.mapping.is_ready()
    }

    pub fn wait(self, gpu: &Gpu) -> Result<Capture, String> {
        let view = self.view;
        let texels: Vec<IdTexel> = self.ids.wait(gpu)?;
        let depths = self.depth.map(|depth| depth.wait::<f32>(gpu)).transpose()?;
        let forward = view.forward();
        let distance_at = |index: usize| {
            if object_of_id(texels[index].id).is_none() {
                return f64::INFINITY;
            }
            let ray = view.ray_through(self.pixel.unwrap_or_else(|| view.centre_of(index)));
            let beside_id = f64::from(texels[index].depth) / ray.direction.dot(forward);
            match &depths {
                Some(depths) => buffer_distance(&view, &ray, depths[index], beside_id),
                None => beside_id,
            }
        };
        let distances = (0..texels.len()).into_par_iter().with_min_len(PIXELS_PER_TASK).map(distance_at).collect();
        Ok(Capture { ids: texels.iter().map(|texel| texel.id).collect(), distances, view })
    }
}

/// The distance that the depth buffer's `value` stands for. An orthographic buffer is as coarse as its planes are far
/// apart, so there the distance that was written beside the id is taken, if the buffer bears it out.
fn buffer_distance(view: &View, ray: &Ray, value: f32, beside_id: f64) -> f64 {
    let distance = view.distance_at_depth(ray, value.into());
    if view.is_perspective() {
        return distance;
    }
    let is_borne_out = (beside_id - distance).abs() <= BUFFER_ROUNDING * (ray.far - ray.near);
    if is_borne_out { beside_id } else { distance }
}

/// What the shaders gave to `inspect`, in one frame or at one of its pixels.
pub(crate) struct Inspected(Download);

impl Inspected {
    pub(super) fn start(gpu: &Gpu, values: &wgpu::TextureView, pixel: Option<DVec2>) -> Self {
        let size = if pixel.is_some() { [1, 1] } else { [values.texture().width(), values.texture().height()] };
        Self(Download::start(gpu, values, pixel.unwrap_or_default().as_uvec2().into(), size))
    }

    pub fn is_ready(&self) -> bool {
        self.0.mapping.is_ready()
    }

    /// The numbers of each pixel in turn. A pixel for which there was no call has none.
    pub fn wait(self, gpu: &Gpu) -> Result<Vec<f32>, String> {
        Ok(self.0.wait::<[u32; 4]>(gpu)?.into_iter().flat_map(numbers_in).collect())
    }
}

/// The pixels of a colour target.
pub(crate) fn colors_of(gpu: &Gpu, target: &wgpu::TextureView) -> Result<Vec<[u8; 4]>, String> {
    Download::start(gpu, target, [0; 2], [target.texture().width(), target.texture().height()]).wait(gpu)
}
