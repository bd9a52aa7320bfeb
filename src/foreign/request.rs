//! What the user says of another renderer's files.

use std::path::PathBuf;

use crate::{load::camera::CameraFile, pick::Cull, verify::DepthKind};

/// Each option wins over what the camera file says.
#[derive(Clone, Default)]
pub(crate) struct Request {
    /// A dump, a folder of them, or a pattern.
    pub depth: Option<PathBuf>,
    pub camera: Option<PathBuf>,
    /// A frame's name or index.
    pub frame: Option<String>,
    pub mask: Option<PathBuf>,
    pub channel: Option<String>,
    pub size: Option<[u32; 2]>,
    pub kind: DepthKind,
    pub scale: Option<f64>,
    pub near: Option<f64>,
    pub far: Option<f64>,
    pub pixel_offset: Option<[f64; 2]>,
    pub cull: Option<Cull>,
    pub sensor_bound: Option<f64>,
}

impl Request {
    /// The flags that were given, of those that win over a camera file's keys.
    pub fn flags_over_keys(&self) -> Vec<&'static str> {
        let flags = [
            ("--depth-kind", self.kind != DepthKind::Auto),
            ("--depth-scale", self.scale.is_some()),
            ("--near", self.near.is_some()),
            ("--far", self.far.is_some()),
            ("--pixel-offset", self.pixel_offset.is_some()),
            ("--cull", self.cull.is_some()),
        ];
        flags.into_iter().filter(|(_, is_given)| *is_given).map(|(flag, _)| flag).collect()
    }

    /// The files that are read beside the dumps.
    pub fn other_files(&self) -> Vec<PathBuf> {
        self.camera.as_deref().map(CameraFile::sources).into_iter().flatten().chain(self.mask.clone()).collect()
    }
}
