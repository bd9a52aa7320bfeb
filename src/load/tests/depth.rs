//! Depth dumps.

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, IntegerBounds, WritableImage};

use super::fuzz::survives_damage;
use crate::load::{depth::Dump, npy};

const DEPTHS: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

pub fn array(kind: &str, by_columns: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {by_columns}, 'shape': ({shape}), }}\n");
    b"\x93NUMPY\x01\0".iter().copied().chain([header.len() as u8, 0]).chain(header.bytes()).chain(data).collect()
}

fn floats(values: &[u8]) -> Vec<u8> {
    values.iter().flat_map(|&value| f32::from(value).to_le_bytes()).collect()
}

#[test]
fn numpy_arrays_are_read_in_every_type_order_and_shape() {
    for bytes in [
        npy::write(&DEPTHS, [3, 2]),
        array("<f4", "True", "2, 3", floats(&[1, 4, 2, 5, 3, 6])),
        array(">f8", "False", "2, 3, 1", DEPTHS.iter().flat_map(|depth| depth.to_be_bytes())),
        array("<f2", "False", "2, 3", [0x3c, 0x40, 0x42, 0x44, 0x45, 0x46].into_iter().flat_map(|high| [0, high])),
        array("<f4", "False", "2, 2, 3", floats(&[1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6])),
        array("<f4", "False", "2L, 3L", floats(&[1, 2, 3, 4, 5, 6])),
        array("<f4", "False", "1, 1, 2, 3", floats(&[1, 2, 3, 4, 5, 6])),
        array("<i4", "False", "2, 3", (1..=6).flat_map(i32::to_le_bytes)),
        array("<u2", "False", "1, 2, 3, 1", (1..=6).flat_map(|low| [low, 0])),
    ] {
        let dump = Dump::parse(&bytes, None, None).unwrap();
        assert_eq!((dump.size, dump.values), ([3, 2], DEPTHS.into()));
    }
}

#[test]
fn raw_rows_may_be_padded() {
    let padded = [floats(&[1, 2, 3]), vec![0; 244], floats(&[4, 5, 6]), vec![0; 244]].concat();
    for bytes in [floats(&[1, 2, 3, 4, 5, 6]), padded] {
        assert_eq!(Dump::parse(&bytes, Some([3, 2]), None).unwrap().values, DEPTHS);
    }
}

#[test]
fn a_bad_dump_is_refused_with_the_reason() {
    for (bytes, size, cause) in [
        (array("<f4", "False", "2, 3", floats(&[1])), None, "cut short"),
        (array("<f4", "False", "6,", floats(&[1; 6])), None, "a depth image is (height, width)"),
        (array("|u1", "False", "2, 3", [1; 6]), None, "8 bits"),
        (super::half_clear_png(), None, "8 bits"),
        (npy::write(&DEPTHS, [3, 2]), Some([2, 3]), "its shape is 3x2"),
        (floats(&[1; 5]), Some([3, 2]), "it has 20 bytes"),
        (floats(&[1; 6]), None, "give --size"),
    ] {
        let message = Dump::parse(&bytes, size, None).err().unwrap();
        assert!(message.contains(cause), "{message:?} lacks {cause:?}");
    }
    survives_damage(&array("<f4", "True", "2, 3, 1", floats(&[1; 6])), |bytes| Dump::parse(&bytes, None, None).is_ok());
}

#[test]
fn an_array_of_several_different_images_needs_one_chosen() {
    let frames = array("<f4", "False", "2, 2, 3", floats(&[9, 9, 9, 9, 9, 9, 1, 2, 3, 4, 5, 6]));
    assert!(Dump::parse(&frames, None, None).err().unwrap().contains("2 different images"));
    assert!(Dump::parse(&frames, None, Some("2")).err().unwrap().contains("choose one of 0 to 1"));
    assert_eq!(Dump::parse(&frames, None, Some("1")).unwrap().values, DEPTHS);

    let column = array("<f4", "False", "5, 1, 2", floats(&[1, 0, 2, 0, 3, 0, 4, 0, 5, 0]));
    let dump = Dump::parse(&column, None, None).unwrap();
    assert_eq!((dump.size, &dump.values[..], dump.channel.as_deref()), ([1, 5], &DEPTHS[..5], Some("0")));
}

/// An EXR file of 3x2 pixels. The nth channel holds [`DEPTHS`] plus 10 n.
fn exr(names: &[&str], data_corner: (i32, i32), display: IntegerBounds) -> Vec<u8> {
    let channel = |(name, number): (&&str, u8)| {
        AnyChannel::new(*name, FlatSamples::F32(DEPTHS.map(|depth| depth as f32 + f32::from(10 * number)).into()))
    };
    let mut image = Image::from_channels((3, 2), AnyChannels::sort(names.iter().zip(0..).map(channel).collect()));
    image.layer_data.attributes.layer_position = data_corner.into();
    image.attributes.display_window = display;
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn the_depth_pass_of_an_exr_file_is_found_among_its_likenesses() {
    let whole = IntegerBounds::new((0, 0), (3, 2));
    for (names, wanted) in [
        (&["Layer.Depth.Z", "Layer.Denoising Depth.Z", "Layer.Combined.R"][..], None),
        (&["Layer.Depth.Z", "Layer.Denoising Depth.Z"], Some("z")),
        (&["Layer.Denoising Depth.Z", "Layer.Depth.Z"], Some("denoising depth.z")),
        (&["depth.V", "depth_variance.R"], None),
        (&["R", "Normal.X", "Normal.Z"], None),
    ] {
        let dump = Dump::parse(&exr(names, (0, 0), whole), None, wanted).unwrap();
        assert_eq!((dump.channel.as_deref(), dump.values), (Some(names[0]), DEPTHS.into()));
    }
}

#[test]
fn the_picture_of_an_exr_file_is_its_display_window() {
    const NONE: f64 = f64::INFINITY;
    let dump = Dump::parse(&exr(&["Z"], (9, 21), IntegerBounds::new((10, 20), (3, 2))), None, None).unwrap();
    assert_eq!((dump.size, dump.values), ([3, 2], vec![NONE, NONE, NONE, 2.0, 3.0, NONE]));
    let huge = exr(&["Z"], (0, 0), IntegerBounds::new((0, 0), (20_000, 20_000)));
    assert!(Dump::parse(&huge, None, None).err().unwrap().contains("over the limit"));
}

#[test]
fn an_archive_gives_its_array_named_depth_or_its_only_one() {
    let archive = |names: &[&str]| {
        let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for name in names {
            let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
            writer.start_file(format!("{name}.npy"), options).unwrap();
            let values = if *name == "color" { [9.0; 6] } else { DEPTHS };
            std::io::Write::write_all(&mut writer, &npy::write(&values, [3, 2])).unwrap();
        }
        writer.finish().unwrap().into_inner()
    };
    for (names, wanted) in [(&["arr_0"][..], None), (&["color", "depth"], None), (&["color", "z"], Some("z"))] {
        assert_eq!(Dump::parse(&archive(names), None, wanted).unwrap().values, DEPTHS);
    }
    assert!(Dump::parse(&archive(&["color", "z"]), None, None).err().unwrap().contains(r#"one of ["color", "z"]"#));
    survives_damage(&archive(&["depth"]), |bytes| Dump::parse(&bytes, None, None).is_ok());
}

#[test]
fn a_float_map_runs_from_the_bottom_in_either_byte_order() {
    let big_endian =
        [4.0_f32, 5.0, 6.0, 1.0, 2.0, 3.0].into_iter().flat_map(|value| [value, 0.0, 0.0]).flat_map(f32::to_be_bytes);
    let files = [
        [b"Pf\n3 2\n-1.0\n".into(), floats(&[4, 5, 6, 1, 2, 3])].concat(),
        [b"Pf\r\n3 2\r\n-1\r\n".into(), floats(&[4, 5, 6, 1, 2, 3])].concat(),
        [b"PF 3 2 1.000000\n".into(), Vec::from_iter(big_endian)].concat(),
    ];
    for bytes in &files {
        assert_eq!(Dump::parse(bytes, None, None).unwrap().values, DEPTHS);
    }
    survives_damage(&files[0], |bytes| Dump::parse(&bytes, None, None).is_ok());
}
