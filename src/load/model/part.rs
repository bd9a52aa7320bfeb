//! One named, placed mesh of a model.

use std::{fmt, sync::Arc};

use glam::{DAffine3, DMat4};

use super::look::Look;
use crate::pick::Shape;

/// One glTF node or instance, OBJ object or group, or STL solid.
#[derive(Clone)]
pub struct Part {
    pub(super) name: String,
    pub(super) shape: Shape,
    pub(crate) look: Arc<Look>,
    pub(crate) model_from_part: DAffine3,
}

impl Part {
    /// Its own name, else its mesh's, else the file's. Names may repeat.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its mesh, with the holes of any see-through material.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its `model_from_part` matrix, column-major.
    pub fn transform(&self) -> [f64; 16] {
        DMat4::from(self.model_from_part).to_cols_array()
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part").field("name", &self.name).field("shape", &self.shape).finish_non_exhaustive()
    }
}
