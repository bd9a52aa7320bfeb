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
mod capping;
mod caps;
mod circle;
mod cull;
mod ellipsoid;
mod error;
mod geometry;
mod hit;
mod id;
mod input;
mod matrix;
#[cfg(any(feature = "app", test))]
mod measure;
mod object;
mod pixel_space;
mod polygon;
mod primitive;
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
pub use primitive::Primitive;
pub use query::{BoxMode, PickImage, Query, Snap, SnapKind, Trace};
pub use ray::Ray;
pub use scene::Scene;
pub use view::{ClipDepth, View};

#[cfg(feature = "load")]
pub(crate) use geometry::Mask;
#[cfg(any(feature = "app", test))]
pub(crate) use query::WholeEdge;
pub(crate) use {
    bounds::Bounds,
    caps::{Cap, Caps},
    circle::Circle,
    geometry::{Cover, FAR_WALL, Face, Geometry, Mark, NEAR_WALL, Piece},
    object::Object,
    pixel_space::{END_ON, OnScreen, PixelSpace},
    polygon::{Convex, barycentrics, edges, nearest_share, position_key},
    primitive::MarkSizes,
};
#[cfg(feature = "app")]
pub(crate) use {
    caps::is_cap_face,
    geometry::{Kind, Marks, Mesh},
    polygon::Side,
    query::BoxTest,
};

#[cfg(test)]
mod tests;
