//! Eight things at a time: vectors by component, and sets of lanes as bits.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{Mat3, Vec3};

pub(crate) const WIDTH: usize = 8;

/// The positions of the set bits, lowest first.
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let position = self.0.trailing_zeros() as usize;
            self.0 &= self.0 - 1;
            position
        })
    }
}

/// Eight vectors. Whether their products are fused depends on the CPU, so they serve only to discard.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[f32; WIDTH]; 3]) -> Self {
        Self { x: f32x8::load_array_ref(simd, x), y: f32x8::load_array_ref(simd, y), z: f32x8::load_array_ref(simd, z) }
    }

    #[inline(always)]
    pub fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self { x: f32x8::splat(simd, x), y: f32x8::splat(simd, y), z: f32x8::splat(simd, z) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    /// Each vector times the transpose of `matrix`.
    #[inline(always)]
    pub fn dot_columns(self, simd: S, matrix: &Mat3) -> Self {
        Self {
            x: self.dot(Self::splat(simd, matrix.x_axis)),
            y: self.dot(Self::splat(simd, matrix.y_axis)),
            z: self.dot(Self::splat(simd, matrix.z_axis)),
        }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    /// The largest component of each, whatever its sign.
    #[inline(always)]
    pub fn reach(self) -> f32x8<S> {
        self.x.abs().max(self.y.abs()).max(self.z.abs())
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: f32x8<S>) -> Self {
        Self { x: self.x * factors, y: self.y * factors, z: self.z * factors }
    }
}
