//! Questions about a ray. One [search](super::search) serves them all; what differs is what they do with each object's first crossing.

use fearless_simd::dispatch;

use super::{
    options::Query,
    search::{Found, Wanted},
    trace::Trace,
};
use crate::pick::{Hit, ObjectId, Ray, hit::Place, scene::DRAWN_SECTION_SLACK};

impl Query<'_> {
    /// The nearest hit. It allocates nothing.
    pub fn nearest(&self, ray: &Ray) -> Option<Hit> {
        if self.caps.is_some() {
            return self.nearest_where(ray, |_| true);
        }
        dispatch!(self.scene.level, simd => {
            let ray = &ray.read_singly();
            let nearest = self.search_uncapped(simd, ray, Wanted::Nearest)?;
            Some(self.hit(nearest, ray))
        })
    }

    /// Whether the ray hits anything. It stops at the first surface that it finds.
    pub fn any(&self, ray: &Ray) -> bool {
        if self.caps.is_some() {
            return self.search_slowly(ray, Wanted::Any, &mut |_| true, &mut |_| ()).is_some();
        }
        dispatch!(self.scene.level, simd => {
            let ray = Ray { takes_any_hit: true, ..ray.read_singly() };
            self.search_uncapped(simd, &ray, Wanted::Any).is_some()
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
}

/// At one distance the earliest object comes first, then a front, and then the lowest face.
pub(super) fn nearest_first(mut hits: Vec<Hit>) -> Vec<Hit> {
    let rank = |hit: &Hit| (hit.object, !hit.is_front, hit.face);
    hits.sort_unstable_by(|a, b| a.t.total_cmp(&b.t).then_with(|| rank(a).cmp(&rank(b))));
    hits
}
