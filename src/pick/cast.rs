//! Ray queries. One search serves them all; what differs is what they do with each object's first hit.

use fearless_simd::{Simd, dispatch};
use glam::DAffine3;

use super::{
    Hit, Object, ObjectId, Ray, Real, Scene, View,
    bounds::{Aabb, Bounds},
    bvh::{Probe, Watcher},
    hit::Contact,
};

/// What a cast did on its way: see [`Scene::trace`].
#[derive(Clone, Debug, Default)]
pub struct Trace {
    hit: Option<Hit>,
    boxes: Vec<[[f64; 3]; 8]>,
    primitives: usize,
    world_from_tree: DAffine3,
}

impl Trace {
    /// The nearest hit.
    pub fn hit(&self) -> Option<Hit> {
        self.hit
    }

    /// The world-space corners of each tree node that was visited. Corners whose positions in the array
    /// differ in one bit share an edge.
    pub fn nodes(&self) -> &[[[f64; 3]; 8]] {
        &self.boxes
    }

    /// How many objects and triangles were tested.
    pub fn primitives(&self) -> usize {
        self.primitives
    }
}

impl Watcher for Trace {
    fn enters(&mut self, aabb: impl FnOnce() -> Aabb) {
        let corners = Bounds::from(aabb()).corners();
        self.boxes.push(corners.map(|corner| self.world_from_tree.transform_point3(corner).into()));
    }

    fn tests(&mut self, count: impl FnOnce() -> usize) {
        self.primitives += count();
    }

    fn space(&mut self, world_from_tree: impl FnOnce() -> DAffine3) {
        self.world_from_tree = world_from_tree();
    }
}

/// One object's first hit, before it is taken to world space.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub id: ObjectId,
    pub object: &'a Object,
    pub contact: Contact,
}

impl Found<'_> {
    #[inline(always)]
    fn into_hit(self, ray: &Ray) -> Hit {
        let Contact { t, face, normal, weights } = self.contact;
        let normal = self.object.world_normal(normal).normalize_or(-ray.direction);
        // Adding zero turns -0 into 0.
        let normal = normal * -normal.dot(ray.direction).signum() + 0.0;
        Hit { object: self.id, t: t + 0.0, point: ray.at(t), normal, face, weights }
    }
}

/// How far a search goes on after a hit.
#[derive(Clone, Copy)]
enum Wanted {
    Nearest,
    Any,
    All,
}

impl Scene {
    /// What is drawn at `pixel`: the nearest hit of [`View::ray`]. A pixel that is not finite shows nothing.
    #[inline]
    pub fn pick<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>) -> Option<Hit> {
        self.cast(&view.ray(pixel).ok()?)
    }

    /// The nearest hit. It allocates nothing.
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        dispatch!(self.level, simd => {
            let nearest = self.search(simd, ray, Wanted::Nearest, &mut (), |_| true, |_| ())?;
            Some(nearest.into_hit(ray))
        })
    }

    /// The nearest hit among the objects that `filter` accepts.
    pub fn cast_filtered(&self, ray: &Ray, mut filter: impl FnMut(ObjectId) -> bool) -> Option<Hit> {
        self.collect(ray, Wanted::Nearest, &mut filter, &mut |_| ())
    }

    /// The first hit on every object along the ray, nearest first.
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.collect(ray, Wanted::All, &mut |_| true, &mut |hit| hits.push(hit));
        hits.sort_unstable_by(|a, b| a.t.total_cmp(&b.t).then(a.object.cmp(&b.object)));
        hits
    }

    /// Whether the ray hits anything. It stops at the first object that it finds.
    pub fn hits_any(&self, ray: &Ray) -> bool {
        self.collect(ray, Wanted::Any, &mut |_| true, &mut |_| ()).is_some()
    }

    /// [`Scene::cast`], with a record of the work that it took.
    pub fn trace(&self, ray: &Ray) -> Trace {
        let mut trace = Trace::default();
        let nearest =
            dispatch!(self.level, simd => self.search(simd, ray, Wanted::Nearest, &mut trace, |_| true, |_| ()));
        Trace { hit: nearest.map(|found| found.into_hit(ray)), ..trace }
    }

    fn collect(
        &self,
        ray: &Ray,
        wanted: Wanted,
        filter: &mut dyn FnMut(ObjectId) -> bool,
        each: &mut dyn FnMut(Hit),
    ) -> Option<Hit> {
        let each = |found: Found| each(found.into_hit(ray));
        let nearest = dispatch!(self.level, simd => self.search(simd, ray, wanted, &mut (), filter, each));
        nearest.map(|found| found.into_hit(ray))
    }

    /// `ray` without what the section plane cuts away.
    #[inline(always)]
    pub(crate) fn sectioned(&self, mut ray: Ray) -> Ray {
        if let Some(plane) = self.section {
            // A face that lies in the plane is kept whole, so the cut allows for rounding: that of f64, or for a
            // pixel's ray that of the GPU. `is_cut` in `object.wgsl` is its twin.
            let (slack, height) = (if ray.solid { 1e-14 } else { 4e-6 }, plane.dot(ray.origin.extend(1.0)));
            let slope = plane.truncate().dot(ray.direction) + slack * plane.truncate().length();
            ray.keep(height + slack * height.abs(), slope);
        }
        ray
    }

    /// Gives `each` the hits that it comes upon, and returns the nearest of them.
    #[inline(always)]
    fn search<'a, S: Simd, W: Watcher>(
        &'a self,
        simd: S,
        ray: &Ray,
        wanted: Wanted,
        watcher: &mut W,
        mut filter: impl FnMut(ObjectId) -> bool,
        mut each: impl FnMut(Found<'a>),
    ) -> Option<Found<'a>> {
        let mut ray = self.sectioned(*ray);
        let mut nearest: Option<Found> = None;
        let mut offer = |ray: &mut Ray, found: Found<'a>| {
            each(found);
            if nearest.is_none_or(|nearest| (found.contact.t, found.id) < (nearest.contact.t, nearest.id)) {
                nearest = Some(found);
            }
            match wanted {
                Wanted::Nearest => ray.far = found.contact.t,
                Wanted::Any => ray.far = f64::NEG_INFINITY,
                Wanted::All => {}
            }
        };
        for &slot in &self.planes {
            watcher.tests(|| 1);
            if let Some((id, object)) = self.at(slot as usize).filter(|&(id, _)| filter(id))
                && let Some(contact) = super::solid::plane(&object.local_ray(&ray))
            {
                offer(&mut ray, Found { id, object, contact });
            }
        }
        self.tree.walk(
            simd,
            &Probe::scaled(&ray, self.tree.reach(), ray.near.min(0.0), 1.0),
            ray.far,
            &self.slots,
            watcher,
            #[inline(always)]
            |leaf, watcher| {
                watcher.tests(|| 1);
                if let Some((id, object)) = self.at(leaf.number).filter(|&(id, _)| filter(id))
                    && let Some(contact) = object.cast(simd, &ray, watcher)
                {
                    offer(&mut ray, Found { id, object, contact });
                }
                ray.far
            },
        );
        nearest
    }
}
