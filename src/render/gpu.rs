//! The device, and the layouts of what shaders are given.

use std::sync::{Arc, OnceLock};

use wgpu::{BindGroupLayout, BindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use super::interface;

/// Some drivers claim larger buffers than they can allocate.
const MAX_BUFFER_BYTES: u64 = 1 << 30;

/// A clone is another handle to the same device.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The adapter and its back end.
    pub name: String,
    /// OpenGL cannot copy a depth texture to a buffer, and its rasteriser rounds a reversed depth away.
    pub is_opengl: bool,
    pub(super) layouts: Layouts,
    /// The first error that no scope caught, or why the device was lost.
    fault: Arc<OnceLock<String>>,
}

#[derive(Clone)]
pub(super) struct Layouts {
    /// Group 0: the camera, the parameters, the pointer, the time and the relief.
    pub frame: BindGroupLayout,
    /// Group 1 of the scene pass.
    pub shadow: BindGroupLayout,
    /// Group 1 of the passes after it.
    pub screen: BindGroupLayout,
    /// Group 2 of meshes.
    pub material: BindGroupLayout,
    /// Group 3 of all that is instanced.
    pub cell: BindGroupLayout,
}

impl Gpu {
    /// A device that validates everything and draws nothing. It needs no adapter.
    pub fn validator() -> Self {
        Self::around(wgpu::Device::noop(&Default::default()), "none".into(), false)
    }

    pub(super) fn around((device, queue): (wgpu::Device, wgpu::Queue), name: String, is_opengl: bool) -> Self {
        let fault = Arc::new(OnceLock::new());
        let uncaught = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error| drop(uncaught.set(format!("the GPU failed: {error}")))));
        let lost = fault.clone();
        device.set_device_lost_callback(move |reason, why| {
            drop(lost.set(format!("the GPU device was lost ({reason:?}) {why}")))
        });
        Self { layouts: Layouts::new(&device), device, queue, name, is_opengl, fault }
    }

    /// Whether all has gone well so far.
    pub fn check(&self) -> Result<(), String> {
        self.fault.get().map_or(Ok(()), |fault| Err(fault.clone()))
    }

    /// Blocks until all that was submitted is done.
    pub fn finish(&self) -> Result<(), String> {
        let waited = self.device.poll(wgpu::PollType::wait_indefinitely());
        self.check().and(waited.map(drop).map_err(|error| format!("the GPU failed: {error}")))
    }

    /// Whether it interpolates a face that reaches behind the eye at the wrong place: see `mesh.wgsl`.
    pub(super) fn misplaces_faces_behind_eye(&self) -> bool {
        self.name.contains("SwiftShader")
    }

    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// The most bytes that go into one buffer of vertices, indices or instances.
    pub(super) fn max_buffer(&self) -> usize {
        self.device.limits().max_buffer_size.min(MAX_BUFFER_BYTES) as usize
    }

    pub(super) fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(super) fn buffer_of<T: bytemuck::Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(size_of_val(items), usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// `resources` take the bindings from `first` on.
    pub(super) fn bind(
        &self,
        layout: &BindGroupLayout,
        first: u32,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(first..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

/// `types` take the bindings from `first` on.
fn create_layout(
    device: &wgpu::Device,
    visibility: ShaderStages,
    first: u32,
    types: &[BindingType],
) -> BindGroupLayout {
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = types.iter().zip(first..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl Layouts {
    /// Sizes are stated, so that a struct that has outgrown its buffer fails with its pipeline and not in a draw.
    fn new(device: &wgpu::Device) -> Self {
        let layout =
            |first: u32, types: &[BindingType]| create_layout(device, ShaderStages::VERTEX_FRAGMENT, first, types);
        let buffer = |size: usize, has_dynamic_offset: bool| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: wgpu::BufferSize::new(size as u64),
        };
        let uniform = |size: usize| buffer(size, false);
        let texture =
            |sample_type| BindingType::Texture { sample_type, view_dimension: Default::default(), multisampled: false };
        let color = texture(TextureSampleType::Float { filterable: true });
        let smooth = BindingType::Sampler(SamplerBindingType::Filtering);
        Self {
            frame: layout(0, &interface::UNIFORM_SIZES.map(uniform)),
            shadow: layout(
                0,
                &[texture(TextureSampleType::Depth), BindingType::Sampler(SamplerBindingType::Comparison)],
            ),
            screen: layout(2, &[texture(TextureSampleType::Uint), color, smooth]),
            material: layout(0, &[uniform(size_of::<interface::Material>()), color, smooth]),
            // It is bound anew for each draw, and lavapipe then specialises every stage that can see it again.
            cell: create_layout(device, ShaderStages::VERTEX, 0, &[buffer(size_of::<interface::ViewFromCell>(), true)]),
        }
    }
}
