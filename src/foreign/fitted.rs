//! Writes a corrected camera, with all else that its dump needs to pass.

use glam::{DMat3, DMat4, DVec3};
use serde_json::{Value, json};

use crate::{
    load::camera::{CLIP_DEPTHS, Extras, Far, OTHER_AXES},
    pick::Cull,
    verify::{CameraFormat, DepthKind, StatedCamera, Statement},
};

/// A camera that came with K is written with K, and any other as matrices. `usual_cull` is what holds if the file
/// states none.
pub(crate) fn camera_file_of(stated: &Statement, usual_cull: Cull) -> String {
    let camera = &stated.camera;
    let is_pinhole = !camera.has_planes && camera.view().is_ok_and(|view| view.is_perspective());
    let mut keys = if is_pinhole { with_k(camera) } else { with_matrices(camera) };

    let unless_zero = |number: f64| (number != 0.0).then_some(number);
    let coefficients =
        camera.distortion.0.iter().rposition(|&coefficient| coefficient != 0.0).map_or(0, |last| last + 1);
    let cull = stated.cull.filter(|&cull| cull != usual_cull || cull != Cull::None);
    let extras = Extras {
        near: camera.near,
        far: camera.far.map(|far| if far.is_finite() { Far::At(far) } else { Far::Endless }),
        distortion: camera.distortion.0[..coefficients].into(),
        pixel_offset: camera.sample.map(Into::into),
        depth_kind: (stated.kind != DepthKind::Auto).then(|| stated.kind.to_string()),
        depth_scale: stated.scale.filter(|&scale| scale != 1.0),
        add_to_view_z: unless_zero(stated.offset.view_z),
        add_to_distance: unless_zero(stated.offset.distance),
        cull: Cull::WORDS.iter().copied().find(|(_, own)| Some(*own) == cull).map(|(name, _)| name.into()),
    };
    keys.extend(json!(extras).as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone())));
    let lines = Vec::from_iter(keys.iter().map(|(key, value)| format!("  {key:?}: {value}")));
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

fn with_matrices(camera: &StatedCamera) -> Vec<(String, Value)> {
    let clip_depth = CLIP_DEPTHS.into_iter().find(|(_, depth)| *depth == camera.depth).map(|(name, _)| name);
    vec![
        ("view".into(), json!(camera.view_from_world.to_cols_array())),
        ("projection".into(), json!(camera.clip_from_view.to_cols_array())),
        ("clip_depth".into(), json!(clip_depth)),
    ]
}

fn with_k(camera: &StatedCamera) -> Vec<(String, Value)> {
    let has_opengl_axes = camera.clip_from_view.z_axis.w < 0.0;
    let clip_from_opencv =
        camera.clip_from_view * DMat4::from_scale(if has_opengl_axes { OTHER_AXES } else { DVec3::ONE });
    let [x, y, w] = [0, 1, 3].map(|row| clip_from_opencv.row(row).truncate());
    let [width, height] = camera.size.map(f64::from);
    // These are its rows, so that the columns of this matrix print as rows.
    let k = DMat3::from_cols((x + w) * width / 2.0 - 0.5 * w, (w - y) * height / 2.0 - 0.5 * w, w);
    let (key, matrix) = match camera.format {
        CameraFormat::KAndPose | CameraFormat::Transforms => ("pose", camera.view_from_world.inverse()),
        _ => ("extrinsic", camera.view_from_world),
    };
    vec![
        ("K".into(), json!(k.to_cols_array_2d())),
        (key.into(), json!(matrix.transpose().to_cols_array_2d())),
        ("axes".into(), json!(if has_opengl_axes { "opengl" } else { "opencv" })),
    ]
}
