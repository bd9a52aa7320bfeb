//! The textures that one view is drawn into.

use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::Gpu;

/// Holds sRGB values, which the shaders encode.
pub(super) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
/// An id, and the bits of the depth along the view's axis.
pub(super) const IDS: TextureFormat = TextureFormat::Rg32Uint;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const STENCIL: TextureFormat = TextureFormat::Stencil8;
pub(super) const MASK: TextureFormat = TextureFormat::Rg8Unorm;

pub(super) struct Targets {
    pub size: [u32; 2],
    pub scene: Source,
    pub ids: TextureView,
    pub depth: TextureView,
    pub stencil: TextureView,
    /// The silhouette of what is outlined.
    pub mask: Source,
    /// The distance to that silhouette along each row.
    pub rows: Source,
    /// The smoothed scene with the selection's outline.
    pub picture: TextureView,
    /// The picture with the hovered object's outline.
    pub output: TextureView,
}

/// A target that a later pass reads, with group 1 for that pass.
pub(super) struct Source {
    pub view: TextureView,
    pub group: wgpu::BindGroup,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let ids = target(gpu, size, IDS);
        let smooth = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: smooth,
            min_filter: smooth,
            ..Default::default()
        });
        let source = |format: TextureFormat| {
            let view = target(gpu, size, format);
            let resources = [
                BindingResource::TextureView(&ids),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(&sampler),
            ];
            Source { group: gpu.bind(&gpu.layouts.screen, 2, &resources), view }
        };
        Self {
            size,
            scene: source(COLOR),
            mask: source(MASK),
            rows: source(MASK),
            depth: target(gpu, size, DEPTH),
            stencil: target(gpu, size, STENCIL),
            picture: target(gpu, size, COLOR),
            output: target(gpu, size, COLOR),
            ids,
        }
    }
}

/// A texture to draw into.
pub(crate) fn target(gpu: &Gpu, [width, height]: [u32; 2], format: TextureFormat) -> TextureView {
    let usage = match format {
        STENCIL => TextureUsages::empty(),
        COLOR => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        _ => TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC,
    };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
