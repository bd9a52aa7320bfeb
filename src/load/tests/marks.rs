//! Points and lines in the formats that also have triangles.

use serde_json::json;

use super::{gltf::File, *};

const A: [f64; 3] = [0.0, 0.0, 0.0];
const B: [f64; 3] = [1.0, 0.0, 0.0];
const C: [f64; 3] = [1.0, 1.0, 0.0];
const D: [f64; 3] = [0.0, 1.0, 0.0];

pub const OBJ: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\no wire\nl 1/1 2/1 -1\no lid\np 3 1\nf 2 3\nf 1 2 3\n";
pub const PLY_CLOUD: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n\
    property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nproperty float quality\n\
    end_header\n0 0 0 255 0 0 0.5\n1 0 0 0 9 0 1.5\n1 1 0 0 0 7 2.5\n";

pub fn ply_with_edges() -> String {
    let edges = "element edge 2\nproperty int vertex1\nproperty int vertex2\nend_header";
    PLY_CLOUD.replace("end_header", edges) + "0 1\n2 0\n"
}

/// The square's mesh, with its corners as points and its outline as a loop before its triangles.
pub fn mixed_gltf() -> File {
    let mut file = File::square();
    let of_mode = |mode: u32| json!({"attributes": {"POSITION": 0}, "mode": mode});
    file.json["meshes"][0]["primitives"] = json!([of_mode(0), of_mode(2), file.primitive().clone()]);
    file
}

fn segments(model: &Model, part: usize) -> Vec<[[f64; 3]; 2]> {
    let vertices = vertices(model, part);
    model.parts()[part].shape().segments().iter().map(|ends| ends.map(|end| vertices[end as usize])).collect()
}

#[test]
fn the_lines_and_points_of_an_obj_follow_its_faces() {
    let model = parse("a", OBJ).unwrap();
    assert_eq!(names(&model), ["lid", "wire", "lid lines", "lid points"]);
    assert_eq!(Vec::from_iter(model.parts()[2].parents()), ["lid"]);
    assert_eq!((area(&model), segments(&model, 1)), (0.5, vec![[A, B], [B, C]]));
    assert_eq!((segments(&model, 2), vertices(&model, 3)), (vec![[B, C]], vec![C, A]));
    assert!(model.warnings().is_empty());
}

#[test]
fn a_faulty_line_is_only_a_warning() {
    for (text, warning) in [
        (format!("{OBJ}l 1 9\n"), "vertex index 9 is out of range"),
        (format!("{OBJ}l 1 x\n"), "line 10: \"x\" is not an index"),
        (ply_with_edges().replace("2 0\n", "2 3\n"), "an edge is left out: vertex index 3 is out of range"),
    ] {
        let model = parse("a", text).unwrap();
        assert!(model.warnings()[0].contains(warning) && !model.parts().is_empty(), "{:?}", model.warnings());
    }
    let mut file = mixed_gltf();
    file.primitive()["indices"] = json!(file.accessor(&[9], 5121, "SCALAR", 1));
    let model = file.model();
    assert_eq!(names(&model), ["square", "square lines"]);
    assert!(model.warnings()[0].starts_with("some points are left out"));
}

#[test]
fn vertices_that_nothing_joins_are_a_cloud() {
    let obj = "v 0 0 0 1 0 0\nv 1 0 0 0 0.0353 0\nv 1 1 0 0 0 0.0275\n";
    let off = "COFF\n3 0 0\n0 0 0 255 0 0 255\n1 0 0 0 9 0 255\n1 1 0 0 0 7 255\n";
    for text in [obj, off, PLY_CLOUD] {
        let model = parse("a", text).unwrap();
        assert_eq!(model.parts()[0].shape().primitive(), crate::pick::Primitive::Point);
        assert_eq!((vertices(&model, 0), colors(&model, 0)), (vec![A, B, C], vec![[255, 0, 0], [0, 9, 0], [0, 0, 7]]));
    }
}

#[test]
fn a_ply_cloud_keeps_its_other_properties_and_drops_its_nans() {
    let model = parse("a", PLY_CLOUD.replace("1 0 0 0 9", "nan 0 0 0 9")).unwrap();
    assert_eq!((vertices(&model, 0), attributes(&model, 1)), (vec![A, C], vec![("quality", 2.5)]));
    assert_refused("a.ply", PLY_CLOUD.replace("vertex 3", "vertex 200000001"), "over the limit of 200000000");
}

#[test]
fn edges_and_short_faces_are_lines_and_points() {
    let ply = parse("a", ply_with_edges()).unwrap();
    assert_eq!((names(&ply), segments(&ply, 0)), (vec!["a"], vec![[A, B], [C, A]]));
    assert_eq!(colors(&ply, 0)[2], [0, 0, 7]);

    let off = parse("a", "OFF\n3 3 0\n0 0 0\n1 0 0\n1 1 0\n1 2\n2 0 1 255 0 0\n3 0 1 2\n").unwrap();
    assert_eq!(names(&off), ["a", "a lines", "a points"]);
    assert_eq!((segments(&off, 1), colors(&off, 1)), (vec![[A, B]], vec![[255, 0, 0]; 2]));
    assert_eq!(vertices(&off, 2), [C]);
}

#[test]
fn each_gltf_mode_joins_its_indices_in_order() {
    let mut file = File::square();
    file.primitive()["indices"] = json!(file.accessor(&[3, 0, 1, 2], 5121, "SCALAR", 4));
    file.primitive()["mode"] = json!(0);
    assert_eq!(vertices(&file.model(), 0), [D, A, B, C]);
    for (mode, expected) in
        [(1, &[[D, A], [B, C]][..]), (2, &[[D, A], [A, B], [B, C], [C, D]]), (3, &[[D, A], [A, B], [B, C]])]
    {
        file.primitive()["mode"] = json!(mode);
        let model = file.model();
        assert_eq!((names(&model), &segments(&model, 0)[..]), (vec!["square"], expected));
    }
    file.json["accessors"][2]["count"] = json!(200_000_002);
    assert_refused("a.glb", file.glb(), "200000001 points and segments are over the limit");
}

#[test]
fn the_parts_of_a_mixed_node_move_together() {
    let mut file = mixed_gltf();
    file.animate("lift", 0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 0.0, 8.0]);
    let model = file.model();
    assert_eq!(names(&model), ["square", "square lines", "square points"]);
    let heights = Vec::from_iter(model.posed(0, 2.0).unwrap().iter().map(|part| part.model_from_part.translation.z));
    assert_eq!(heights, [4.0; 3]);
}

#[test]
fn a_part_with_no_size_at_rest_is_a_speck_that_an_animation_grows() {
    let mut file = File::square();
    file.json["nodes"] =
        json!([{"mesh": 0, "name": "bud"}, {"children": [0], "scale": [0, 0, 0]}, {"mesh": 0, "name": "pot"}]);
    file.animate("grow", 1, "scale", "LINEAR", &[0.0, 0.0, 0.0, 4.0, 4.0, 4.0]);
    let model = file.model();
    assert_eq!(names(&model), ["pot", "bud"]);
    assert!(model.warnings().is_empty() && (area(&model) - 1.0).abs() < 1e-12);
    let bud = &model.posed(0, 2.0).unwrap()[1];
    assert_eq!(bud.model_from_part.transform_point3(C.into()), DVec3::new(2.0, 2.0, 0.0));
}
