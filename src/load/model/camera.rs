//! A camera that a model's file has placed in it.

use glam::DAffine3;

#[derive(Clone, Debug)]
pub(crate) struct ModelCamera {
    /// Its node's, else its own. It may be empty.
    pub name: String,
    pub opening: Opening,
    /// It looks along its own -z, with y up.
    pub model_from_camera: DAffine3,
    /// The node of the rig that carries it.
    pub(super) node: usize,
}

/// How much a camera sees from the bottom of its picture to the top.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Opening {
    Radians(f64),
    /// Of an orthographic camera, in the model's units.
    Height(f64),
}

impl Opening {
    pub(super) fn is_usable(self) -> bool {
        match self {
            Self::Radians(angle) => 0.0 < angle && angle < std::f64::consts::PI,
            Self::Height(height) => 0.0 < height && height.is_finite(),
        }
    }
}
