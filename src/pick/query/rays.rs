//! Questions about a ray. One search serves them all; what differs is what they do with each object's first crossing.

use fearless_simd::{Simd, dispatch};

use super::{options::Query, trace::Trace};
use crate::pick::{
    Cap, Hit, Object, ObjectId, Ray,
    bvh::{Child, Line, Watcher, WorldProbe},
    geometry::Crossing,
    hit::Place,
    scene::DRAWN_SECTION_SLACK,
};

/// A crossing of one object, before it is taken to world space.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub id: ObjectId,
    pub object: &'a Object,
    pub crossing: Crossing,
}

impl<'a> Found<'a> {
    fn on_cap(cap: &'a Cap, crossing: Crossing) -> Self {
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
    /// The nearest hit. It allocates nothing.
    pub fn nearest(&self, ray: &Ray) -> Option<Hit> {
        dispatch!(self.scene.level, simd => {
            let ray = &ray.read_singly();
            let nearest = self.search(simd, ray, Wanted::Nearest, &mut (), |_| true, |_| ())?;
            Some(self.hit(nearest, ray))
        })
    }

    /// Whether the ray hits anything. It stops at the first surface that it finds.
    pub fn any(&self, ray: &Ray) -> bool {
        dispatch!(self.scene.level, simd => {
            let ray = Ray { takes_any_hit: true, ..ray.read_singly() };
            self.search(simd, &ray, Wanted::Any, &mut (), |_| true, |_| ()).is_some()
        })
    }

    /// The first hit on every object along the ray, nearest first.
    pub fn all(&self, ray: &Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.search_slowly(ray, Wanted::All, &mut |_| true, &mut |found| hits.push(self.hit(found, ray)));
        self.add_caps_to_first_hits(ray, &mut hits);
        nearest_first(hits)
    }

    /// Every place where the ray passes through a surface, nearest first.
    ///
    /// An edge or a vertex that triangles share counts once, so a ray from outside a closed mesh has an even count.
    /// For that, a ray that only grazes a mesh's outline passes just inside it or just outside.
    pub fn crossings(&self, ray: &Ray) -> Vec<Hit> {
        let kept = self.scene.sectioned(*ray);
        let mut hits = Vec::new();
        self.search_slowly(ray, Wanted::All, &mut |_| true, &mut |Found { id, object, .. }| {
            for crossing in object.crossings(if self.scene.spares(id.index()) { ray } else { &kept }) {
                if crossing.is_front || !self.drops_back(object, crossing.face) {
                    hits.push(self.hit(Found { id, object, crossing }, ray));
                }
            }
        });
        self.cap_crossings(ray, |cap, crossing| {
            // A face of the owner that lies in the plane is the same surface as its cap.
            let is_in_plane = |hit: &Hit| (hit.t - crossing.t).abs() <= DRAWN_SECTION_SLACK * crossing.t.abs();
            hits.retain(|hit| !(hit.object == cap.owner && hit.is_front == crossing.is_front && is_in_plane(hit)));
            hits.push(self.hit(Found::on_cap(cap, crossing), ray));
        });
        nearest_first(hits)
    }

    /// A cap takes the place of its owner's first hit, unless that comes before it.
    fn add_caps_to_first_hits(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        self.cap_crossings(ray, |cap, crossing| {
            let on_cap = self.hit(Found::on_cap(cap, crossing), ray);
            match hits.iter_mut().find(|hit| hit.object == cap.owner) {
                Some(own) if crossing.is_front || crossing.t < own.t => *own = on_cap,
                Some(_) => {}
                None => hits.push(on_cap),
            }
        });
    }

    /// [`Query::nearest`], with a record of the work that it took.
    pub fn trace(&self, ray: &Ray) -> Trace {
        let mut trace = Trace::default();
        let nearest =
            dispatch!(self.scene.level, simd => self.search(simd, ray, Wanted::Nearest, &mut trace, |_| true, |_| ()));
        trace.hit = nearest.map(|found| self.hit(found, ray));
        trace
    }

    /// The nearest hit under one more filter, which need not be shared between threads.
    pub(crate) fn nearest_where(&self, ray: &Ray, mut filter: impl FnMut(ObjectId) -> bool) -> Option<Hit> {
        self.search_slowly(ray, Wanted::Nearest, &mut filter, &mut |_| ()).map(|found| self.hit(found, ray))
    }

    /// Takes a crossing of `ray` to world space.
    #[inline(always)]
    pub(super) fn hit(&self, Found { id, object, crossing }: Found, ray: &Ray) -> Hit {
        let mut normal = object.world_normal(crossing.normal);
        // A floor's normal already has length 1, and is spared a root and a division.
        if normal.length_squared() != 1.0 {
            normal = normal.normalize_or(-ray.direction);
        }
        let place = match crossing.weights {
            None => Place::Solid,
            Some(weights) => match object.uv(&crossing) {
                None => Place::Plain { weights },
                Some(uv) => Place::Textured { weights, uv },
            },
        };
        Hit {
            object: id,
            // Adding zero turns -0 into 0.
            t: crossing.t + 0.0,
            point: ray.at(crossing.t),
            normal: normal * -normal.dot(ray.direction).signum() + 0.0,
            face: crossing.face,
            is_front: crossing.is_front,
            place,
            tag: self.scene.tag_at(id.index()),
        }
    }

    /// [`Self::search`] through trait objects, so that the rarer questions share one copy of its code.
    fn search_slowly(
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
    fn search<S: Simd, W: Watcher>(
        &self,
        simd: S,
        whole_ray: &Ray,
        wanted: Wanted,
        watcher: &mut W,
        mut filter: impl FnMut(ObjectId) -> bool,
        mut each: impl FnMut(Found<'a>),
    ) -> Option<Found<'a>> {
        let scene = self.scene;
        let mut search = self.search_endless(simd, whole_ray, wanted, watcher, &mut filter, &mut each);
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

    /// The first part of a search, over the objects that are in no tree, and the caps unless all hits are wanted.
    #[inline(always)]
    pub(super) fn search_endless<S: Simd>(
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
        if self.caps.is_some()
            && !matches!(wanted, Wanted::All)
            && let Some((cap, crossing)) = self.first_cap(*whole_ray, &mut filter)
        {
            // Nothing in the tree comes before the front of a cap.
            search.take(Found::on_cap(cap, crossing), if crossing.is_front { Wanted::Any } else { wanted });
        }
        search
    }
}

/// Lets a closure that is bound to a name carry `#[inline(always)]`, which only an argument may.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}

/// At one distance the earliest object comes first, then a front, and then the lowest face.
pub(super) fn nearest_first(mut hits: Vec<Hit>) -> Vec<Hit> {
    let rank = |hit: &Hit| (hit.object, !hit.is_front, hit.face);
    hits.sort_unstable_by(|a, b| a.t.total_cmp(&b.t).then_with(|| rank(a).cmp(&rank(b))));
    hits
}
