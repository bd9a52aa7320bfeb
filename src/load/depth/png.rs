//! Depth in a PNG file of 16 bits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, codecs::png::PngDecoder};

use super::dump::{Dump, EIGHT_BITS, Storage, checked_size};
use crate::load::error::Parsed;

/// Of several channels, the first is the depth.
pub(super) fn read(bytes: &[u8]) -> Parsed<Dump> {
    let image = decode(bytes)?;
    let samples = image.as_flat_samples_u16().ok_or(EIGHT_BITS)?;
    let size = [image.width(), image.height()];
    let stride = usize::from(samples.layout.channels);
    Dump::from_fn(size, Storage::Whole, |x, y| samples.samples[(y * size[0] as usize + x) * stride].into())
}

/// A picture of any depth of colour. A pixel is 0 if it is black, or wholly clear.
pub(super) fn read_mask(bytes: &[u8]) -> Parsed<Dump> {
    let image = decode(bytes)?.into_rgba16();
    Dump::from_fn([image.width(), image.height()], Storage::Whole, |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x as u32, y as u32).0;
        red.max(green).max(blue).min(alpha).into()
    })
}

fn decode(bytes: &[u8]) -> Parsed<DynamicImage> {
    let malformed = |error: ImageError| format!("it is not a whole PNG file ({error})");
    let decoder = PngDecoder::new(Cursor::new(bytes)).map_err(malformed)?;
    let (width, height) = decoder.dimensions();
    checked_size(width.into(), height.into())?;
    // The decoder aborts if it cannot have its memory, so that is tried for first.
    Vec::<u8>::new().try_reserve_exact(decoder.total_bytes() as usize).map_err(|error| error.to_string())?;
    DynamicImage::from_decoder(decoder).map_err(malformed)
}
