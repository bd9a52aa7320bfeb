//! Depth in one channel of an OpenEXR file.

use std::io::Cursor;

use exr::{
    block::{lines::LineRef, reader::ChunksReader},
    error::Error,
    meta::{attribute::SampleType, header::Header},
};
use half::f16;

use super::dump::{Dump, Storage, checked_size};
use crate::load::error::Parsed;

struct Channel {
    /// With the name of its part before it, if that has one.
    name: String,
    /// Which part of the file it is in.
    part: usize,
    /// Its place among that part's channels.
    place: usize,
}

/// What a channel's name says of it, from the surest sign of depth to the weakest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    /// `Z`, which the format reserves for depth.
    PlainZ,
    /// `ViewLayer.Depth.Z` or `depth.R`.
    ValueOfDepthPass,
    /// `depth` or `Depth.V`.
    DepthPass,
    /// `SceneDepth.R`.
    ValueOfPassAboutDepth,
    /// `linear_depth`.
    PassAboutDepth,
    /// `left.Z`, with no `left.X` that would make it part of a vector.
    LoneZ,
    /// Blender's `Denoising Depth`, which is averaged over the pixel and seen through glass.
    DenoisingDepth,
    /// `R` or `Image.R`, where depth was saved as a picture.
    Red,
    Nothing,
}

/// The picture is the display window. Where the data window does not cover it, it is background.
pub(super) fn read(bytes: &[u8], wanted: Option<&str>) -> Parsed<Dump> {
    let malformed = |error: Error| format!("it is not a whole EXR file ({error})");
    let reader = exr::block::read(Cursor::new(bytes), true).map_err(malformed)?;
    let channels = channels(reader.headers());
    let channel = choose(&channels, wanted)?;
    let header = reader.headers()[channel.part].clone();
    let display = header.shared_attributes.display_window;
    checked_size(header.layer_size.width() as u64, header.layer_size.height() as u64)?;
    let size = checked_size(display.size.width() as u64, display.size.height() as u64)?;
    let sample_type = header.channels.list[channel.place].sample_type;
    let storage = match sample_type {
        SampleType::F16 => Storage::Half,
        SampleType::F32 => Storage::Float,
        SampleType::U32 => Storage::Whole,
    };

    let mut dump = Dump::from_fn(size, storage, |_, _| f64::INFINITY)?;
    let data_corner = header.own_attributes.layer_position;
    let shift_x = i64::from(data_corner.x()) - i64::from(display.position.x());
    let shift_y = i64::from(data_corner.y()) - i64::from(display.position.y());
    let [width, height] = size.map(i64::from);
    let chunks = reader
        .filter_chunks(true, |_, tile, block| block.layer == channel.part && tile.is_largest_resolution_level())
        .map_err(malformed)?;
    let decoded = chunks.decompress_sequential(true, |_, block| {
        for line in block.lines(&header.channels).filter(|line| line.location.channel == channel.place) {
            let first_x = line.location.position.x() as i64 + shift_x;
            let y = line.location.position.y() as i64 + shift_y;
            for (x, value) in (first_x..).zip(samples(line, sample_type)?) {
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    dump.values[(y * width + x) as usize] = value;
                }
            }
        }
        Ok(())
    });
    decoded.map_err(malformed)?;
    Ok(Dump { channel: Some(channel.name.clone()), ..dump })
}

fn samples(line: LineRef, sample_type: SampleType) -> Result<Vec<f64>, Error> {
    match sample_type {
        SampleType::F16 => line.read_samples::<f16>().map(|sample| sample.map(f64::from)).collect(),
        SampleType::F32 => line.read_samples::<f32>().map(|sample| sample.map(f64::from)).collect(),
        SampleType::U32 => line.read_samples::<u32>().map(|sample| sample.map(f64::from)).collect(),
    }
}

fn channels(headers: &[Header]) -> Vec<Channel> {
    let mut channels = Vec::new();
    for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
        let prefix = header.own_attributes.layer_name.as_ref().map(|name| format!("{name}.")).unwrap_or_default();
        for (place, channel) in header.channels.list.iter().enumerate() {
            channels.push(Channel { name: format!("{prefix}{}", channel.name), part, place });
        }
    }
    channels
}

/// The channel that is `wanted`, by its whole name or its last steps, or else the likeliest to be depth.
fn choose<'a>(channels: &'a [Channel], wanted: Option<&str>) -> Parsed<&'a Channel> {
    let sign = |channel: &&Channel| sign_of_depth(&channel.name, channels);
    let chosen = match wanted {
        Some(wanted) => {
            let ending = format!(".{}", wanted.to_lowercase());
            let fitting =
                channels.iter().filter(|channel| format!(".{}", channel.name.to_lowercase()).ends_with(&ending));
            fitting.min_by_key(|channel| (channel.name != wanted, channel.name.len() != wanted.len(), sign(channel)))
        }
        None => channels.iter().min_by_key(sign).filter(|best| sign(best) != Sign::Nothing || channels.len() == 1),
    };
    chosen.ok_or_else(|| {
        let names = Vec::from_iter(channels.iter().map(|channel| &channel.name));
        format!("it has no channel {}; choose one of {names:?} with --depth-channel", wanted.unwrap_or("Z or R"))
    })
}

fn sign_of_depth(name: &str, channels: &[Channel]) -> Sign {
    let name = name.to_lowercase();
    let last_step = name.rsplit('.').next().unwrap_or_default();
    let is_value = matches!(last_step, "z" | "r");
    // Steps before the last two name a view or a layer, which its user may have called anything.
    let is_depth_pass = name.rsplit('.').take(2).any(|step| step == "depth");
    let is_about_depth = name.contains("depth");
    let is_denoising = name.rsplit('.').take(2).any(|step| step.contains("denois"));
    let is_in_vector = || {
        let x = format!("{}x", &name[..name.len() - last_step.len()]);
        channels.iter().any(|channel| channel.name.to_lowercase() == x)
    };
    match last_step {
        _ if name == "z" => Sign::PlainZ,
        _ if is_depth_pass && is_value => Sign::ValueOfDepthPass,
        _ if is_depth_pass => Sign::DepthPass,
        _ if is_about_depth && is_denoising => Sign::DenoisingDepth,
        _ if is_about_depth && is_value => Sign::ValueOfPassAboutDepth,
        _ if is_about_depth => Sign::PassAboutDepth,
        "z" if !is_in_vector() => Sign::LoneZ,
        "r" => Sign::Red,
        _ => Sign::Nothing,
    }
}
