//! Picking on the CPU: rays, views, shapes, the scene and its queries.
//!
//! Every answer is decided in f64. The f32 trees and SIMD tests only discard what cannot be hit, and they
//! err towards keeping, so no answer depends on a tree's shape or on the instruction set.

mod bounds;
mod bvh;
mod cast;
mod error;
mod hit;
mod image;
mod input;
mod mask;
mod mesh;
mod near;
mod object;
mod packet;
mod polygon;
mod ray;
mod region;
mod scene;
mod shape;
mod solid;
mod triangle;
mod view;

pub use cast::Trace;
pub use error::Error;
pub use hit::Hit;
pub use image::PickImage;
pub use input::{Matrix, Real};
pub use near::{Snap, SnapKind};
pub use ray::Ray;
pub use region::BoxMode;
pub use scene::{ObjectId, Scene};
pub use shape::Shape;
pub use view::{ClipDepth, View};

#[cfg(feature = "load")]
pub(crate) use mask::Mask;
pub(crate) use {
    bounds::Bounds,
    mask::Cover,
    object::Object,
    polygon::{Convex, edges, nearest_share, position_key},
    shape::Kind,
};
#[cfg(feature = "app")]
pub(crate) use {mesh::Mesh, region::BoxTest};

#[cfg(test)]
mod tests;
