//! One ray's way through a scene: the endless objects, the caps, and then the tree.

use fearless_simd::{Simd, dispatch};

use super::options::Query;
use crate::pick::{
    Cap, Object, ObjectId, Ray,
    bvh::{Child, Line, Watcher, WorldProbe},
    geometry::Crossing,
};

/// A crossing of one object, before it is taken to world space.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub id: ObjectId,
    pub object: &'a Object,
    pub crossing: Crossing,
}

impl<'a> Found<'a> {
    pub fn on_cap(cap: &'a Cap, crossing: Crossing) -> Self {
        Self { id: cap.owner, object: &cap.object, crossing }
    }
}

/// How far a search goes on after a hit.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Nearest,
    Any,
    All,
}

/// How far one ray has got.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    /// The part of it that is still of interest.
    pub ray: Ray,
    pub nearest: Option<Found<'a>>,
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub fn take(&mut self, found: Found<'a>, wanted: Wanted) {
        if self.nearest.is_none_or(|nearest| (found.crossing.t, found.id) < (nearest.crossing.t, nearest.id)) {
            self.nearest = Some(found);
        }
        match wanted {
            Wanted::Nearest => self.ray.far = self.ray.far.min(found.crossing.t),
            Wanted::Any => self.ray.far = f64::NEG_INFINITY,
            Wanted::All => {}
        }
    }
}

impl<'a> Query<'a> {
    /// [`Self::search`] through trait objects, so that the rarer questions share one copy of its code.
    pub(super) fn search_slowly(
        &self,
        ray: &Ray,
        wanted: Wanted,
        filter: &mut dyn FnMut(ObjectId) -> bool,
        each: &mut dyn FnMut(Found<'a>),
    ) -> Option<Found<'a>> {
        dispatch!(self.scene.level, simd => self.search(simd, ray, wanted, &mut (), filter, each))
    }

    /// Gives `each` the first crossings that it comes upon, and returns the nearest of them.
    #[inline(always)]
    pub(super) fn search<S: Simd, W: Watcher>(
        &self,
        simd: S,
        whole_ray: &Ray,
        wanted: Wanted,
        watcher: &mut W,
        mut filter: impl FnMut(ObjectId) -> bool,
        mut each: impl FnMut(Found<'a>),
    ) -> Option<Found<'a>> {
        let mut search = self.search_endless(simd, whole_ray, wanted, watcher, &mut filter, &mut each);
        self.take_cap(&mut search, whole_ray, wanted, &mut filter);
        self.search_tree(simd, search, wanted, watcher, filter, each)
    }

    /// Even a step for caps that is never taken costs a pick in a small scene a tenth of its time.
    #[inline(always)]
    pub(super) fn search_uncapped<S: Simd>(&self, simd: S, ray: &Ray, wanted: Wanted) -> Option<Found<'a>> {
        let search = self.search_endless(simd, ray, wanted, &mut (), |_| true, |_| ());
        self.search_tree(simd, search, wanted, &mut (), |_| true, |_| ())
    }

    /// A search for the nearest hit, of which only the scene's tree is left.
    #[inline(always)]
    pub(super) fn start_search<S: Simd>(&self, simd: S, ray: &Ray) -> Search<'a> {
        let mut search = self.search_endless(simd, ray, Wanted::Nearest, &mut (), |_| true, |_| ());
        self.take_cap(&mut search, ray, Wanted::Nearest, &mut |_| true);
        search
    }

    /// The last part of a search.
    #[inline(always)]
    fn search_tree<S: Simd, W: Watcher>(
        &self,
        simd: S,
        mut search: Search<'a>,
        wanted: Wanted,
        watcher: &mut W,
        mut filter: impl FnMut(ObjectId) -> bool,
        mut each: impl FnMut(Found<'a>),
    ) -> Option<Found<'a>> {
        let scene = self.scene;
        if matches!(wanted, Wanted::Any) && search.nearest.is_some() {
            return search.nearest;
        }
        let tree = &scene.tree;
        let ray = search.ray;
        let mut visit = inlined(
            #[inline(always)]
            |index: usize, watcher: &mut W| {
                watcher.tests(|| 1);
                if let Some((id, object)) = self.accepted(index).filter(|&(id, _)| filter(id))
                    && let Some(crossing) = object.first_crossing(simd, &search.ray, self.cull, watcher)
                {
                    each(Found { id, object, crossing });
                    search.take(Found { id, object, crossing }, wanted);
                }
                search.ray.far
            },
        );
        // With one object or a few, most rays are spared making a probe.
        match tree.start() {
            Some(Child::Leaf(index)) => _ = visit(index, watcher),
            Some(Child::Node(root)) if !Line::new(&ray).misses_all_of(simd, tree, root) => {
                tree.walk(simd, &WorldProbe::new(&ray, tree.reach()), ray.far, &scene.slots, watcher, visit);
            }
            _ => {}
        }
        search.nearest
    }

    /// The first part of a search, over the objects that are in no tree.
    #[inline(always)]
    fn search_endless<S: Simd>(
        &self,
        simd: S,
        whole_ray: &Ray,
        wanted: Wanted,
        watcher: &mut impl Watcher,
        mut filter: impl FnMut(ObjectId) -> bool,
        mut each: impl FnMut(Found<'a>),
    ) -> Search<'a> {
        let mut search = Search { ray: self.scene.sectioned(*whole_ray), nearest: None };
        for index in self.scene.endless() {
            watcher.tests(|| 1);
            let ray = if self.scene.spares(index) { *whole_ray } else { search.ray };
            if let Some((id, object)) = self.accepted(index).filter(|&(id, _)| filter(id))
                && let Some(crossing) = object.first_crossing_if_endless(simd, &ray, self.cull)
            {
                each(Found { id, object, crossing });
                search.take(Found { id, object, crossing }, wanted);
            }
        }
        search
    }

    /// The second part. Those who want all hits add the caps themselves.
    #[inline(always)]
    fn take_cap(
        &self,
        search: &mut Search<'a>,
        whole_ray: &Ray,
        wanted: Wanted,
        filter: &mut dyn FnMut(ObjectId) -> bool,
    ) {
        if self.caps.is_some()
            && !matches!(wanted, Wanted::All)
            && let Some((cap, crossing)) = self.first_cap(*whole_ray, filter)
        {
            // Nothing in the tree comes before the front of a cap.
            search.take(Found::on_cap(cap, crossing), if crossing.is_front { Wanted::Any } else { wanted });
        }
    }
}

/// Lets a closure that is bound to a name carry `#[inline(always)]`, which only an argument may.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}
