//! Another renderer's files, from the disk to a checked dump, for the command line and the window alike.

mod check;
mod drawable;
mod fitted;
mod pairing;
mod request;
mod statement;

pub(crate) use check::{Checked, Manner, check, file_view};
pub(crate) use drawable::drawable;
pub(crate) use fitted::camera_file_of;
pub(crate) use pairing::{Pair, pairs};
pub(crate) use request::Request;
