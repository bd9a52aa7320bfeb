//! Reading targets back. A readback carries the view of the frame that it came from, and can be asked whether
//! it is ready, so that the window never waits for one.

use std::sync::{Arc, OnceLock};

use glam::DVec2;
use rayon::prelude::*;

use super::{Gpu, targets::Targets};
use crate::pick::{Ray, View};

/// Eight roundings of a depth from 0 to 1.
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
        Ok(rows.flat_map(|row| row[..self.row].chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned)).collect())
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

pub(crate) struct Capture {
    pub view: View,
    /// An object's index plus 1, or 0 for nothing.
    pub ids: Vec<u32>,
    /// Along each pixel's ray, and infinite for nothing.
    pub distances: Vec<f64>,
}

impl Readback {
    pub(super) fn start(gpu: &Gpu, targets: &Targets, view: &View, pixel: Option<DVec2>) -> Self {
        let (corner, size) = pixel.map_or(([0; 2], view.size), |pixel| (pixel.as_uvec2().into(), [1; 2]));
        let depth = (pixel.is_none() && !gpu.is_opengl).then(|| Download::start(gpu, &targets.depth, corner, size));
        Self { view: view.clone(), pixel, ids: Download::start(gpu, &targets.ids, corner, size), depth }
    }

    pub fn is_ready(&self) -> bool {
        self.ids.mapping.is_ready()
    }

    pub fn wait(self, gpu: &Gpu) -> Result<Capture, String> {
        let (view, texels) = (self.view, self.ids.wait::<[u32; 2]>(gpu)?);
        let depths = self.depth.map(|depth| depth.wait::<f32>(gpu)).transpose()?;
        let forward = view.forward();
        let distance = |(index, &[id, depth]): (usize, &[u32; 2])| {
            let ray = view.ray_through(self.pixel.unwrap_or_else(|| view.centre_of(index)));
            let beside_id = f64::from(f32::from_bits(depth)) / ray.direction.dot(forward);
            match &depths {
                _ if id == 0 => f64::INFINITY,
                Some(depths) => buffer_distance(&view, &ray, depths[index], beside_id),
                None => beside_id,
            }
        };
        let distances = texels.par_iter().with_min_len(4096).enumerate().map(distance).collect();
        Ok(Capture { ids: texels.iter().map(|[id, _]| *id).collect(), distances, view })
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
