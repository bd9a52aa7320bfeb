//! One camera in every format, many frames at once, and the camera that `--fit` writes.

use glam::{DMat4, DQuat, DVec3, dcamera::rh};
use serde_json::{Value, json};

use crate::{Desk, floats, number};

/// Of 160 x 120 pixels with a vertical field of view of 45 degrees.
const FOCAL: f64 = 144.852_813_742_385_7;
const EYES: [[f64; 3]; 3] = [[5.0, 4.0, 9.0], [-6.0, 3.0, 8.0], [8.0, 6.0, -5.0]];

fn opengl_extrinsic(frame: usize) -> DMat4 {
    rh::view::look_at_mat4(EYES[frame].into(), DVec3::ZERO, DVec3::Y)
}

fn opencv_extrinsic(frame: usize) -> DMat4 {
    DMat4::from_scale(DVec3::new(1.0, -1.0, -1.0)) * opengl_extrinsic(frame)
}

fn rows(matrix: DMat4) -> Value {
    json!(matrix.transpose().to_cols_array_2d())
}

fn k() -> Value {
    json!([[FOCAL, 0, 79.5], [0, FOCAL, 59.5], [0, 0, 1]])
}

/// `dumps/r_N.npy` is what the GPU draws of the demo from each eye, and the four camera files hold all three.
fn desk() -> Desk {
    let desk = Desk::new();
    for folder in ["dumps", "colmap"] {
        std::fs::create_dir(desk.path(folder)).unwrap();
    }
    let (mut frames, mut bop, mut images) = (Vec::new(), json!({}), String::from("# images\r\n"));
    for (frame, [x, y, z]) in EYES.into_iter().enumerate() {
        let view = format!("--size 160x120 --eye {x},{y},{z} --target 0,0,0 --fov 45 --set refine_samples=0");
        assert_eq!(desk.run(&format!("render {view} -o color.png --depth-out dumps/r_{frame}.npy")).status, 0);
        frames.push(json!({"file_path": format!("./train/r_{frame}"), "transform_matrix": rows(opengl_extrinsic(frame).inverse())}));
        let (rotation, translation) =
            (glam::DMat3::from_mat4(opencv_extrinsic(frame)), opencv_extrinsic(frame).w_axis.truncate());
        bop[frame.to_string()] = json!({
            "cam_K": [FOCAL, 0, 79.5, 0, FOCAL, 59.5, 0, 0, 1],
            "cam_R_w2c": rotation.transpose().to_cols_array(),
            "cam_t_w2c": translation.to_array(),
        });
        let (DQuat { x, y, z, w }, [tx, ty, tz]) = (DQuat::from_mat3(&rotation), translation.to_array());
        let points = if frame == 1 { "1.5 2.5 -1 3.5 4.5 -1 5 6 -1 7 8 -1" } else { "" };
        images += &format!("{frame} {w} {x} {y} {z} {tx} {ty} {tz} 7 my shots/r_{frame}.jpg\r\n{points}\r\n");
    }
    desk.write("transforms.json", json!({"camera_angle_x": 2.0 * (80.0 / FOCAL).atan(), "frames": frames}).to_string());
    desk.write("scene_camera.json", bop.to_string());
    desk.write("colmap/images.txt", images);
    desk.write("colmap/cameras.txt", format!("7 SIMPLE_RADIAL 160 120 {FOCAL} 80 60 0\n"));
    desk
}

fn causes(report: &Value) -> Vec<&str> {
    report["diagnosis"].as_array().unwrap().iter().map(|finding| finding["cause"].as_str().unwrap()).collect()
}

fn pfm(rows_from_bottom: impl IntoIterator<Item = f32>) -> Vec<u8> {
    b"Pf\n160 120\n-1.0\n".iter().copied().chain(rows_from_bottom.into_iter().flat_map(f32::to_le_bytes)).collect()
}

#[test]
fn a_folder_of_dumps_is_checked_against_the_frames_of_any_camera_file() {
    let desk = desk();
    for camera in ["transforms.json", "scene_camera.json", "colmap", "colmap/images.txt"] {
        for (depth, count) in [("dumps", 3), ("dumps/r_[02].npy", 2), ("dumps/r_1.npy", 1), ("dumps --frame 2", 1)] {
            let report = desk.json(&format!("verify --depth {depth} --camera {camera}"));
            assert!(report["passed"] == true && report["views"] == count, "{depth} with {camera}: {report}");
        }
        assert_eq!(desk.json(&format!("verify --depth dumps/r_1.npy --camera {camera} --frame 0"))["passed"], false);
    }
    assert_eq!(desk.json("verify --camera colmap --frame 1")["passed"], true);

    // A float map's rows run from the bottom, so these two are upside down.
    for frame in [0, 2] {
        let path = desk.path(&format!("dumps/r_{frame}.npy"));
        desk.write(&format!("dumps/r_{frame}_depth.pfm"), pfm(floats(&path)));
        if frame == 0 {
            desk.run("verify --depth dumps --camera colmap").assert_fails(2, "of the same frame as");
        }
        std::fs::remove_file(path).unwrap();
    }
    let report = desk.json("verify --depth dumps --camera transforms.json");
    let passed = Vec::from_iter(report["frames"].as_array().unwrap().iter().map(|frame| frame["passed"] == true));
    assert!(passed == [false, true, false] && causes(&report) == ["flipped-y"], "{report}");
    let table = desk.run("verify --depth dumps --camera transforms.json").out;
    assert!(
        table.contains("FAILED  dumps/r_2_depth.pfm: flipped-y\n") && table.contains("FAILED: 2 of 3 frames"),
        "{table}"
    );

    std::fs::rename(desk.path("dumps/r_1.npy"), desk.path("other.npy")).unwrap();
    for (args, cause) in [
        ("other.npy --camera colmap", "choose one with --frame"),
        ("other.npy --camera colmap --frame 9", "colmap: it has no frame \"9\""),
        ("other.npy --camera dumps", "it has no cameras.txt"),
        ("dumps/*.exr", "no file matches"),
        ("dumps --camera colmap --fit fit.json", "--fit writes one camera"),
        ("other.npy --camera scene_camera.json --frame 1 --fit scene_camera.json", "it is an input"),
        ("other.npy --mask dumps/r_0_depth.pfm", "a mask is a PNG"),
    ] {
        desk.run(&format!("verify --depth {args}")).assert_fails(2, cause);
    }
}

#[test]
fn k_goes_with_a_pose_or_an_extrinsic_in_either_axes_and_a_mistake_is_told_in_its_words() {
    let desk = desk();
    let verify = |camera: Value| {
        desk.write("k.json", camera.to_string());
        desk.json("verify --depth dumps/r_0.npy --camera k.json")
    };
    for (axes, other, extrinsic) in
        [("opencv", "opengl", opencv_extrinsic(0)), ("opengl", "opencv", opengl_extrinsic(0))]
    {
        for (key, matrix) in [("extrinsic", extrinsic), ("pose", extrinsic.inverse())] {
            assert_eq!(verify(json!({"K": k(), key: rows(matrix), "axes": axes}))["passed"], true);
            let report = verify(json!({"K": k(), key: rows(matrix), "axes": other}));
            assert!(
                report["diagnosis"][0]["message"].as_str().unwrap().ends_with(&format!("set \"axes\" to \"{axes}\".")),
                "{report}"
            );
        }
    }
    let report = verify(json!({"K": k(), "pose": rows(opencv_extrinsic(0)), "axes": "opencv"}));
    assert!(report["diagnosis"][0]["message"].to_string().contains("or call it \\\"extrinsic"), "{report}");
    desk.write("k.json", json!({"K": k(), "pose": rows(DMat4::IDENTITY)}).to_string());
    desk.run("verify --depth dumps/r_0.npy --camera k.json").assert_fails(2, "k.json: \"axes\" must be");
}

#[test]
fn a_dump_passes_with_the_camera_that_fit_writes() {
    let desk = desk();
    desk.write("wrong.pfm", pfm(floats(&desk.path("dumps/r_0.npy")).into_iter().map(|distance| distance * 1e3)));
    let moved = DMat4::from_rotation_translation(DQuat::from_rotation_y(0.02), DVec3::X * 0.1) * opengl_extrinsic(0);
    let lens = rh::proj::opengl::perspective(45_f64.to_radians(), 4.0 / 3.0, 0.1, 1e6);
    for camera in [
        json!({"K": k(), "pose": rows(moved.inverse()), "axes": "opengl"}),
        json!({"view": moved.to_cols_array(), "projection": lens.to_cols_array(), "clip_depth": "minus-one-to-one"}),
    ] {
        desk.write("moved.json", camera.to_string());
        let report = desk.json("verify --depth wrong.pfm --camera moved.json --fit fit.json");
        assert_eq!(causes(&report), ["flipped-y", "scale", "camera-pose"]);
        let pose = &report["diagnosis"][2];
        assert!(
            (number(&pose["moved"]) - 0.1).abs() < 1e-3 && (number(&pose["turned"]) - 1.146).abs() < 1e-2,
            "{pose}"
        );
        assert_eq!(desk.json("verify --depth wrong.pfm --camera fit.json")["passed"], true);
    }
}

#[test]
fn the_camera_of_another_view_is_a_pose_or_nothing_and_never_the_models_axes() {
    let desk = desk();
    // It is a quarter turn and seven degrees from the first view.
    let other = opengl_extrinsic(0) * DMat4::from_rotation_y(97_f64.to_radians());
    desk.write("k.json", json!({"K": k(), "extrinsic": rows(other), "axes": "opengl"}).to_string());
    let report = desk.json("verify --depth dumps/r_0.npy --camera k.json");
    assert!(causes(&report).iter().all(|&cause| cause == "camera-pose"), "{report}");
    assert!(report["diagnosis"][0].get("turned").is_none_or(|turned| (number(turned) - 97.0).abs() < 0.01), "{report}");
}

#[test]
fn numbers_that_differ_between_frames_are_said_to() {
    let desk = desk();
    for (frame, factor) in [(0, 2.0), (1, 1000.0)] {
        let upright = floats(&desk.path(&format!("dumps/r_{frame}.npy")));
        desk.write(&format!("r_{frame}.pfm"), pfm(upright.rchunks(160).flatten().map(|distance| distance * factor)));
    }
    let report = desk.json("verify --depth *.pfm --camera colmap");
    assert!(causes(&report) == ["scale"] && report.to_string().contains("These numbers are of r_0.pfm"), "{report}");
}
