//! Depth images that another renderer saved.

use std::{io::Cursor, path::Path};

use exr::prelude::{FlatSamples, MetaData, ReadChannels, ReadLayers};
use image::{DynamicImage, ImageFormat};

use super::{
    LoadError,
    file::{self, Parsed},
    npy,
};

const MAX_PIXELS: u64 = 1 << 28;
pub(super) const EIGHT_BITS: &str =
    "it has 8 bits a value, and 256 levels cannot tell a right depth from a wrong one; save floats or 16 bits";

pub(crate) struct Dump {
    /// As stored, in the file's order of rows.
    pub values: Vec<f64>,
    pub size: [u32; 2],
    pub storage: Storage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    Half,
    Float,
    Whole,
}

impl Dump {
    /// Raw floats need `size`, and any other file must agree with it. `channel` chooses one of an EXR file's.
    pub fn open(path: &Path, size: Option<[u32; 2]>, channel: Option<&str>) -> Result<Self, LoadError> {
        Self::parse(&file::read(path)?, size, channel).map_err(|cause| LoadError::new(path, cause))
    }

    pub(super) fn parse(bytes: &[u8], size: Option<[u32; 2]>, channel: Option<&str>) -> Parsed<Self> {
        let dump = match (image::guess_format(bytes), size) {
            _ if bytes.starts_with(npy::MAGIC) => npy::read(bytes),
            (Ok(ImageFormat::OpenExr), _) => exr(bytes, channel),
            (Ok(ImageFormat::Png), _) => png(bytes),
            (Ok(ImageFormat::Jpeg | ImageFormat::Bmp | ImageFormat::WebP), None) => Err(EIGHT_BITS.into()),
            (_, Some(size)) => raw(bytes, size),
            (_, None) => Err("it is not a NumPy, EXR or PNG file; if it is raw float32, give --size".into()),
        }?;
        match (dump.size, size) {
            ([w, h], Some([width, height])) if [w, h] != [width, height] => {
                Err(format!("its shape is {w}x{h} pixels, but the camera's is {width}x{height}"))
            }
            _ => Ok(dump),
        }
    }

    pub(super) fn from_fn(size: [u32; 2], storage: Storage, value: impl Fn(usize, usize) -> f64) -> Parsed<Self> {
        let [width, height] = size.map(|side| side as usize);
        check_size(width, height)?;
        let mut values = Vec::with_capacity(width * height);
        (0..height).for_each(|y| values.extend((0..width).map(|x| value(x, y))));
        Ok(Self { values, size, storage })
    }
}

fn check_size(width: usize, height: usize) -> Parsed<()> {
    let fits = (1..=MAX_PIXELS).contains(&(width as u64).saturating_mul(height as u64));
    if fits { Ok(()) } else { Err(format!("its shape is {width}x{height}, but an image has 1 to {MAX_PIXELS} pixels")) }
}

/// Rows are packed, or padded to 256 bytes as a GPU copies them.
fn raw(bytes: &[u8], [width, height]: [u32; 2]) -> Parsed<Dump> {
    check_size(width as usize, height as usize)?;
    let (row, rows) = (4 * width as usize, height as usize);
    let fits = |stride: &usize| bytes.len() == stride * rows || bytes.len() == stride * (rows - 1) + row;
    let stride = [row, row.next_multiple_of(256)].into_iter().find(fits).ok_or_else(|| {
        let (packed, padded) = (row * rows, row.next_multiple_of(256) * rows);
        format!("it has {} bytes, but {width}x{height} float32 take {packed}, or {padded} in padded rows", bytes.len())
    })?;
    let floats = bytes.as_chunks().0;
    Dump::from_fn([width, height], Storage::Float, |x, y| f32::from_le_bytes(floats[y * stride / 4 + x]).into())
}

fn png(bytes: &[u8]) -> Parsed<Dump> {
    let image = image::load_from_memory(bytes).map_err(|error| format!("it is not a whole PNG file ({error})"))?;
    let samples = DynamicImage::as_flat_samples_u16(&image).ok_or(EIGHT_BITS)?;
    let value = |x: usize, y: usize| samples.samples[samples.in_bounds_index(0, x as u32, y as u32)].into();
    Dump::from_fn([image.width(), image.height()], Storage::Whole, value)
}

fn exr(bytes: &[u8], wanted: Option<&str>) -> Parsed<Dump> {
    let malformed = |error: exr::error::Error| format!("it is not a whole EXR file ({error})");
    for header in MetaData::read_from_buffered(bytes, false).map_err(malformed)?.headers {
        check_size(header.layer_size.width(), header.layer_size.height())?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().all_layers();
    let image = reader.all_attributes().pedantic().from_buffered(Cursor::new(bytes)).map_err(malformed)?;
    let mut channels = Vec::new();
    for layer in &image.layer_data {
        let prefix = layer.attributes.layer_name.as_ref().map(|name| format!("{name}.")).unwrap_or_default();
        let list = layer.channel_data.list.iter();
        channels.extend(list.map(|channel| (format!("{prefix}{}", channel.name), layer.size, &channel.sample_data)));
    }
    let rank = |name: &str| {
        let lower = name.to_lowercase();
        let is = |last: &str| lower == last || lower.ends_with(&format!(".{last}"));
        let depth = lower.contains("depth");
        match wanted {
            Some(wanted) => is(&wanted.to_lowercase()).then_some(0),
            None => [lower == "z", depth && (is("z") || is("r")), depth, is("z"), is("r"), channels.len() == 1]
                .iter()
                .position(|&fits| fits),
        }
    };
    let best = channels.iter().filter_map(|channel| Some((rank(&channel.0)?, channel))).min_by_key(|(rank, _)| *rank);
    let (_, (_, size, samples)) = best.ok_or_else(|| {
        let names: Vec<_> = channels.iter().map(|(name, ..)| name).collect();
        format!("it has no channel {}; choose one of {names:?} with --depth-channel", wanted.unwrap_or("Z or R"))
    })?;
    let (storage, values): (_, Vec<f64>) = match samples {
        FlatSamples::F16(values) => (Storage::Half, values.iter().map(|&value| value.into()).collect()),
        FlatSamples::F32(values) => (Storage::Float, values.iter().map(|&value| value.into()).collect()),
        FlatSamples::U32(values) => (Storage::Whole, values.iter().map(|&value| value.into()).collect()),
    };
    if values.len() != size.area() {
        return Err("its depth channel is subsampled".into());
    }
    Ok(Dump { values, size: [size.width() as u32, size.height() as u32], storage })
}
