//! The device, and the layouts of what shaders are given.

use std::sync::{Arc, OnceLock};

use wgpu::{
    AddressMode, BindGroupLayout, BindingType, FilterMode, SamplerBindingType, ShaderStages, TextureFormat,
    TextureSampleType, util::DeviceExt,
};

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
    /// The device that only validates has none.
    pub(super) adapter: Option<wgpu::Adapter>,
    pub(super) layouts: Layouts,
    pub(super) fixtures: Fixtures,
    /// The first error that no scope caught, or why the device was lost.
    fault: Arc<OnceLock<String>>,
}

#[derive(Clone)]
pub(super) struct Layouts {
    /// Group 0, which `uniforms.rs` fills.
    pub frame: BindGroupLayout,
    /// Group 1 of the scene pass.
    pub shadow: BindGroupLayout,
    /// Group 1 of the passes after it, and group 2 of those that read more.
    pub screen: BindGroupLayout,
    /// Group 2 of meshes.
    pub material: BindGroupLayout,
    /// Group 2 of points and lines.
    pub marks: BindGroupLayout,
    /// Group 3 of all that is instanced.
    pub cell: BindGroupLayout,
}

/// Small resources that many groups share.
#[derive(Clone)]
pub(super) struct Fixtures {
    /// One texel each, for bindings that have nothing else.
    pub white: wgpu::TextureView,
    pub zero_bits: wgpu::TextureView,
    pub wrap_sampler: wgpu::Sampler,
    pub clamp_sampler: wgpu::Sampler,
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
        let fixtures = Fixtures::new(&device, &queue);
        Self { adapter: None, layouts: Layouts::new(&device), fixtures, device, queue, name, is_opengl, fault }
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

    /// A texture with no mip levels, in rows of `width`.
    pub(super) fn texture_of(
        &self,
        format: TextureFormat,
        texels: &[impl bytemuck::Pod],
        width: u32,
    ) -> wgpu::TextureView {
        texture_of(&self.device, &self.queue, format, texels, width)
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

fn texture_of(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    format: TextureFormat,
    texels: &[impl bytemuck::Pod],
    width: u32,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height: texels.len() as u32 / width, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), bytemuck::cast_slice(texels));
    texture.create_view(&Default::default())
}

impl Fixtures {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let sampler = |mode: AddressMode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        };
        Self {
            white: texture_of(device, queue, TextureFormat::Rgba8UnormSrgb, &[u32::MAX], 1),
            zero_bits: texture_of(device, queue, TextureFormat::R32Uint, &[0_u32], 1),
            wrap_sampler: sampler(AddressMode::Repeat),
            clamp_sampler: sampler(AddressMode::ClampToEdge),
        }
    }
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
        let words = texture(TextureSampleType::Uint);
        let mut of_frame = Vec::from(interface::UNIFORM_SIZES.map(uniform));
        of_frame.extend([words, smooth, smooth]);
        of_frame.extend([color; interface::MOST_OWN_TEXTURES]);
        let coating = uniform(size_of::<interface::Coating>());
        let mut of_material = vec![uniform(size_of::<interface::Material>()), color, smooth, coating];
        of_material.extend([[color, smooth]; interface::MAPS].as_flattened());
        Self {
            frame: layout(0, &of_frame),
            shadow: layout(
                0,
                &[texture(TextureSampleType::Depth), BindingType::Sampler(SamplerBindingType::Comparison)],
            ),
            screen: layout(2, &[words, color, smooth]),
            material: layout(0, &of_material),
            marks: create_layout(device, ShaderStages::VERTEX, 0, &[words]),
            // It is bound anew for each draw, and lavapipe then specialises every stage that can see it again.
            cell: create_layout(device, ShaderStages::VERTEX, 0, &[buffer(size_of::<interface::ViewFromCell>(), true)]),
        }
    }
}
