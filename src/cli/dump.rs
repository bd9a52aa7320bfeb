//! Another renderer's depth image and camera, from their files to a checked dump.

use std::path::Path;

use super::{
    args::{DumpArgs, SceneArgs},
    failure::Failure,
    setup::{self, Setup},
};
use crate::{
    load::{
        camera::CameraFile,
        depth::{Dump, Storage},
    },
    verify::{CheckedDump, DepthImage, NumberType, StatedCamera, StatedDump, check_dump},
};

pub(super) struct CheckedFile {
    pub checked: CheckedDump,
    /// The channel that was read, if the file names or has several.
    pub channel: Option<String>,
}

/// Checks the dump at `path`, which is `args.depth`.
pub(super) fn check(setup: &Setup, scene: &SceneArgs, args: &DumpArgs, path: &Path) -> Result<CheckedFile, Failure> {
    let camera_file = args.camera.as_deref().map(CameraFile::open).transpose()?;
    let stated_size = camera_file.as_ref().and_then(|file| file.pinhole_size).or(scene.size);
    let Dump { values, size, storage, channel } = Dump::open(path, stated_size, args.depth_channel.as_deref())?;
    let camera = match &camera_file {
        Some(file) => setup::stated_camera(file, size),
        None => {
            let view = setup::camera(scene, &setup.world, size).view_of(size, &setup.world.scene)?;
            StatedCamera { has_planes: false, ..StatedCamera::of(&view) }
        }
    };
    let camera = StatedCamera { near: args.near, far: args.far, ..camera };
    check_planes(&camera, args)?;

    let number_type = match storage {
        Storage::Whole => NumberType::Whole,
        Storage::Half => NumberType::Half,
        Storage::Float => NumberType::Float,
    };
    let query = &setup.world.query();
    let dump = StatedDump {
        query,
        camera: &camera,
        image: &DepthImage::new(values, number_type, query, camera.view().ok().as_ref()),
        kind: args.depth_kind,
        scale: args.depth_scale,
        name_of: &|index| setup.world.items[index].name.clone(),
    };
    let camera_source = args.camera.as_deref().unwrap_or(path);
    let checked = check_dump(dump).map_err(|error| format!("{}: {error}", camera_source.display()))?;
    Ok(CheckedFile { checked, channel })
}

fn check_planes(camera: &StatedCamera, args: &DumpArgs) -> Result<(), String> {
    let kind = args.depth_kind;
    if kind.is_buffer() && !camera.knows_planes() {
        return Err(format!("--depth-kind {kind} needs the planes: give --near and --far, or a camera's projection"));
    }
    let Some([near, far]) = camera.unusable_planes() else { return Ok(()) };
    Err(format!("a near plane at {near} and a far one at {far} make no view; check --near, --far and \"clip_depth\""))
}
