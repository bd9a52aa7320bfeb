//! Rays of a list that lie side by side, as those of a camera's row or a scanner's sweep do. They share one walk of each
//! tree, like the pixels of an image, and get the answers of the single pick.

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::{
    options::Query,
    search::{Found, Search, Wanted},
};
use crate::pick::{
    Bounds, Hit, Object, ObjectId, Ray,
    bundle::{ALL_RAYS, Bundle, Layout, RAYS},
    bvh::Bits,
};

/// From one neighbour to the next, the direction changes by no more than this, and the origin by this share of the scene.
const LONGEST_STEP: f64 = 1.0 / 200.0;

/// Whether rays are worth casting together, in a scene within `bounds`.
pub(super) fn are_neighbours(rays: &[Ray; RAYS], bounds: Bounds) -> bool {
    let longest_shift = LONGEST_STEP * (bounds.max - bounds.min).max_element();
    rays.array_windows().all(|[ray, next]| {
        ray.direction.distance_squared(next.direction) <= LONGEST_STEP.powi(2)
            && ray.origin.distance_squared(next.origin) <= longest_shift.powi(2)
    })
}

impl<'a> Query<'a> {
    /// Sets the hit of each ray that has one.
    #[inline(always)]
    pub(super) fn cast_neighbours<S: Simd>(&self, simd: S, rays: &[Ray; RAYS], hits: &mut [Option<Hit>]) {
        let mut searches = ArrayVec::<Search, RAYS>::new();
        for ray in rays {
            searches.push(self.start_search(simd, ray));
        }
        let mut bundle = Bundle::ZERO;
        bundle.fill(ALL_RAYS, |index| searches[index].ray);
        self.scene.tree.walk_together(
            simd,
            &mut bundle,
            ALL_RAYS,
            &self.scene.slots,
            #[inline(always)]
            |slot, entering, bundle| {
                if let Some((id, object)) = self.accepted(slot) {
                    self.meet_together(simd, id, object, bundle, entering, &mut searches);
                    Bits(entering).for_each(|index| bundle.far[index] = searches[index].ray.far);
                }
            },
        );
        for ((search, ray), hit) in searches.iter().zip(rays).zip(hits) {
            if let Some(found) = search.nearest {
                *hit = Some(self.hit(found, ray));
            }
        }
    }

    /// Gives the searches of the `entering` rays their first crossings of one object.
    #[inline(always)]
    fn meet_together<S: Simd>(
        &self,
        simd: S,
        id: ObjectId,
        object: &'a Object,
        rays: &Bundle,
        entering: u64,
        searches: &mut [Search<'a>],
    ) {
        if let Some(mesh) = object.regular_mesh() {
            let mut local_rays = Bundle::ZERO;
            object.set_local_rays(rays, entering, &mut local_rays);
            if let Some(island) = mesh.island_for_packet(&local_rays, entering, Layout::Row) {
                return mesh.cast_together(
                    simd,
                    island,
                    &mut local_rays,
                    entering,
                    self.cull,
                    #[inline(always)]
                    |index, crossing| take_in_any_order(&mut searches[index], Found { id, object, crossing }),
                );
            }
        }
        for index in Bits(entering) {
            if let Some(crossing) = object.first_crossing(simd, &searches[index].ray, self.cull, &mut ()) {
                searches[index].take(Found { id, object, crossing }, Wanted::Nearest);
            }
        }
    }
}

/// A packet gives each crossing that is no further than the last, so a mesh's own ties are settled here.
#[inline(always)]
fn take_in_any_order<'a>(search: &mut Search<'a>, found: Found<'a>) {
    let is_own_and_later =
        |old: Found| std::ptr::eq(old.object, found.object) && found.crossing.is_before(&old.crossing);
    if search.nearest.is_some_and(is_own_and_later) {
        search.nearest = None;
    }
    search.take(found, Wanted::Nearest);
}
