//! Buffer views compressed by meshoptimizer.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;
use meshopt_rs::{index, vertex};

use super::schema::Meshopt;
use crate::load::error::Parsed;

/// No stream packs its bytes more tightly than this, so a false count allocates nothing.
const MAX_RATIO: usize = 1024;
/// The first byte of vertices in version 1 of the codec.
const VERTEX_CODEC_1: u8 = 0xa1;

pub(super) fn decode(packed: &Meshopt, bytes: &[u8]) -> Parsed<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *packed;
    if count.saturating_mul(stride.max(1)) / MAX_RATIO > bytes.len() {
        return Err(format!("it claims {count} values, more than its meshopt data holds"));
    }
    let decoded = match (packed.mode.as_str(), stride) {
        ("ATTRIBUTES", _) if bytes.first() == Some(&VERTEX_CODEC_1) => {
            return Err("version 1 of the meshopt vertex codec (KHR_meshopt_compression) is not supported".into());
        }
        ("ATTRIBUTES", _) => vertices(bytes, count, stride).and_then(|data| filtered(data, packed)),
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
            indices(count, stride, |out| index::buffer::decode_index_buffer(out, bytes).is_ok())
        }
        ("INDICES", 2 | 4) => indices(count, stride, |out| index::sequence::decode_index_sequence(out, bytes).is_ok()),
        _ => None,
    };
    decoded.ok_or_else(|| format!("its meshopt data ({:?}, stride {stride}) is malformed", packed.mode))
}

fn indices(count: usize, stride: usize, decode: impl FnOnce(&mut [u32]) -> bool) -> Option<Vec<u8>> {
    let mut indices = vec![0; count];
    decode(&mut indices)
        .then(|| indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// The decoder takes the stride as the size of a type.
fn vertices(bytes: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    fn sized<const N: usize>(bytes: &[u8], count: usize) -> Option<Vec<u8>> {
        let mut vertices = vec![[0u8; N]; count];
        vertex::buffer::decode_vertex_buffer(&mut vertices, bytes).ok().map(|()| vertices.into_flattened())
    }
    macro_rules! strides {
        ($($stride:literal)*) => { match stride { $($stride => sized::<$stride>(bytes, count),)* _ => None } };
    }
    strides!(4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80 84 88 92 96 100 104 108 112 116 120 124 128)
}

fn filtered(mut data: Vec<u8>, packed: &Meshopt) -> Option<Vec<u8>> {
    let shorts = |data: &[u8], filter: fn(&mut [[u16; 4]])| {
        let mut values: Vec<u16> = data.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)).collect();
        filter(values.as_chunks_mut().0);
        values.into_iter().flat_map(u16::to_le_bytes).collect()
    };
    Some(match (packed.filter.as_deref().unwrap_or("NONE"), packed.byte_stride) {
        ("NONE", _) => data,
        ("OCTAHEDRAL", 4) => {
            vertex::filter::decode_filter_oct_8(data.as_chunks_mut().0);
            data
        }
        ("OCTAHEDRAL", 8) => shorts(&data, vertex::filter::decode_filter_oct_16),
        ("QUATERNION", 8) => shorts(&data, |values| values.iter_mut().for_each(decode_quaternion)),
        ("EXPONENTIAL", _) => {
            let mut values: Vec<u32> = data.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
            vertex::filter::decode_filter_exp(&mut values);
            values.into_iter().flat_map(u32::to_le_bytes).collect()
        }
        _ => return None,
    })
}

/// Restores a unit quaternion from its three smallest components. The fourth value holds their scale, and in its two
/// lowest bits the place of the largest.
///
/// `meshopt_rs` has this filter, but takes the components to be unsigned.
fn decode_quaternion(stored: &mut [u16; 4]) {
    let [a, b, c, last] = stored.map(u16::cast_signed);
    let smallest = DVec3::new(a.into(), b.into(), c.into()) * FRAC_1_SQRT_2 / f64::from(last | 3);
    let largest = (1.0 - smallest.length_squared()).max(0.0).sqrt();
    let mut components = [largest, smallest.x, smallest.y, smallest.z];
    components.rotate_right((last & 3) as usize);
    *stored = components.map(|component| ((component * f64::from(i16::MAX)).round() as i16).cast_unsigned());
}
