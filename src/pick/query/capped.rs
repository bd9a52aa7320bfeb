//! How caps take part in the questions about a ray.
//!
//! A ray that comes through the front of a cap has met nothing that is kept. So the cap wins over the faces that lie in
//! the plane, however they are rounded. `cap.wgsl` draws it so.

use super::options::Query;
use crate::pick::{Cap, ObjectId, Ray, geometry::Crossing};

impl<'a> Query<'a> {
    /// Gives `each` the caps that the ray passes through and the query accepts, in any order.
    pub(super) fn cap_crossings(&self, ray: &Ray, mut each: impl FnMut(&'a Cap, Crossing)) {
        let Some(caps) = self.caps else { return };
        caps.crossings(ray, self.cull, &mut |cap, crossing| {
            if self.accepted(cap.owner.index()).is_some() {
                each(cap, crossing);
            }
        });
    }

    /// Of caps that overlap, that of the earliest object wins.
    #[cold]
    #[inline(never)]
    pub(super) fn first_cap(&self, ray: Ray, filter: &mut dyn FnMut(ObjectId) -> bool) -> Option<(&'a Cap, Crossing)> {
        let mut first: Option<(&Cap, Crossing)> = None;
        self.cap_crossings(&ray, |cap, crossing| {
            let is_earlier = first.is_none_or(|(other, its)| (cap.owner, crossing.face) < (other.owner, its.face));
            if is_earlier && filter(cap.owner) {
                first = Some((cap, crossing));
            }
        });
        first
    }
}
