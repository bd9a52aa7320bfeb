//! The chunks of a LAZ file, each of which unpacks by itself.
//!
//! The `laz` crate takes memory for whatever lengths a file claims, so those are first held to the file's own. It also
//! trusts what it decodes, and may panic on damaged data, so its panics are caught.

use std::{io::Cursor, panic::catch_unwind};

use las::raw::Vlr;
use laz::{
    LazItem, LazItemRecordBuilder, LazItemType, LazVlr,
    laszip::ChunkTable,
    record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor},
};

use super::layout::Layout;
use crate::load::error::Parsed;

const DAMAGED: &str = "its compressed points are damaged or cut off";
/// The first two bytes of the packing's record, if all points are in one piece, as in the oldest files.
const NO_CHUNKS: [u8; 2] = [1, 0];
/// No arithmetic code starts with this, but a blank stretch of a disk may. The decoder would recurse until its stack ends.
const BLANK: [u8; 4] = [0xff; 4];

pub(super) struct Chunk<'a> {
    bytes: &'a [u8],
    count: usize,
}

/// How the points are packed, and their chunks.
pub(super) fn find<'a>(bytes: &'a [u8], layout: &Layout) -> Parsed<(LazVlr, Vec<Chunk<'a>>)> {
    let mut rest = bytes.get(layout.header_length..layout.start).unwrap_or_default();
    let mut records = (0..layout.further_records).map_while(|_| Vlr::read_from(&mut rest, false).ok());
    let is_packing = |record: &Vlr| record.record_id == LazVlr::RECORD_ID && record.user_id.starts_with(b"laszip");
    let record = records.find(is_packing).ok_or("it is compressed, but has no record that says how")?;
    let packing = LazVlr::from_buffer(&record.data).map_err(|error| format!("its compression is unknown ({error})"))?;
    check_items(packing.items(), layout)?;
    if record.data.starts_with(&NO_CHUNKS) {
        return Ok((packing, vec![Chunk { bytes: &bytes[layout.start..], count: layout.count }]));
    }

    let table = table(bytes, layout.start, &packing).ok_or("its table of chunks is damaged or cut off")?;
    let mut rest = &bytes[layout.start + ChunkTable::OFFSET_SIZE..];
    let mut left = layout.count;
    let mut chunks = Vec::new();
    for entry in table.as_ref() {
        let own_count =
            if packing.uses_variable_size_chunks() { entry.point_count } else { packing.chunk_size().into() };
        let count = own_count.min(left as u64) as usize;
        let bytes = rest.split_off(..entry.byte_count as usize).ok_or(DAMAGED)?;
        chunks.extend((count > 0).then_some(Chunk { bytes, count }));
        left -= count;
    }
    if left > 0 {
        return Err(format!("its chunks lack {left} of the {} points that the header claims", layout.count));
    }
    Ok((packing, chunks))
}

/// The parts of a record must be those of the header's point format.
fn check_items(items: &[LazItem], layout: &Layout) -> Parsed<()> {
    let format = las::point::Format { is_compressed: false, ..layout.format };
    let number = format.to_u8().map_err(|error| error.to_string())?;
    let expected = LazItemRecordBuilder::default_for_point_format_id(number, format.extra_bytes);
    let kinds = |items: &[LazItem]| Vec::from_iter(items.iter().map(|item| (item.item_type(), item.size())));
    match expected {
        Ok(expected) if kinds(&expected) == kinds(items) => Ok(()),
        _ => Err(format!("its compression is not that of its point format {number}")),
    }
}

/// The points start with the table's place. A writer that could not go back has put that at the file's end.
fn table(bytes: &[u8], start: usize, packing: &LazVlr) -> Option<ChunkTable> {
    let stated = i64::from_le_bytes(*bytes[start..].first_chunk()?);
    let place = if stated > start as i64 { stated } else { i64::from_le_bytes(*bytes.last_chunk()?) };
    let table = bytes.get(usize::try_from(place).ok()?..)?;
    // Its version comes before the number of chunks.
    let count = u32::from_le_bytes(*table.get(4..)?.first_chunk()?);
    if u64::from(count) > bytes.len() as u64 / packing.items_size() {
        return None;
    }
    catch_unwind(|| ChunkTable::read(&mut Cursor::new(table), packing.uses_variable_size_chunks())).ok()?.ok()
}

impl Chunk<'_> {
    /// Its records, as a LAS file has them.
    pub fn unpack(&self, packing: &LazVlr, layout: &Layout) -> Parsed<Vec<u8>> {
        catch_unwind(|| self.decode(packing, layout)).map_err(|_| DAMAGED)?
    }

    fn decode(&self, packing: &LazVlr, layout: &Layout) -> Parsed<Vec<u8>> {
        let source = Cursor::new(self.bytes);
        let mut decompressor: Box<dyn RecordDecompressor<_>> = if layout.format.is_extended {
            self.check_layers(packing, layout).ok_or(DAMAGED)?;
            Box::new(LayeredPointRecordDecompressor::new(source))
        } else if self.bytes.get(layout.record_length()..).is_some_and(|code| code.starts_with(&BLANK)) {
            return Err(DAMAGED.into());
        } else {
            Box::new(SequentialPointRecordDecompressor::new(source))
        };
        decompressor
            .set_fields_from(packing.items())
            .map_err(|error| format!("its compression is unknown ({error})"))?;
        let mut records = Vec::new();
        for _ in 0..self.count {
            let start = records.len();
            records.resize(start + layout.record_length(), 0);
            decompressor.decompress_next(&mut records[start..]).map_err(|_| DAMAGED)?;
        }
        Ok(records)
    }

    /// Since LAS 1.4, a chunk has its first record, its count, and then the length of each of its layers.
    fn check_layers(&self, packing: &LazVlr, layout: &Layout) -> Option<()> {
        let layers_of = |item: &LazItem| match item.item_type() {
            LazItemType::Point14 => 9,
            LazItemType::RGBNIR14 => 2,
            LazItemType::Byte14(count) => usize::from(count),
            _ => 1,
        };
        let layers: usize = packing.items().iter().map(layers_of).sum();
        let mut rest = self.bytes.get(layout.record_length()..)?;
        let (numbers, _) = rest.split_off(..(1 + layers) * size_of::<u32>())?.as_chunks();
        let mut numbers = numbers.iter().map(|&number| u32::from_le_bytes(number) as usize);
        let has_its_points = numbers.next()? >= self.count;
        let has_its_layers = numbers.all(|length| rest.split_off(..length).is_some_and(|it| !it.starts_with(&BLANK)));
        (has_its_points && has_its_layers).then_some(())
    }
}
