//! The textures that one view is drawn into.

use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

use super::Gpu;

/// Holds sRGB values, which the shaders encode.
pub(super) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
/// An id, and the bits of the depth along the view's axis.
pub(super) const IDS: TextureFormat = TextureFormat::Rg32Uint;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const STENCIL: TextureFormat = TextureFormat::Stencil8;
pub(super) const MEAN: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const MASK: TextureFormat = TextureFormat::Rg8Unorm;

pub(super) struct Targets {
    pub size: [u32; 2],
    pub scene: SceneTargets,
    pub stencil: TextureView,
    /// The silhouette of what is outlined.
    pub mask: Source,
    /// The distance to that silhouette along each row. Between outlines, it takes colours that are not wanted.
    pub rows: Source,
    /// The smoothed scene with the selection's outline.
    pub picture: TextureView,
    /// The picture with the hovered object's outline.
    pub output: TextureView,
}

/// What objects are drawn into.
pub(super) struct SceneTargets {
    pub color: Source,
    pub ids: TextureView,
    pub depth: TextureView,
}

/// A target that a later pass reads, with group 1 for that pass.
pub(super) struct Source {
    pub view: TextureView,
    pub group: wgpu::BindGroup,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let scene = SceneTargets::new(gpu, size);
        Self {
            size,
            mask: Source::new(gpu, MASK, &scene.ids),
            rows: Source::new(gpu, COLOR, &scene.ids),
            stencil: target(gpu, size, STENCIL),
            picture: target(gpu, size, COLOR),
            output: target(gpu, size, COLOR),
            scene,
        }
    }
}

impl SceneTargets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let ids = target(gpu, size, IDS);
        Self { color: Source::new(gpu, COLOR, &ids), depth: target(gpu, size, DEPTH), ids }
    }
}

impl Source {
    /// It is as large as `ids`, which are read along with it.
    pub fn new(gpu: &Gpu, format: TextureFormat, ids: &TextureView) -> Self {
        let view = target(gpu, [ids.texture().width(), ids.texture().height()], format);
        let smooth = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: smooth,
            min_filter: smooth,
            ..Default::default()
        });
        let resources = [
            BindingResource::TextureView(ids),
            BindingResource::TextureView(&view),
            BindingResource::Sampler(&sampler),
        ];
        Self { group: gpu.bind(&gpu.layouts.screen, 2, &resources), view }
    }
}

/// A texture to draw into.
pub(crate) fn target(gpu: &Gpu, [width, height]: [u32; 2], format: TextureFormat) -> TextureView {
    let usage = match format {
        STENCIL => TextureUsages::empty(),
        COLOR | TextureFormat::Bgra8Unorm => {
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST
        }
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
