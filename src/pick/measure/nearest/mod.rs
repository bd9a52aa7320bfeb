//! The two points at which the surfaces of two objects come nearest.
//!
//! A surface is [smooth](smooth), or a [tree](tree) of triangles, of which segments and points are thin ones.

mod hull;
mod pair;
mod search;
mod smooth;
mod tree;
mod triangle;

use glam::DVec3;
use smooth::Smooth;
use tree::Tree;

use crate::pick::Object;

impl Object {
    /// A point of this surface and one of the other, whose distance is within a millionth of the least. They are equal
    /// if the surfaces touch or cross, and a part that floats inside another is measured to its wall.
    ///
    /// There are none if either object is empty.
    pub fn nearest_points(&self, other: &Object) -> Option<[DVec3; 2]> {
        let pair = match (Smooth::of(self), Smooth::of(other)) {
            (Some(first), Some(second)) => first.nearest_to_smooth(&second),
            (Some(first), None) => search::from_smooth(&first, Tree::new(other)?)?,
            (None, Some(second)) => search::from_smooth(&second, Tree::new(self)?)?.swapped(),
            (None, None) => search::between(Tree::new(self)?, Tree::new(other)?)?,
        };
        Some(if pair.touches() { [pair.from; 2] } else { [pair.from, pair.to] })
    }
}
