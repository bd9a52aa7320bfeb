//! A ray, and the range of it that counts.

use std::hint::black_box;

use glam::{DVec3, DVec4};

use super::{Error, Real, input};

/// If a squared length is off 1 by less than this, the third term of the series for its root is below f64's precision.
const NEARLY_UNIT: f64 = 1e-6;

/// A ray in world space. Its direction has length 1, so every `t` along it is a world distance.
///
/// A ray from [`Ray::new`] that starts inside a sphere or a box hits it at `t = 0`. A ray from
/// [`View::ray`](super::View::ray) finds what is drawn: the first surface between the near and far planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(crate) origin: DVec3,
    /// Not of unit length once the ray is in an object's space, which keeps `t` the same there.
    pub(crate) direction: DVec3,
    pub(crate) near: f64,
    pub(crate) far: f64,
    /// Whether the inside of a sphere or a box counts as a hit at the origin.
    pub(crate) hits_insides: bool,
    /// Whether a shape may give any crossing in place of the first.
    pub(crate) takes_any_hit: bool,
}

impl Ray {
    /// A ray from `origin` along `direction`, which may have any length.
    ///
    /// # Errors
    /// If a value is not finite, or the direction is zero.
    #[inline]
    pub fn new<T: Real>(origin: impl Into<[T; 3]>, direction: impl Into<[T; 3]>) -> Result<Self, Error> {
        let origin = input::vector(origin.into(), "ray's origin")?;
        let direction = DVec3::from(direction.into().map(Into::into));
        let excess = direction.length_squared() - 1.0;
        let direction = if excess.abs() < NEARLY_UNIT {
            // Most directions are nearly of length 1. For those a series is exact, and spares a root and a division.
            direction - direction * (excess * (0.5 - 0.375 * excess))
        } else {
            normalized(direction)?
        };
        Ok(Self { origin, direction, near: 0.0, far: f64::INFINITY, hits_insides: true, takes_any_hit: false })
    }

    /// The part of this ray from `near` to `far`, both included. `far` may be infinite. It never widens a range.
    ///
    /// # Errors
    /// If either is NaN.
    pub fn within(self, near: f64, far: f64) -> Result<Self, Error> {
        if near.is_nan() || far.is_nan() {
            return Err(Error::NotFinite("ray's range"));
        }
        Ok(Self { near: self.near.max(near), far: self.far.min(far), ..self })
    }

    /// Where the ray starts.
    pub fn origin(&self) -> [f64; 3] {
        self.origin.into()
    }

    /// The direction, of length 1.
    pub fn direction(&self) -> [f64; 3] {
        self.direction.into()
    }

    /// A copy that is read one number at a time. A wider read of a ray that its caller has only just written waits for
    /// all earlier work to finish, and the compiler merges any reads whose addresses it can see.
    #[inline(always)]
    pub(crate) fn read_singly(&self) -> Self {
        let vector = |from: &DVec3| DVec3::new(*black_box(&from.x), *black_box(&from.y), *black_box(&from.z));
        let near = *black_box(&self.near);
        Self { origin: vector(&self.origin), direction: vector(&self.direction), near, ..*self }
    }

    #[inline]
    pub(crate) fn at(&self, t: f64) -> DVec3 {
        self.origin + self.direction * t
    }

    #[inline]
    pub(crate) fn spans(&self, t: f64) -> bool {
        self.near <= t && t <= self.far
    }

    /// Keeps the part where `height + slope * t >= 0`.
    #[inline(always)]
    pub(super) fn keep(&mut self, height: f64, slope: f64) {
        let t = -height / slope;
        if slope > 0.0 && t > self.near {
            self.near = t;
        }
        if slope < 0.0 && t < self.far {
            self.far = t;
        }
        if slope == 0.0 && height < 0.0 {
            self.far = f64::NEG_INFINITY;
        }
    }

    /// Keeps the part on the positive side of `plane`.
    #[inline(always)]
    pub(super) fn cut(&mut self, plane: DVec4) {
        self.keep(plane.dot(self.origin.extend(1.0)), plane.truncate().dot(self.direction));
    }
}

/// Scaled first, so that the squares of a very long or very short vector stay in range.
fn normalized(direction: DVec3) -> Result<DVec3, Error> {
    let direction = input::vector(direction.to_array(), "ray's direction")?;
    let direction = direction / direction.abs().max_element();
    if direction.is_nan() { Err(Error::ZeroVector("ray's direction")) } else { Ok(direction / direction.length()) }
}
