//! A bounding volume hierarchy with eight children to a node, for triangles and for objects alike. It knows boxes
//! and balls that hold things, and never shapes.

mod balls;
mod beam;
mod buckets;
mod build;
mod edit;
mod lanes;
mod nearness;
mod packet;
mod probe;
mod radius;
mod stack;
mod tree;
mod walk;

pub(super) use balls::{Line, WorldProbe};
pub(super) use beam::Beam;
pub(super) use buckets::in_buckets;
pub(super) use build::{Item, Leaves, PARALLEL};
pub(super) use edit::DynamicBvh;
pub(super) use lanes::{Bits, Vectors, WIDTH};
pub(super) use nearness::{Hulls, Nearness, Surroundings};
pub(super) use probe::Probe;
pub(super) use stack::{Stack, prefetch};
pub(super) use tree::{Bvh, Child, MAX_ITEMS};
pub(super) use walk::{Sieve, Watcher};

#[cfg(test)]
mod tests;
