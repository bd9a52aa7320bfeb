//! Files of one camera: a pair of matrices, K with a pose or an extrinsic, and Open3D's `PinholeCameraParameters`.

use glam::{DMat3, DMat4};
use serde::Deserialize;
use serde_json::Value;

use super::{
    frame::{CameraFrame, Extras, Format, Lens},
    matrix::{exactly, four_rows, inverted_pose, size, three_rows},
};
use crate::{load::error::Parsed, pick::ClipDepth};

pub(crate) const CLIP_DEPTHS: [(&str, ClipDepth); 3] = [
    ("zero-to-one", ClipDepth::ZeroToOne),
    ("minus-one-to-one", ClipDepth::MinusOneToOne),
    ("one-to-zero", ClipDepth::OneToZero),
];
/// OpenCV's k1, k2, p1, p2 and k3.
const MOST_COEFFICIENTS: usize = 5;

#[derive(Deserialize)]
struct Intrinsic {
    width: f64,
    height: f64,
    intrinsic_matrix: Value,
}

/// It is `None` if the keys are those of none of these.
pub(super) fn read(keys: &Value) -> Parsed<Option<CameraFrame>> {
    let has = |key: &str| !keys[key].is_null();
    let by_columns = |key: &str| {
        let numbers = exactly(&keys[key], key).map_err(|cause| format!("{cause}; they run column after column"))?;
        Parsed::Ok(DMat4::from_cols_array(&numbers))
    };
    let frame = |format, view_from_world, lens, size| {
        Ok(Some(CameraFrame { name: String::new(), format, view_from_world, lens, size, extras: extras(keys)? }))
    };
    if has("view") && has("projection") {
        let lens =
            Lens::Projection { clip_from_view: by_columns("projection")?, depth: clip_depth(&keys["clip_depth"])? };
        frame(Format::Matrices, by_columns("view")?, lens, None)
    } else if has("intrinsic") && has("extrinsic") {
        let intrinsic =
            Intrinsic::deserialize(&keys["intrinsic"]).map_err(|error| format!("\"intrinsic\": {error}"))?;
        let k = DMat3::from_cols_array(&exactly(&intrinsic.intrinsic_matrix, "intrinsic_matrix")?);
        let size = size(intrinsic.width, intrinsic.height)?;
        frame(Format::Open3d, by_columns("extrinsic")?, Lens::Pinhole { k, has_opengl_axes: false }, Some(size))
    } else if has("K") {
        let lens = Lens::Pinhole { k: three_rows(&keys["K"], "K")?, has_opengl_axes: has_opengl_axes(&keys["axes"])? };
        match (has("pose"), has("extrinsic")) {
            (true, false) => frame(Format::KAndPose, inverted_pose(&keys["pose"], "pose")?, lens, None),
            (false, true) => frame(Format::KAndExtrinsic, four_rows(&keys["extrinsic"], "extrinsic")?, lens, None),
            _ => {
                Err(r#""K" needs either "pose", which takes the camera to the world, or "extrinsic", its inverse"#
                    .into())
            }
        }
    } else {
        Ok(None)
    }
}

fn extras(keys: &Value) -> Parsed<Extras> {
    let extras: Extras = serde_path_to_error::deserialize(keys)
        .map_err(|error| format!("{:?}: {}", error.path().to_string(), error.inner()))?;
    if extras.distortion.iter().skip(MOST_COEFFICIENTS).any(|&coefficient| coefficient != 0.0) {
        return Err(r#""distortion" has at most k1, k2, p1, p2 and k3"#.into());
    }
    Ok(extras)
}

fn clip_depth(name: &Value) -> Parsed<ClipDepth> {
    let named = CLIP_DEPTHS.into_iter().find(|(own, _)| name == own);
    let (_, depth) = named.ok_or(r#""clip_depth" must be "zero-to-one", "minus-one-to-one" or "one-to-zero""#)?;
    Ok(depth)
}

fn has_opengl_axes(name: &Value) -> Parsed<bool> {
    match name.as_str().map(str::to_lowercase).as_deref() {
        Some("opencv") => Ok(false),
        Some("opengl") => Ok(true),
        _ => Err(r#""axes" must be "opencv" (y down, z forward) or "opengl" (y up, z back)"#.into()),
    }
}
