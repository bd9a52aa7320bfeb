//! Depth that OpenGL drew, through `examples/depth/opengl.py`, with each mistake made on purpose.

use std::{f64::consts::PI, fs, path::Path};

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage, f16};
use glam::{DMat4, DVec3, dcamera::rh};
use serde_json::{Value, json};

use crate::{Desk, ROOT, Ran, floats, number};

const WIDTH: usize = 480;
const HEIGHT: usize = 270;
const ASPECT: f64 = 16.0 / 9.0;

fn view() -> DMat4 {
    rh::view::look_at_mat4(DVec3::new(4.0, 5.0, 9.0), DVec3::Y * 0.5, DVec3::Y)
}

fn lens(fov: f64, aspect: f64, near: f64, far: f64) -> DMat4 {
    rh::proj::opengl::perspective(fov, aspect, near, far)
}

fn plain() -> DMat4 {
    lens(0.8, ASPECT, 0.1, 100.0)
}

/// The plain lens, with its picture moved right and down by some pixels.
fn shifted(x: f64, y: f64) -> DMat4 {
    DMat4::from_translation(DVec3::new(2.0 * x / WIDTH as f64, -2.0 * y / HEIGHT as f64, 0.0)) * plain()
}

fn camera(view: DMat4, lens: DMat4) -> Value {
    json!({"view": view.to_cols_array(), "projection": lens.to_cols_array(), "clip_depth": "minus-one-to-one"})
}

fn steps() -> String {
    fs::read_to_string(Path::new(ROOT).join("examples/depth/steps.obj")).unwrap()
}

fn upside_down(image: &[f32]) -> Vec<f32> {
    image.rchunks(WIDTH).flatten().copied().collect()
}

fn mapped(image: &[f32], change: impl FnMut(f32) -> f32) -> Vec<f32> {
    image.iter().copied().map(change).collect()
}

fn npy(kind: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header = format!("{{'descr': '<{kind}', 'fortran_order': False, 'shape': ({HEIGHT}, {WIDTH}), }}\n");
    b"\x93NUMPY\x01\0".iter().copied().chain([header.len() as u8, 0]).chain(header.bytes()).chain(data).collect()
}

/// The scene is `steps.obj`, and the camera file says `view()` and `plain()`, until a test writes others.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("scene", steps());
    desk.write("camera.json", camera(view(), plain()).to_string());
    desk
}

impl Desk {
    /// Top row first.
    fn draw_model(&self, model: &str, lens: DMat4, kind: &str) -> Vec<f32> {
        self.write("drawn.obj", model);
        self.write("drawn.json", camera(view(), lens).to_string());
        let mut script = self.program(Path::new(ROOT).join("examples/depth/opengl.py"));
        let ran = Ran::of(script.args(["drawn.obj", "drawn.json", "drawn.npy", "--kind", kind]));
        assert_eq!(ran.status, 0, "{ran:?}");
        upside_down(&floats(&self.path("drawn.npy")))
    }

    fn draw(&self, lens: DMat4, kind: &str) -> Vec<f32> {
        self.draw_model(&steps(), lens, kind)
    }

    /// Of the file `dump`, with no GPU to be had.
    fn report(&self, args: &str) -> Value {
        let args = format!("verify scene --depth dump --camera camera.json --json {args}");
        let ran = Ran::of(self.command(&args).env("WGPU_BACKEND", "none"));
        assert_eq!(ran.status, i32::from(ran.json()["passed"] == false));
        ran.json()
    }

    fn save(&self, image: &[f32]) {
        self.write("dump", npy("f4", image.iter().flat_map(|value| value.to_le_bytes())));
    }

    #[track_caller]
    fn assert_passes(&self, args: &str, kind: &str) {
        for args in [args.into(), format!("{args} --depth-kind {kind}")] {
            let report = self.report(&args);
            assert!(report["passed"] == true && report["depth_kind"] == kind, "{args}: {report}");
        }
    }

    /// Checks the causes of the image as it is and upside down, and returns the first one's finding.
    #[track_caller]
    fn assert_causes(&self, image: &[f32], args: &str, causes: &[&str]) -> Value {
        let [_, upright] = [(upside_down(image), Some("flipped-y")), (image.into(), None)].map(|(image, flip)| {
            self.save(&image);
            let report = self.report(args);
            let findings = report["diagnosis"].as_array().unwrap();
            let mut found = Vec::from_iter(findings.iter().map(|finding| finding["cause"].as_str().unwrap()));
            let mut expected = Vec::from_iter(causes.iter().copied().chain(flip));
            found.sort_unstable();
            expected.sort_unstable();
            assert!(
                found == expected && findings.iter().all(|f| number(&f["explains"]) > 0.97),
                "{expected:?}: {report}"
            );
            findings.iter().find(|finding| finding["cause"].as_str() == causes.first().copied()).cloned()
        });
        upright.unwrap_or_default()
    }

    /// The same for each kind of image through `lens`, and with the wrong kind stated.
    #[track_caller]
    fn assert_cause(&self, lens: DMat4, cause: &str) -> Value {
        self.assert_causes(&self.draw(lens, "buffer"), "", &[cause]);
        let image = self.draw(lens, "view-z");
        self.assert_causes(&image, "--depth-kind distance", &[cause, "depth-kind"]);
        self.assert_causes(&image, "", &[cause])
    }
}

#[test]
fn a_right_dump_passes_in_every_format_and_kind() {
    let desk = desk();
    // Reversed depth between planes at 0.1 and 100.
    let reversed = mapped(&desk.draw(plain(), "view-z"), |z| if z == 0.0 { 0.0 } else { (100.0 / z - 1.0) / 999.0 });
    let drawn = ["buffer", "view-z", "distance"].map(|kind| (kind, desk.draw(plain(), kind)));
    for (kind, image) in drawn.into_iter().chain([("reversed", reversed)]) {
        desk.save(&image);
        desk.assert_passes("", kind);
        desk.write("dump", npy("f8", image.iter().flat_map(|&value| f64::from(value).to_le_bytes())));
        desk.assert_passes("", kind);
        let halves = Vec::from_iter(image.iter().map(|&value| f16::from_f32(value)));
        desk.write("dump", npy("f2", halves.iter().flat_map(|value| value.to_le_bytes())));
        desk.assert_passes("", kind);

        let rows = image.chunks(WIDTH).flat_map(|row| row.iter().chain(&[0.0; 32]));
        desk.write("dump", Vec::from_iter(rows.flat_map(|value| value.to_le_bytes())));
        desk.assert_passes("--size 480x270", kind);

        let whole = FlatSamples::F32(image.clone());
        for (name, samples, args) in
            [("Z", whole.clone(), ""), ("R", FlatSamples::F16(halves), ""), ("far", whole, "--depth-channel far")]
        {
            let channels =
                [AnyChannel::new(name, samples), AnyChannel::new("G", FlatSamples::F32(vec![0.5; image.len()]))];
            let exr = Image::from_channels((WIDTH, HEIGHT), AnyChannels::sort(channels.into_iter().collect()));
            exr.write().to_file(desk.path("dump")).unwrap();
            desk.assert_passes(args, kind);
        }

        let (full, args) =
            if ["buffer", "reversed"].contains(&kind) { (65535.0, "") } else { (1e3, "--depth-scale 0.001") };
        let shorts = Vec::from_iter(image.iter().map(|value| (value * full).round() as u16));
        desk.write("dump", npy("u2", shorts.iter().flat_map(|value| value.to_le_bytes())));
        desk.assert_passes(args, kind);
        let png = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(WIDTH as u32, HEIGHT as u32, shorts).unwrap();
        png.save_with_format(desk.path("dump"), image::ImageFormat::Png).unwrap();
        desk.assert_passes(args, kind);
    }
}

#[test]
fn any_usual_marker_is_background() {
    let desk = desk();
    let image = desk.draw(plain(), "view-z");
    for marker in [-1.0, f32::INFINITY, f32::NAN, 1e10, 100.0] {
        desk.save(&mapped(&image, |z| if z == 0.0 { marker } else { z }));
        desk.assert_passes("", "view-z");
    }
}

#[test]
fn a_far_value_does_not_excuse_a_model_that_is_cut_short() {
    let desk = desk();
    let image = mapped(&desk.draw(plain(), "view-z"), |z| if z == 0.0 { 10.0 } else { z.min(10.0) });
    assert!((number(&desk.assert_causes(&image, "", &["planes"])["far"]) - 10.0).abs() < 0.1);
    assert_eq!(desk.report("--far inf")["passed"], false);
    desk.assert_passes("--far 10", "view-z");
}

#[test]
fn a_coarse_dump_passes_with_a_warning_and_still_fails_when_wrong() {
    let (desk, lens) = (desk(), lens(0.8, ASPECT, 0.01, 100.0));
    desk.write("camera.json", camera(view(), lens).to_string());
    let image = desk.draw(lens, "buffer");
    for (image, status) in [(upside_down(&image), 1), (image, 0)] {
        desk.write("dump", npy("f2", image.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes())));
        let ran = desk.run("verify scene --depth dump --camera camera.json");
        assert!(ran.status == status && ran.err.contains("these values are coarse") == (status == 0), "{ran:?}");
    }
}

#[test]
fn an_unstated_plane_is_found_alone_and_beside_a_scale() {
    let desk = desk();
    let near = desk.assert_causes(&desk.draw(lens(0.8, ASPECT, 9.0, 100.0), "view-z"), "", &["planes"]);
    assert!((number(&near["near"]) - 9.0).abs() < 0.05, "{near}");
    desk.assert_causes(
        &mapped(&desk.draw(lens(0.8, ASPECT, 0.1, 12.0), "view-z"), |z| z * 1e3),
        "",
        &["scale", "planes"],
    );
}

#[test]
fn half_a_pixel_is_found_from_the_outline_of_a_flat_face() {
    let (desk, side) = (desk(), |x: f64, y: f64| view().inverse().transform_point3(DVec3::new(x, y, -9.0)));
    let corners = [side(-3.0, -2.0), side(2.5, -1.5), side(2.0, 2.2), side(-2.0, 1.7)];
    let face = String::from_iter(corners.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z))) + "f 1 2 3 4\n";
    desk.write("scene", &face);
    let finding = desk.assert_causes(&desk.draw_model(&face, shifted(0.5, 0.5), "view-z"), "", &["pixel-offset"]);
    assert_eq!(finding["offset"], json!([-0.5, -0.5]));
}

#[test]
fn orthographic_off_centre_and_pinhole_cameras_are_ordinary() {
    let desk = desk();
    for lens in [rh::proj::opengl::orthographic(-7.0, 5.0, -3.0, 4.0, 1.0, 30.0), shifted(40.0, -17.0)] {
        desk.write("camera.json", camera(view(), lens).to_string());
        desk.save(&desk.draw(lens, "buffer"));
        desk.assert_passes("", "buffer");
        assert_eq!(desk.json("verify scene --camera camera.json --size 480x270")["passed"], true);
    }
    // Focal lengths of 400 and 300 pixels, and the principal point 200 from the left and 100 from the top.
    desk.save(&desk.draw(rh::proj::opengl::frustum(-0.5, 0.7, -170.0 / 300.0, 1.0 / 3.0, 1.0, 50.0), "buffer"));
    let intrinsic =
        json!({"width": WIDTH, "height": HEIGHT, "intrinsic_matrix": [400, 0, 0, 0, 300, 0, 199.5, 99.5, 1]});
    let extrinsic = (DMat4::from_scale(DVec3::new(1.0, -1.0, -1.0)) * view()).to_cols_array();
    desk.write("camera.json", json!({"intrinsic": intrinsic, "extrinsic": extrinsic}).to_string());
    desk.assert_passes("--near 1 --far 50", "buffer");
}

#[test]
fn mistakes_in_the_image_are_named() {
    let desk = desk();
    let image = desk.draw(plain(), "view-z");
    desk.assert_causes(&image, "", &[]);
    assert_eq!(desk.assert_causes(&image, "--depth-kind distance", &["depth-kind"])["kind"], "view-z");
    let mirrored = Vec::from_iter(image.chunks(WIDTH).flat_map(|row| row.iter().rev().copied()));
    desk.assert_causes(&mirrored, "", &["flipped-x"]);
    assert_eq!(desk.assert_causes(&mapped(&image, |z| z * 100.0), "", &["scale"])["factor"], 0.01);
    desk.assert_causes(&mapped(&image, |z| z * 1.001), "--depth-kind distance", &["scale", "depth-kind"]);
}

#[test]
fn with_no_background_the_greatest_value_is_a_surface() {
    let (desk, narrow) = (desk(), lens(0.12, ASPECT, 0.1, 100.0));
    desk.write("camera.json", camera(view(), narrow).to_string());
    let image = desk.draw(narrow, "view-z");
    assert!(!image.contains(&0.0));
    desk.assert_causes(&mapped(&image, |z| z * 1e3), "", &["scale"]);
}

#[test]
fn mistakes_in_the_lens_are_named() {
    let desk = desk();
    assert_eq!(desk.assert_cause(shifted(0.5, 0.5), "pixel-offset")["offset"], json!([-0.5, -0.5]));
    assert_eq!(desk.assert_cause(shifted(-0.25, 0.0), "pixel-offset")["offset"], json!([0.25, 0.0]));
    assert_eq!(desk.assert_cause(shifted(21.0, -9.0), "principal-point")["principal_point"], json!([261.0, 126.0]));
    let horizontal = lens(2.0 * (0.4_f64.tan() / ASPECT).atan(), ASPECT, 0.1, 100.0);
    assert!(desk.assert_cause(horizontal, "field-of-view")["message"].to_string().contains("horizontal"));
    assert!(
        desk.assert_cause(lens(0.8, 4.0 / 3.0, 0.1, 100.0), "field-of-view")["message"].to_string().contains("1.333")
    );
    let planes = desk.assert_causes(&desk.draw(lens(0.8, ASPECT, 0.5, 40.0), "buffer"), "", &["planes"]);
    assert_eq!([&planes["near"], &planes["far"]], [0.5, 40.0]);
}

#[test]
fn mistakes_in_the_matrices_are_named() {
    let desk = desk();
    for (view, lens, cause) in [
        (view().transpose(), plain().transpose(), "transposed-matrix"),
        (view().transpose(), plain(), "transposed-matrix"),
        (view(), plain().transpose(), "transposed-matrix"),
        (view().inverse(), plain(), "inverted-matrix"),
        (DMat4::from_scale(DVec3::new(1.0, -1.0, -1.0)) * view(), plain(), "camera-axes"),
    ] {
        desk.write("camera.json", camera(view, lens).to_string());
        desk.assert_cause(plain(), cause);
    }
}

#[test]
fn a_missing_moved_or_coarse_object_is_named() {
    let desk = desk();
    let ball = |x: f64, rings: u32| {
        let grid = || (0..=rings).flat_map(|ring| (0..=2 * rings).map(move |step| [ring, step]));
        let vertices = grid().map(|at| at.map(|n| f64::from(n) * PI / f64::from(rings)));
        let vertices = vertices
            .map(|[a, b]| format!("v {} {} {}\n", x + a.sin() * b.cos(), 1.0 + a.cos(), 2.0 + a.sin() * b.sin()));
        let firsts =
            grid().filter(|&[ring, step]| ring < rings && step < 2 * rings).map(|[r, s]| 49 + r * (2 * rings + 1) + s);
        let faces = firsts.map(|a| format!("f {a} {} {} {}\n", a + 1, a + 2 * rings + 2, a + 2 * rings + 1));
        steps() + &String::from_iter(vertices.chain(faces))
    };
    desk.write("steps.obj", steps());
    let objects =
        json!([{"shape": "model", "path": "steps.obj"}, {"shape": "sphere", "name": "ball", "position": [0.4, 1, 2]}]);
    desk.write("scene", json!({"objects": objects}).to_string());
    let (flat, floor) = ("v -99 0 -99\nv 99 0 -99\nv 99 0 99\nv -99 0 99\nf 1 2 3 4\n", json!({"shape": "plane"}));
    for (model, fault) in [(steps(), "missing"), (ball(0.7, 60), "moved"), (ball(0.4, 8), "coarsely")] {
        let finding = desk.assert_causes(&desk.draw_model(&model, plain(), "view-z"), "", &["object"]);
        assert!(finding["name"] == "ball" && finding["message"].to_string().contains(fault), "{finding}");
    }

    // A bare floor would fit any camera that looks away from the objects.
    desk.write("scene", json!({"objects": [floor, objects[0], objects[1]]}).to_string());
    desk.save(&desk.draw_model(flat, plain(), "view-z"));
    assert_eq!(desk.report("")["diagnosis"], json!([]));
}

#[test]
fn noise_another_scene_and_a_blank_image_fail_with_no_diagnosis() {
    let (desk, mut rng) = (desk(), fastrand::Rng::with_seed(1));
    let image = desk.draw(plain(), "view-z");
    let elsewhere = desk.draw(plain() * DMat4::from_rotation_z(0.5), "view-z");
    let noises = [mapped(&image, |_| 20.0 * rng.f32()), mapped(&image, |z| z * (0.99 + 0.02 * rng.f32()))];
    for image in noises.into_iter().chain([elsewhere, mapped(&image, |_| 7.0)]) {
        desk.save(&image);
        let report = desk.report("");
        assert!(report["passed"] == false && report["diagnosis"] == json!([]), "{report}");
    }
    desk.save(&mapped(&image, |_| 0.0));
    desk.write("camera.json", camera(DMat4::from_translation(DVec3::Z * 50.0), plain()).to_string());
    assert!(desk.report("")["verdict"].to_string().contains("neither side sees anything"));
    desk.write("camera.json", camera(view(), DMat4::ZERO).to_string());
    desk.run("verify scene --depth dump --camera camera.json")
        .assert_fails(2, "camera.json: the projection matrix has no inverse");
}
