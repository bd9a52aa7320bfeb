//! What convex solids share. A line enters one through one wall and leaves it through another, and the rules for a
//! ray's range, for culling and for starting inside follow from those two.

use glam::DVec3;

use super::interface::Crossing;
use crate::pick::{Cull, Ray};

/// Where a whole line passes through a solid. Either wall may lie behind the ray's origin.
#[derive(Clone, Copy)]
pub(super) struct Walls {
    pub enter: Wall,
    pub leave: Wall,
}

#[derive(Clone, Copy)]
pub(super) struct Wall {
    pub t: f64,
    pub face: u32,
    /// It may have any length and either sign.
    pub normal: DVec3,
}

impl Walls {
    /// A solid's inside counts as a hit at the origin of a ray that starts there, if the ray asks for that.
    #[inline(always)]
    pub fn first_crossing(self, ray: &Ray, cull: Cull) -> Option<Crossing> {
        if ray.spans(self.enter.t) {
            Some(self.enter.crossing(true))
        } else if cull.drops_back(|| false) {
            None
        } else if ray.hits_insides && ray.spans(0.0) && self.enter.t < 0.0 && self.leave.t > 0.0 {
            Some(Wall { t: 0.0, face: 0, normal: DVec3::ZERO }.crossing(false))
        } else {
            ray.spans(self.leave.t).then(|| self.leave.crossing(false))
        }
    }

    pub fn crossings(self, ray: &Ray) -> impl Iterator<Item = Crossing> {
        [self.enter.crossing(true), self.leave.crossing(false)].into_iter().filter(|crossing| ray.spans(crossing.t))
    }
}

impl Wall {
    #[inline(always)]
    fn crossing(self, is_front: bool) -> Crossing {
        Crossing { t: self.t, face: self.face, normal: self.normal, is_front, weights: None }
    }
}
