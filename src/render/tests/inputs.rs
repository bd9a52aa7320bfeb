//! What shaders are given. They hand each input to `inspect`, and its numbers are checked against the CPU's picks.

use tempfile::TempDir;

use super::*;
use crate::world::Selection;

const SMALL: [u32; 2] = [96, 54];

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// `body` comes before the `return` of `shade`.
fn shading(declarations: &str, body: &str) -> String {
    format!(
        "#include \"shadow.wgsl\"\n{declarations}\nfn shade(surface: Surface) -> vec3f {{ {body} return vec3f(4.0); }}"
    )
}

impl Studio {
    fn of(folder: &TempDir) -> Self {
        Self::new(&Sources::read(folder.path()).unwrap())
    }

    fn inspected(&mut self, frame: &Frame, pixel: DVec2) -> Vec<f64> {
        self.renderer.draw(&mut self.canvas, &Frame { inspection: Inspection::Numbers, ..*frame });
        let gpu = &self.renderer.gpu;
        self.canvas.read_inspected(gpu, Some(pixel)).unwrap().wait(gpu).unwrap().into_iter().map(f64::from).collect()
    }
}

#[track_caller]
fn assert_near(found: &[f64], right: &[f64], tolerance: f64) {
    let are_near = found.iter().zip(right).all(|(found, right)| (found - right).abs() <= tolerance);
    assert!(found.len() == right.len() && are_near, "{found:?} is not {right:?}");
}

#[test]
fn shade_gets_the_position_the_id_the_marks_and_the_pixel_of_each_pick() {
    // The time chooses what is inspected, so that one build serves for all.
    let body = "let marks = f32(is_hovered()) + 2.0 * f32(is_selected());
        var values = array(vec4f(world_position(), f32(object_id())), vec4f(object_position(), marks),
            vec4f(pixel_position(), surface_material().color.x, surface_material().alpha));
        inspect(values[u32(time)]);";
    let studio = &mut Studio::of(&folder_of(&[("lighting.wgsl", &shading("", body))]));
    let (world, camera, _) = demo();
    let view = view(&world, &camera, SMALL);
    let mut selection = Selection::default();
    selection.set([2, 6]);
    let frame = Frame { hovered: Some(1), selection: Some(&selection), ..Frame::new(&world, &camera, &view) };
    // The middles of the blue ball, the red cube and the lime cube, with their half sizes and their reds in linear light.
    for (index, half, marks, red) in [(1, 1.0, 1.0, 0.0723), (2, 0.75, 2.0, 0.7305), (7, 0.45, 0.0, 0.2159)] {
        let world_from_object = world.object(index).world_from_object();
        let pixel = DVec3::from(view.project(world_from_object.translation).unwrap()).truncate().floor() + 0.5;
        let point = DVec3::from(world.scene.pick(&view, pixel).unwrap().point());
        let own_point = world_from_object.inverse().transform_point3(point) / half;
        let right = [point.extend(index as f64 + 1.0), own_point.extend(marks), pixel.extend(red).extend(1.0)];
        for (time, right) in (0..).map(f64::from).zip(right) {
            assert_near(&studio.inspected(&Frame { time, ..frame }, pixel), &right.to_array(), 2e-3);
        }
    }
}

#[test]
fn a_texture_of_the_users_is_read_at_a_meshs_uv_and_follows_its_file() {
    let declarations = "var paint: texture_2d<f32>; // file \"paint.png\"\n\
        var data: texture_2d<f32>; // file \"paint.png\", linear";
    let body = "let uv = surface_uv();
        inspect(vec4f(uv, textureSample(paint, wrap_sampler, uv).x, textureSample(data, clamp_sampler, uv).x));";
    let folder = folder_of(&[("lighting.wgsl", &shading(declarations, body))]);
    let world = open("a.obj", "v -5 -5 0\nv 15 -5 0\nv -5 15 0\nvt 0 1\nvt 2 1\nvt 0 -1\nf 1/1 2/2 3/3\n");
    let camera = Camera { lens: Lens::Ortho(10.0), ..from_z(20.0) };
    let view = view(&world, &camera, [10, 10]);
    let pixel = DVec2::new(2.5, 3.5);
    let gpu = Gpu::headless().unwrap();
    let mut earlier = None;
    for (side, byte, light) in [(4, 128, 0.2159), (7, 64, 0.0513)] {
        image::GrayImage::from_pixel(side, side, [byte].into()).save(folder.path().join("paint.png")).unwrap();
        let shaders = Shaders::build(&gpu, &Sources::read(folder.path()).unwrap(), earlier.as_ref()).unwrap();
        let renderer = Renderer::new(gpu.clone(), earlier.insert(shaders).clone(), Settings::default());
        let studio = &mut Studio { canvas: Canvas::new(&gpu), renderer };
        // An OBJ's v runs upwards, and a texture's rows downwards.
        let right = [0.25, 0.65, light, f64::from(byte) / 255.0];
        assert_near(&studio.inspected(&Frame::new(&world, &camera, &view), pixel), &right, 2e-3);
    }
}

#[test]
fn ring_gets_the_distance_the_id_and_what_is_hidden() {
    let ring = "#include \"common.wgsl\"
        struct Ring { color: vec4f, width: f32 }
        fn ring(selected: bool) -> Ring {
            inspect(vec4f(outline_distance(), f32(object_id()), f32(is_hidden()), pixel_position().x));
            return Ring(vec4f(1.0), 6.0);
        }";
    let studio = &mut Studio::of(&folder_of(&[("ring.wgsl", ring)]));
    // A pixel is a tenth of a unit, so the box reaches from 30 to 70. The wall hides its right side.
    let world = World::of(json!([
        {"shape": "box", "size": [4, 9, 1], "position": [2.5, 0, 3]},
        {"shape": "box", "size": [4, 4, 1]},
    ]));
    let camera = Camera { lens: Lens::Ortho(10.0), ..from_z(20.0) };
    let view = view(&world, &camera, [100, 100]);
    let frame = Frame { hovered: Some(1), ..Frame::new(&world, &camera, &view) };
    for (x, distance, is_hidden) in [(26.5, 3.5, 0.0), (71.5, 1.5, 1.0)] {
        assert_near(&studio.inspected(&frame, DVec2::new(x, 50.5)), &[distance, 2.0, is_hidden, x], 0.1);
    }
}

#[test]
fn a_post_process_gets_unclipped_light_with_depth_normals_and_ids() {
    let post = "fn post_process(color: vec3f, pixel: vec2f) -> vec3f {
            inspect(vec4f(color.x, depth_at(pixel), normal_at(pixel).x, f32(id_at(pixel))));
            return color / 8.0;
        }";
    let studio = &mut Studio::of(&folder_of(&[("post_process.wgsl", post), ("lighting.wgsl", &shading("", ""))]));
    let world = World::of(json!([{"shape": "sphere", "radius": 5}]));
    let camera = Camera { lens: Lens::Ortho(11.0), ..from_z(20.0) };
    let view = view(&world, &camera, [11, 11]);
    let frame = Frame::new(&world, &camera, &view);
    // Three units to the right of its centre, the ball reaches four towards the eye.
    assert_near(&studio.inspected(&frame, DVec2::new(8.5, 5.5)), &[4.0, 16.0, 0.6, 1.0], 0.01);
    // Half the light is 188 in sRGB.
    assert_eq!(studio.colors(&frame)[5 * 11 + 5], [188, 188, 188, 255]);
}

#[test]
fn inspected_values_are_shown_as_colour_in_which_nan_and_infinity_stand_out() {
    let body = "var bits = array(0x3f800000u, 0x7fc00000u, 0x7f800000u); inspect(bitcast<f32>(bits[u32(time)]));";
    let studio = &mut Studio::of(&folder_of(&[("lighting.wgsl", &shading("", body))]));
    let world = World::of(json!([{"shape": "box", "size": [9, 9, 1]}]));
    let camera = from_z(2.0);
    let view = view(&world, &camera, [32, 32]);
    let frame = Frame { inspection: Inspection::Colors { low: 1.0, high: 3.0 }, ..Frame::new(&world, &camera, &view) };
    let [one, nan, infinity] = [0.0, 1.0, 2.0].map(|time| BTreeSet::from_iter(studio.colors(&Frame { time, ..frame })));
    assert_eq!(one, [[0, 0, 0, 255]].into());
    assert!(nan.contains(&[255, 0, 255, 255]) && infinity.contains(&[0, 255, 255, 255]), "{nan:?} {infinity:?}");
    assert!(studio.inspected(&Frame { time: 1.0, ..frame }, DVec2::splat(4.5))[0].is_nan());
}
