//! The `scene_camera.json` of the BOP benchmark.

use glam::DMat4;
use serde_json::{Map, Value};

use super::{
    frame::{CameraFrame, Extras, Format, Lens},
    matrix::{exactly, three_rows},
};
use crate::load::error::Parsed;

pub(super) fn read(frames: &Map<String, Value>) -> Parsed<Vec<CameraFrame>> {
    frames.iter().map(|(name, keys)| frame(name, keys).map_err(|cause| format!("frame {name:?}: {cause}"))).collect()
}

fn frame(name: &str, keys: &Value) -> Parsed<CameraFrame> {
    // Many datasets have no world, and place their objects in each camera's own space.
    let mut view_from_world = DMat4::IDENTITY;
    if keys.get("cam_R_w2c").or(keys.get("cam_t_w2c")).is_some() {
        let translation = exactly::<3>(&keys["cam_t_w2c"], "cam_t_w2c")?;
        view_from_world =
            DMat4::from_mat3_translation(three_rows(&keys["cam_R_w2c"], "cam_R_w2c")?, translation.into());
    }
    let depth_scale = keys.get("depth_scale").map(|scale| scale.as_f64().ok_or(r#""depth_scale" must be a number"#));
    Ok(CameraFrame {
        name: name.into(),
        format: Format::Bop,
        view_from_world,
        lens: Lens::Pinhole { k: three_rows(&keys["cam_K"], "cam_K")?, has_opengl_axes: false },
        size: None,
        extras: Extras { depth_scale: depth_scale.transpose()?, ..Extras::default() },
    })
}
