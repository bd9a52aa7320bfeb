//! PCD, XYZ and PTS.

use super::{gltf::floats, *};

const POINTS: [[f64; 3]; 2] = [[1.5, 2.0, -3.0], [4.0, 5.0, 6.25]];
const COLORS: [[u8; 3]; 2] = [[255, 128, 0], [1, 2, 3]];
/// The first is opaque, which makes it a NaN as a float.
const PACKED_COLORS: [u32; 3] = [0xffff_8000, 0, 0x0001_0203];

pub const PTS: &str = "2\n1.5 2 -3 10 255 128 0\n4 5 6.25 20 1 2 3\n";
pub const CSV: &str = "id,Z,Y,X,red,green,blue,note\n7,-3,2,1.5,255,128,0,a post\n8,6.25,5,4,1,2,3,\n";

/// Three cells, of which the second is no point.
fn pcd_header(encoding: &str) -> String {
    format!(
        "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z rgb pair ring\nSIZE 4 4 4 4 1 2\nTYPE F F F F U I\nCOUNT 1 1 1 1 2 1\n\
         WIDTH 1\nHEIGHT 3\nVIEWPOINT 9 9 9 1 0 0 0\nPOINTS 3\nDATA {encoding}\n"
    )
}

/// Its first colour is a whole number, and its last is the float with the bits 0x010203.
pub fn ascii_pcd() -> String {
    pcd_header("ascii") + "1.5 2 -3 4294934528 0 0 -7\nnan nan nan 0 0 0 0\n4 5 6.25 9.255717e-41 0 0 300\n"
}

/// The bytes of each field, for all three cells.
fn pcd_fields() -> [Vec<u8>; 6] {
    [
        floats(&[1.5, f32::NAN, 4.0]),
        floats(&[2.0, f32::NAN, 5.0]),
        floats(&[-3.0, f32::NAN, 6.25]),
        PACKED_COLORS.map(u32::to_le_bytes).concat(),
        vec![0; 6],
        [-7, 0, 300].map(i16::to_le_bytes).concat(),
    ]
}

pub fn binary_pcd() -> Vec<u8> {
    let mut bytes = pcd_header("binary").into_bytes();
    for cell in 0..3 {
        pcd_fields().iter().for_each(|field| bytes.extend(field.chunks(field.len() / 3).nth(cell).unwrap()));
    }
    bytes
}

pub fn compressed_pcd() -> Vec<u8> {
    let [x, y, z, rgb, _, ring] = pcd_fields();
    let literal = |bytes: &[u8]| [&[bytes.len() as u8 - 1], bytes].concat();
    // The six zeros are one zero, and a reference of five bytes that overlaps itself.
    let zeros = vec![0, 0, 3 << 5, 0];
    let packed = [literal(&x), literal(&y), literal(&z), literal(&rgb), zeros, literal(&ring)].concat();
    let lengths = [packed.len() as u32, 60].map(u32::to_le_bytes).concat();
    [pcd_header("binary_compressed").into_bytes(), lengths, packed].concat()
}

fn with_replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn each_encoding_of_pcd_gives_the_same_cloud() {
    for bytes in [ascii_pcd().into_bytes(), binary_pcd(), compressed_pcd()] {
        let model = parse("scan", bytes).unwrap();
        assert_eq!((names(&model), vertices(&model, 0)), (vec!["scan"], POINTS.into()));
        assert_eq!(colors(&model, 0), COLORS);
        assert_eq!([attributes(&model, 0), attributes(&model, 1)], [[("ring", -7.0)], [("ring", 300.0)]]);
        assert!(model.is_z_up && model.warnings().is_empty());
    }
}

#[test]
fn the_padding_of_a_text_pcd_may_be_written_or_not() {
    let header = "FIELDS x y z _ intensity\nCOUNT 1 1 1 2 1\nPOINTS 1\nDATA ascii\n";
    for row in ["1 2 3 0 0 9\n", "1 2 3 9\n"] {
        assert_eq!(attributes(&parse("a.pcd", format!("{header}{row}")).unwrap(), 0), [("intensity", 9.0)]);
    }
}

#[test]
fn a_faulty_pcd_is_refused_with_its_cause() {
    for (sample, old, new, cause) in [
        (binary_pcd(), "POINTS 3", "POINTS 200000001", "over the limit of 200000000"),
        (binary_pcd(), "POINTS 3", "POINTS 1000", "the header claims 1000 points"),
        (binary_pcd(), "POINTS 3", "POINTS 4", "point 3 of 4: the file ends here"),
        (binary_pcd(), "SIZE 4 4", "SIZE 4", "SIZE has 5 values, but FIELDS has 6"),
        (binary_pcd(), "x y z", "x y w", "lack x, y or z"),
        (compressed_pcd(), "POINTS 3", "POINTS 2", "not the size of 2 points"),
        (compressed_pcd(), "POINTS 3", "POINTS 100000000", "not the size of 100000000 points"),
        (ascii_pcd().into(), "POINTS 3", "POINTS 4", "ends after 3 of its 4 points"),
        (ascii_pcd().into(), "6.25", "6,25", "line 14: \"6,25\" has a decimal comma"),
    ] {
        assert_refused("a.pcd", with_replaced(&sample, old, new), cause);
    }
}

#[test]
fn a_table_of_points_may_have_any_separator_and_header() {
    for text in [
        "1.5 2 -3\n4 5 6.25\n",
        "# scan\r\n1.5\t2\t-3 \r\nnan\tnan\tnan\r\n\r\n4\t5\t6.25",
        "1.5 2 -3 # first\n4 5 6.25\n",
        "1.5, 2, -3\n4, 5, 6.25\n",
        "x ,y ,z\n1.5 ,2 ,-3\n4 ,5 ,6.25\n",
        "//X;Y;Z\n2\n1.5;2;-3;;\n4;5;6.25;;\n",
        "Survey of the yard\nSecond day\n,,\n\"z\",\"y\",\"x\"\n-3,2,1.5\n6.25,5,4\n",
        "x,y,z,what it is\n1.5,2,-3,an old post\n4,5,6.25,gate\n",
    ] {
        let model = parse("a.txt", text).unwrap();
        assert_eq!(vertices(&model, 0), POINTS, "{text}");
        assert!(model.warnings().is_empty() && attributes(&model, 0).is_empty(), "{text}");
    }
}

#[test]
fn further_columns_are_told_by_their_names_or_else_their_values() {
    for (text, expected) in [
        (PTS, &[("intensity", 20.0)][..]),
        (CSV, &[("id", 8.0)]),
        ("1.5 2 -3 255 128 0 0.5\n4 5 6.25 1 2 3 0.25\n", &[("intensity", 0.25)]),
        ("1.5 2 -3 1 0.502 0\n4 5 6.25 0.004 0.008 0.012\n", &[]),
        ("x y z r g b\n1.5 2 -3 65535 32896 0\n4 5 6.25 257 514 771\n", &[]),
        ("1.5 2 -3 0 0 1 255 128 0\n4 5 6.25 0 -1 0 1 2 3\n", &[("nx", 0.0), ("ny", -1.0), ("nz", 0.0)]),
    ] {
        let model = parse("a.xyz", text).unwrap();
        assert_eq!((vertices(&model, 0), colors(&model, 0)), (POINTS.into(), COLORS.into()), "{text}");
        assert_eq!(attributes(&model, 1), expected);
    }
}

#[test]
fn attributes_keep_their_values_exactly_as_their_type_widens() {
    let values = [7.0, 300.0, -0.5, 1_234_567.891];
    let model = parse("a.xyz", String::from_iter(values.map(|value| format!("0 0 0 {value}\n")))).unwrap();
    assert_eq!([0, 1, 2, 3].map(|point| attributes(&model, point)[0].1), values);
}

#[test]
fn a_faulty_table_is_refused_with_its_line() {
    for (text, cause) in [
        ("1,5 2,5 3,5\n", "line 1: \"1,5\" has a decimal comma"),
        ("x;y;z\n1;2,5;3\n", "line 2: \"2,5\" has a decimal comma"),
        ("1 2 3\n4 5\n", "line 2: it has too few values: column 3 is missing"),
        ("1 2 3\n4 5 6 7\n", "line 2: it has more values than the 3"),
        ("1,2,3\n#N/A,5,6\n", "line 2: \"#N/A\" is not a number"),
        ("x,y,z\n#N/A,2,3\n4,5,6\n", "line 2: \"#N/A\" is not a number"),
    ] {
        assert_refused("a.csv", text, cause);
    }
    let miscounted = parse("a.pts", PTS.replacen('2', "4000000000", 1)).unwrap();
    assert_eq!(miscounted.warnings(), ["it has 2 points, but its count says 4000000000"]);
}
