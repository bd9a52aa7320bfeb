//! NumPy's array files, as far as depth images need them.

use half::f16;

use super::{
    dump::{Dump, Storage},
    file::Parsed,
    text,
};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// An array of float32 with the shape (height, width).
pub(crate) fn write(values: &[f64], [width, height]: [u32; 2]) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({height}, {width}), }}");
    let header = format!("{header:117}\n");
    let mut bytes = [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat();
    bytes.extend(values.iter().flat_map(|&value| (value as f32).to_le_bytes()));
    bytes
}

pub(super) fn read(bytes: &[u8]) -> Parsed<Dump> {
    let (header, data) = match bytes[MAGIC.len()..] {
        [1, _, a, b, ref rest @ ..] => rest.split_at_checked(u16::from_le_bytes([a, b]).into()),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => rest.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize),
        _ => None,
    }
    .ok_or("its NumPy header is cut short, or of an unknown version")?;
    let header = text::string(header).replace([' ', '"', '\''], "");
    let field = |key: &str, end: &[char]| {
        let value = header.split_once(key).and_then(|(_, rest)| rest.split(end).next());
        value.ok_or_else(|| format!("its NumPy header lacks {key}"))
    };
    let sides = field("shape:(", &[')'])?.split(',').filter(|side| !side.is_empty());
    let shape = sides.map(|side| side.trim_end_matches('L').parse()).collect::<Result<Vec<u32>, _>>();
    let shape = shape.map_err(|error| format!("its shape is malformed ({error})"))?;
    // The channel axis is first or last. Of several channels the first is the depth.
    let (axes, [height, width]) = match shape[..] {
        [height, width] | [height, width, 1..=4] => ([0, 1], [height, width]),
        [1..=4, height, width] | [1, height, width, 1] => ([1, 2], [height, width]),
        [1, 1, height, width] => ([2, 3], [height, width]),
        _ => {
            return Err(format!(
                "its shape is {shape:?}, but a depth image is (height, width), or that with a channel"
            ));
        }
    };
    let by_columns = field("fortran_order:", &[',', '}'])? == "True";
    let kind = field("descr:", &[',', '}'])?;
    let (storage, size, convert): (_, usize, fn(u64) -> f64) = match kind.trim_start_matches(['<', '>', '=', '|']) {
        "f2" => (Storage::Half, 2, |bits| f16::from_bits(bits as u16).into()),
        "f4" => (Storage::Float, 4, |bits| f32::from_bits(bits as u32).into()),
        "f8" => (Storage::Float, 8, f64::from_bits),
        "u2" => (Storage::Whole, 2, |bits| bits as f64),
        "u1" | "i1" => return Err(super::dump::EIGHT_BITS.into()),
        _ => return Err(format!("its values are {kind:?}, but a depth is float16, float32, float64 or uint16")),
    };
    let needed = shape.iter().fold(size as u128, |bytes, &side| bytes.saturating_mul(side.into()));
    if needed > data.len() as u128 {
        return Err(format!("it is cut short: its shape {shape:?} needs {needed} bytes, but {} follow", data.len()));
    }
    let [down, across] = axes.map(|axis| {
        let faster = if by_columns { &shape[..axis] } else { &shape[axis + 1..] };
        faster.iter().fold(size, |stride, &side| stride.saturating_mul(side as usize))
    });
    let big_endian = kind.starts_with('>');
    Dump::from_fn([width, height], storage, |x, y| {
        let bytes = data[y * down + x * across..][..size].iter();
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        convert(if big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) })
    })
}
