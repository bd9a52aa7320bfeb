//! The `transforms.json` of NeRF, Instant NGP and Nerfstudio.

use serde_json::Value;

use super::{
    frame::{CameraFrame, Extras, Focal, Format, Lens},
    matrix::{inverted_pose, size},
};
use crate::load::error::Parsed;

const MODELS: [&str; 5] = ["OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL"];

pub(super) fn read(file: &Value, frames: &[Value]) -> Parsed<Vec<CameraFrame>> {
    let numbered = frames.iter().enumerate();
    numbered.map(|(index, own)| frame(file, own).map_err(|cause| format!("frame {index}: {cause}"))).collect()
}

fn frame(file: &Value, own: &Value) -> Parsed<CameraFrame> {
    // A frame's own value wins over the file's.
    let value = |key: &str| own.get(key).or(file.get(key)).filter(|value| !value.is_null());
    let number = |key: &str| value(key).map(|it| it.as_f64().ok_or(format!("{key:?} must be a number"))).transpose();
    let focal =
        |pixels: &str, angle: &str| Parsed::Ok(number(pixels)?.map(Focal::Pixels).or(number(angle)?.map(Focal::Angle)));

    let model = value("camera_model").and_then(Value::as_str).unwrap_or(MODELS[0]);
    if !MODELS.contains(&model) || value("is_fisheye").is_some_and(|flag| flag == true) {
        return Err(format!("only these camera models are read, and no fisheye: {}", MODELS.join(", ")));
    }
    if number("k4")?.is_some_and(|k4| k4 != 0.0) {
        return Err(r#""k4" is not read, so undistort the images"#.into());
    }
    if number("camera_angle_x")?.is_some_and(|angle| angle >= std::f64::consts::PI) {
        return Err(r#""camera_angle_x" must be in radians"#.into());
    }
    let lens = Lens::Loose {
        focal_x: focal("fl_x", "camera_angle_x")?.ok_or(r#"it needs "fl_x" or "camera_angle_x""#)?,
        focal_y: focal("fl_y", "camera_angle_y")?,
        principal: [number("cx")?, number("cy")?],
    };
    let distortion = ["k1", "k2", "p1", "p2", "k3"].into_iter().map(|key| Ok(number(key)?.unwrap_or(0.0)));
    Ok(CameraFrame {
        name: own["file_path"].as_str().unwrap_or_default().into(),
        format: Format::Transforms,
        view_from_world: inverted_pose(&own["transform_matrix"], "transform_matrix")?,
        lens,
        size: number("w")?.zip(number("h")?).map(|(width, height)| size(width, height)).transpose()?,
        extras: Extras { distortion: distortion.collect::<Parsed<_>>()?, ..Extras::default() },
    })
}
