//! From a frame of a camera file and the user's options to all that is stated of a dump.

use super::request::Request;
use crate::{
    load::camera::{CameraFrame, Far, Format},
    verify::{CameraFormat, DepthKind, Distortion, Offset, StatedCamera, Statement},
    world::CULL_WORDS,
};

pub(super) fn of_frame(frame: &CameraFrame, size: [u32; 2]) -> Result<Statement, String> {
    let extras = &frame.extras;
    let projection = frame.lens.projection(size);
    let camera = StatedCamera {
        view_from_world: frame.view_from_world,
        clip_from_view: projection.clip_from_view,
        clip_from_view_by_rows: projection.transposed,
        depth: projection.depth,
        size,
        has_planes: projection.has_planes,
        near: extras.near,
        far: extras.far.map(|far| if let Far::At(distance) = far { distance } else { f64::INFINITY }),
        sample: extras.pixel_offset.map(Into::into),
        distortion: Distortion(std::array::from_fn(|index| extras.distortion.get(index).copied().unwrap_or(0.0))),
        format: format(frame.format),
    };
    if extras.depth_scale.is_some_and(|scale| scale <= 0.0) {
        return Err(r#""depth_scale" must be greater than zero"#.into());
    }
    let kinds = DepthKind::STATED.map(|kind| (kind.to_string(), kind));
    Ok(Statement {
        camera,
        kind: named("depth_kind", extras.depth_kind.as_deref(), &kinds)?.unwrap_or_default(),
        scale: extras.depth_scale,
        offset: Offset { view_z: extras.add_to_view_z.unwrap_or(0.0), distance: extras.add_to_distance.unwrap_or(0.0) },
        cull: named("cull", extras.cull.as_deref(), CULL_WORDS)?,
    })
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

fn named<T: Copy>(key: &str, word: Option<&str>, choices: &[(impl AsRef<str>, T)]) -> Result<Option<T>, String> {
    let Some(word) = word else { return Ok(None) };
    match choices.iter().find(|(own, _)| own.as_ref() == word) {
        Some((_, value)) => Ok(Some(*value)),
        None => Err(format!(
            "{key:?} must be one of {}",
            Vec::from_iter(choices.iter().map(|(own, _)| own.as_ref())).join(", ")
        )),
    }
}

fn format(format: Format) -> CameraFormat {
    match format {
        Format::Matrices => CameraFormat::Matrices,
        Format::Open3d => CameraFormat::Open3d,
        Format::KAndPose => CameraFormat::KAndPose,
        Format::KAndExtrinsic => CameraFormat::KAndExtrinsic,
        Format::Transforms => CameraFormat::Transforms,
        Format::Bop => CameraFormat::Bop,
        Format::Colmap => CameraFormat::Colmap,
    }
}
