//! Another renderer's depth image: its values, its camera, and the ways to read it.

mod camera;
mod encoding;
mod format;
mod image;
mod kind;
mod precision;
mod steps;

pub(crate) use camera::StatedCamera;
pub(crate) use encoding::Offset;
pub(super) use encoding::{Encoding, buffer_rounding, cosine, value_at};
pub(crate) use format::CameraFormat;
pub(crate) use image::DepthImage;
pub use kind::DepthKind;
pub(crate) use precision::NumberType;
pub(super) use steps::Steps;

use crate::pick::{Cull, Query};

/// All that is said of how a depth image was made. A diagnosis gives another, under which the image is right.
#[derive(Clone)]
pub(crate) struct Statement {
    pub camera: StatedCamera,
    pub kind: DepthKind,
    /// What the stored values are to be multiplied by.
    pub scale: Option<f64>,
    pub offset: Offset,
    /// In place of the query's.
    pub cull: Option<Cull>,
}

impl Statement {
    pub fn of(camera: StatedCamera) -> Self {
        Self { camera, kind: DepthKind::Auto, scale: None, offset: Offset::default(), cull: None }
    }
}

/// A depth image, the scene that it should show, and what its user says of it.
#[derive(Clone, Copy)]
pub(crate) struct StatedDump<'a> {
    pub query: &'a Query<'a>,
    pub image: &'a DepthImage,
    pub stated: &'a Statement,
    /// Gives an object's name from its index.
    pub name_of: &'a (dyn Fn(usize) -> String + Sync),
}
