//! LAS and LAZ. Headers and records are laid out by hand, from the specification.

use std::io::Cursor;

use laz::{LasZipCompressor, LazItemRecordBuilder, LazVlrBuilder};

use super::*;

const COUNT: u32 = 25;
const EXTRA_BYTES: u16 = 2;
/// Places in the header.
const FORMAT: usize = 104;
const RECORD_LENGTH: usize = 105;
const SHORT_COUNT: usize = 107;
const LONG_COUNT: usize = 247;

/// Point format 3 in LAS 1.2, which LAZ packs in sequence, or 7 in LAS 1.4, which it packs in layers.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Old,
    New,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    None,
    ChunksOfTen,
    /// As in COPC.
    ChunksOfAnySize,
}

fn put(bytes: &mut [u8], place: usize, value: &[u8]) {
    bytes[place..][..value.len()].copy_from_slice(value);
}

/// It is the second of three returns, in class 6. The old version has bytes for colours, as many writers do.
fn record(version: Version, point: u32) -> Vec<u8> {
    let position = [point as i32, -2 * point as i32, 8].map(i32::to_le_bytes).concat();
    let intensity = (1000 + point as u16).to_le_bytes();
    let time = f64::from(point).sqrt().to_le_bytes();
    let (flags, color): (&[u8], _) = match version {
        Version::Old => (&[2 | 3 << 3, 6 | 1 << 5, 0, 0, 0, 0], [255, point as u16, 0]),
        Version::New => (&[2 | 3 << 4, 1, 6, 0, 0, 0, 0, 0], [65535, 257 * point as u16, 0]),
    };
    [
        &position,
        &intensity[..],
        flags,
        &time,
        &color.map(u16::to_le_bytes).concat(),
        &[point as u8; EXTRA_BYTES as usize],
    ]
    .concat()
}

pub fn file(version: Version, packing: Packing) -> Vec<u8> {
    let (minor, header_length, format, count_place) = match version {
        Version::Old => (2, 227_u16, 3, SHORT_COUNT),
        Version::New => (4, 375, 7, LONG_COUNT),
    };
    let records = Vec::from_iter((0..COUNT).map(|point| record(version, point)));
    let items = LazVlrBuilder::new(LazItemRecordBuilder::default_for_point_format_id(format, EXTRA_BYTES).unwrap());
    let how = match packing {
        Packing::None => None,
        Packing::ChunksOfTen => Some(items.with_fixed_chunk_size(10).build()),
        Packing::ChunksOfAnySize => Some(items.with_variable_chunk_size().build()),
    };

    let mut bytes = vec![0; header_length.into()];
    put(&mut bytes, 0, b"LASF");
    put(&mut bytes, 24, &[1, minor]);
    put(&mut bytes, 94, &header_length.to_le_bytes());
    put(&mut bytes, FORMAT, &[if how.is_some() { format | 0x80 } else { format }]);
    put(&mut bytes, RECORD_LENGTH, &(records[0].len() as u16).to_le_bytes());
    put(&mut bytes, count_place, &COUNT.to_le_bytes());
    put(&mut bytes, 131, &[0.25, 0.5, 0.125, 500_000.0, 4_000_000.0, -10.0].map(f64::to_le_bytes).concat());
    if let Some(how) = &how {
        let mut data = Vec::new();
        how.write_to(&mut data).unwrap();
        let mut head = [0; 54];
        put(&mut head, 2, b"laszip encoded");
        put(&mut head, 18, &[22204, data.len() as u16].map(u16::to_le_bytes).concat());
        bytes.extend(head.into_iter().chain(data));
    }
    let start_and_further_records = [bytes.len() as u32, how.is_some().into()];
    put(&mut bytes, 96, &start_and_further_records.map(u32::to_le_bytes).concat());

    let Some(how) = how else { return [bytes, records.concat()].concat() };
    let start = bytes.len() as u64;
    let mut output = Cursor::new(bytes);
    output.set_position(start);
    let mut compressor = LasZipCompressor::new(output, how).unwrap();
    for (point, record) in records.iter().enumerate() {
        if packing == Packing::ChunksOfAnySize && [1, 8].contains(&point) {
            compressor.finish_current_chunk().unwrap();
        }
        compressor.compress_one(record).unwrap();
    }
    compressor.done().unwrap();
    compressor.into_inner().into_inner()
}

#[test]
fn every_version_and_packing_gives_the_same_cloud() {
    let along = |point: u32| [500_000.0 + f64::from(point) / 4.0, 4_000_000.0 - f64::from(point), -9.0];
    for version in [Version::Old, Version::New] {
        for packing in [Packing::None, Packing::ChunksOfTen, Packing::ChunksOfAnySize] {
            let model = parse("a", file(version, packing)).unwrap();
            assert_eq!(vertices(&model, 0), Vec::from_iter((0..COUNT).map(along)));
            assert_eq!(colors(&model, 0), Vec::from_iter((0..COUNT).map(|point| [255, point as u8, 0])));
            let expected =
                [("intensity", 1024.0), ("classification", 6.0), ("return_number", 2.0), ("number_of_returns", 3.0)];
            assert_eq!(attributes(&model, 24), expected);
        }
    }
}

#[test]
fn a_faulty_scan_is_refused_with_its_cause() {
    for (packing, place, value, cause) in [
        (Packing::None, LONG_COUNT, &[26][..], "the header claims 26 points"),
        (Packing::None, LONG_COUNT, &[0xff; 8], "over the limit of 200000000"),
        (Packing::None, FORMAT, &[11], "point format 11 is not one of 0 to 10"),
        (Packing::None, RECORD_LENGTH, &[35], "records of 35 bytes are too short"),
        (Packing::ChunksOfTen, LONG_COUNT, &[26], "damaged or cut off"),
        (Packing::ChunksOfTen, LONG_COUNT, &100_000_030_u32.to_le_bytes(), "its chunks lack 100000000 of"),
        (Packing::ChunksOfTen, RECORD_LENGTH, &[40], "not that of its point format 7"),
    ] {
        let mut bytes = file(Version::New, packing);
        put(&mut bytes, place, value);
        assert_refused("a.las", bytes, cause);
    }
    let packed = file(Version::Old, Packing::ChunksOfTen);
    assert_refused("a.laz", &packed[..200], "ends within its header");
    assert_refused("a.laz", &packed[..400], "damaged or cut off");
}

#[test]
fn a_long_blank_stretch_is_refused() {
    let mut bytes = file(Version::Old, Packing::ChunksOfTen);
    // With the first kind of compressor there are no chunks, and one code runs to the end of the file.
    let packing_record = 227 + 54;
    put(&mut bytes, packing_record, &[1]);
    bytes.truncate(u32::from_le_bytes(*bytes[96..].first_chunk().unwrap()) as usize);
    bytes.resize(1 << 20, 0xff);
    assert_refused("a.laz", bytes, "damaged or cut off");
}
