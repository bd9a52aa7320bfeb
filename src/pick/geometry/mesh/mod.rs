//! A triangle mesh.

mod answers;
mod block;
mod cast;
mod closed;
mod clusters;
mod cracks;
mod island;
mod mask;
mod store;
mod triangle;

pub(crate) use cast::MeshCast;
pub(crate) use mask::Mask;
pub(crate) use store::Mesh;
