//! The textures that one view is drawn into.

use std::cell::OnceCell;

use wgpu::{BindGroup, BindingResource, TextureFormat, TextureUsages, TextureView};

use super::Gpu;

/// Holds sRGB values, which the shaders encode.
pub(super) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
/// An id, and the bits of the depth along the view's axis.
pub(super) const IDS: TextureFormat = TextureFormat::Rg32Uint;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const STENCIL: TextureFormat = TextureFormat::Stencil8;
pub(super) const HALF_FLOATS: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const MASK: TextureFormat = TextureFormat::Rg8Unorm;
/// The bits of up to four numbers.
pub(super) const INSPECTED: TextureFormat = TextureFormat::Rgba32Uint;

/// The format that objects are drawn in. A post-process takes linear light, which 8 bits would not hold.
pub(super) fn scene_color(has_post_process: bool) -> TextureFormat {
    if has_post_process { HALF_FLOATS } else { COLOR }
}

pub(super) struct Targets {
    pub size: [u32; 2],
    pub has_post_process: bool,
    pub scene: SceneTargets,
    /// For objects that are drawn once more, for something that is used at once.
    spare: OnceCell<SceneTargets>,
    pub stencil: TextureView,
    /// The silhouette of what is outlined.
    pub mask: Source,
    /// The distance to that silhouette along each row, and then in any direction.
    pub rows: Source,
    pub distances: Source,
    /// One texel: the widest that the ring is.
    pub ring_width: TextureView,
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
    /// The colour after the post-process, once that has run.
    pub processed: OnceCell<Source>,
}

/// A target that a later pass reads, with group 1 for that pass.
pub(super) struct Source {
    pub view: TextureView,
    pub group: BindGroup,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2], has_post_process: bool) -> Self {
        let scene = SceneTargets::new(gpu, size, has_post_process);
        Self {
            size,
            has_post_process,
            spare: OnceCell::new(),
            mask: Source::new(gpu, MASK, &scene.ids),
            rows: Source::new(gpu, COLOR, &scene.ids),
            distances: Source::new(gpu, HALF_FLOATS, &scene.ids),
            ring_width: target(gpu, [1, 1], HALF_FLOATS),
            stencil: target(gpu, size, STENCIL),
            picture: target(gpu, size, COLOR),
            output: target(gpu, size, COLOR),
            scene,
        }
    }

    pub fn like_scene(&self, gpu: &Gpu) -> SceneTargets {
        SceneTargets::new(gpu, self.size, self.has_post_process)
    }

    pub fn spare(&self, gpu: &Gpu) -> &SceneTargets {
        self.spare.get_or_init(|| self.like_scene(gpu))
    }

    /// A target for a colour of the scene's format that is not wanted.
    pub fn waste(&self, gpu: &Gpu) -> &TextureView {
        if self.has_post_process { &self.spare(gpu).color.view } else { &self.rows.view }
    }
}

impl SceneTargets {
    fn new(gpu: &Gpu, size: [u32; 2], has_post_process: bool) -> Self {
        let ids = target(gpu, size, IDS);
        let color = Source::new(gpu, scene_color(has_post_process), &ids);
        Self { color, depth: target(gpu, size, DEPTH), ids, processed: OnceCell::new() }
    }
}

impl Source {
    /// It is as large as `ids`, which are read along with it.
    pub fn new(gpu: &Gpu, format: TextureFormat, ids: &TextureView) -> Self {
        let view = target(gpu, [ids.texture().width(), ids.texture().height()], format);
        Self { group: screen_group(gpu, ids, &view), view }
    }
}

/// The bindings of `screen.wgsl`.
pub(super) fn screen_group(gpu: &Gpu, ids: &TextureView, source: &TextureView) -> BindGroup {
    let smooth = wgpu::FilterMode::Linear;
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: smooth,
        min_filter: smooth,
        ..Default::default()
    });
    let resources =
        [BindingResource::TextureView(ids), BindingResource::TextureView(source), BindingResource::Sampler(&sampler)];
    gpu.bind(&gpu.layouts.screen, 2, &resources)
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
