//! A triangle mesh.

mod clusters;
mod island;
mod mask;
mod rays;
mod store;
mod triangle;

pub(crate) use mask::Mask;
pub(crate) use store::Mesh;
