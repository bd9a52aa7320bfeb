//! What the user says of another renderer's files.

use std::path::PathBuf;

use crate::{
    load::camera::CameraFile,
    pick::Cull,
    verify::{DepthKind, Statement},
};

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

/// Adds the user's options, and refuses planes that make no view or cannot read the values.
pub(super) fn with_options(mut stated: Statement, request: &Request) -> Result<Statement, String> {
    let camera = &mut stated.camera;
    camera.near = request.near.or(camera.near);
    camera.far = request.far.or(camera.far);
    camera.sample = request.pixel_offset.map(Into::into).or(camera.sample);
    stated.scale = request.scale.or(stated.scale);
    stated.cull = request.cull.or(stated.cull);
    if request.kind != DepthKind::Auto {
        stated.kind = request.kind;
    }

    let Statement { camera, kind, .. } = &stated;
    let lacks_near = kind.is_buffer() && *kind != DepthKind::Log && !camera.knows_planes();
    let lacks_far = kind.is_logarithmic() && camera.view().is_ok() && !camera.knows_far_plane();
    if lacks_near || lacks_far {
        return Err(format!("--depth-kind {kind} needs the planes: give --near and --far, or a camera's projection"));
    }
    if kind.is_logarithmic() && camera.view().is_ok_and(|view| !view.is_perspective()) {
        return Err(format!("--depth-kind {kind} needs a camera in perspective"));
    }
    match camera.unusable_planes() {
        Some([near, far]) => Err(format!(
            "a near plane at {near} and a far one at {far} make no view; check --near, --far and \"clip_depth\""
        )),
        None => Ok(stated),
    }
}
