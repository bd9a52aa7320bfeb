//! A depth image, whatever file it came from.

use crate::load::{error::Parsed, source::Limit};

pub(super) const EIGHT_BITS: &str =
    "it has 8 bits a value, and 256 levels cannot tell a right depth from a wrong one; save floats or 16 bits";

pub(crate) struct Dump {
    /// As stored, in the file's order of rows.
    pub values: Vec<f64>,
    pub size: [u32; 2],
    pub storage: Storage,
    /// The channel that was read: its name in an EXR file, or its number in an array that has several.
    pub channel: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Storage {
    Half,
    Float,
    Whole,
}

impl Dump {
    /// An image with `value(x, y)` at each pixel. The size must have passed [`checked_size`].
    pub(super) fn from_fn(size: [u32; 2], storage: Storage, value: impl Fn(usize, usize) -> f64) -> Parsed<Self> {
        let [width, height] = size.map(|side| side as usize);
        let mut values = Vec::new();
        values.try_reserve_exact(width * height).map_err(|error| error.to_string())?;
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Ok(Self { values, size, storage, channel: None })
    }
}

/// The size that a file claims, unless it is empty or over the limit.
pub(super) fn checked_size(width: u64, height: u64) -> Parsed<[u32; 2]> {
    if width == 0 || height == 0 {
        return Err(format!("its shape is {width}x{height}, so it has no pixels"));
    }
    Limit::PIXELS
        .check(width.saturating_mul(height))
        .map_err(|cause| format!("its shape is {width}x{height}: {cause}"))?;
    Ok([width as u32, height as u32])
}
