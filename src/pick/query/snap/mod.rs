//! Snapping the cursor to what is seen as a corner, an edge, a midpoint or a centre.
//!
//! The pieces around the cursor offer curves that may be edges (`offers`). Whether one is, and where it leads, is
//! decided from the faces that touch a point (`creases`). No step asks how triangles are joined, so the answer is the
//! same however a surface is cut up.

mod answer;
mod ask;
mod corners;
mod creases;
mod edges;
mod middles;
mod offers;
mod patch;
mod round;
mod seams;
mod sight;
mod survey;
mod whole;

pub use answer::{Snap, SnapKind};
#[cfg(any(feature = "app", test))]
pub(crate) use whole::WholeEdge;
