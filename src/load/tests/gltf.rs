use base64::{Engine, engine::general_purpose::STANDARD};
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use super::*;

const SQUARE: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A document with its one buffer.
#[derive(Clone)]
pub struct File {
    pub json: Value,
    buffer: Vec<u8>,
}

impl File {
    /// One node with the unit square in x and y.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": [{"mesh": 0}],
            "meshes": [{"name": "square", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.accessor(&floats(&SQUARE), 5126, "VEC3", 4);
        file.accessor(&[0, 1, 2, 0, 2, 3], 5121, "SCALAR", 6);
        file
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()}));
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        views.len() - 1
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let accessor =
            json!({"bufferView": self.view(bytes), "componentType": component, "type": shape, "count": count});
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(accessor);
        accessors.len() - 1
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn gltf(&self, uri: &str) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        json.to_string().into()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        let json = format!("{json}    ").into_bytes();
        let (json, word) = (&json[..json.len() / 4 * 4], |value: usize| (value as u32).to_le_bytes());
        let header = [*b"glTF", word(2), word(28 + json.len() + self.buffer.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), json, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    pub fn model(&self) -> Model {
        parse("a.glb", self.glb()).unwrap()
    }

    /// The least and the greatest corner, to six decimals.
    fn bounds(&self) -> [[f64; 3]; 2] {
        let corners = || triangles(&self.model()).into_iter().flatten().map(DVec3::from);
        [DVec3::min, DVec3::max].map(|extreme| ((corners().reduce(extreme).unwrap() * 1e6).round() / 1e6).into())
    }
}

#[test]
fn buffers_may_be_embedded_external_or_in_the_container() {
    let (file, folder) = (File::square(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("my data.bin"), &file.buffer).unwrap();
    let embedded = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&file.buffer));
    for bytes in [file.glb(), file.gltf(&embedded), file.gltf("my%20data.bin"), file.gltf("My Data.BIN")] {
        let model = parse(folder.path().join("a.obj"), bytes).unwrap();
        assert_eq!((names(&model), area(&model)), (vec!["square"], 1.0));
    }
    assert_refused("a.gltf", file.gltf("https://example.com/a.bin"), "URLs are never fetched");
    assert_refused("a.gltf", file.gltf("src"), "not a regular file");
}

#[test]
fn nodes_compose_and_share_their_mesh_in_the_default_scene() {
    let mut file = File::square();
    file.json["nodes"] = json!([
        {"mesh": 0, "name": "other scene"},
        {"children": [2, 3], "translation": [10, 0, 0], "rotation": [0, 0, 0.5_f64.sqrt(), 0.5_f64.sqrt()]},
        {"mesh": 0, "name": "mirrored", "scale": [-2, 3, 1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
    ]);
    (file.json["scenes"], file.json["scene"]) = (json!([{"nodes": [0]}, {"nodes": [1]}]), json!(1));
    let model = file.model();
    assert_eq!((names(&model), file.bounds()), (vec!["mirrored", "square"], [[7.0, -2.0, 0.0], [10.0, 1.0, 5.0]]));
    let [a, b] = [0, 1].map(|part| model.parts()[part].shape().as_mesh().unwrap());
    assert!(std::sync::Arc::ptr_eq(a, b));
}

#[test]
fn a_node_scaled_to_nothing_is_left_out_with_a_warning() {
    let mut file = File::square();
    file.json["nodes"] = json!([{"mesh": 0, "name": "gone", "scale": [0, 0, 0]}, {"mesh": 0, "scale": [1, 1, 0]}]);
    assert!(names(&file.model()) == ["square"] && file.model().warnings()[0].starts_with("\"gone\" is neither"));
}

#[test]
fn each_gpu_instance_is_a_part() {
    let mut file = File::square();
    let places = file.accessor(&floats(&[0.0, 0.0, 1.0, 5.0, 0.0, 2.0]), 5126, "VEC3", 2);
    file.json["nodes"][0]["scale"] = json!([2, 1, 1]);
    file.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
    assert_eq!((file.model().parts().len(), file.bounds()), (2, [[0.0, 0.0, 1.0], [12.0, 1.0, 2.0]]));
}

#[test]
fn strips_fans_and_unindexed_meshes_are_triangles() {
    // The square's corners run round it, so as a strip they overlap and leave its top open.
    for (mode, expected) in [(4, [true, false, false]), (5, [true, true, false]), (6, [true, true, true])] {
        let mut file = File::square();
        *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": mode});
        assert_eq!([[0.5, 0.1], [0.5, 0.9], [0.1, 0.5]].map(|[x, y]| covers(&file.model(), x, y)), expected);
    }
}

#[test]
fn interleaved_quantised_and_sparse_accessors_are_read() {
    let mut file = File::square();
    let rows = [[9, 0, 0, 0], [9, 127, 0, 0], [9, 127, 127, 0], [9, 0x80, 127, 0]];
    let positions = file.accessor(rows.as_flattened(), 5120, "VEC3", 4);
    file.json["bufferViews"][2]["byteStride"] = json!(4.0);
    (file.json["accessors"][2]["byteOffset"], file.json["accessors"][2]["normalized"]) = (json!(1), json!(true));
    file.primitive()["attributes"]["POSITION"] = json!(positions);
    assert_eq!(file.bounds(), [[-1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]);

    let (row, value) = (file.view(&[3]), file.view(&[0, 127, 127]));
    file.json["accessors"][2]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": row, "componentType": 5121}, "values": {"bufferView": value}});
    assert_eq!(file.bounds(), [[0.0; 3], [1.0; 3]]);
}

/// Its corners are raised by 2 by a morph target, and the last two are then half moved by a joint.
pub fn posed() -> File {
    let mut file = File::square();
    let shifts = file.accessor(&floats([[0.0, 0.0, 4.0]; 4].as_flattened()), 5126, "VEC3", 4);
    let joints = file.accessor([[0, 1, 0, 0]; 4].as_flattened(), 5121, "VEC4", 4);
    let weights = [[1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]];
    let weights = file.accessor(&floats(weights.as_flattened()), 5126, "VEC4", 4);
    file.primitive()["targets"] = json!([{"POSITION": shifts}]);
    file.primitive()["attributes"] = json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.json["skins"] = json!([{"joints": [1, 2]}]);
    file.json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {}, {"translation": [0, 6, 0]}]);
    file
}

#[test]
fn morph_targets_and_skins_are_baked() {
    assert_eq!(posed().bounds(), [[0.0, 0.0, 2.0], [1.0, 4.0, 2.0]]);
}

pub fn compressed() -> File {
    let mut file = File::square();
    let (mut vertices, mut indices) = (vec![0; 1024], vec![0; 1024]);
    let length = vertexcodec::encode_vertex_buffer_level(&mut vertices, &floats(&SQUARE), 4, 12, 2, 1);
    vertices.truncate(length);
    let length = indexcodec::encode_index_buffer(&mut indices, &[0, 1, 2, 0, 2, 3]);
    indices.truncate(length);
    for (view, bytes, mode, stride, count) in [(0, vertices, "ATTRIBUTES", 12, 4), (1, indices, "TRIANGLES", 2, 6)] {
        let packed = file.view(&bytes);
        let mut packed = file.json["bufferViews"][packed].clone();
        (packed["mode"], packed["byteStride"], packed["count"]) = (json!(mode), json!(stride), json!(count));
        file.json["bufferViews"][view] = json!({"buffer": 1, "extensions": {"EXT_meshopt_compression": packed}});
    }
    file.json["accessors"][1]["componentType"] = json!(5123);
    file
}

#[test]
fn meshopt_views_are_decoded() {
    assert_eq!((area(&compressed().model()), compressed().bounds()), (1.0, [[0.0; 3], [1.0, 1.0, 0.0]]));
}

/// The square under the half-clear texture, with u along x.
pub fn textured(mode: &str, sampler: Value, transform: Value) -> File {
    let mut file = File::square();
    let uvs = file.accessor(&floats(&[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0]), 5126, "VEC2", 4);
    (file.primitive()["attributes"]["TEXCOORD_0"], file.primitive()["material"]) = (json!(uvs), json!(0));
    file.json["images"] = json!([{"bufferView": file.view(&half_clear_png())}]);
    (file.json["textures"], file.json["samplers"]) = (json!([{"source": 0, "sampler": 0}]), json!([sampler]));
    let texture = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    file.json["materials"] = json!([{"alphaMode": mode, "pbrMetallicRoughness": {"baseColorTexture": texture}}]);
    file
}

/// Two UASTC blocks side by side, each of one colour: the left is solid and the right is clear.
pub fn half_clear_ktx2() -> Vec<u8> {
    const SOLID_COLOR_MODE: u128 = 0x17;
    let header = [0, 1, 8, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 32, 0, 32, 0];
    let description = [44, 0, 0x0028_0002, 0x0002_01a6, 0x0303, 16, 0, 0x037f_0000, 0, 0, u32::MAX];
    let words = [&header[..], &level, &description, &[0; 3]].concat();
    let block = |color: [u8; 4]| (SOLID_COLOR_MODE | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    [b"\xabKTX 20\xbb\r\n\x1a\n", bytemuck::cast_slice(&words), &block([200, 100, 50, 255]), &block([0; 4])].concat()
}

#[test]
fn a_ktx2_texture_gives_its_colours_and_its_holes() {
    let mut file = textured("MASK", json!({}), json!({}));
    file.json["images"] = json!([{"bufferView": file.view(&half_clear_ktx2())}]);
    file.json["textures"] = json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]);
    file.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    let model = file.model();
    assert_eq!(model.warnings(), [""; 0]);
    assert!(covers(&model, 0.4, 0.5) && !covers(&model, 0.6, 0.5));
    let texture = model.parts()[0].mesh.appearance.material(0).texture.as_ref().unwrap();
    assert_eq!(texture.image[(3, 3)].0, [200, 100, 50, 255]);
}

#[test]
fn see_through_materials_have_their_holes() {
    let (clamp, twice) = (json!({"wrapS": 33071}), json!({"scale": [2, 1]}));
    for (mode, sampler, transform, expected) in [
        ("OPAQUE", json!({}), json!({}), "##########"),
        ("MASK", json!({}), json!({}), "#####....."),
        ("MASK", json!({}), json!({"offset": [0.2, 0]}), "###.....##"),
        ("MASK", json!({"wrapS": 33648}), json!({"scale": [2.5, 1]}), "##....####"),
        ("MASK", clamp.clone(), twice.clone(), "###......."),
        ("BLEND", clamp, twice, "####......"),
    ] {
        let model = textured(mode, sampler, transform).model();
        let row = (0..10).map(|x| if covers(&model, (f64::from(x) + 0.4) / 10.0, 0.5) { '#' } else { '.' });
        assert_eq!(String::from_iter(row), expected);
    }
}

#[test]
fn an_unknown_extension_is_an_error_only_if_it_may_affect_geometry() {
    let mut file = File::square();
    file.json["extensionsRequired"] = json!(["KHR_materials_sheen"]);
    assert!(file.model().warnings()[0].contains("KHR_materials_sheen"));
    file.json["extensionsRequired"] = json!(["ACME_displace"]);
    assert_refused("a.glb", file.glb(), "ACME_displace");
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    for (pointer, value, cause) in [
        ("/nodes", json!([{"children": [1]}, {"children": [0], "mesh": 0}]), "node 0 is in or below a cycle"),
        ("/nodes/0", json!({"matrix": [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}), "node 0: the last row"),
        ("/nodes/0/mesh", json!(7), "node 0: mesh 7 is out of range"),
        ("/accessors/0/count", json!(3), "mesh 0, primitive 0: vertex index 3 is out of range"),
        ("/accessors/0/count", json!(1_u64 << 40), "accessor 0: it claims 1099511627776 values"),
        ("/accessors/1/count", json!(3_u64 << 40), "over the limit"),
        ("/bufferViews/0/byteLength", json!(999), "reach past the end of buffer 0"),
        ("/asset/version", json!("3.0"), "is not supported, only 2"),
    ] {
        let mut file = File::square();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_refused("a.glb", file.glb(), cause);
    }
    let mut file = File::square();
    assert_refused("a.glb", &file.glb()[..200], "but the file ends after 200");
    file.buffer[12..16].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused("a.glb", file.glb(), "the position of vertex 1 is NaN");
}

#[test]
fn nodes_nest_without_limit() {
    let mut file = File::square();
    let chain = (1..50_000).map(|child| json!({"children": [child], "translation": [1, 0, 0]}));
    file.json["nodes"] = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(file.bounds()[0], [49_999.0, 0.0, 0.0]);
}

#[test]
fn the_quaternion_filter_keeps_negative_components() {
    // Three components times the root of two, in 12 bits, then that scale with the place of the fourth: x, here.
    let half = (0.5 * 2.0_f64.sqrt() * 2047.0).round() as i16;
    let filtered = [[-half, half, -half, 2047 & !3]];
    let mut packed = vec![0; 1024];
    let length = vertexcodec::encode_vertex_buffer_level(&mut packed, bytemuck::cast_slice(&filtered), 1, 8, 2, 0);
    let mut file = File::square();
    let turns = file.accessor(&packed[..length], 5122, "VEC4", 1);
    let mut view = file.json["bufferViews"][2].clone();
    for (key, value) in
        [("mode", json!("ATTRIBUTES")), ("filter", json!("QUATERNION")), ("byteStride", json!(8)), ("count", json!(1))]
    {
        view[key] = value;
    }
    file.json["bufferViews"][2] = json!({"buffer": 1, "extensions": {"EXT_meshopt_compression": view}});
    file.json["accessors"][turns]["normalized"] = json!(true);
    file.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": turns}}});
    // The quaternion (1/2, -1/2, 1/2, -1/2) takes x to -y, and y to -z.
    let [_, along_x, along_both] = triangles(&file.model())[0].map(DVec3::from);
    assert!(along_x.abs_diff_eq(DVec3::NEG_Y, 2e-3) && along_both.abs_diff_eq(DVec3::new(0.0, -1.0, -1.0), 2e-3));
}

#[test]
fn a_tile_is_moved_to_its_centre_with_z_turned_into_y() {
    let mut file = File::square();
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    file.json["extensions"] = json!({"CESIUM_RTC": {"center": [100, 200, 300]}});
    assert_eq!(file.bounds(), [[100.0, 300.0, -200.0], [102.0, 302.0, -200.0]]);
}

#[test]
fn a_later_minor_version_is_read_unless_it_is_needed() {
    let mut file = File::square();
    file.json["asset"] = json!({"version": "2.3", "minVersion": "2.0"});
    assert_eq!(area(&file.model()), 1.0);
    file.json["asset"]["minVersion"] = json!("2.1");
    assert_refused("a.glb", file.glb(), "its minVersion needs glTF \"2.1\"");
}

#[test]
fn a_primitive_takes_only_the_vertices_that_it_uses() {
    let mut file = File::square();
    let places = Vec::from_iter((0..100_u8).flat_map(|i| [i, i % 2, 0].map(f32::from)));
    let positions = file.accessor(&floats(&places), 5126, "VEC3", 100);
    let indices = [[90, 11, 10], [0, 99, 50]].map(|corners| file.accessor(&corners, 5121, "SCALAR", 3));
    let primitives = indices.map(|indices| json!({"attributes": {"POSITION": positions}, "indices": indices}));
    file.json["meshes"][0]["primitives"] = json!(primitives);
    let model = file.model();
    let xs = Vec::from_iter(triangles(&model).into_iter().map(|triangle| triangle.map(|[x, ..]| x)));
    assert_eq!(xs, [[90.0, 11.0, 10.0], [0.0, 99.0, 50.0]]);
    assert_eq!(model.parts()[0].shape().as_mesh().unwrap().positions.len(), 6);
}

#[test]
fn triangles_are_counted_over_all_meshes_before_a_buffer_is_read() {
    let mut file = File::square();
    file.json["accessors"][1]["count"] = json!(3 * 100_000_001);
    file.json["meshes"] = json!([file.json["meshes"][0], file.json["meshes"][0]]);
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0}, {"mesh": 1}]);
    assert_refused("a.gltf", file.gltf("gone.bin"), "200000002 triangles are over the limit");
}

#[test]
fn a_buffer_outside_the_folder_is_read_with_a_warning() {
    let (file, folder) = (File::square(), tempfile::tempdir().unwrap());
    std::fs::create_dir_all(folder.path().join("model/data")).unwrap();
    for name in ["far.bin", "model/data/near.bin"] {
        std::fs::write(folder.path().join(name), &file.buffer).unwrap();
    }
    let open = |uri| parse(folder.path().join("model/a.gltf"), file.gltf(uri)).unwrap();
    assert!(open("../model/data/near.bin").warnings().is_empty());
    let model = open("..%2Ffar.bin");
    assert!(model.warnings()[0].starts_with("../far.bin was read from outside the model's folder"));
    assert!(model.neighbours[0].ends_with("far.bin") && area(&model) == 1.0);
}

/// An open pyramid on the base (0, 0, 0) to (2, 4, 0), with its tip at (1, 2, 3), and with uv = (x / 2, y / 4).
/// Google's `draco_encoder` 1.5.5 packed it with `-qp 14 -qt 12`: in sequence at `-cl 0`, and by Edgebreaker at `-cl 7`.
const DRACO_PYRAMIDS: [&str; 2] = [
    "RFJBQ08CAgEAAAAEBQEAAQIBAwIDBAIEAAIBAgAJAwAAAwkCAAECAgABAQAPA80MLzUzAwTggvj/AQAA4P/7/wNAAND/FwD/fwAAAAAAAAAA/z8AAAAB\
     AQANA5kZzQwjnRkDV6Gx1P//7//+LwAAAAD/DwAAAAAAAAAAAAAAAAAAAACAQA4AAAAAAAAAAAAAgD8M",
    "RFJBQ08CAgEBAAAABQQBBAAAAm8B/wER/wJEQAL/AAAAAAABAAkDAAACAQMJAgABAgEBAQAPB80MKzUzA/LfggDg/x8A/n/+vwCIAIAAgAD4//n/AiAA\
     AAAA/z8AAAAAAAAAAAAAAAAAAAAAgEAOBQEBAA0vAUABAP/////v/wAwhocKAACAhgMAAABVA7tagAAAAAD/DwAAAAAAAAAAAAAAAIA/DA==",
];

fn draco_file(packed: &[u8]) -> File {
    let mut file = File::square();
    let draco = json!({"bufferView": file.view(packed), "attributes": {"POSITION": 0, "TEXCOORD_0": 1}});
    file.json["accessors"] = json!([
        {"componentType": 5126, "type": "VEC3", "count": 5},
        {"componentType": 5123, "type": "SCALAR", "count": 12},
        {"componentType": 5126, "type": "VEC2", "count": 5},
    ]);
    file.primitive()["attributes"]["TEXCOORD_0"] = json!(2);
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": draco});
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

#[test]
fn draco_meshes_are_decoded_with_their_texture_coordinates() {
    for text in DRACO_PYRAMIDS {
        let packed = STANDARD.decode(text).unwrap();
        let model = draco_file(&packed).model();
        assert_eq!(triangles(&model).len(), 4);
        // One ray falls on each of the four sides.
        for [x, y, height] in [[1.0, 1.0, 1.5], [1.75, 2.0, 0.75], [1.0, 2.5, 2.25], [0.5, 2.0, 1.5]] {
            let hit = hit_from_above(&model, x, y).unwrap();
            let [u, v] = hit.uv().unwrap();
            let errors = [hit.point()[2] - height, u - x / 2.0, v - y / 4.0];
            assert!(errors.iter().all(|error| error.abs() < 2e-3), "{hit:?}");
        }
        assert_refused("a.glb", draco_file(&packed[..packed.len() / 2]).glb(), "its Draco data is malformed");
    }
}

#[test]
fn a_part_knows_the_named_nodes_above_it() {
    let mut file = File::square();
    file.json["nodes"] = json!([
        {"name": "car", "children": [1]}, {"children": [2]}, {"mesh": 0, "children": [3]}, {"name": "nut", "mesh": 0},
    ]);
    let model = file.model();
    let parents = Vec::from_iter(model.parts().iter().map(|part| Vec::from_iter(part.parents())));
    assert_eq!(parents, [vec!["car"], vec!["square", "car"]]);
}

#[test]
fn a_model_from_memory_takes_its_buffers_from_the_caller_and_never_from_the_disk() {
    let file = File::square();
    let mut asked = Vec::new();
    let supply = |name: &str| {
        asked.push(name.to_owned());
        (name == "my data.bin").then(|| file.buffer.clone())
    };
    let model = Model::from_bytes("models/a.gltf", file.gltf("./bin/my%20data.bin"), supply).unwrap();
    assert_eq!(area(&model), 1.0);
    assert_eq!(asked, ["bin/my data.bin", "my data.bin"]);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.bin"), &file.buffer).unwrap();
    let error = Model::from_bytes(folder.path().join("a.gltf"), file.gltf("a.bin"), |_| None).unwrap_err();
    assert!(error.to_string().ends_with("a.bin: no such file was supplied"), "{error}");
}

#[test]
fn a_hit_has_the_texture_coordinates_of_the_file_whatever_its_material_does_with_them() {
    let gltf = textured("OPAQUE", json!({}), json!({"scale": [3, 2]})).model();
    let obj = parse("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3").unwrap();
    for model in [gltf, obj] {
        assert_eq!(hit_from_above(&model, 0.75, 0.25).unwrap().uv(), Some([0.75, 0.25]));
    }
    assert_eq!(hit_from_above(&File::square().model(), 0.75, 0.25).unwrap().uv(), None);
}

#[test]
fn only_primitives_that_are_not_double_sided_are_single_sided() {
    let mut file = File::square();
    let halves = [[0, 1, 2], [0, 2, 3]].map(|corners| file.accessor(&corners, 5121, "SCALAR", 3));
    file.json["materials"] = json!([{"doubleSided": true}]);
    file.json["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": 0}, "indices": halves[0]},
        {"attributes": {"POSITION": 0}, "indices": halves[1], "material": 0},
    ]);
    let scene = scene_of(&file.model());
    let from_below = [[0.75, 0.25, -1.0], [0.25, 0.75, -1.0]].map(|origin| Ray::new(origin, [0.0, 0.0, 1.0]).unwrap());
    assert_eq!(from_below.map(|ray| scene.query().cull(crate::Cull::SingleSided).any(&ray)), [false, true]);
}
