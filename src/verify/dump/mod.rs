//! Another renderer's depth image: its values, its camera, and the ways to read it.

mod camera;
mod encoding;
mod image;
mod kind;
mod precision;

pub(crate) use camera::StatedCamera;
pub(super) use encoding::{Encoding, buffer_rounding, cosine};
pub(crate) use image::DepthImage;
pub use kind::DepthKind;
pub(crate) use precision::NumberType;

use crate::pick::Query;

/// A depth image, the scene that it should show, and all that its user says of how it was made.
#[derive(Clone, Copy)]
pub(crate) struct StatedDump<'a> {
    pub query: &'a Query<'a>,
    pub camera: &'a StatedCamera,
    pub image: &'a DepthImage,
    pub kind: DepthKind,
    /// What the stored values are to be multiplied by.
    pub scale: Option<f64>,
    /// Gives an object's name from its index.
    pub name_of: &'a (dyn Fn(usize) -> String + Sync),
}
