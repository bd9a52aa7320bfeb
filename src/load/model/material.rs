//! Base colours and textures, and the rule by which a see-through surface is there or not.

use std::{io::Cursor, path::Path, sync::Arc};

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::{DAffine2, DVec2};
use image::{ImageFormat, ImageReader, Limits};

use super::{
    finish::Finish,
    sampling::{Sampling, Wrap},
};
use crate::load::{error::Parsed, source::Source};

/// The largest side that GPUs commonly take.
const MAX_TEXTURE_SIDE: u32 = 16384;
/// Decoding may take this much memory, and [`MAX_COMPRESSION`] times the file's length on top.
const BASE_MEMORY: u64 = 64 << 20;
/// No real file packs pixels this tightly, so a false header costs little.
const MAX_COMPRESSION: u64 = 8192;
const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";
const UNREADABLE_KTX2: &str = "not a readable KTX2 image in ETC1S or UASTC";

/// The texture coordinates of OBJ, PLY and 3MF start at the bottom of an image. This turns them to start at its top.
pub(super) const FLIP_V: DAffine2 = DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::Y);

/// Pixels in sRGB with straight alpha, top row first.
pub(crate) type Image = image::RgbaImage;

#[derive(Clone)]
pub(crate) struct Material {
    pub name: String,
    /// Linear, with alpha.
    pub color: [f32; 4],
    pub texture: Option<Texture>,
    pub alpha: Alpha,
    /// Whether the file says that its back is not to be seen. Only glTF can say so.
    pub is_single_sided: bool,
    /// Only glTF has one.
    pub finish: Option<Finish>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alpha {
    Opaque,
    /// The surface exists wherever its alpha is at least this.
    Mask(f32),
    /// The surface exists wherever its alpha is above 0, and is drawn see-through.
    Blend,
}

#[derive(Clone)]
pub(crate) struct Texture {
    pub image: Arc<Image>,
    pub sampling: Sampling,
}

impl Material {
    /// For a surface that names no material: light grey, or white under vertex colours.
    pub fn plain(has_vertex_colors: bool) -> Self {
        let color = if has_vertex_colors { [1.0; 4] } else { [0.55, 0.57, 0.6, 1.0] };
        Self { name: String::new(), color, texture: None, alpha: Alpha::Opaque, is_single_sided: false, finish: None }
    }

    /// The twin of `is_there` in `surface.wgsl`.
    pub(super) fn is_there(&self, uv: [f64; 2], vertex_alpha: f64) -> bool {
        let alpha =
            || f64::from(self.color[3]) * vertex_alpha * self.texture.as_ref().map_or(1.0, |texture| texture.alpha(uv));
        match self.alpha {
            Alpha::Opaque => true,
            Alpha::Mask(cutoff) => alpha() as f32 >= cutoff,
            Alpha::Blend => alpha() > 0.0,
        }
    }
}

impl Texture {
    pub fn repeating(image: Arc<Image>) -> Self {
        Self { image, sampling: Sampling::default() }
    }

    /// The filtered alpha at mip level 0. The twin of `texture_alpha` in `surface.wgsl`.
    fn alpha(&self, [u, v]: [f64; 2]) -> f64 {
        let columns = self.texels_around(u, self.image.width(), self.sampling.wrap[0]);
        let rows = self.texels_around(v, self.image.height(), self.sampling.wrap[1]);
        let alpha_at = |x: u32, y: u32| f64::from(self.image[(x, y)][3]) / 255.0;
        rows.mix(|y| columns.mix(|x| alpha_at(x, y)))
    }

    fn texels_around(&self, coordinate: f64, size: u32, wrap: Wrap) -> TexelPair {
        let place = coordinate * f64::from(size);
        let place = if self.sampling.nearest { place.floor() } else { place - 0.5 };
        TexelPair {
            first: wrap.texel(place.floor(), size),
            second: wrap.texel(place.floor() + 1.0, size),
            share_of_second: place - place.floor(),
        }
    }
}

/// The two texels, along one axis, between which a texture is filtered.
struct TexelPair {
    first: u32,
    second: u32,
    share_of_second: f64,
}

impl TexelPair {
    fn mix(&self, value_at: impl Fn(u32) -> f64) -> f64 {
        let first = value_at(self.first);
        first + (value_at(self.second) - first) * self.share_of_second
    }
}

impl Wrap {
    pub(super) fn texel(self, place: f64, size: u32) -> u32 {
        let size = f64::from(size);
        let wrapped = match self {
            Self::Repeat => place.rem_euclid(size),
            Self::Clamp => place,
            Self::Mirror => size - 0.5 - (place.rem_euclid(2.0 * size) + 0.5 - size).abs(),
        };
        wrapped.clamp(0.0, size - 1.0) as u32
    }
}

/// The image that the file `referrer` calls `name`. If it cannot be had, the model gets a warning.
pub(super) fn read_texture(source: &Source, referrer: &Path, name: &str) -> Option<Image> {
    let image = match source.neighbour(referrer, name) {
        Ok(file) => decode_image(&file.bytes).map_err(|cause| format!("{name}: {cause}")),
        Err(cause) => Err(cause),
    };
    image.map_err(|cause| source.warn(format!("texture {cause}"))).ok()
}

/// Decodes PNG, JPEG, WebP, BMP or KTX2 by its content. What has no signature is tried as TGA.
pub(crate) fn decode_image(bytes: &[u8]) -> Parsed<Image> {
    let most_bytes = BASE_MEMORY + MAX_COMPRESSION * bytes.len() as u64;
    if bytes.starts_with(KTX2_MAGIC) {
        return decode_ktx2(bytes, most_bytes);
    }
    let mut reader = reader_of(bytes);
    let mut limits = Limits::no_limits();
    limits.max_image_width = Some(MAX_TEXTURE_SIDE);
    limits.max_image_height = Some(MAX_TEXTURE_SIDE);
    limits.max_alloc = Some(most_bytes);
    reader.limits(limits);
    match reader.decode() {
        Ok(image) if image.width() > 0 && image.height() > 0 => Ok(image.into_rgba8()),
        Ok(_) => Err("the image has no pixels".into()),
        Err(error) => Err(explain(&error)),
    }
}

/// Refuses what [`decode_image`] would refuse by its header alone.
pub(super) fn check_image(bytes: &[u8]) -> Parsed<()> {
    let (width, height) = match bytes.starts_with(KTX2_MAGIC) {
        true => Transcoder::new(bytes).map_err(|_| UNREADABLE_KTX2)?.base_dimensions(),
        false => reader_of(bytes).into_dimensions().map_err(|error| explain(&error))?,
    };
    if width.max(height) > MAX_TEXTURE_SIDE { Err(too_large()) } else { Ok(()) }
}

fn reader_of(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga))
}

fn explain(error: &image::ImageError) -> String {
    match error {
        image::ImageError::Limits(_) => too_large(),
        _ => format!("not a readable PNG, JPEG, WebP, BMP or TGA image ({error})"),
    }
}

/// The largest level of a texture in one of Basis Universal's codecs, such as ETC1S and UASTC.
fn decode_ktx2(bytes: &[u8], most_bytes: u64) -> Parsed<Image> {
    let unreadable = |_| UNREADABLE_KTX2;
    let transcoder = Transcoder::new(bytes).map_err(unreadable)?;
    let (width, height) = transcoder.base_dimensions();
    if width.max(height) > MAX_TEXTURE_SIDE || u64::from(width) * u64::from(height) * 4 > most_bytes {
        return Err(too_large());
    }
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unreadable)?;
    Image::from_raw(width, height, pixels).filter(|image| !image.is_empty()).ok_or("the image has no pixels".into())
}

fn too_large() -> String {
    format!("the image claims more than {MAX_TEXTURE_SIDE} pixels a side, or more than its file can hold")
}

pub(crate) fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
