//! Right pictures that strain a rasteriser: faces behind the eye, vast and thin objects, far planes and fine masks.

use std::io::Cursor;

use glam::DVec3;
use serde_json::{Value, json};

use super::{Studio, on_each_driver, world_with};
use crate::{
    verify::class::Class,
    world::{Camera, Lens, World},
};

const SIZE: [u32; 2] = [161, 120];

fn camera(eye: [f64; 3], lens: Lens) -> Camera {
    Camera { eye: eye.into(), target: DVec3::ZERO, up: DVec3::Y, lens }
}

/// A box whose top is the plane y = 0.
fn ground(width: f64, thickness: f64) -> Value {
    json!({"shape": "box", "size": [width, thickness, width], "position": [0, -thickness / 2.0, 0]})
}

fn standing(shape: &str, size: f64, x: f64) -> Value {
    let position = [x, size / 2.0, 0.0];
    json!({"shape": shape, "scale": [size, size, size], "position": position, "rotation": [0, 25, 0]})
}

#[track_caller]
fn assert_passes(studio: &mut Studio, world: &World, camera: Camera, planes: Option<[f64; 2]>) {
    let mut view = camera.view_of(SIZE, &world.scene).unwrap();
    view = planes.map_or(view.clone(), |planes| view.with_planes(planes).unwrap());
    let summary = studio.draw(world, &camera, &view).compare(world, &view).summary;
    assert!(summary.passed(), "{:?} from {camera:?}: {}", summary.counts, summary.reason());
    assert!(summary.counts[Class::Edge] < summary.counts.total() / 20, "{:?} from {camera:?}", summary.counts);
}

fn faces_behind_the_eye(studio: &mut Studio) {
    let room = World::of(json!([{"shape": "box", "size": [8, 5, 11], "rotation": [5, 20, 0]}, {"shape": "sphere"}]));
    let yard = World::of(json!([ground(120.0, 1.0), standing("box", 1.0, 0.0)]));
    for eye in [[1.0, 1.5, 3.0], [-3.0, 0.2, 0.5], [0.1, 2.0, 0.1]] {
        for world in [&room, &yard] {
            assert_passes(studio, world, camera(eye, Lens::Fov(70.0)), None);
        }
    }
}

fn a_near_plane_behind_the_eye(studio: &mut Studio) {
    let world = World::of(json!([{"shape": "plane"}, standing("box", 1.0, -1.5), standing("sphere", 1.0, 1.5)]));
    for eye in [[0.2, 0.4, 0.5], [-0.4, 0.3, 0.1], [1.5, 0.5, 0.01]] {
        assert_passes(studio, &world, camera(eye, Lens::Ortho(5.0)), Some([-6.0, 4.0]));
    }
}

fn vast_and_thin_objects(studio: &mut Studio) {
    // SwiftShader cannot draw the lower of these views; `docs/verify.md` says why.
    let heights: &[f64] = if studio.renderer.gpu.name.contains("SwiftShader") { &[2e3] } else { &[1.0, 2e3] };
    let sheet = World::of(json!([ground(8e3, 3e-3), standing("box", 1.0, 0.0)]));
    let grains = World::of(json!([ground(400.0, 40.0), standing("sphere", 3e-4, 0.0), standing("box", 4e-4, 8e-4)]));
    for height in heights {
        assert_passes(studio, &sheet, camera([4.0, 0.012 * height, 9.0], Lens::Fov(110.0)), None);
        assert_passes(studio, &grains, camera([-1e-3, 1.2e-3 * height, 4e-3], Lens::Fov(50.0)), None);
    }

    let planet = json!({"shape": "sphere", "radius": 6e5, "position": [0, -6e5, 0]});
    let planet = World::of(json!([planet, standing("box", 2.0, 0.0)]));
    for lens in [Lens::Ortho(9.0), Lens::Fov(40.0)] {
        assert_passes(studio, &planet, camera([-5.0, 0.6, 28.0], lens), None);
        assert_passes(studio, &planet, camera([3.0, 9.0, 4.0], lens), None);
    }
}

fn a_stray_object_out_of_view(studio: &mut Studio) {
    let stray = json!({"shape": "box", "position": [0, 0, -1e7]});
    let world = World::of(json!([ground(5.0, 0.3), standing("box", 1.0, -1.0), standing("sphere", 1.0, 1.0), stray]));
    assert_passes(studio, &world, camera([3.0, 4.0, 8.0], Lens::Ortho(5.0)), None);
}

fn triangles_with_no_area(studio: &mut Studio) {
    let sliver = |n: i32| format!("v {n} -90 7\nv {n} 11 7\nv {n} 90 7\nf -3 -2 -1\n");
    let file = String::from_iter((-90..90).map(sliver)) + "v 0 0 900\nv 1 0 900\nv 0 1 900\nf -3 -2 -1\n";
    let world =
        world_with(json!([{"shape": "model", "path": "a.obj", "rotation": [0, 0, 30]}]), &[("a.obj", file.into())]);
    let camera = camera([20.0, 30.0, 160.0], Lens::Fov(60.0));
    let picture = studio.draw(&world, &camera, &camera.view_of(SIZE, &world.scene).unwrap());
    assert!(world.count(crate::Primitive::Surface) == 181 && picture.ids.iter().all(|&id| id == 0));
}

/// A floor with random holes, from far larger than a pixel to far smaller, over another floor.
fn a_fine_mask(studio: &mut Studio) {
    let mut rng = fastrand::Rng::with_seed(5);
    let texture =
        image::RgbaImage::from_fn(64, 64, |_, _| [255, 255, 255, if rng.u8(..) < 24 { 0 } else { 255 }].into());
    let mut png = Cursor::new(Vec::new());
    texture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let corners: [f32; 20] = [-9., 0., -9., 9., 0., -9., -9., 0., 9., 9., 0., 9., 0., 0., 20., 0., 0., 20., 20., 20.];
    let gltf = |filter: u32| {
        json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
            "materials": [{"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0, "sampler": 0}],
            "samplers": [{"magFilter": filter}],
            "images": [{"uri": "holes.png"}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 80}],
            "buffers": [{"uri": "corners.bin", "byteLength": 80}],
        })
    };
    const NEAREST: u32 = 9728;
    const LINEAR: u32 = 9729;
    for filter in [NEAREST, LINEAR] {
        let files = [
            ("lace.gltf", gltf(filter).to_string().into_bytes()),
            ("holes.png", png.get_ref().clone()),
            ("corners.bin", bytemuck::cast_slice(&corners).to_vec()),
        ];
        let objects = json!([{"shape": "model", "path": "lace.gltf"}, {"shape": "plane", "position": [0, -1, 0]}]);
        let world = world_with(objects, &files);
        for eye in [[0.1, 0.1, 0.2], [1.0, 2.0, 4.0], [9.0, 20.0, 14.0]] {
            assert_passes(studio, &world, camera(eye, Lens::Fov(50.0)), None);
        }
    }
}

#[test]
fn right_pictures_that_strain_a_rasteriser_pass() {
    on_each_driver(|studio| {
        faces_behind_the_eye(studio);
        a_near_plane_behind_the_eye(studio);
        vast_and_thin_objects(studio);
        a_stray_object_out_of_view(studio);
        triangles_with_no_area(studio);
        a_fine_mask(studio);
    });
}
