//! What convex solids share. A line enters one through one wall and leaves it through another, and the rules for a
//! ray's range, for culling and for starting inside follow from those two.

use glam::DVec3;

use super::interface::Crossing;
use crate::pick::{Cull, Ray};

/// Where a whole line passes through a solid. Either end may lie behind the ray's origin.
pub(super) struct Chord<F: Fn(End) -> Wall> {
    pub enter: f64,
    pub leave: f64,
    /// A pick asks it only about the end that is hit, and so is spared the work for the other.
    pub wall_at: F,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Enter,
    Leave,
}

pub(super) struct Wall {
    pub face: u32,
    /// It may have any length and either sign.
    pub normal: DVec3,
}

impl<F: Fn(End) -> Wall> Chord<F> {
    /// A solid's inside counts as a hit at the origin of a ray that starts there, if the ray asks for that.
    #[inline(always)]
    pub fn first_crossing(&self, ray: &Ray, cull: Cull) -> Option<Crossing> {
        if ray.spans(self.enter) {
            Some(self.crossing(End::Enter))
        } else if cull == Cull::Back {
            None
        } else if ray.hits_insides && ray.spans(0.0) && self.enter < 0.0 && self.leave > 0.0 {
            Some(Crossing { t: 0.0, face: 0, normal: DVec3::ZERO, is_front: false, weights: None })
        } else if ray.spans(self.leave) {
            Some(self.crossing(End::Leave))
        } else {
            None
        }
    }

    pub fn crossings(&self, ray: &Ray) -> impl Iterator<Item = Crossing> {
        [End::Enter, End::Leave].into_iter().map(|end| self.crossing(end)).filter(|crossing| ray.spans(crossing.t))
    }

    #[inline(always)]
    fn crossing(&self, end: End) -> Crossing {
        let Wall { face, normal } = (self.wall_at)(end);
        let t = if end == End::Enter { self.enter } else { self.leave };
        Crossing { t, face, normal, is_front: end == End::Enter, weights: None }
    }
}
