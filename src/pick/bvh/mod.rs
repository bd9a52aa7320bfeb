//! A bounding volume hierarchy with eight children to a node, for triangles and for objects alike. It knows boxes,
//! and never shapes.

mod build;
mod edit;
mod packet;
mod probe;
mod tree;
mod walk;

pub(super) use build::{Item, Leaves, PARALLEL};
pub(super) use edit::DynamicBvh;
pub(super) use packet::{Packet, RAYS, Rays};
pub(super) use probe::Probe;
pub(super) use tree::{Bvh, Child, MAX_ITEMS, WIDTH};
pub(super) use walk::{Bits, Watcher};

#[cfg(test)]
mod tests;
