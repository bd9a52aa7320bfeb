//! Depth as bare little-endian float32.

use super::dump::{Dump, Storage, checked_size};
use crate::load::error::Parsed;

/// A GPU pads each row to a multiple of this many bytes when it copies a texture out.
const ROW_ALIGNMENT: usize = 256;

/// Rows are packed or padded, which the file's length tells apart. The last row may lack its padding.
pub(super) fn read(bytes: &[u8], [width, height]: [u32; 2]) -> Parsed<Dump> {
    let size = checked_size(width.into(), height.into())?;
    let rows = height as usize;
    let packed_row = size_of::<f32>() * width as usize;
    let padded_row = packed_row.next_multiple_of(ROW_ALIGNMENT);
    let fits = |&stride: &usize| bytes.len() == stride * rows || bytes.len() == stride * (rows - 1) + packed_row;
    let Some(stride) = [packed_row, padded_row].into_iter().find(fits) else {
        return Err(format!(
            "it has {} bytes, but {width}x{height} float32 take {}, or {} in padded rows",
            bytes.len(),
            packed_row * rows,
            padded_row * rows
        ));
    };
    let floats = bytes.as_chunks().0;
    Dump::from_fn(size, Storage::Float, |x, y| f32::from_le_bytes(floats[y * stride / size_of::<f32>() + x]).into())
}
