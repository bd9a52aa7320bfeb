//! Materials and their textures on the GPU, each made once however many meshes share it.

use std::{
    borrow::Cow,
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use glam::Vec3;
use wgpu::{AddressMode, BindingResource, FilterMode, util::DeviceExt};

use super::{Gpu, interface};
use crate::load::{Alpha, Image, Material, Wrap, linear_from_srgb, srgb_from_linear};

/// The keys of `groups` and `textures` are addresses.
#[derive(Default)]
pub(super) struct Materials {
    groups: HashMap<usize, Uploaded>,
    /// The key `None` has one white texel, for materials with no texture.
    textures: HashMap<Option<usize>, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
}

struct Uploaded {
    group: wgpu::BindGroup,
    /// It is held so that nothing else can take its address, or that of its image.
    _material: Arc<Material>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sampling {
    wrap: [AddressMode; 2],
    is_nearest: bool,
}

impl Materials {
    /// Group 2 for the triangles of this material.
    pub fn group(&mut self, gpu: &Gpu, material: &Arc<Material>) -> wgpu::BindGroup {
        let address = Arc::as_ptr(material).addr();
        if !self.groups.contains_key(&address) {
            let group = self.create_group(gpu, material);
            self.groups.insert(address, Uploaded { group, _material: material.clone() });
        }
        self.groups[&address].group.clone()
    }

    fn create_group(&mut self, gpu: &Gpu, material: &Material) -> wgpu::BindGroup {
        let texture = material.texture.as_ref();
        let wrap = texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap);
        let is_nearest = texture.is_some_and(|texture| texture.nearest);
        let uniform = interface::Material {
            color: material.color,
            wrap: wrap.map(|wrap| wrap as u32),
            // These are the `ALPHA_` constants of `surface.wgsl`.
            alpha: match material.alpha {
                Alpha::Opaque => 0,
                Alpha::Mask(_) => 1,
                Alpha::Blend => 2,
            },
            cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
            textured: texture.is_some().into(),
            nearest: is_nearest.into(),
            padding: [0; 2],
        };
        let buffer = gpu.buffer_of(&[uniform], wgpu::BufferUsages::UNIFORM);

        let image_address = texture.map(|texture| Arc::as_ptr(&texture.image).addr());
        let view = self.textures.entry(image_address).or_insert_with(|| match texture {
            Some(texture) => upload(gpu, &texture.image),
            None => upload(gpu, &Image::from_pixel(1, 1, [u8::MAX; 4].into())),
        });
        let sampling = Sampling { wrap: wrap.map(address_mode), is_nearest };
        let sampler = self.samplers.entry(sampling).or_insert_with(|| sampler(gpu, sampling));
        let resources =
            [buffer.as_entire_binding(), BindingResource::TextureView(view), BindingResource::Sampler(sampler)];
        gpu.bind(&gpu.layouts.material, 0, &resources)
    }
}

fn address_mode(wrap: Wrap) -> AddressMode {
    match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Mirror => AddressMode::MirrorRepeat,
    }
}

fn sampler(gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: sampling.wrap[0],
        address_mode_v: sampling.wrap[1],
        mag_filter: if sampling.is_nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// Uploads an image with all its mip levels, but for any that is too large for the device.
fn upload(gpu: &Gpu, image: &Image) -> wgpu::TextureView {
    let mut levels = vec![Cow::Borrowed(image)];
    while let Some(last) = levels.last().filter(|last| last.dimensions() != (1, 1)) {
        levels.push(Cow::Owned(halved(last)));
    }
    levels.retain(|level| level.width().max(level.height()) <= gpu.max_side());
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = Vec::from_iter(levels.iter().map(|level| level.as_raw().as_slice())).concat();
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default())
}

/// The next smaller mip level.
fn halved(image: &Image) -> Image {
    let (width, height) = image.dimensions();
    let texel = |x: u32, y: u32| image[(x.min(width - 1), y.min(height - 1))].0;
    Image::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| texel(2 * x + right, 2 * y + down));
        mean(four).into()
    })
}

/// The light of each sRGB byte.
static LIGHT: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)));

/// The mean in linear light, since that of the bytes would darken a fine pattern with distance. Colours are weighted
/// by their alpha, so that what is cut out leaves no fringe.
pub(super) fn mean(texels: [[u8; 4]; 4]) -> [u8; 4] {
    let mut weighted = Vec3::ZERO;
    let mut weights = 0.0;
    let mut alphas = 0.0;
    for [red, green, blue, alpha] in texels {
        // Clear texels count a little, so that four of them still have a colour.
        let weight = f32::from(alpha) + 1.0;
        weighted += Vec3::from([red, green, blue].map(|byte| LIGHT[usize::from(byte)])) * weight;
        weights += weight;
        alphas += f32::from(alpha);
    }
    let color = (weighted / weights).map(srgb_from_linear) * 255.0;
    color.extend(alphas / 4.0).to_array().map(|channel| channel.round() as u8)
}
