//! Another renderer's cameras, with one reader for each format.

mod bop;
mod colmap;
mod frame;
mod matrix;
mod single;
mod transforms;

use std::path::{Path, PathBuf};

pub(crate) use frame::{CameraFrame, Extras, Far, Format, OTHER_AXES};
use serde_json::Value;
pub(crate) use single::CLIP_DEPTHS;

use super::{
    error::{LoadError, Parsed},
    source, text,
};

pub(crate) struct CameraFile {
    /// There is at least one.
    pub frames: Vec<CameraFrame>,
}

impl CameraFile {
    /// `path` is a JSON file, or COLMAP's folder or a file in it.
    pub fn open(path: &Path) -> Result<Self, LoadError> {
        let frames = match colmap_folder(path) {
            Some(folder) => colmap::read(folder)?,
            None => frames_in_json(&source::read(path)?).map_err(|cause| LoadError::new(path, cause))?,
        };
        if frames.is_empty() {
            return Err(LoadError::new(path, "it has no frames"));
        }
        Ok(Self { frames })
    }

    /// The files that [`Self::open`] reads.
    pub fn sources(path: &Path) -> Vec<PathBuf> {
        match colmap_folder(path) {
            Some(folder) => vec![folder.join(colmap::CAMERAS), folder.join(colmap::IMAGES)],
            None => vec![path.into()],
        }
    }
}

fn colmap_folder(path: &Path) -> Option<&Path> {
    match path.ends_with(colmap::CAMERAS) || path.ends_with(colmap::IMAGES) {
        true => path.parent(),
        false => path.is_dir().then_some(path),
    }
}

pub(crate) fn frames_in_json(bytes: &[u8]) -> Parsed<Vec<CameraFrame>> {
    let keys: &Value = &text::json(bytes)?;
    let bop_frames = keys.as_object().filter(|frames| frames.values().any(|frame| frame.get("cam_K").is_some()));
    if let Some(frame) = single::read(keys)? {
        Ok(vec![frame])
    } else if let Some(frames) = keys["frames"].as_array() {
        transforms::read(keys, frames)
    } else if let Some(frames) = bop_frames {
        bop::read(frames)
    } else {
        Err("a camera has \"view\", \"projection\" and \"clip_depth\"; or \"K\", \"axes\" and a \"pose\" or \"extrinsic\"; \
             or \"intrinsic\" and \"extrinsic\". Many are in a transforms.json, a scene_camera.json or a COLMAP folder"
            .into())
    }
}
