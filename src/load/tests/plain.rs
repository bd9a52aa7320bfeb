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
    assert_eq!(parse("a.ply", binary_ply(true)).unwrap().parts()[0].mesh.appearance.colors, [[10, 20, 30, 255]; 3]);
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
    assert_eq!(model.parts()[0].mesh.appearance.material(0).color, [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(model.warnings(), ["texture gone.png: no such file"]);
    assert_eq!(parse("leaf.obj", obj).unwrap().warnings(), ["material library Leaf.MTL: no such file"]);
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
    assert!(parse("a.ply", PLY.replace("face", "quad")).unwrap().warnings()[0].contains("\"quad\" is left out"));
    assert_refused("a.gltf", "// saved today\n{}", "line 1 column 1, where it has \"// saved today\"");
    assert_refused("a.obj", "", "empty");
    assert_refused("a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS");
}

#[test]
fn bytes_that_are_not_text_bring_a_warning_and_spoil_only_their_own_name() {
    let face = &OBJ[OBJ.find("v 0").unwrap()..];
    let model =
        parse("a.obj", [b"o T\xc3\xbcr\n", face.as_bytes(), b"o Geh\xe4use\n", face.as_bytes()].concat()).unwrap();
    assert_eq!(names(&model), ["Tür", "Geh\u{fffd}use"]);
    assert!(model.warnings()[0].starts_with("line 8: some bytes are not UTF-8"), "{:?}", model.warnings());
}

#[test]
fn groups_whose_names_are_unreadable_stay_apart() {
    let model = parse("a.obj", &b"v 0 0 0\nv 1 0 0\nv 0 1 0\ng B\xe4r\nf 1 2 3\ng B\xf6r\nf 3 2 1\n"[..]).unwrap();
    assert_eq!(names(&model), ["B\u{fffd}r"; 2]);
}

#[test]
fn a_texture_and_a_material_named_in_another_encoding_are_found() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Blätter.png"), half_clear_png()).unwrap();
    std::fs::write(folder.path().join("a.mtl"), b"newmtl gr\xfcn\nmap_d bl\xe4tter.png\n").unwrap();
    let obj = "mtllib a.mtl\nusemtl grün\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/2 4/1\n";
    let model = parse(folder.path().join("a.obj"), obj).unwrap();
    assert_eq!([0.25, 0.75].map(|x| covers(&model, x, 0.3)), [true, false]);
    assert_eq!(model.neighbours.len(), 2);
}

#[test]
fn only_what_c_libraries_print_is_nan() {
    for spelling in ["-nan(ind)", "1.#QNAN0", "-1.#IND00", "NaN"] {
        assert_eq!(triangles(&parse("a.obj", OBJ.replace("vn 0", &format!("vn {spelling}"))).unwrap()), [TRIANGLE]);
    }
    for word in ["banana", "nanny", "v1.#"] {
        assert_refused("a.obj", OBJ.replace("vn 0", &format!("vn {word}")), "is not a number");
    }
}

#[test]
fn stl_solids_may_share_a_line_and_have_keywords_in_their_names() {
    let wanted = ["solid top", "facet normal map", "lid"];
    let solids = wanted.map(|name| STL.replace("wedge", name));
    let joined = solids.concat();
    let unnamed_ends = solids.each_ref().map(|solid| format!("{}endsolid ", &solid[..solid.find("endsolid").unwrap()]));
    for stl in [
        joined.replace('\n', " "),
        solids.each_ref().map(|solid| solid.trim_end()).concat(),
        unnamed_ends.concat().replace('\n', " "),
        joined.replace("solid facet", "solid\u{a0}facet"),
        joined,
    ] {
        let model = parse("a.stl", stl).unwrap();
        assert_eq!((names(&model), triangles(&model)), (wanted.into(), vec![TRIANGLE; 3]));
    }
}

#[test]
fn each_face_of_a_ply_file_has_the_texture_that_it_names() {
    let folder = tempfile::tempdir().unwrap();
    for width in [1, 2] {
        image::RgbImage::new(width, 1).save(folder.path().join(format!("{width}.png"))).unwrap();
    }
    let ply = PLY
        .replace("element vertex", "comment TextureFile 1.png\ncomment TextureFile 2.png\nelement vertex")
        .replace("face 1", "face 3")
        .replace("end_header", "property list uchar float texcoord\nproperty int texnumber\nend_header")
        .replace("3 0 1 2\n", &String::from_iter([1, 0, -1].map(|number| format!("3 0 1 2 6 0 0 1 0 0 1 {number}\n"))));
    let model = parse(folder.path().join("a.ply"), ply).unwrap();
    let width = |triangle| {
        model.parts()[0].mesh.appearance.material(triangle).texture.as_ref().map(|texture| texture.image.width())
    };
    assert_eq!(([0, 1, 2].map(width), model.warnings()), ([Some(2), Some(1), None], &[][..]));
}

/// A comb whose teeth are 1 wide and 4 high, on a spine 1 high, as the last line of a PLY file.
#[test]
fn a_long_concave_face_keeps_its_gaps_whichever_way_it_runs() {
    const TEETH: usize = 1500;
    let teeth = (0..TEETH).rev().flat_map(|tooth| [[1, 1], [1, 5], [0, 5], [0, 1]].map(|[x, y]| [2 * tooth + x, y]));
    let mut outline = Vec::from_iter([[0, 0], [2 * TEETH - 1, 0]].into_iter().chain(teeth));
    for _ in 0..2 {
        let count = outline.len();
        let header = PLY[..PLY.find("0 0 0").unwrap()].replace("vertex 3", &format!("vertex {count}"));
        let vertices = String::from_iter(outline.iter().map(|[x, y]| format!("{x} {y} 0\n")));
        let face = String::from_iter((0..count).map(|corner| format!(" {corner}")));
        let model = parse("comb.ply", format!("{header}{vertices}{count}{face}")).unwrap();
        assert_eq!((triangles(&model).len(), area(&model)), (count - 2, (6 * TEETH - 1) as f64));
        assert_eq!([[700.5, 3.0], [701.5, 3.0], [701.5, 0.5]].map(|[x, y]| covers(&model, x, y)), [true, false, true]);
        outline.reverse();
    }
}

#[test]
fn an_obj_from_memory_finds_its_textures_beside_its_material_library() {
    let obj = "mtllib paint\\a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\no hut\ng door\nusemtl lace\nf 1/1 2/2 3/3";
    let model = Model::from_bytes("a.obj", obj, |name| match name {
        "paint/a.mtl" => Some("newmtl lace\nmap_d ../maps/lace.png".into()),
        "maps/lace.png" => Some(half_clear_png()),
        _ => None,
    });
    let model = model.unwrap();
    assert_eq!(model.warnings(), [""; 0]);
    assert!(covers(&model, 0.25, 0.1) && !covers(&model, 0.75, 0.1));
    assert_eq!(Vec::from_iter(model.parts()[0].parents()), ["hut"]);
}
