//! A ray made ready for the f32 slab test, widened so that it enters every box that the true ray does.
//!
//! The distance to a plane is `plane * scale - shift`. Its errors are of two kinds. Rounding the origin, the
//! shift and the product moves the plane by a few half-ulps of the origin, so the origin is spread by
//! [`WIDEN`] of itself. Rounding the direction, its reciprocal and the result stretches the distance by a
//! few half-ulps, so the scale is shrunk by [`WIDEN`] on the way in and grown by it on the way out.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{BVec3A, Vec3A};

use crate::pick::{Ray, bounds::MAX_REACH};

/// Eight half-ulps, where at most five are lost.
const WIDEN: f32 = 4.0 * f32::EPSILON;
/// No component of a direction is taken as smaller than this, so nothing divides by zero and no NaN arises.
/// The origin is spread by as much as that bends the ray within the tree.
const LEAST_SLOPE: f32 = 1.0 / (1u64 << 42) as f32;

/// The origin is spread by at least this, so that no product is subnormal.
const LEAST_PAD: f32 = 1e-30;

/// The distances to the planes of one axis, for one ray or for eight.
#[derive(Clone, Copy)]
pub(crate) struct Slabs<T> {
    pub enter_scale: T,
    pub enter_shift: T,
    pub leave_scale: T,
    pub leave_shift: T,
}

impl<S: Simd> Slabs<f32x8<S>> {
    /// Narrows the span from `enter` to `leave` to the part between two planes.
    #[inline(always)]
    pub fn narrow(&self, planes: [f32x8<S>; 2], [enter, leave]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        [
            planes[0].mul_sub(self.enter_scale, self.enter_shift).max(enter),
            planes[1].mul_sub(self.leave_scale, self.leave_shift).min(leave),
        ]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub slabs: Slabs<[f32; 3]>,
    /// A bit for each axis along which the ray goes down.
    pub falling: u32,
    /// The probe's distances count from here on the ray, so that they are never negative.
    pub start: f64,
    /// The probe's distance for a `t` of 1, which keeps distances in f32's range under any transform.
    pub unit: f64,
    pub near: f32,
}

impl Probe {
    /// For a tree whose coordinates are within `reach`.
    #[inline(always)]
    pub fn new(ray: &Ray, reach: f32) -> Self {
        Self::scaled(ray, reach, ray.near.min(0.0), ray.direction.abs().max_element())
    }

    /// With the start and the unit given, so that several probes can share them.
    #[inline(always)]
    pub fn scaled(ray: &Ray, reach: f32, start: f64, unit: f64) -> Self {
        let origin = ray.at(start).as_vec3a();
        let direction = (ray.direction * unit.recip()).as_vec3a();
        let falling = direction.cmplt(Vec3A::ZERO);
        let slope = direction.abs().max(Vec3A::splat(LEAST_SLOPE));
        Self::spread([origin; 2], [slope; 2], falling, reach, start, unit).starting_at(ray.near)
    }

    /// One probe that enters every box that any of `rays` does, if they all head into one octant.
    #[inline(always)]
    pub fn around(rays: &[Ray], reach: f32, start: f64, unit: f64) -> Option<Self> {
        let none = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
        let mut origins = none;
        let mut directions = none;
        let mut near = f64::INFINITY;
        for ray in rays {
            let origin = ray.at(start).as_vec3a();
            let direction = (ray.direction * unit.recip()).as_vec3a();
            origins = [origins[0].min(origin), origins[1].max(origin)];
            directions = [directions[0].min(direction), directions[1].max(direction)];
            near = near.min(ray.near);
        }
        let falling = directions[0].cmplt(Vec3A::ZERO);
        let [a, b] = directions.map(|direction| direction.abs().max(Vec3A::splat(LEAST_SLOPE)));
        (falling == directions[1].cmplt(Vec3A::ZERO))
            .then(|| Self::spread(origins, [a.min(b), a.max(b)], falling, reach, start, unit).starting_at(near))
    }

    /// For all rays with origins and absolute slopes in these ranges.
    #[inline(always)]
    fn spread(origins: [Vec3A; 2], slopes: [Vec3A; 2], falling: BVec3A, reach: f32, start: f64, unit: f64) -> Self {
        let size = origins[0].abs().max(origins[1].abs());
        let far_out = size.max_element();
        let pad = size * WIDEN + ((far_out + reach) * (4.0 * LEAST_SLOPE) + LEAST_PAD);
        let (low, high) = if far_out < MAX_REACH as f32 {
            (origins[0] - pad, origins[1] + pad)
        } else {
            (Vec3A::NEG_INFINITY, Vec3A::INFINITY)
        };
        let sign = Vec3A::select(falling, Vec3A::NEG_ONE, Vec3A::ONE);
        let enter = sign * (1.0 - WIDEN) / slopes[1];
        let leave = sign * (1.0 + WIDEN) / slopes[0];
        let slabs = Slabs {
            enter_scale: enter.into(),
            enter_shift: (Vec3A::select(falling, low, high) * enter).into(),
            leave_scale: leave.into(),
            leave_shift: (Vec3A::select(falling, high, low) * leave).into(),
        };
        Self { slabs, falling: falling.bitmask(), start, unit, near: 0.0 }
    }

    #[inline(always)]
    fn starting_at(self, near: f64) -> Self {
        Self { near: self.distance(near).min(f32::MAX), ..self }
    }

    /// The probe's distance for the ray's `t`. Rounding keeps order, so it needs no widening.
    #[inline(always)]
    pub fn distance(&self, t: f64) -> f32 {
        ((t - self.start) * self.unit) as f32
    }

    /// The rows of a node's bounds through which the ray enters and leaves on `axis`.
    #[inline(always)]
    pub fn rows(&self, axis: usize) -> [usize; 2] {
        if self.falling >> axis & 1 == 0 { [axis, axis + 3] } else { [axis + 3, axis] }
    }

    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S, axis: usize) -> Slabs<f32x8<S>> {
        Slabs {
            enter_scale: f32x8::splat(simd, self.slabs.enter_scale[axis]),
            enter_shift: f32x8::splat(simd, self.slabs.enter_shift[axis]),
            leave_scale: f32x8::splat(simd, self.slabs.leave_scale[axis]),
            leave_shift: f32x8::splat(simd, self.slabs.leave_shift[axis]),
        }
    }
}
