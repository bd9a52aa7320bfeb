//! What bears only on how a glTF looks: its cameras, and the finish of its materials.

use glam::DVec2;
use serde_json::{Value, json};

use super::{gltf::File, *};
use crate::load::model::{camera::Opening, finish::Finish};

/// The textured square, with these keys added to its material.
fn with_material(keys: Value) -> File {
    let mut file = gltf::textured("OPAQUE", json!({}), json!({"scale": [2, 2]}));
    for (key, value) in keys.as_object().unwrap() {
        file.json["materials"][0][key] = value.clone();
    }
    file
}

fn finish(model: &Model) -> &Finish {
    model.parts()[0].mesh.appearance.material(0).finish.as_ref().unwrap()
}

/// It has every map, a camera of each kind, and between those two cameras that are malformed.
pub fn furnished() -> File {
    let mut file = with_material(json!({
        "normalTexture": {"index": 0, "scale": 3},
        "occlusionTexture": {"index": 0, "texCoord": 1, "strength": 0.5},
        "emissiveTexture": {"index": 0},
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    file.primitive()["attributes"]["TEXCOORD_1"] = json!(2);
    let base = &mut file.json["materials"][0]["pbrMetallicRoughness"];
    base["metallicFactor"] = json!(0.25);
    base["roughnessFactor"] = json!(7);
    base["metallicRoughnessTexture"] = json!({"index": 0});
    file.json["cameras"] = json!([
        {"name": "lens", "perspective": {"yfov": 0.5}},
        {"perspective": {"yfov": "wide"}},
        {"perspective": {}},
        {"name": "unused", "orthographic": {"ymag": 3}},
    ]);
    file.json["nodes"] = json!([
        {"mesh": 0, "children": [1, 2, 3, 4], "translation": [1, 0, 0]},
        {"camera": 0, "translation": [0, 0, 5]}, {"camera": 1}, {"camera": 2}, {"camera": 3, "name": "plan"},
    ]);
    file
}

#[test]
fn cameras_follow_their_nodes_and_a_malformed_one_is_left_out_alone() {
    let mut file = furnished();
    file.animate("dolly", 0, "translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 8.0, 0.0]);
    let model = file.model();
    let [lens, plan] = &model.cameras[..] else { panic!("{:?}", model.cameras) };
    assert_eq!([&lens.name, &plan.name], ["lens", "plan"]);
    assert!(matches!((lens.opening, plan.opening), (Opening::Radians(0.5), Opening::Height(6.0))));
    assert_eq!(lens.model_from_camera.translation, DVec3::new(1.0, 0.0, 5.0));
    assert_eq!(model.place_of(lens, 0, 2.0).translation, DVec3::new(0.0, 4.0, 5.0));
}

#[test]
fn factors_and_maps_are_read() {
    let model = furnished().model();
    let finish = finish(&model);
    assert_eq!(
        [finish.metallic, finish.roughness, finish.normal_scale, finish.occlusion_strength],
        [0.25, 1.0, 3.0, 0.5]
    );
    assert_eq!((finish.emissive, finish.is_unlit), ([4.0, 2.0, 0.0], false));
    let maps = [&finish.normal_map, &finish.metal_map, &finish.emissive_map, &finish.transmission_or_occlusion_map]
        .map(|map| map.as_ref().unwrap());
    assert_eq!(maps.map(|map| map.uses_second_uvs), [false, false, false, true]);
    // The vertices' coordinates are doubled for the base texture, which a map without that transform undoes.
    assert_eq!(maps[0].map_from_uv.transform_point2(DVec2::splat(2.0)), DVec2::ONE);
    assert_eq!(*maps[0].encoded, half_clear_png());
    assert_eq!(model.parts()[0].mesh.appearance.second_uvs[2], [1.0, 1.0]);
}

#[test]
fn transmission_displaces_occlusion_and_makes_no_hole() {
    let glass = json!({"transmissionFactor": 0.75, "transmissionTexture": {"index": 0, "texCoord": 1}});
    let extensions = json!({"KHR_materials_transmission": glass, "KHR_materials_unlit": {}});
    let model = with_material(json!({"occlusionTexture": {"index": 0}, "extensions": extensions})).model();
    let finish = finish(&model);
    assert_eq!(finish.transmission, 0.75);
    assert!(
        finish.is_unlit
            && finish.transmission_or_occlusion_map.as_ref().unwrap().uses_second_uvs
            && covers(&model, 0.3, 0.6)
    );
}

#[test]
fn a_malformed_factor_or_a_missing_map_never_refuses_the_file() {
    let mut file = with_material(json!({
        "normalTexture": "bumps",
        "emissiveTexture": {"index": 9},
        "emissiveFactor": [1, 1, 1],
        "occlusionTexture": {"index": 0, "texCoord": 2},
        "extensions": {"KHR_materials_transmission": {"transmissionFactor": "much"}},
    }));
    let base = &mut file.json["materials"][0]["pbrMetallicRoughness"];
    base["metallicFactor"] = json!([0]);
    base["metallicRoughnessTexture"] = json!({"index": 0, "texCoord": 1});
    let model = file.model();
    let finish = finish(&model);
    assert_eq!((finish.metallic, finish.transmission, finish.emissive), (1.0, 0.0, [0.0; 3]));
    assert!(
        finish.normal_map.is_none() && finish.emissive_map.is_none() && finish.transmission_or_occlusion_map.is_none()
    );
    let [missing, third_set] = model.warnings() else { panic!("{:?}", model.warnings()) };
    assert!(missing.starts_with("texture 9") && third_set.contains("only two sets"));
}
