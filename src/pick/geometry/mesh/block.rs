//! The leaves of a mesh's tree: up to eight triangles side by side.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{DVec3, Vec3A};

use crate::pick::{
    bounds::Aabb,
    bvh::{Hulls, Nearness, Vectors, WIDTH},
};

/// A triangle's corners, relative to its island's pivot.
pub(super) type Corners = [[f32; 3]; 3];

/// The corners in a lane that is spare, or whose triangle has no area now. They fail every test.
const NO_CORNERS: Corners = [[f32::NAN; 3]; 3];

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Block {
    /// Indexed by corner, axis and lane.
    pub corners: [[[f32; WIDTH]; 3]; 3],
    /// The triangle in each lane. The last one fills the spare lanes too.
    pub numbers: [u32; WIDTH],
}

impl Block {
    /// It takes from one to eight different triangles, which have an area.
    pub fn new(triangles: impl Iterator<Item = (u32, Corners)>) -> Self {
        let mut block = Self { corners: [[[f32::NAN; WIDTH]; 3]; 3], numbers: [0; WIDTH] };
        for (lane, (number, corners)) in triangles.enumerate() {
            block.numbers[lane..].fill(number);
            block.set(lane, corners);
        }
        block
    }

    /// Follows its triangles' corners to new places, and returns their box.
    #[inline(always)]
    pub fn refit<S: Simd>(&mut self, simd: S, corners_of: &impl Fn(u32) -> Corners) -> Aabb {
        for lane in 0..WIDTH {
            self.set(lane, corners_of(self.numbers[lane]));
        }
        let [a, b, c] = &self.corners;
        let (a, b, c) = (Vectors::load(simd, a), Vectors::load(simd, b), Vectors::load(simd, c));
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let min = Vec3A::new(min.x.reduce_min(), min.y.reduce_min(), min.z.reduce_min());
        let max = Vec3A::new(max.x.reduce_max(), max.y.reduce_max(), max.z.reduce_max());

        let mut has_area = [false; WIDTH];
        for (lane, has_area) in has_area.iter_mut().enumerate() {
            *has_area = spans_area([self.corner(0, lane), self.corner(1, lane), self.corner(2, lane)]);
        }
        for (lane, has_area) in has_area.into_iter().enumerate() {
            let is_spare = lane > 0 && self.numbers[lane] == self.numbers[lane - 1];
            if is_spare || !has_area {
                self.set(lane, NO_CORNERS);
            }
        }
        Aabb { min, max }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, corners: Corners) {
        for (rows, corner) in self.corners.iter_mut().zip(&corners) {
            [rows[0][lane], rows[1][lane], rows[2][lane]] = *corner;
        }
    }

    /// The lanes that have a triangle with an area.
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        (0..WIDTH).filter(|&lane| !self.corners[0][0][lane].is_nan())
    }

    /// The same as bits.
    #[inline(always)]
    pub fn filled<S: Simd>(&self, simd: S) -> u64 {
        let first = f32x8::load_array_ref(simd, &self.corners[0][0]);
        first.simd_eq(first).to_bitmask()
    }

    #[inline(always)]
    pub fn corner(&self, corner: usize, lane: usize) -> DVec3 {
        let [x, y, z] = &self.corners[corner];
        DVec3::new(x[lane].into(), y[lane].into(), z[lane].into())
    }

    /// Its triangles as [`Nearness`] measures them.
    #[inline(always)]
    pub fn hulls<S: Simd>(&self, simd: S, nearness: &Nearness) -> impl Hulls<S> {
        let anchor = Vectors::splat(simd, nearness.anchor);
        let [a, b, c] = &self.corners;
        Triangles([Vectors::load(simd, a) - anchor, Vectors::load(simd, b) - anchor, Vectors::load(simd, c) - anchor])
    }
}

struct Triangles<S: Simd>([Vectors<S>; 3]);

impl<S: Simd> Hulls<S> for Triangles<S> {
    #[inline(always)]
    fn point(&self, simd: S) -> Vectors<S> {
        let [a, b, c] = self.0;
        (a + b + c) * f32x8::splat(simd, 1.0 / 3.0)
    }

    #[inline(always)]
    fn lowest_along(&self, direction: Vectors<S>) -> f32x8<S> {
        let [a, b, c] = self.0;
        direction.dot(a).min(direction.dot(b)).min(direction.dot(c))
    }

    #[inline(always)]
    fn reach(&self) -> f32x8<S> {
        let [a, b, c] = self.0;
        a.reach().max(b.reach()).max(c.reach())
    }
}

#[inline]
pub(super) fn has_area([a, b, c]: Corners) -> bool {
    let exact = |[x, y, z]: [f32; 3]| DVec3::new(x.into(), y.into(), z.into());
    spans_area([exact(a), exact(b), exact(c)])
}

#[inline(always)]
fn spans_area([a, b, c]: [DVec3; 3]) -> bool {
    let normal = (b - a).cross(c - a);
    (normal.x != 0.0) | (normal.y != 0.0) | (normal.z != 0.0)
}

#[inline]
pub(super) fn bounds_of(corners: Corners) -> Aabb {
    let [a, b, c] = corners.map(Vec3A::from);
    Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
}
