//! Depth in a portable float map.

use super::dump::{Dump, Storage, checked_size};
use crate::load::{error::Parsed, text};

pub(super) fn is_pfm(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'f' | b'F', blank, ..] if blank.is_ascii_whitespace())
}

/// Its rows run from the bottom, and the sign of its scale gives the byte order. Of three channels the first is read.
pub(super) fn read(bytes: &[u8]) -> Parsed<Dump> {
    let mut rest = bytes;
    let mut next_word = || {
        let start = rest.trim_ascii_start();
        let length = start.iter().position(u8::is_ascii_whitespace).ok_or("its header is cut short")?;
        rest = &start[length..];
        Parsed::Ok(String::from_utf8_lossy(&start[..length]))
    };
    let channels = if next_word()? == "PF" { 3 } else { 1 };
    let mut next_side = || next_word()?.parse::<u64>().map_err(|_| "its header has no width and height".to_owned());
    let size = checked_size(next_side()?, next_side()?)?;
    let is_little_endian = text::finite(&next_word()?)? < 0.0;

    // One blank ends the header, but Windows may have made two of it.
    let [width, height] = size.map(|side| side as usize);
    let needed = width * height * channels * size_of::<f32>();
    let data = rest.strip_prefix(b"\r\n").filter(|data| data.len() >= needed).unwrap_or(&rest[1..]);
    if data.len() < needed {
        return Err(format!("it is cut short: {width}x{height} pixels need {needed} bytes, but {} follow", data.len()));
    }
    let floats = data.as_chunks().0;
    Dump::from_fn(size, Storage::Float, |x, y| {
        let float = floats[((height - 1 - y) * width + x) * channels];
        if is_little_endian { f32::from_le_bytes(float) } else { f32::from_be_bytes(float) }.into()
    })
}
