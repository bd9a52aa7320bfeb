//! Depth in a PNG file of 16 bits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, codecs::png::PngDecoder};

use super::dump::{Dump, EIGHT_BITS, Storage, checked_size};
use crate::load::error::Parsed;

/// Of several channels, the first is the depth.
pub(super) fn read(bytes: &[u8]) -> Parsed<Dump> {
    let malformed = |error: ImageError| format!("it is not a whole PNG file ({error})");
    let decoder = PngDecoder::new(Cursor::new(bytes)).map_err(malformed)?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width.into(), height.into())?;
    let channels = usize::from(decoder.color_type().channel_count());
    if usize::from(decoder.color_type().bytes_per_pixel()) == channels {
        return Err(EIGHT_BITS.into());
    }
    // The decoder aborts if it cannot have its memory, so that is tried for first.
    Vec::<u8>::new().try_reserve_exact(decoder.total_bytes() as usize).map_err(|error| error.to_string())?;
    let image = DynamicImage::from_decoder(decoder).map_err(malformed)?;
    let samples = image.as_flat_samples_u16().ok_or(EIGHT_BITS)?.samples;
    Dump::from_fn(size, Storage::Whole, |x, y| samples[(y * width as usize + x) * channels].into())
}
