//! Buffers, buffer views and accessors. Each is read when it is first needed.

use std::{borrow::Cow, cell::OnceCell};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{
    meshopt,
    schema::{Accessor, Document, item},
};
use crate::load::{error::Parsed, source::Source, text};

pub(super) struct Data<'a> {
    pub document: &'a Document,
    source: &'a Source,
    /// The binary chunk of a GLB file.
    chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Parsed<Cow<'a, [u8]>>>>,
    /// The compressed views, decoded.
    views: Vec<OnceCell<Parsed<Vec<u8>>>>,
}

/// Rows of numbers, all of one width.
pub(super) struct Table {
    pub values: Vec<f64>,
    pub width: usize,
}

impl Table {
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// The first `N` numbers of a row, filled up with ones.
    #[inline]
    pub fn row<const N: usize>(&self, row: usize) -> [f64; N] {
        std::array::from_fn(|column| if column < self.width { self.values[row * self.width + column] } else { 1.0 })
    }
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, source: &'a Source, chunk: Option<&'a [u8]>) -> Self {
        let (buffers, views) = (document.buffers.len(), document.buffer_views.len());
        Self { document, source, chunk, buffers: vec![OnceCell::new(); buffers], views: vec![OnceCell::new(); views] }
    }

    /// The bytes of a data URI, or of the file that a URI names.
    pub fn fetch(&self, uri: &str) -> Parsed<Vec<u8>> {
        let decoded = |text: &'_ str| percent_encoding::percent_decode_str(text).collect::<Vec<u8>>();
        match uri.strip_prefix("data:").map(|rest| rest.split_once(',')) {
            Some(Some((kind, data))) if kind.ends_with("base64") => {
                let mut data = decoded(data);
                data.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
                STANDARD_NO_PAD.decode(data).map_err(|error| format!("its base64 data is malformed ({error})"))
            }
            Some(Some((_, data))) => Ok(decoded(data)),
            Some(None) => Err("its data URI has no comma".into()),
            None => self
                .source
                .neighbour(self.source.path(), &text::string(&decoded(uri)))
                .or_else(|cause| self.source.neighbour(self.source.path(), uri).map_err(|_| cause))
                .map(|file| file.bytes),
        }
    }

    fn slice(&self, index: usize, offset: usize, length: usize) -> Parsed<&[u8]> {
        let buffer = item(&self.document.buffers, index, "buffer")?;
        let load = || {
            let bytes = match (&buffer.uri, self.chunk) {
                (Some(uri), _) => Cow::Owned(self.fetch(uri)?),
                (None, Some(chunk)) if index == 0 => Cow::Borrowed(chunk),
                (None, _) => return Err("it has no data".into()),
            };
            if bytes.len() < buffer.byte_length {
                return Err(format!("it claims {} bytes, but its data ends after {}", buffer.byte_length, bytes.len()));
            }
            Ok(bytes)
        };
        let bytes =
            self.buffers[index].get_or_init(load).as_ref().map_err(|cause| format!("buffer {index}: {cause}"))?;
        let range = bytes.get(offset..).and_then(|rest| rest.get(..length));
        range.ok_or_else(|| format!("{length} bytes from {offset} reach past the end of buffer {index}"))
    }

    pub fn view(&self, index: usize) -> Parsed<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let plain = || self.slice(view.buffer, view.byte_offset, view.byte_length);
        let bytes = match view.extensions.meshopt.as_ref().or(view.extensions.khronos_meshopt.as_ref()) {
            Some(packed) => {
                let decode =
                    || meshopt::decode(packed, self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?);
                self.views[index].get_or_init(decode).as_deref().or_else(|cause| plain().map_err(|_| cause.clone()))
            }
            None => plain(),
        };
        bytes.map_err(|cause| format!("buffer view {index}: {cause}"))
    }

    /// An accessor's values. `expected` is the count that it must have, if that is known.
    pub fn table(&self, index: usize, expected: Option<usize>) -> Parsed<Table> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        self.read(accessor, expected).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn read(&self, accessor: &Accessor, expected: Option<usize>) -> Parsed<Table> {
        let width = match accessor.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => return Err(format!("the type {other:?} is of no use here")),
        };
        let Accessor { count, component_type, .. } = *accessor;
        if let Some(expected) = expected.filter(|&expected| count < expected) {
            return Err(format!("it has {count} values, where {expected} are needed"));
        }
        let mut values = match accessor.buffer_view {
            Some(view) => self.numbers(view, accessor.byte_offset, component_type, count, width)?,
            // Nothing in the file backs the count of an accessor that is all zeros.
            None if count <= expected.unwrap_or(0).max(1 << 20) => vec![0.0; count * width],
            None => return Err(format!("it claims {count} values, but has no data")),
        };
        if let Some(sparse) = &accessor.sparse {
            let (at, new) = (&sparse.indices, &sparse.values);
            let rows = self.numbers(at.buffer_view, at.byte_offset, at.component_type, sparse.count, 1)?;
            let new = self.numbers(new.buffer_view, new.byte_offset, component_type, sparse.count, width)?;
            for (row, new) in rows.into_iter().zip(new.chunks(width)) {
                let old = values.chunks_mut(width).nth(row as usize);
                old.ok_or_else(|| format!("sparse index {row} is out of range"))?.copy_from_slice(new);
            }
        }
        normalize(accessor, &mut values);
        Ok(Table { values, width })
    }

    fn numbers(&self, view: usize, offset: usize, component_type: u32, count: usize, width: usize) -> Parsed<Vec<f64>> {
        fn gather<const N: usize>(
            layout: (&[u8], usize, usize, usize),
            convert: impl Fn([u8; N]) -> f64,
        ) -> Option<Vec<f64>> {
            let (bytes, stride, count, width) = layout;
            let stride = stride.max(N * width);
            let length =
                count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(N * width))?;
            let rows = bytes.get(..length)?.chunks(stride);
            let mut values = Vec::with_capacity(count * width);
            rows.for_each(|row| values.extend(row[..N * width].as_chunks().0.iter().map(|&bytes| convert(bytes))));
            Some(values)
        }
        let bytes = self.view(view)?.get(offset..).unwrap_or_default();
        let layout = (bytes, self.document.buffer_views[view].byte_stride, count, width);
        let values = match component_type {
            5120 => gather(layout, |bytes| i8::from_le_bytes(bytes).into()),
            5121 => gather(layout, |bytes| u8::from_le_bytes(bytes).into()),
            5122 => gather(layout, |bytes| i16::from_le_bytes(bytes).into()),
            5123 => gather(layout, |bytes| u16::from_le_bytes(bytes).into()),
            5125 => gather(layout, |bytes| u32::from_le_bytes(bytes).into()),
            5126 => gather(layout, |bytes| f32::from_le_bytes(bytes).into()),
            other => return Err(format!("{other} is not a component type")),
        };
        values.ok_or_else(|| format!("it claims {count} values, more than buffer view {view} holds"))
    }
}

/// Takes integers to the range from -1 or 0 to 1, if the accessor says so.
pub(super) fn normalize(accessor: &Accessor, values: &mut [f64]) {
    let full = [(5120, 127.0), (5121, 255.0), (5122, 32767.0), (5123, 65535.0)];
    if let Some((_, full)) = full.into_iter().find(|&(kind, _)| accessor.normalized && kind == accessor.component_type)
    {
        values.iter_mut().for_each(|value| *value = (*value / full).max(-1.0));
    }
}
