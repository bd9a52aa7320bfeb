//! Another renderer's files, from the disk to a checked dump, for the command line and the window alike. The library has
//! only their cameras.

mod camera_json;
mod fitted;
mod statement;

pub use camera_json::CameraError;

#[cfg(feature = "app")]
mod check;
#[cfg(feature = "app")]
mod drawable;
#[cfg(feature = "app")]
mod pairing;
#[cfg(feature = "app")]
mod request;

#[cfg(feature = "app")]
pub(crate) use {
    check::{Checked, Manner, check, file_view},
    drawable::drawable,
    fitted::camera_file_of,
    pairing::{Pair, pairs},
    request::Request,
};
