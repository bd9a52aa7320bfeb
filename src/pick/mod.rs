//! Picking on the CPU: rays, views, shapes, the scene and its queries.
//!
//! `bvh` knows boxes and never shapes, `geometry` has a file for each kind of shape, and `query` has one for each
//! question.
//!
//! Every answer is decided in f64. The f32 trees and SIMD tests only discard what cannot be hit, and they
//! err towards keeping, so no answer depends on a tree's shape or on the instruction set.

mod bounds;
mod bundle;
mod bvh;
mod cull;
mod error;
mod geometry;
mod hit;
mod id;
mod input;
mod matrix;
mod object;
mod polygon;
mod query;
mod ray;
mod scene;
mod view;

pub use cull::Cull;
pub use error::Error;
pub use geometry::Shape;
pub use hit::Hit;
pub use id::ObjectId;
pub use input::{Matrix, Real};
pub use query::{BoxMode, PickImage, Query, Snap, SnapKind, Trace};
pub use ray::Ray;
pub use scene::Scene;
pub use view::{ClipDepth, View};

#[cfg(feature = "load")]
pub(crate) use geometry::Mask;
pub(crate) use {
    bounds::Bounds,
    geometry::{Cover, FAR_WALL, Face, Geometry, NEAR_WALL, Piece},
    object::Object,
    polygon::{Convex, barycentrics, edges, nearest_share, position_key},
};
#[cfg(feature = "app")]
pub(crate) use {
    geometry::{Kind, Mesh},
    polygon::Side,
    query::BoxTest,
};

#[cfg(test)]
mod tests;
