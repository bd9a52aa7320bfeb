//! A triangle mesh.

mod answers;
mod block;
mod cast;
#[cfg(any(feature = "app", test))]
mod closed;
mod clusters;
mod island;
mod mask;
mod store;
mod triangle;

pub(crate) use cast::MeshCast;
pub(crate) use mask::Mask;
pub(crate) use store::Mesh;
