//! A closed range of distances along a pixel's ray.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub near: f64,
    pub far: f64,
}

impl Interval {
    pub const EMPTY: Self = Self { near: f64::INFINITY, far: f64::NEG_INFINITY };
    pub const ALL: Self = Self { near: f64::NEG_INFINITY, far: f64::INFINITY };

    pub fn at(distance: f64) -> Self {
        Self { near: distance, far: distance }
    }

    /// The smallest interval that holds all of `distances`.
    pub fn of(distances: impl IntoIterator<Item = f64>) -> Self {
        distances.into_iter().map(Self::at).fold(Self::EMPTY, Self::hull)
    }

    /// The smallest interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { near: self.near.min(other.near), far: self.far.max(other.far) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { near: self.near.max(other.near), far: self.far.min(other.far) }
    }

    /// Moves each end outwards by `margin`, or inwards if that is negative.
    pub fn widened(self, margin: f64) -> Self {
        Self { near: self.near - margin, far: self.far + margin }
    }

    /// Moves each end outwards by `share` of its own size, or inwards if that is negative.
    pub fn widened_by_share(self, share: f64) -> Self {
        Self { near: self.near * (1.0 - share * self.near.signum()), far: self.far * (1.0 + share * self.far.signum()) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self::of([self.near * factor, self.far * factor])
    }

    pub fn contains(self, distance: f64) -> bool {
        self.near <= distance && distance <= self.far
    }

    pub fn encloses(self, other: Self) -> bool {
        self.near <= other.near && other.far <= self.far
    }

    /// Each end is compared, so that an empty interval, or one with a NaN, overlaps nothing.
    pub fn overlaps(self, other: Self) -> bool {
        self.near <= self.far && other.near <= other.far && self.near <= other.far && other.near <= self.far
    }
}
