//! What the colours of materials and of clouds are to show.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use super::*;
use crate::{
    load::{Image, tests::gltf::floats},
    pick::MarkSizes,
    world::{Coloring, MarkStyle},
};

const SIDE: usize = 32;
const MIDDLE: usize = SIDE * SIDE / 2 + SIDE / 2;

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// A triangle over the whole view, with u to the right and v down. Its material's texture 0 is one `texel`.
fn wall(material: Value, texel: [u8; 3]) -> World {
    let mut png = std::io::Cursor::new(Vec::new());
    Image::from_pixel(1, 1, [texel[0], texel[1], texel[2], 255].into())
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let numbers = floats(&[-9.0, -9.0, 0.0, 9.0, -9.0, 0.0, 0.0, 9.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.5, 0.0]);
    let accessor = |offset: u32, shape: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": shape});
    let file = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "materials": [material],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "accessors": [accessor(0, "VEC3"), accessor(36, "VEC2")], "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "buffers": [{"byteLength": 60, "uri": data_uri(&numbers)}],
        "textures": [{"source": 0}], "images": [{"uri": data_uri(png.get_ref())}],
    });
    open("wall.gltf", &file.to_string())
}

fn picture(studio: &mut Studio, world: &World, camera: &Camera) -> Vec<[u8; 4]> {
    studio.colors(&Frame::new(world, camera, &view(world, camera, [SIDE as u32; 2])))
}

#[test]
fn each_factor_and_map_of_a_material_shows() {
    let studio = &mut Studio::new(&Sources::default());
    let mut color = |material: Value, texel| picture(studio, &wall(material, texel), &from_z(3.0))[MIDDLE];
    let matte = |color: [f64; 4], mut more: Value| {
        more["pbrMetallicRoughness"] = json!({"baseColorFactor": color, "metallicFactor": 0});
        more
    };
    let grey = [0.3, 0.3, 0.3, 1.0];
    let map = json!({"index": 0});
    let plain = color(matte(grey, json!({})), [0; 3]);

    // 0.214 in linear light is 128 in sRGB.
    let unlit = matte([1.0, 0.214, 0.0, 1.0], json!({"extensions": {"KHR_materials_unlit": {}}}));
    assert!(color(unlit, [0; 3]).iter().zip([255, 128, 0]).all(|(own, right)| own.abs_diff(right) <= 1));
    let glowing = color(matte(grey, json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": map})), [0, 255, 0]);
    assert!(glowing[1] > 230 && glowing[0] < plain[0] + 20, "{glowing:?}");
    assert!(color(matte(grey, json!({"occlusionTexture": map})), [0; 3])[0] < plain[0] - 20);

    // The sun stands above and to the left.
    let mut leaning = |texel| color(matte(grey, json!({"normalTexture": map})), texel)[0];
    assert!(leaning([128, 218, 218]) > plain[0] + 10 && leaning([128, 37, 218]) < plain[0] - 10);
    assert!(leaning([37, 128, 218]) > leaning([218, 128, 218]) + 10);

    // A black metal mirrors nothing, and the map's blue takes the metal away.
    let metal = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "metallicRoughnessTexture": map}});
    assert!(color(metal.clone(), [0, 255, 255])[0] < color(metal, [0, 255, 0])[0]);

    let glass = json!({"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": map}});
    let glass = json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": glass});
    assert!(color(glass.clone(), [255; 3])[0] + 80 < color(glass.clone(), [0; 3])[0], "the dark background shows");
    let world = wall(glass, [255; 3]);
    assert!(studio.compare(&world, &from_z(3.0), SIZE).picks.objects().all(|object| object == Some(0)));
}

#[test]
fn a_cloud_is_coloured_as_asked_and_darkened_behind_a_step() {
    let studio = &mut Studio::new(&Sources::default());
    let rows = "x y z r g b intensity class\n-1 -1 0 255 0 0 0 9\n1 1 0 0 0 255 100 2\n1.5 1 -2 0 0 255 50 2\n";
    let mut world = open("scan.xyz", rows);
    let camera = Camera { lens: Lens::Ortho(4.0), ..from_z(5.0) };
    let [low, high, behind] = [[8, 24], [23, 8], [27, 8]].map(|[x, y]| y * SIDE + x);
    let mut colors = |coloring: Coloring| {
        world.set_marks(MarkStyle { coloring, sizes: MarkSizes { point: 6.0, line: 1.0 } });
        picture(studio, &world, &camera)
    };
    let own = colors(Coloring::Auto);
    assert_eq!([own[low], own[high]], [[255, 0, 0, 255], [0, 0, 255, 255]]);
    assert!(own[behind][2] < 220, "{:?} is not darkened", own[behind]);
    let heights = colors(Coloring::Height);
    assert!(heights[low][2] > heights[low][0] && heights[high][0] > heights[high][2], "from blue to red");
    let intensities = colors(Coloring::Intensity);
    assert!(intensities[low][0] < 60 && intensities[high] == [255; 4]);
    let classes = colors(Coloring::Class);
    assert!(classes[low][2] > 200 && classes[high][0] > classes[high][2], "water is blue, and ground brown");
}

#[test]
fn a_draft_thins_a_cloud_and_a_full_frame_does_not() {
    let studio = &mut Studio::new(&Sources::default());
    // Each of sixteen points stands before hundreds that it hides.
    let point = |number: usize| format!("{} {} {}\n", number % 4, number / 4 % 4, if number < 16 { 1 } else { 0 });
    let world = open("scan.xyz", &String::from_iter((0..20 * SIDE * SIDE).map(point)));
    let camera = Camera { lens: Lens::Ortho(8.0), ..from_z(5.0) };
    let view = view(&world, &camera, [SIDE as u32; 2]);
    let mut shows_hidden = |detail| {
        let distances = studio.capture(&Frame { detail, ..Frame::new(&world, &camera, &view) }).distances;
        distances.iter().any(|distance| (distance - 5.0).abs() < 0.01)
    };
    assert!(shows_hidden(Detail::Coarse) && !shows_hidden(Detail::Full));
}

#[test]
fn a_draft_of_a_close_view_keeps_the_few_points_in_it() {
    let studio = &mut Studio::new(&Sources::default());
    // The file ends with the four points in view, and has many before them that lie far to the side.
    let aside = (0..40 * SIDE * SIDE).map(|number| format!("100 {number} 0\n"));
    let world = open("scan.xyz", &(String::from_iter(aside) + "-2 -2 0\n2 -2 0\n-2 2 0\n2 2 0\n"));
    let camera = Camera { lens: Lens::Ortho(8.0), ..from_z(5.0) };
    let view = view(&world, &camera, [SIDE as u32; 2]);
    let ids = studio.capture(&Frame { detail: Detail::Coarse, ..Frame::new(&world, &camera, &view) }).ids;
    assert_eq!(ids.iter().filter(|&&id| id == 1).count(), 4 * 9);
}
