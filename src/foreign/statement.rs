//! From a frame of a camera file to all that is stated of a dump.

use crate::{
    load::camera::{CameraFrame, Far, Format},
    pick::Cull,
    verify::{CameraFormat, DepthKind, Distortion, Offset, StatedCamera, Statement},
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
        cull: named("cull", extras.cull.as_deref(), Cull::WORDS)?,
    })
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
