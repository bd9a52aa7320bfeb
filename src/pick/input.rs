//! How plain arrays become checked f64 vectors and matrices.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};

use super::Error;

/// Inverting an affine matrix in f32 may leave its last row off by this much.
const LAST_ROW_ROUNDING: f64 = 1e-5;

mod sealed {
    pub trait Real {}

    pub trait Matrix {
        fn to_columns(&self) -> [f64; 16];
    }
}

/// `f32` or `f64`.
pub trait Real: sealed::Real + Copy + Into<f64> + Sync {}
impl Real for f32 {}
impl Real for f64 {}
impl sealed::Real for f32 {}
impl sealed::Real for f64 {}

/// A column-major 4×4 matrix of `f32` or `f64`: `[T; 16]`, `[[T; 4]; 4]`, or a reference to either.
///
/// From glam pass `&matrix.to_cols_array()`, and from nalgebra `&matrix.data.0`.
pub trait Matrix: sealed::Matrix {}
impl<T: Real> Matrix for [T; 16] {}
impl<T: Real> Matrix for [[T; 4]; 4] {}
impl<M: Matrix> Matrix for &M {}

impl<T: Real> sealed::Matrix for [T; 16] {
    fn to_columns(&self) -> [f64; 16] {
        self.map(Into::into)
    }
}

impl<T: Real> sealed::Matrix for [[T; 4]; 4] {
    fn to_columns(&self) -> [f64; 16] {
        std::array::from_fn(|i| self[i / 4][i % 4].into())
    }
}

impl<M: Matrix> sealed::Matrix for &M {
    fn to_columns(&self) -> [f64; 16] {
        M::to_columns(self)
    }
}

#[inline]
pub(super) fn pixel<T: Real>(value: impl Into<[T; 2]>) -> DVec2 {
    value.into().map(Into::into).into()
}

#[inline]
pub(super) fn point<T: Real>(value: impl Into<[T; 3]>) -> DVec3 {
    value.into().map(Into::into).into()
}

#[inline]
pub(super) fn vector(value: [impl Real; 3], what: &'static str) -> Result<DVec3, Error> {
    let value = DVec3::from(value.map(Into::into));
    if value.is_finite() { Ok(value) } else { Err(Error::NotFinite(what)) }
}

pub(super) fn matrix(value: &impl Matrix, what: &'static str) -> Result<DMat4, Error> {
    let value = DMat4::from_cols_array(&value.to_columns());
    if value.is_finite() { Ok(value) } else { Err(Error::NotFinite(what)) }
}

pub(super) fn affine(value: &impl Matrix, what: &'static str) -> Result<DAffine3, Error> {
    let value = matrix(value, what)?;
    if value.row(3).abs_diff_eq(DVec4::W, LAST_ROW_ROUNDING) {
        Ok(DAffine3::from_mat4(value))
    } else {
        Err(Error::NotAffine(what))
    }
}
