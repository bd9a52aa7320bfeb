//! Materials and their textures on the GPU, each made once however many meshes share it.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use wgpu::{AddressMode, BindingResource, FilterMode, util::DeviceExt};

use super::{Gpu, uniforms};
use crate::load::{Alpha, Image, Material, Wrap};

/// The keys are addresses. A material is held, so that no other can take its address.
#[derive(Default)]
pub(super) struct Materials {
    groups: HashMap<usize, (Arc<Material>, wgpu::BindGroup)>,
    textures: HashMap<Option<usize>, wgpu::TextureView>,
    samplers: HashMap<([u32; 2], bool), wgpu::Sampler>,
}

impl Materials {
    pub fn group(&mut self, gpu: &Gpu, material: &Arc<Material>) -> wgpu::BindGroup {
        let create = || {
            let texture = material.texture.as_ref();
            let (wrap, nearest) = texture.map_or(([Wrap::Repeat; 2], false), |texture| (texture.wrap, texture.nearest));
            let (alpha, cutoff) = match material.alpha {
                Alpha::Opaque => (0, 0.0),
                Alpha::Mask(cutoff) => (1, cutoff),
                Alpha::Blend => (2, 0.0),
            };
            let uniform = uniforms::Material {
                color: material.color,
                wrap: wrap.map(|wrap| wrap as u32),
                alpha,
                cutoff,
                textured: texture.is_some().into(),
                nearest: nearest.into(),
                padding: [0; 2],
            };
            let view =
                self.textures.entry(texture.map(|texture| Arc::as_ptr(&texture.image).addr())).or_insert_with(|| {
                    upload(gpu, texture.map_or(&Image::from_pixel(1, 1, [255; 4].into()), |texture| &texture.image))
                });
            let sampler = self.samplers.entry((uniform.wrap, nearest)).or_insert_with(|| sampler(gpu, wrap, nearest));
            let buffer = gpu.buffer_of(&[uniform], wgpu::BufferUsages::UNIFORM);
            let resources =
                [buffer.as_entire_binding(), BindingResource::TextureView(view), BindingResource::Sampler(sampler)];
            (material.clone(), gpu.bind(&gpu.layouts.material, 0, &resources))
        };
        self.groups.entry(Arc::as_ptr(material).addr()).or_insert_with(create).1.clone()
    }
}

fn sampler(gpu: &Gpu, wrap: [Wrap; 2], nearest: bool) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Mirror => AddressMode::MirrorRepeat,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// With all its mip levels, but for any that is too large for the device.
fn upload(gpu: &Gpu, image: &Image) -> wgpu::TextureView {
    let levels =
        std::iter::successors(Some(Cow::Borrowed(image)), |level| (level.len() > 4).then(|| Cow::Owned(halved(level))));
    let levels: Vec<_> = levels.filter(|level| level.width().max(level.height()) <= gpu.max_side()).collect();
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

/// Colours are weighted by their alpha, so that what is cut out leaves no fringe.
fn halved(image: &Image) -> Image {
    let (width, height) = image.dimensions();
    Image::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [0, 1, 2, 3]
            .map(|i| image[((2 * x + i % 2).min(width - 1), (2 * y + i / 2).min(height - 1))].0.map(u32::from));
        let weight: u32 = four.iter().map(|texel| texel[3] + 1).sum();
        let mean = |channel: usize| {
            (four.iter().map(|texel| texel[channel] * (texel[3] + 1)).sum::<u32>() + weight / 2) / weight
        };
        [mean(0), mean(1), mean(2), (weight - 2) / 4].map(|channel| channel as u8).into()
    })
}
