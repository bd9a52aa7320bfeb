//! Lists of rays.

use std::io::{Cursor, Read};

use super::{depth::array, fuzz::survives_damage};
use crate::{Ray, load::rays::RayList};

/// A stream that gives one byte at a time, as a slow pipe may.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

fn read(bytes: impl Into<Vec<u8>>) -> Result<Vec<Ray>, String> {
    let bytes = bytes.into();
    let read = |input| RayList::new("rays".as_ref(), input).map(|ray| ray.map_err(|error| error.to_string())).collect();
    let at_once = read(Box::new(Cursor::new(bytes.clone())));
    assert_eq!(at_once, read(Box::new(Trickle(Cursor::new(bytes)))));
    at_once
}

fn two_rays() -> Vec<Ray> {
    vec![Ray::new([0.5, 1.0, 2.0], [0.0, 0.0, -1.0]).unwrap(), Ray::new([3.0, 4.0, 5.0], [0.0, 1.0, 0.0]).unwrap()]
}

#[test]
fn a_list_is_read_however_its_cells_are_set_apart_and_named() {
    let plain = "0.5,1,2,0,0,-1\n3,4,5,0,1,0\n";
    let utf16 = [0xff, 0xfe].into_iter().chain(plain.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(read(Vec::from_iter(utf16)), Ok(two_rays()));
    for list in [
        plain,
        "\u{feff}# rays\r\n0.5\t1 2  0 0 -3e0 # long\r\n\r\n3; 4; 5; 0; \"1\"; 0\r,,,,,\n",
        "0.5,1,2 0,0,-1\n#9,9,9,9,9,9\n3 4 5, 0 1 0,,",
        "0.5\t\t1\t2\t0\t0\t-1\n3\t\t4\t5\t0\t1\t0",
        "sep=;\n;;;;;\nox;oy;oz;dx;dy;dz;\n0.5;1;2;0;0;-1;\n3;4;5;0;1;0",
        "Dir X,Dir Y,Dir Z,Origin X (m),Origin Y (m),Origin Z (m)\n0,0,-1,0.5,1,2\n0,1,0,3,4,5",
        ",x,dx,y,dy,z,dz,label\n0,0.5,0,1,0,2,-1,\"a, #1\"\n1,3,0,4,1,5,0,",
        "# dx dy dz ox oy oz\n0 0 -1 0.5 1 2\n0 1 0 3 4 5",
        "# id,ox,oy,oz,dx,dy,dz\n7,0.5,1,2,0,0,-1\n8,3,4,5,0,1,0",
    ] {
        assert_eq!(read(list), Ok(two_rays()), "{list}");
    }
}

#[test]
fn a_row_that_could_be_misread_is_refused_with_its_line() {
    for (list, cause) in [
        ("0,5 1,5 2,5", "line 1: \"0,5 1,5 2,5\" has a comma within a number"),
        ("1.000,5;0;5;0;1;", "decimal comma"),
        ("ox;oy;oz;dx;dy;dz\n0,5;0;0;0;0;1", "line 2: \"0,5\" has a decimal comma"),
        ("\r\n0 0 0 0 0 0", "line 2: the ray's direction is zero"),
        ("#DIV/0!,0,0,1,0,0", "line 1: \"#DIV/0!\" is not a number"),
        ("#NV;0;0;1;0;0", "line 1: \"#NV\" is not a number"),
        ("1,2,,3,0,0,1", "line 1: cell 3 is empty"),
        ("1\t2\t3\t0\t0\t1\n1\t\t2\t3\t0\t0\t1", "line 2: cell 2 is empty"),
        ("1,2,3,0,0,1\n,,,,,\n1,2,3,0,0,1", "line 2: its cells are all empty"),
        ("1,2,3,0,O,1", "line 1: \"O\" is not a number"),
        ("x0,y0,z0,x1,y1,z1\n1,2,3,0,0,1", "line 1: the header has no column dx"),
        ("ox,oy,oz,dx,dy,dz,id\n1,2,3,0,1,7", "line 2: the header has 7 columns, but here are 6"),
    ] {
        let message = read(list).unwrap_err();
        assert!(message.starts_with("rays: ") && message.contains(cause), "{message:?} lacks {cause:?}");
    }
    survives_damage(b"# rays\nox,oy,oz,dx,dy,dz\n0.5,1,2,0,0,-1\n\"3\",4,5,0,1,0 # up\n", |bytes| read(bytes).is_ok());
}

#[test]
fn a_stream_that_never_ends_a_line_is_given_up() {
    let mut list = RayList::new("rays".as_ref(), Box::new(std::io::repeat(b'1')));
    assert!(list.next().unwrap().unwrap_err().to_string().contains("line 1: it is over the limit"));
}

#[test]
fn an_array_of_six_columns_is_a_list() {
    let by_rows = [0.5_f64, 1.0, 2.0, 0.0, 0.0, -1.0, 3.0, 4.0, 5.0, 0.0, 1.0, 0.0].map(f64::to_be_bytes).concat();
    let by_columns = [0.5_f32, 3.0, 1.0, 4.0, 2.0, 5.0, 0.0, 0.0, 0.0, 1.0, -1.0, 0.0].map(f32::to_le_bytes).concat();
    assert_eq!(read(array(">f8", "False", "2, 6", by_rows.clone())), Ok(two_rays()));
    assert_eq!(read(array("<f4", "True", "2, 6", by_columns)), Ok(two_rays()));
    assert!(read(array(">f8", "False", "6, 2", by_rows.clone())).unwrap_err().contains("is (N, 6)"));
    assert!(read(array(">f8", "False", "3, 6", by_rows)).unwrap_err().contains("cut short"));
}
