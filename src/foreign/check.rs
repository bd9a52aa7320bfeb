//! Reads one dump, and checks it.

use std::path::Path;

use super::{
    pairing::{Pair, chosen_frame},
    request::{Request, with_options},
    statement,
};
use crate::{
    load::{
        camera::CameraFile,
        depth::{Dump, Storage, read_mask},
    },
    pick::View,
    verify::{CheckedDump, Demand, DepthImage, NumberType, StatedCamera, StatedDump, Statement, check_dump},
    world::{Camera, World},
};

pub(crate) struct Checked {
    pub checked: CheckedDump,
    /// The channel that was read, if the file names or has several.
    pub channel: Option<String>,
}

/// How a dump is to be checked, beside its request.
#[derive(Default)]
pub(crate) struct Manner<'a> {
    pub skips_diagnosis: bool,
    /// It takes the place of all that the files and the request state.
    pub correction: Option<&'a Statement>,
}

/// Without a camera file, `own_camera` gives the camera for an image of a size.
pub(crate) fn check(
    world: &World,
    request: &Request,
    Pair { dump: path, frame }: &Pair,
    own_camera: impl FnOnce([u32; 2]) -> Camera,
    manner: Manner,
) -> Result<Checked, String> {
    let stated_size = frame.as_ref().and_then(|frame| frame.size).or(request.size);
    let Dump { values, size, storage, channel } =
        Dump::open(path, stated_size, request.channel.as_deref()).map_err(|error| error.to_string())?;
    let mask =
        request.mask.as_deref().map(|mask| read_mask(mask, size)).transpose().map_err(|error| error.to_string())?;
    let of_camera_file =
        |cause: &dyn std::fmt::Display| format!("{}: {cause}", request.camera.as_ref().unwrap_or(path).display());
    let of_files = match frame {
        Some(frame) => statement::of_frame(frame, size).map_err(|cause| of_camera_file(&cause))?,
        None => {
            let view = own_camera(size).view_of(size, &world.scene)?;
            Statement::of(StatedCamera { has_planes: false, ..StatedCamera::of(&view) })
        }
    };
    let stated = manner.correction.cloned().map_or_else(|| with_options(of_files, request), Ok)?;

    let number_type = match storage {
        Storage::Whole => NumberType::Whole,
        Storage::Half => NumberType::Half,
        Storage::Float => NumberType::Float,
    };
    let query = &world.query();
    let dump = StatedDump {
        query,
        image: &DepthImage::new(
            values,
            mask.unwrap_or_default(),
            number_type,
            query,
            stated.camera.view().ok().as_ref(),
        ),
        stated: &stated,
        name_of: &|index| world.items[index].name.clone(),
    };
    let demand = Demand { sensor_bound: request.sensor_bound, skips_diagnosis: manner.skips_diagnosis };
    Ok(Checked { checked: check_dump(dump, demand).map_err(|error| of_camera_file(&error))?, channel })
}

/// The view of a camera file alone. It has the `usual_size` unless the request or the file has another.
pub(crate) fn file_view(request: &Request, path: &Path, usual_size: [u32; 2]) -> Result<View, String> {
    let frames = CameraFile::open(path).map_err(|error| error.to_string())?.frames;
    let frame = chosen_frame(&frames, request.frame.as_deref(), path).map_err(|error| error.to_string())?;
    let size = request.size.or(frame.size).unwrap_or(usual_size);
    let view =
        statement::of_frame(frame, size).and_then(|stated| stated.camera.view().map_err(|error| error.to_string()));
    view.map_err(|cause| format!("{}: {cause}", path.display()))
}
