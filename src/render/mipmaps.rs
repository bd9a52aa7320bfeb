//! Images as textures, with their mip levels.

use std::{borrow::Cow, sync::LazyLock};

use glam::Vec3;
use wgpu::{TextureFormat, util::DeviceExt};

use super::Gpu;
use crate::load::{Image, linear_from_srgb, srgb_from_linear};

/// What an image's bytes stand for.
#[derive(Clone, Copy, Hash, PartialEq, Eq)]
pub(super) enum Encoding {
    /// Colours, which a shader reads in linear light.
    Srgb,
    /// Numbers from 0 to 1, such as those of a normal map.
    Linear,
}

/// Uploads an image with all its mip levels, but for any that is too large for the device.
pub(super) fn upload(gpu: &Gpu, image: &Image, encoding: Encoding) -> wgpu::TextureView {
    let mut levels = vec![Cow::Borrowed(image)];
    while let Some(last) = levels.last().filter(|last| last.dimensions() != (1, 1)) {
        levels.push(Cow::Owned(halved(last, encoding)));
    }
    levels.retain(|level| level.width().max(level.height()) <= gpu.max_side());
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: levels[0].width(), height: levels[0].height(), depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: if encoding == Encoding::Srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes = Vec::from_iter(levels.iter().map(|level| level.as_raw().as_slice())).concat();
    gpu.device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default())
}

/// The next smaller mip level.
fn halved(image: &Image, encoding: Encoding) -> Image {
    let (width, height) = image.dimensions();
    let texel = |x: u32, y: u32| image[(x.min(width - 1), y.min(height - 1))].0;
    Image::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| texel(2 * x + right, 2 * y + down));
        let sum = |channel: usize| four.iter().map(|texel| u16::from(texel[channel])).sum::<u16>();
        match encoding {
            Encoding::Srgb => mean(four).into(),
            Encoding::Linear => std::array::from_fn::<u8, 4, _>(|channel| ((sum(channel) + 2) / 4) as u8).into(),
        }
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
