//! The questions that can be asked of a scene, each in a file of its own. All are methods of [`Query`].

mod batch;
mod capped;
mod closest;
mod cursor;
mod depth;
mod image;
mod near;
mod nearest_first;
mod neighbours;
mod options;
mod pixel;
mod rays;
mod region;
mod search;
mod shorthand;
mod snap;
mod trace;

pub use image::PickImage;
pub use options::Query;
pub use region::BoxMode;
#[cfg(feature = "app")]
pub(crate) use region::BoxTest;
#[cfg(any(feature = "app", test))]
pub(crate) use snap::WholeEdge;
pub use snap::{Snap, SnapKind};
pub use trace::Trace;
