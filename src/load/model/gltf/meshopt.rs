//! Buffer views compressed by meshoptimizer.

use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::schema::Meshopt;
use crate::load::error::Parsed;

/// No stream packs its bytes more tightly than this, so a false count allocates nothing.
const MAX_RATIO: usize = 1024;

pub(super) fn decode(packed: &Meshopt, bytes: &[u8]) -> Parsed<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *packed;
    if count.saturating_mul(stride.max(1)) / MAX_RATIO > bytes.len() {
        return Err(format!("it claims {count} values, more than its meshopt data holds"));
    }
    let decoded = match (packed.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
            let mut data = vec![0; count * stride];
            vertexcodec::decode_vertex_buffer(&mut data, count, stride, bytes)
                .ok()
                .and_then(|()| filtered(data, packed))
        }
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
            indices(count, stride, |out| indexcodec::decode_index_buffer(out, bytes).is_ok())
        }
        ("INDICES", 2 | 4) => indices(count, stride, |out| indexcodec::decode_index_sequence(out, bytes).is_ok()),
        _ => None,
    };
    decoded.ok_or_else(|| format!("its meshopt data ({:?}, stride {stride}) is malformed", packed.mode))
}

fn indices(count: usize, stride: usize, decode: impl FnOnce(&mut [u32]) -> bool) -> Option<Vec<u8>> {
    let mut indices = vec![0; count];
    decode(&mut indices)
        .then(|| indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn filtered(data: Vec<u8>, packed: &Meshopt) -> Option<Vec<u8>> {
    Some(match (packed.filter.as_deref().unwrap_or("NONE"), packed.byte_stride) {
        ("NONE", _) => data,
        ("OCTAHEDRAL", 4) => through(&data, vertexfilter::decode_filter_oct8),
        ("OCTAHEDRAL", 8) => through(&data, vertexfilter::decode_filter_oct16),
        ("QUATERNION", 8) => through(&data, vertexfilter::decode_filter_quat),
        ("EXPONENTIAL", _) => through(&data, vertexfilter::decode_filter_exp),
        ("COLOR", 4) => through(&data, vertexfilter::decode_filter_color8),
        ("COLOR", 8) => through(&data, vertexfilter::decode_filter_color16),
        _ => return None,
    })
}

/// The bytes after a filter that takes them as numbers of its own type.
fn through<T: bytemuck::Pod>(data: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut values: Vec<T> = bytemuck::pod_collect_to_vec(data);
    filter(&mut values);
    bytemuck::pod_collect_to_vec(&values)
}
