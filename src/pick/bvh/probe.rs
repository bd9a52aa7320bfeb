//! A ray made ready for the f32 slab test, widened so that it enters every box that the true ray does.
//!
//! The distance to a plane is `plane * scale - shift`. Its errors are of two kinds. Rounding the origin, the
//! shift and the product moves the plane by a few half-ulps of the origin, so the origin is spread by
//! [`WIDEN`] of itself. Rounding the direction, its reciprocal and the result stretches the distance by a
//! few half-ulps, so the scale is shrunk by [`WIDEN`] on the way in and grown by it on the way out.

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::{BVec3A, Vec3A};

use super::{stack::Sifted, tree::Node, walk::Sieve};
use crate::pick::{Ray, bounds::MAX_REACH};

/// Eight half-ulps, where at most six are lost.
pub(super) const WIDEN: f32 = 4.0 * f32::EPSILON;
/// No component of a direction is taken as smaller than this, so nothing divides by zero and no NaN arises.
/// The origin is spread by as much as that bends the ray within the tree.
pub(super) const LEAST_SLOPE: f32 = 1.0 / (1u64 << 42) as f32;
/// The origin is spread by at least this, so that no product is subnormal.
const LEAST_PAD: f32 = 1e-30;
/// An origin that is further out is moved in to here, and spread without end.
pub(super) const FURTHEST: f32 = MAX_REACH as f32;

/// One ray, or a beam that holds many.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    enter: Planes,
    leave: Planes,
    /// A bit for each axis along which it goes down.
    falling: u32,
    scale: Scale,
    near: f32,
}

/// What gives the distance to a plane across each axis.
#[derive(Clone, Copy)]
struct Planes {
    scale: [f32; 3],
    shift: [f32; 3],
}

/// How a probe's distances follow from a ray's `t`.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// They count from here, so that they are never negative.
    pub start: f64,
    /// The distance for a `t` of 1, which keeps them in f32's range under any transform.
    pub unit: f64,
}

/// The rays that head into one octant, with origins and absolute slopes in these ranges.
pub(super) struct Beam {
    pub origins: [Vec3A; 2],
    pub slopes: [Vec3A; 2],
    pub falling: BVec3A,
    pub near: f64,
}

impl Scale {
    /// Adding zero turns -0 into 0.
    #[inline(always)]
    pub fn distance(self, t: f64) -> f32 {
        ((t - self.start) * self.unit) as f32 + 0.0
    }
}

impl Beam {
    /// How far the origins are spread, for a tree whose coordinates are within `reach`.
    #[inline(always)]
    pub fn pad(&self, reach: f32) -> Vec3A {
        let size = self.origins[0].abs().max(self.origins[1].abs());
        let far_out = size.max_element();
        let bend = if far_out < FURTHEST { (far_out + reach) * (4.0 * LEAST_SLOPE) } else { f32::INFINITY };
        size * WIDEN + (bend + LEAST_PAD)
    }
}

impl Probe {
    /// For a tree whose coordinates are within `reach`.
    #[inline(always)]
    pub fn new(ray: &Ray, reach: f32) -> Self {
        Self::with_unit(ray, reach, ray.direction.abs().max_element())
    }

    /// `unit` is within a factor of two of the direction's largest component.
    #[inline(always)]
    pub(super) fn with_unit(ray: &Ray, reach: f32, unit: f64) -> Self {
        let scale = Scale { start: if ray.near < 0.0 { ray.near } else { 0.0 }, unit };
        let origin = ray.at(scale.start).as_vec3a().min(Vec3A::splat(FURTHEST)).max(Vec3A::splat(-FURTHEST));
        let direction = (ray.direction * unit.recip()).as_vec3a();
        let slope = direction.abs().max(Vec3A::splat(LEAST_SLOPE));
        let falling = direction.cmplt(Vec3A::ZERO);
        Self::of_beam(&Beam { origins: [origin; 2], slopes: [slope; 2], falling, near: ray.near }, scale, reach)
    }

    /// It enters every box that any ray of the beam does.
    #[inline(always)]
    pub(super) fn of_beam(beam: &Beam, scale: Scale, reach: f32) -> Self {
        let pad = beam.pad(reach);
        let low = beam.origins[0] - pad;
        let high = beam.origins[1] + pad;
        let sign = Vec3A::select(beam.falling, Vec3A::NEG_ONE, Vec3A::ONE);
        let planes = |origin: Vec3A, scale: Vec3A| Planes { scale: scale.into(), shift: (origin * scale).into() };
        Self {
            enter: planes(Vec3A::select(beam.falling, low, high), sign * (1.0 - WIDEN) / beam.slopes[1]),
            leave: planes(Vec3A::select(beam.falling, high, low), sign * (1.0 + WIDEN) / beam.slopes[0]),
            falling: beam.falling.bitmask(),
            scale,
            near: scale.distance(beam.near).min(f32::MAX),
        }
    }
}

impl Planes {
    /// The distances as integers, which are quicker to compare. Only two negative ones sort wrongly, and either
    /// loses to `near`, which is never negative.
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, node: &Node, side: usize, axis: usize) -> i32x8<S> {
        let planes = f32x8::load_array_ref(simd, &node.bounds[side][axis]);
        planes.mul_sub(self.scale[axis], self.shift[axis]).bitcast()
    }
}

impl Sieve for Probe {
    #[inline(always)]
    fn distance(&self, t: f64) -> f32 {
        self.scale.distance(t)
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, node: &Node, far: f32) -> Sifted {
        let mut enter: i32x8<S> = f32x8::splat(simd, self.near).bitcast();
        let mut leave: i32x8<S> = f32x8::splat(simd, far).bitcast();
        for axis in 0..3 {
            let first_side = (self.falling >> axis & 1) as usize;
            enter = enter.max(self.enter.distances(simd, node, first_side, axis));
            leave = leave.min(self.leave.distances(simd, node, 1 - first_side, axis));
        }
        let distances: f32x8<S> = enter.bitcast();
        Sifted { lanes: !enter.simd_gt(leave).to_bitmask(), distances: distances.to_array() }
    }
}
