//! A rectangle of whole pixels.

use glam::UVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    /// Its first pixel.
    pub min: UVec2,
    /// One past its last pixel.
    pub max: UVec2,
}

impl Area {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { min: UVec2::ZERO, max: size.into() }
    }

    pub fn size(self) -> UVec2 {
        self.max - self.min
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the two overlap or lie side by side.
    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}
