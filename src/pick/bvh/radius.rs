//! The radius of the ball that holds a leaf, as a node stores it. `balls.rs` derives its padding.

use glam::DVec3;

use crate::pick::bounds::{Aabb, Bounds};

/// Ten half-ulps.
pub(super) const PAD: f32 = 5.0 * f32::EPSILON;

/// The upper half of an f32, which is all that a node has room for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Radius(pub u16);

impl Radius {
    /// That of a child that has only its box.
    pub const ENDLESS: Self = Self((f32::INFINITY.to_bits() >> 16) as u16);

    /// `reach_from` tells how far from a point the contents of `aabb` extend.
    pub fn within(aabb: Aabb, reach_from: impl FnOnce(DVec3) -> f64) -> Self {
        let centre = Bounds::from(aabb).centre();
        let exact = reach_from(centre);
        let padded = (exact + (exact + centre.abs().max_element()) * f64::from(PAD)) as f32;
        // Adding one rounds up. `min` turns a NaN into the largest f32, which then rounds up to infinity.
        Self((padded.min(f32::MAX).to_bits() >> 16) as u16 + 1)
    }
}
