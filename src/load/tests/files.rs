//! Depth dumps, ray lists, and writing.

use super::fuzz::survives_damage;
use crate::load::{depth::Dump, npy, rays};

const DEPTHS: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

fn array(kind: &str, by_columns: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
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
        array("<f4", "False", "1, 1, 2, 3", floats(&[1, 2, 3, 4, 5, 6])),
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
fn a_ray_list_takes_any_separator_but_no_decimal_comma() {
    let list = "\u{feff}# rays\r\n0.5,1,2,0,0,-1\r\n\r\n0.5\t1 2  0 0 -3e0 # long\r\n.5; 1; 2; 0; 0; \"-1\"\n,,,,,";
    assert_eq!(rays::parse(list.as_bytes()).unwrap(), [crate::Ray::new([0.5, 1.0, 2.0], [0.0, 0.0, -1.0]).unwrap(); 3]);
    assert!(rays::parse(b"0,5 1,5 2,5").unwrap_err().contains("decimal comma"));
    assert_eq!(rays::parse(b"\n0 0 0 0 0 0").unwrap_err(), "line 2: the ray's direction is zero");
    assert_eq!(rays::parse(b"#DIV/0!,0,0,1,0,0").unwrap_err(), "line 1: \"#DIV/0!\" is not a number");
    survives_damage(list.as_bytes(), |bytes| rays::parse(&bytes).is_ok());
}
