//! The endless plane y = 0.

use fearless_simd::Simd;
use glam::{DAffine3, DVec3};

use super::interface::{Content, Crossing, Geometry, Group, Piece};
use crate::pick::{Bounds, Cull, Ray, bvh::Watcher};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane;

impl Plane {
    #[inline(always)]
    fn crossing_at(ray: &Ray, t: f64) -> Option<Crossing> {
        let crossing = Crossing { t, face: 0, normal: DVec3::Y, is_front: ray.direction.y <= 0.0, weights: None };
        (ray.spans(t) && t.is_finite()).then_some(crossing)
    }
}

impl Geometry for Plane {
    fn bounds(&self, _: &DAffine3) -> Bounds {
        Bounds::EMPTY
    }

    #[inline(always)]
    fn is_endless(&self) -> bool {
        true
    }

    /// A ray that lies in the plane touches it at once, as one that starts inside a solid does.
    #[inline(always)]
    fn first_crossing<S: Simd>(&self, _: S, ray: &Ray, cull: Cull, _: &mut impl Watcher) -> Option<Crossing> {
        let lies_in_it = ray.origin.y == 0.0 && ray.direction.y == 0.0 && ray.hits_insides;
        let crossing = Self::crossing_at(ray, if lies_in_it { ray.near } else { -ray.origin.y / ray.direction.y })?;
        (crossing.is_front || cull != Cull::Back).then_some(crossing)
    }

    fn crossings(&self, ray: &Ray, each: &mut dyn FnMut(Crossing)) {
        Self::crossing_at(ray, -ray.origin.y / ray.direction.y).into_iter().for_each(each);
    }

    fn open(&self, _: Option<Group>, each: &mut dyn FnMut(Content)) {
        each(Content::Piece(Piece::Plane));
    }
}
