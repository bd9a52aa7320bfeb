//! OBJ, STL and PLY.

use super::*;

const TRIANGLE: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 2.0, -0.25]];

pub const OBJ: &str = "# a wedge\no wedge\nv 0 0 0\nv 1.5 0 0\nv 0 2 -0.25\nvt 0 1\nvn 0 0 1\nf 1/1/1 2//1 -1\n";
pub const STL: &str = "solid wedge\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 -0.25\n\
    endloop\nendfacet\nendsolid wedge\n";
pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
    element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1.5 0 0\n0 2 -0.25\n3 0 1 2\n";

pub fn binary_stl(header: &str, count: u32) -> Vec<u8> {
    let floats = [[0.0; 3]].iter().chain(&TRIANGLE).flatten().flat_map(|&value| (value as f32).to_le_bytes());
    format!("{header:80}").bytes().chain(count.to_le_bytes()).chain(floats).chain([0, 0]).collect()
}

/// Doubles, a colour and a property of no use.
pub fn binary_ply(big_endian: bool) -> Vec<u8> {
    let format = if big_endian { "binary_big_endian" } else { "binary_little_endian" };
    let mut bytes = Vec::from(format!(
        "ply\nformat {format} 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n\
         property short quality\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n\
         element face 1\nproperty list uchar ushort vertex_index\nend_header\n"
    ));
    for corner in TRIANGLE {
        bytes.extend(corner.iter().flat_map(|x| if big_endian { x.to_be_bytes() } else { x.to_le_bytes() }));
        bytes.extend([9, 9, 10, 20, 30]);
    }
    bytes.push(3);
    bytes.extend([0_u16, 1, 2].iter().flat_map(|i| if big_endian { i.to_be_bytes() } else { i.to_le_bytes() }));
    bytes
}

#[test]
fn each_format_is_told_by_its_content() {
    let binaries = [binary_stl("made here", 1), binary_stl("solid wedge", 1), binary_ply(false), binary_ply(true)];
    for bytes in [OBJ, STL, PLY].map(Vec::from).into_iter().chain(binaries) {
        for name in ["wedge.OBJ", "wedge.stl", "wedge"] {
            let model = parse(name, bytes.clone()).unwrap();
            assert_eq!((triangles(&model), names(&model), model.warnings()), (vec![TRIANGLE], vec!["wedge"], &[][..]));
        }
    }
    assert_eq!(parse("a.ply", binary_ply(true)).unwrap().parts()[0].look.colors, [[10, 20, 30, 255]; 3]);
}

#[test]
fn text_is_read_however_it_was_saved() {
    for clean in [OBJ, STL, PLY] {
        let utf16 = [0xff, 0xfe].into_iter().chain(clean.encode_utf16().flat_map(u16::to_le_bytes)).collect();
        let variants = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \n\n"),
            clean.replace(' ', "\t"),
            clean.replace("1.5", "+15E-1"),
            clean.trim_end().into(),
            format!("\u{feff}{clean}\0\0"),
            clean.replace("\nv ", "\n\u{feff}v "),
        ];
        for bytes in variants.map(Vec::from).into_iter().chain([utf16]) {
            assert_eq!(triangles(&parse("a", bytes).unwrap()), [TRIANGLE]);
        }
        assert_refused("a", clean.replace("1.5", "1,5"), "decimal comma");
        assert_refused("a", clean.replace("1.5", "nan"), "NaN");
    }
    let latin1 = [b"o Geh\xe4use\n", &OBJ.as_bytes()[18..]].concat();
    assert_eq!(names(&parse("a.obj", latin1).unwrap()), ["Gehäuse"]);
}

#[test]
fn obj_objects_and_groups_are_parts_and_stl_solids_too() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no lid\ng default\nf 1 2 \\\n3\ng a b\nf 1 2 3\ng c\nf 1 2 3\ng a b\nf -3 -2 -1\n";
    let model = parse("box.obj", obj).unwrap();
    assert_eq!((names(&model), triangles(&model).len()), (vec!["box", "lid", "a b", "c"], 5));
    assert_eq!(names(&parse("a.stl", STL.to_owned() + &STL.replace("wedge", "two")).unwrap()), ["wedge", "two"]);
}

#[test]
fn a_concave_polygon_keeps_its_notch_from_whichever_corner_it_starts() {
    let corners = "0 0 0\n3 0 0\n3 2 0\n2 2 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n";
    for start in 0..8 {
        let face = |base: usize| String::from_iter((0..8).map(|corner| format!(" {}", (start + corner) % 8 + base)));
        let obj = String::from_iter(corners.lines().map(|corner| format!("v {corner}\n"))) + "f" + &face(1);
        let header = PLY.split_inclusive("end_header\n").next().unwrap().replace("vertex 3", "vertex 8");
        for text in [obj, format!("{header}{corners}8{}", face(0))] {
            let model = parse("u", text).unwrap();
            assert_eq!((area(&model), covers(&model, 1.5, 1.5), covers(&model, 2.5, 1.5)), (5.0, false, true));
        }
    }
}

#[test]
fn ply_faces_may_come_before_their_vertices() {
    let ply = "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar int vertex_indices\nelement vertex 3\n\
        property float x\nproperty float y\nproperty float z\nend_header\n3 0 1 2\n0 0 0\n1.5 0 0\n0 2 -0.25\n";
    assert_eq!(triangles(&parse("a.ply", ply).unwrap()), [TRIANGLE]);
}

#[test]
fn a_material_library_gives_colours_and_cut_outs_through_sloppy_paths() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    std::fs::write(folder.path().join("maps/leaf one.png"), half_clear_png()).unwrap();
    let mtl = "newmtl leaf\r\nKd 1 0 0\r\nmap_d -clamp on MAPS\\Leaf One.PNG\r\nmap_Kd gone.png\r\n";
    std::fs::write(folder.path().join("leaf.mtl"), mtl).unwrap();
    let obj = "mtllib Leaf.MTL\nusemtl leaf\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/2 4/1\n";
    let model = parse(folder.path().join("leaf.obj"), obj).unwrap();
    assert_eq!([0.01, 0.49, 0.51, 0.99].map(|x| covers(&model, x, 0.3)), [true, true, false, false]);
    assert_eq!(model.parts()[0].look.material(0).color, [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(model.warnings(), ["texture gone.png: no such file"]);
    assert_eq!(parse("leaf.obj", obj).unwrap().warnings(), ["material library Leaf.MTL: no such file"]);
}

#[test]
fn points_and_lines_are_counted() {
    let warnings = |text: String| parse("a", text).unwrap().warnings().join("; ");
    assert_eq!(warnings(format!("{OBJ}l 1 2\nf 2 3\np 1\n")), "1 point and 2 lines left out: only triangles are drawn");
    assert_eq!(
        warnings(PLY.replace("face 1", "face 0").replace("3 0 1 2", "")),
        "it has no triangles, only 3 points, which are not drawn"
    );
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    assert_refused("a.obj", OBJ.replace("-1\n", "4\n"), "line 8: vertex index 4 is out of range");
    assert_refused("a.obj", OBJ.replace("-1\n", "-4\n"), "line 8: vertex index -4 is out of range");
    assert_refused("a.obj", "v 1 2", "line 1: a position needs three numbers");
    assert_refused("a.stl", &STL[..STL.find("endloop").unwrap()], "line 6: the file ends within a facet");
    assert_refused("a.stl", binary_stl("", u32::MAX), "claims 4294967295 triangles, but the file ends after 1");
    assert_refused("a.ply", PLY.replace("1 2\n", "1 3\n"), "face 0 of 1: vertex index 3 is out of range");
    assert_refused("a.ply", PLY.replace("vertex 3", "vertex 3000000000"), "the header claims 3000000000");
    assert_refused("a.ply", binary_ply(false).split_last().unwrap().1, "face 0 of 1: the file ends here");
    assert_refused("a.ply", PLY.replace("1.5 0 0", "1.5    0"), "line 12: the row before has fewer values");
    assert_refused("a.obj", OBJ.replace(" -1\n", ""), "line 8: the file ends within a face");
    assert!(parse("a.ply", format!("{PLY}3 2 1 0\n")).unwrap().warnings()[0].contains("more data than its header"));
    assert_refused("a.obj", "", "empty");
    assert_refused("a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
}
