//! A point on each of two surfaces.

use glam::DVec3;

/// What placing two points and projecting one of them may lose, as a share of their coordinates.
const ROUNDING: f64 = 32.0 * f64::EPSILON;

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub from: DVec3,
    pub to: DVec3,
}

impl Pair {
    pub fn meeting_at(point: DVec3) -> Self {
        Self { from: point, to: point }
    }

    pub fn or_shorter(self, other: Self) -> Self {
        if other.from.distance_squared(other.to) < self.from.distance_squared(self.to) { other } else { self }
    }

    pub fn swapped(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    pub fn length(&self) -> f64 {
        self.from.distance(self.to)
    }

    /// Whether the points are one but for rounding.
    pub fn touches(&self) -> bool {
        self.length() <= ROUNDING * self.from.abs().max_element()
    }
}
