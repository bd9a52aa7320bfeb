//! Axis-aligned boxes: exact ones in f64, and conservative ones in f32 for the trees.

use glam::{DAffine3, DMat3, DVec3, Vec3A};

/// No geometry lies further from its origin, which keeps the f32 slab test from overflowing.
pub(super) const MAX_REACH: f64 = 1e24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(centre: DVec3, half: DVec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).fold(Self::EMPTY, Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The two must overlap.
    pub fn intersection(self, other: Self) -> Self {
        let min = self.min.max(other.min);
        // Rounding may leave a gap between bounds that have no thickness.
        Self { min, max: self.max.min(other.max).max(min) }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn half(&self) -> DVec3 {
        (self.max - self.min) / 2.0
    }

    /// The largest coordinate, whatever its sign.
    pub fn reach(&self) -> f64 {
        self.max.max(-self.min).max_element()
    }

    /// Bit 0, 1 and 2 of a corner's number choose the maximum in x, y and z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select([i & 1 != 0, i & 2 != 0, i & 4 != 0].into(), self.max, self.min))
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// How far the bounds lie from the origin along each axis.
    pub fn gap_from_origin(&self) -> DVec3 {
        self.min.max(-self.max).max(DVec3::ZERO)
    }

    pub fn moved(&self, by: DVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn transformed(&self, by: &DAffine3) -> Self {
        Self::around(by.transform_point3(self.centre()), DMat3::abs(&by.matrix3) * self.half())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Half the surface area, in f64, since a square leaves f32's range long before a length does.
    #[inline]
    pub fn area(&self) -> f64 {
        let size = (self.max - self.min).max(Vec3A::ZERO).as_dvec3();
        size.x * size.y + size.z * (size.x + size.y)
    }

    /// Twice the centre, which sorts the same.
    #[inline]
    pub fn key(&self) -> Vec3A {
        self.min + self.max
    }
}

impl From<Bounds> for Aabb {
    /// Rounds outwards, and past the subnormal numbers next to zero, which some CPUs compute with very slowly.
    fn from(bounds: Bounds) -> Self {
        Self {
            min: bounds.min.as_vec3a().map(|min| min.next_down().min(min - f32::MIN_POSITIVE)),
            max: bounds.max.as_vec3a().map(|max| max.next_up().max(max + f32::MIN_POSITIVE)),
        }
    }
}

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self { min: aabb.min.as_dvec3(), max: aabb.max.as_dvec3() }
    }
}
