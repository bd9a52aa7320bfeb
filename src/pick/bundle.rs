//! Neighbouring rays, such as those of a tile of pixels, stored by component.
//!
//! A loop over them that calls a single ray's own functions is compiled to vector instructions. Rust never reorders or
//! fuses arithmetic, so each lane has the very bits of the single pick.

use std::ops::Range;

use glam::DVec3;

use super::Ray;

/// The side of a tile.
pub(crate) const ROW: usize = 8;
pub(crate) const RAYS: usize = ROW * ROW;
/// A bit for each.
pub(crate) const ALL_RAYS: u64 = u64::MAX;

/// How the rays of a bundle lie.
#[derive(Clone, Copy)]
pub(crate) enum Layout {
    Tile,
    Row,
}

impl Layout {
    /// About how much larger across the beam around them is than a tile's. A row that runs aslant fills little of its own.
    pub fn beam_area(self) -> f64 {
        match self {
            Self::Tile => 1.0,
            Self::Row => 16.0,
        }
    }
}

/// A `t` for each ray of a bundle. It is NaN for a miss, which fails every comparison and takes no branch.
pub(crate) type Distances = [f64; RAYS];

#[repr(C, align(64))]
pub(crate) struct Bundle {
    /// Both are indexed by axis and ray.
    pub origins: [[f64; RAYS]; 3],
    pub directions: [[f64; RAYS]; 3],
    pub near: [f64; RAYS],
    pub far: [f64; RAYS],
}

impl Bundle {
    pub const ZERO: Self =
        Self { origins: [[0.0; RAYS]; 3], directions: [[0.0; RAYS]; 3], near: [0.0; RAYS], far: [0.0; RAYS] };

    #[inline(always)]
    pub fn ray(&self, index: usize) -> Ray {
        let vector = |[x, y, z]: &[[f64; RAYS]; 3]| DVec3::new(x[index], y[index], z[index]);
        Ray {
            origin: vector(&self.origins),
            direction: vector(&self.directions),
            near: self.near[index],
            far: self.far[index],
            hits_insides: false,
            takes_any_hit: false,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, ray: Ray) {
        let store = |[x, y, z]: &mut [[f64; RAYS]; 3], vector: DVec3| [x[index], y[index], z[index]] = vector.into();
        store(&mut self.origins, ray.origin);
        store(&mut self.directions, ray.direction);
        self.near[index] = ray.near;
        self.far[index] = ray.far;
    }

    /// Sets each ray in the [span](span_of) of the `chosen`.
    #[inline(always)]
    pub fn fill(&mut self, chosen: u64, ray_at: impl Fn(usize) -> Ray) {
        for index in span_of(chosen) {
            self.set(index, ray_at(index));
        }
    }
}

/// The rows from the first to the last that has a ray whose bit is set.
#[inline(always)]
pub(crate) fn rows_of(chosen: u64) -> Range<usize> {
    chosen.trailing_zeros() as usize / ROW..ROW - chosen.leading_zeros() as usize / ROW
}

/// The indices of all the rays in those rows.
#[inline(always)]
pub(crate) fn span_of(chosen: u64) -> Range<usize> {
    let rows = rows_of(chosen);
    rows.start * ROW..rows.end * ROW
}
