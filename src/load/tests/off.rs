use super::*;

/// A square with a notch in its top side, which leaves an area of 3.
pub const NOTCHED: &str = "OFF\n# a remark\n5 1 0\n0 0 0\n2 0 0\n2 2 0 # here too\n1 1 0\n0 2 0\n\n5 0 1 2 3 4\n";

fn colors(model: &Model) -> &[[u8; 4]] {
    &model.parts()[0].mesh.appearance.colors
}

#[test]
fn each_spelling_of_the_header_gives_the_same_concave_face() {
    let header = "OFF\n# a remark\n5 1 0";
    for (name, start) in
        [("a", header), ("a", "OFF 5 1 0"), ("a", "OFF5 1 0"), ("a", "#\r\nOFF\r5 1"), ("a.off", "5 1 0")]
    {
        let model = parse(name, NOTCHED.replace(header, start)).unwrap();
        assert_eq!((area(&model), model.warnings()), (3.0, &[][..]), "{start:?}");
        assert!(covers(&model, 1.0, 0.9) && !covers(&model, 1.0, 1.1));
    }
}

#[test]
fn colours_go_up_to_1_or_to_255_and_a_face_may_have_its_own() {
    let triangle = |keyword: &str, extra: &str, face: &str| {
        parse("a", format!("{keyword}\n3 1 0\n0 0 0 {extra}\n1 0 0 {extra}\n0 1 0 {extra}\n3 0 1 2 {face}")).unwrap()
    };
    assert_eq!(colors(&triangle("COFF", "255 1 0 255", "")), [[255, 1, 0, 255]; 3]);
    assert_eq!(colors(&triangle("COFF", "1 0.2 0 255", "")), [[255, 51, 0, 255]; 3]);
    assert_eq!(colors(&triangle("OFF", "", "0 1 0 0.5"))[3..], [[0, 255, 0, 255]; 3]);
    let full = triangle("STCNOFF", "0 0 1 0 0 1 1 0.25 0.75", "");
    assert_eq!(colors(&full), [[0, 0, 255, 255]; 3]);
    assert_eq!(hit_from_above(&full, 0.25, 0.25).unwrap().uv(), Some([0.25, 0.75]));
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (from, to, cause) in [
        ("3 4\n", "3 5\n", "line 10: vertex 5 is out of range"),
        ("3 4\n", "3", "line 10: a face's corner is missing"),
        ("5 1 0", "5 2 0", "ends before all the faces"),
        ("5 1 0", "4000000000 1 0", "ends before all the vertices"),
        ("2 0 0", "2,5 0 0", "line 5: \"2,5\" has a decimal comma"),
        ("OFF", "4OFF", "three dimensions"),
        ("OFF", "OFF BINARY", "only as text"),
    ] {
        assert_refused("a.off", NOTCHED.replace(from, to), cause);
    }
    assert!(parse("a", format!("{NOTCHED}3 0 1 2")).unwrap().warnings()[0].contains("line 11: what follows"));
}

#[test]
fn a_known_format_that_is_not_read_is_named_with_a_way_to_convert_it() {
    for (start, cause) in [
        ("Kaydara FBX Binary  \0\x1a\0", "FBX, which is not supported; convert it with `assimp"),
        ("; FBX 7.4.0 project file\nFBXHeaderExtension: {", "FBX"),
        ("ISO-10303-21;\nHEADER;", "STEP, which is not supported; open it in FreeCAD"),
        ("ASTM-E57\x01\0\0\0", "E57"),
        ("PXR-USDC\0\x08", "USD"),
        ("#usda 1.0\n(\n)", "USD"),
        ("glTF\x01\0\0\0\x0c\0\0\0", "glTF 1"),
        (r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, "gltf-pipeline"),
    ] {
        assert_refused("a", start, cause);
    }
    assert_refused("a", three_mf::archive(&[("scene.usdc", b"PXR-USDC")]), "USD");
    assert_refused("a", three_mf::archive(&[("cube.obj", b"v 0 0 0")]), "unpack it");
}
