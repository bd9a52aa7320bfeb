//! How near to a point the boxes of a tree can come, in f32, under any transform.
//!
//! No point of a convex hull is nearer than the plane that touches the hull, and is square to any one direction. The
//! direction that is taken leads to a point of the hull that is near in its own space. For a box whose space is not
//! stretched, that gives the very distance.
//!
//! Coordinates are first taken relative to an anchor near the point, so the errors are shares of what is left of them:
//! one half-ulp each for that, the matrix and the translation, three for the direction's length, and three for each of
//! the two products. [`PAD`] covers those twelve.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{DAffine3, DVec3, DVec4, Mat3, Vec3, Vec4};

use super::{lanes::Vectors, stack::Sifted, tree::Node, walk::Sieve};

/// Sixteen half-ulps.
const PAD: f32 = 8.0 * f32::EPSILON;
/// The same for the f64 that the translation is worked out in.
const EXACT_PAD: f64 = 8.0 * f64::EPSILON;
/// A tree is taken to reach at least this far, so that the matrix stays within f32's range.
const LEAST_REACH: f64 = 1e-30;

/// A space as it lies around the point that is searched from.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    /// To world units, with the point as the origin.
    pub measured_from_local: DAffine3,
    /// Only what is on the positive side of this plane of the measured space counts.
    pub section: Option<DVec4>,
}

/// Eight convex hulls, relative to [`Nearness::anchor`].
pub(crate) trait Hulls<S: Simd> {
    /// A point of each, the nearer to the anchor the better.
    fn point(&self, simd: S) -> Vectors<S>;

    /// The least dot product of each one's points with a direction.
    fn lowest_along(&self, direction: Vectors<S>) -> f32x8<S>;

    /// The largest coordinate of each, whatever its sign.
    fn reach(&self) -> f32x8<S>;
}

/// Its lengths are in a unit that no distance in the tree is much above, so that no square overflows.
pub(crate) struct Nearness {
    /// The point, or the nearest to it that is within the tree's reach, in the tree's space.
    pub anchor: Vec3,
    matrix: Mat3,
    translation: Vec3,
    /// With a normal of length 1.
    section: Option<Vec4>,
    pad_for_reach: f32,
    pad: f32,
    unit: f64,
}

impl Nearness {
    /// For a tree whose coordinates are within `reach`.
    pub fn new(&Surroundings { measured_from_local, section }: &Surroundings, reach: f32) -> Self {
        let matrix = measured_from_local.matrix3;
        let reach = f64::from(reach).max(LEAST_REACH);
        // Any anchor gives true bounds, so it does no harm if the matrix has no inverse.
        let point = measured_from_local.inverse().translation;
        let anchor = point.map(|coordinate| coordinate.max(-reach).min(reach)).as_vec3();
        let translation = measured_from_local.transform_point3(anchor.as_dvec3());

        let stretch = (matrix.abs() * DVec3::ONE).element_sum();
        let unit = stretch * reach + translation.abs().element_sum();
        let translation = (translation / unit).as_vec3();
        let in_units = |plane: DVec4| (plane.with_w(plane.w / unit) / plane.truncate().length()).as_vec4();
        Self {
            anchor,
            matrix: (matrix / unit).as_mat3(),
            translation,
            section: section.map(in_units),
            pad_for_reach: (stretch / unit) as f32 * PAD,
            pad: translation.abs().element_sum() * PAD + EXACT_PAD as f32,
            unit,
        }
    }

    /// The hulls that may come within `far`, on the side that the section keeps. A NaN keeps its hull.
    #[inline(always)]
    pub fn sift_hulls<S: Simd>(&self, simd: S, hulls: &impl Hulls<S>, far: f32) -> Sifted {
        let pad = hulls.reach().mul_add(self.pad_for_reach, self.pad);
        let towards = hulls.point(simd).dot_columns(simd, &self.matrix.transpose());
        let towards = towards + Vectors::splat(simd, self.translation);
        let direction = towards * (towards.dot(towards) + f32::MIN_POSITIVE).sqrt().recip();
        let distances = (self.lowest_along(simd, hulls, direction) - pad).max_precise(0.0).abs();

        let mut dropped = distances.simd_gt(far);
        if let Some(plane) = self.section {
            let depths = self.lowest_along(simd, hulls, Vectors::splat(simd, -plane.truncate()));
            dropped |= (depths - pad).simd_gt(plane.w);
        }
        Sifted { lanes: !dropped.to_bitmask(), distances: distances.to_array() }
    }

    /// The same as [`Hulls::lowest_along`], in the measured space.
    #[inline(always)]
    fn lowest_along<S: Simd>(&self, simd: S, hulls: &impl Hulls<S>, direction: Vectors<S>) -> f32x8<S> {
        let at_anchor = direction.dot(Vectors::splat(simd, self.translation));
        at_anchor + hulls.lowest_along(direction.dot_columns(simd, &self.matrix))
    }
}

impl Sieve for Nearness {
    #[inline(always)]
    fn distance(&self, t: f64) -> f32 {
        // The minimum stands in for a NaN, from a point near the end of f64's range.
        ((t / self.unit) as f32).min(f32::INFINITY)
    }

    #[inline(always)]
    fn sift<S: Simd>(&self, simd: S, node: &Node, far: f32) -> Sifted {
        let anchor = Vectors::splat(simd, self.anchor);
        let [min, max] = &node.bounds;
        let boxes = Boxes { min: Vectors::load(simd, min) - anchor, max: Vectors::load(simd, max) - anchor };
        self.sift_hulls(simd, &boxes, far)
    }
}

struct Boxes<S: Simd> {
    min: Vectors<S>,
    max: Vectors<S>,
}

impl<S: Simd> Hulls<S> for Boxes<S> {
    #[inline(always)]
    fn point(&self, simd: S) -> Vectors<S> {
        Vectors::splat(simd, Vec3::ZERO).max(self.min).min(self.max)
    }

    #[inline(always)]
    fn lowest_along(&self, Vectors { x, y, z }: Vectors<S>) -> f32x8<S> {
        let Self { min, max } = self;
        (x * min.x).min(x * max.x) + (y * min.y).min(y * max.y) + (z * min.z).min(z * max.z)
    }

    #[inline(always)]
    fn reach(&self) -> f32x8<S> {
        self.min.reach().max(self.max.reach())
    }
}
