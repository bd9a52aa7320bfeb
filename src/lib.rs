//! Exact ray picking on the CPU.
#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "load")]
mod load;
mod pick;

#[cfg(feature = "load")]
pub use load::{LoadError, Model, Part};

pub use pick::{
    BoxMode, ClipDepth, Error, Hit, Matrix, ObjectId, PickImage, Ray, Real, Scene, Shape, Snap, SnapKind, Trace, View,
};
