//! Buffers, buffer views and accessors. Each is read once, when it is first needed.

use std::{
    borrow::Cow,
    cell::OnceCell,
    collections::{BTreeSet, HashMap},
};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{
    meshopt,
    schema::{Accessor, Document, Sparse, item},
    table::{Component, Replacements, Rows, Table},
};
use crate::load::{error::Parsed, source::Source, text};

/// Nothing in the file backs the count of an accessor that is all zeros, so it is believed only up to this.
const MAX_UNBACKED_COUNT: usize = 1 << 20;

pub(super) struct Data<'a> {
    pub document: &'a Document,
    pub source: &'a Source<'a>,
    /// The binary chunk of a GLB file.
    binary_chunk: Option<&'a [u8]>,
    /// For each buffer, the one whose bytes it shares, so that a file is read once however many name it.
    first_with_same_uri: Vec<usize>,
    fetched_buffers: Vec<OnceCell<Parsed<Vec<u8>>>>,
    decompressed_views: Vec<OnceCell<Parsed<Vec<u8>>>>,
    /// For each sparse accessor, [`Replacements::places`].
    replaced_rows: Vec<OnceCell<Parsed<HashMap<usize, usize>>>>,
}

/// Where some rows lie, and what they are made of.
struct Layout {
    view: usize,
    offset: usize,
    component_type: u32,
    count: usize,
    width: usize,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, source: &'a Source<'a>, binary_chunk: Option<&'a [u8]>) -> Self {
        let buffer_uris = document.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
        let image_uris = document.images.iter().filter_map(|image| image.uri.as_deref());
        for uri in BTreeSet::from_iter(buffer_uris.chain(image_uris).filter(|uri| !uri.starts_with("data:"))) {
            source.mention(source.path(), &percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        }
        let mut first_by_uri = HashMap::new();
        let uris = document.buffers.iter().map(|buffer| &buffer.uri).enumerate();
        Self {
            document,
            source,
            binary_chunk,
            first_with_same_uri: uris.map(|(index, uri)| *first_by_uri.entry(uri).or_insert(index)).collect(),
            fetched_buffers: vec![OnceCell::new(); document.buffers.len()],
            decompressed_views: vec![OnceCell::new(); document.buffer_views.len()],
            replaced_rows: vec![OnceCell::new(); document.accessors.len()],
        }
    }

    /// The bytes of a data URI, or of the file that a URI names.
    pub fn fetch(&self, uri: &str) -> Parsed<Vec<u8>> {
        let unescaped = |text: &str| Vec::from_iter(percent_encoding::percent_decode_str(text));
        let Some(inline) = uri.strip_prefix("data:") else {
            let read = |name: &str| self.source.neighbour(self.source.path(), name).map(|file| file.bytes);
            // Some exporters do not escape a name, so that a `%` in it means itself.
            return read(&text::decode(&unescaped(uri)).text).or_else(|cause| read(uri).map_err(|_| cause));
        };
        let (media_type, data) = inline.split_once(',').ok_or("its data URI has no comma")?;
        let mut data = unescaped(data);
        if !media_type.ends_with("base64") {
            return Ok(data);
        }
        data.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
        STANDARD_NO_PAD.decode(data).map_err(|error| format!("its base64 data is malformed ({error})"))
    }

    fn buffer(&self, index: usize) -> Parsed<&[u8]> {
        let buffer = &self.document.buffers[index];
        let bytes = match (&buffer.uri, self.binary_chunk) {
            (Some(uri), _) => {
                let fetched = &self.fetched_buffers[self.first_with_same_uri[index]];
                fetched.get_or_init(|| self.fetch(uri)).as_deref()?
            }
            (None, Some(chunk)) if index == 0 => chunk,
            (None, _) => return Err("it has no data".into()),
        };
        if bytes.len() < buffer.byte_length {
            return Err(format!("it claims {} bytes, but its data ends after {}", buffer.byte_length, bytes.len()));
        }
        Ok(bytes)
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Parsed<&[u8]> {
        item(&self.document.buffers, buffer, "buffer")?;
        let bytes = self.buffer(buffer).map_err(|cause| format!("buffer {buffer}: {cause}"))?;
        let slice = bytes.get(offset..).and_then(|rest| rest.get(..length));
        slice.ok_or_else(|| format!("{length} bytes from {offset} reach past the end of buffer {buffer}"))
    }

    pub fn view(&self, index: usize) -> Parsed<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let uncompressed = || self.slice(view.buffer, view.byte_offset, view.byte_length);
        let bytes = match view.extensions.meshopt.as_ref().or(view.extensions.khronos_meshopt.as_ref()) {
            Some(packed) => {
                let decode =
                    || meshopt::decode(packed, self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?);
                // A file may hold the same data uncompressed too, for readers that cannot decode it.
                let decoded = self.decompressed_views[index].get_or_init(decode).as_deref();
                decoded.or_else(|cause| uncompressed().map_err(|_| cause.clone()))
            }
            None => uncompressed(),
        };
        bytes.map_err(|cause| format!("buffer view {index}: {cause}"))
    }

    /// An accessor's values, of which there must be at least `needed` rows.
    pub fn table(&self, index: usize, needed: usize) -> Parsed<Table<'_>> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        self.table_of(index, accessor, needed).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn table_of(&self, index: usize, accessor: &Accessor, needed: usize) -> Parsed<Table<'_>> {
        let Accessor { count, component_type, byte_offset: offset, .. } = *accessor;
        let width = width_of(&accessor.shape)?;
        if count < needed {
            return Err(format!("it has {count} values, where {needed} are needed"));
        }
        let rows = match accessor.buffer_view {
            Some(view) => Some(self.rows(Layout { view, offset, component_type, count, width })?),
            None if count <= needed.max(MAX_UNBACKED_COUNT) => None,
            None => return Err(format!("it claims {count} values, but has no data")),
        };
        let replacements = match &accessor.sparse {
            Some(sparse) => {
                let places = self.replaced_rows[index].get_or_init(|| self.places_of_replacements(sparse, count));
                let (view, offset) = (sparse.values.buffer_view, sparse.values.byte_offset);
                let rows = self.rows(Layout { view, offset, component_type, count: sparse.count, width })?;
                Some(Replacements { places: places.as_ref()?, rows })
            }
            None => None,
        };
        Ok(Table { len: count, width, rows, replacements, full_scale: full_scale(accessor) })
    }

    fn places_of_replacements(&self, sparse: &Sparse, row_count: usize) -> Parsed<HashMap<usize, usize>> {
        let indices = self.rows(Layout {
            view: sparse.indices.buffer_view,
            offset: sparse.indices.byte_offset,
            component_type: sparse.indices.component_type,
            count: sparse.count,
            width: 1,
        })?;
        let mut places = HashMap::with_capacity(sparse.count);
        for place in 0..sparse.count {
            let row = indices.value(place, 0);
            if !(0.0..row_count as f64).contains(&row) {
                return Err(format!("sparse index {row} is out of range"));
            }
            places.insert(row as usize, place);
        }
        Ok(places)
    }

    fn rows(&self, Layout { view, offset, component_type, count, width }: Layout) -> Parsed<Rows<'_>> {
        let bytes = self.view(view)?.get(offset..).unwrap_or_default();
        let component = Component::from_code(component_type)?;
        let row_length = component.size() * width;
        let stride = self.document.buffer_views[view].byte_stride.max(row_length);
        let held = bytes.len().checked_sub(row_length).map_or(0, |after_first| after_first / stride + 1);
        if count > held {
            return Err(format!("it claims {count} values, more than buffer view {view} holds"));
        }
        Ok(Rows { bytes: Cow::Borrowed(bytes), stride, component })
    }
}

fn width_of(shape: &str) -> Parsed<usize> {
    match shape {
        "SCALAR" => Ok(1),
        "VEC2" => Ok(2),
        "VEC3" => Ok(3),
        "VEC4" => Ok(4),
        "MAT4" => Ok(16),
        other => Err(format!("the type {other:?} is of no use here")),
    }
}

/// The integer that stands for 1, if the accessor is normalised.
pub(super) fn full_scale(accessor: &Accessor) -> Option<f64> {
    Component::from_code(accessor.component_type).ok()?.full_scale().filter(|_| accessor.normalized)
}
