//! A renderer's camera, as the library's users hold it.

use std::fmt;

use rayon::prelude::*;

use super::dump::{DepthKind, StatedCamera, Statement, value_at};
use crate::pick::{Error, Query, View};

/// A renderer's camera as it is stated, with all that a camera file can say of its depth images.
///
/// Unlike a [`View`], it may be wrong and make no camera at all, for a [`DepthCheck`](crate::DepthCheck) to say why.
#[derive(Clone)]
pub struct Camera {
    pub(crate) stated: Statement,
}

impl Camera {
    /// The width and height of its images, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.stated.camera.size
    }

    /// The view to pick through. It has no lens distortion.
    ///
    /// # Errors
    /// If the matrices or the planes make no view.
    pub fn view(&self) -> Result<View, Error> {
        self.stated.camera.view()
    }

    /// The exact depth of what `query` sees through each pixel, top row first.
    ///
    /// Where there is nothing, a distance is infinite and a buffer has the value of its far plane. `Auto` is `ViewZ`.
    /// What the camera says of a renderer's own kind, scale, offset and culling plays no part.
    ///
    /// # Errors
    /// If it makes no view, or lacks a plane that `kind` needs.
    pub fn depth(&self, query: &Query, kind: DepthKind) -> Result<Vec<f64>, Error> {
        let camera = &self.stated.camera;
        camera.check_planes_for(kind)?;
        let kind = camera.own_kind(kind);
        let optics = camera.optics()?;
        let picks = optics.picks(query);
        let distances = picks.distances().par_iter().enumerate();
        Ok(distances.map(|(index, &distance)| value_at(kind, &optics.view, &optics.ray(index), distance)).collect())
    }
}

impl From<&View> for Camera {
    fn from(view: &View) -> Self {
        Self { stated: Statement::of(StatedCamera::of(view)) }
    }
}

impl fmt::Debug for Camera {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Camera").field("size", &self.size()).finish_non_exhaustive()
    }
}
