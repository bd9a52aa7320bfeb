//! All the caps of a scene, and where a ray meets them.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, dispatch};
use glam::{DVec3, DVec4};
use rayon::prelude::*;

use super::cap::Cap;
use crate::pick::{
    Cull, Object, ObjectId, Ray,
    bvh::{DynamicBvh, Item, WorldProbe},
    geometry::Crossing,
};

pub(crate) struct Caps {
    /// The section. Its normal has length 1.
    plane: DVec4,
    /// In the order of their owners' ids, which is that in which they win where they overlap.
    all: Vec<Cap>,
    tree: DynamicBvh,
    level: Level,
}

impl Caps {
    /// `objects` must hold all that `plane` cuts. Its normal has length 1.
    pub(in crate::pick) fn new(plane: DVec4, mut objects: Vec<(ObjectId, &Object)>, level: Level) -> Self {
        objects.sort_unstable_by_key(|&(id, _)| id);
        let all: Vec<Cap> = objects.par_iter().flat_map_iter(|&(id, object)| Cap::all_of(id, object, plane)).collect();
        let mut items: Vec<Item> = all.iter().zip(0..).map(|(cap, number)| cap.object.item(number)).collect();
        Self { plane, tree: DynamicBvh::build(&mut items, all.len()), all, level }
    }

    pub fn all(&self) -> &[Cap] {
        &self.all
    }

    pub fn of(&self, owner: ObjectId) -> &[Cap] {
        let start = self.all.partition_point(|cap| cap.owner < owner);
        let end = self.all.partition_point(|cap| cap.owner <= owner);
        &self.all[start..end]
    }

    /// Gives `each` the caps whose bounds touch those of `cap`, itself among them.
    #[cfg(feature = "app")]
    pub fn around(&self, cap: &Cap, mut each: impl FnMut(&Cap)) {
        let own = crate::pick::bounds::Aabb::from(cap.object.loose_bounds());
        self.tree.descend(
            (),
            &mut |(), other| (own.min.cmple(other.max).all() && other.min.cmple(own.max).all()).then_some(()),
            &mut |(), place| each(&self.all[place]),
        );
    }

    /// Gives `each` every cap that the ray passes through, in any order. The distance is worked out once, from the
    /// plane, so caps that overlap tie exactly.
    pub(in crate::pick) fn crossings<'a>(&'a self, ray: &Ray, cull: Cull, each: &mut dyn FnMut(&'a Cap, Crossing)) {
        let inwards = self.plane.truncate();
        let slope = inwards.dot(ray.direction);
        let t = -self.plane.dot(ray.origin.extend(1.0)) / slope;
        let is_front = slope > 0.0;
        let is_culled = !is_front && cull == Cull::Back;
        if is_culled || !t.is_finite() || !ray.spans(t) || self.all.is_empty() {
            return;
        }
        // A ray straight at the plane finds what lies at that point as well as a grazing one could, and in fewer steps.
        let origin = ray.at(t) - inwards * f64::from(self.tree.reach());
        let plumb = Ray { origin, direction: inwards, near: 0.0, far: f64::INFINITY, takes_any_hit: false, ..*ray };
        let probe = WorldProbe::new(&plumb, self.tree.reach());
        dispatch!(self.level, simd => {
            self.tree.walk(simd, &probe, plumb.far, &self.all, &mut (), |place, ()| {
                let cap = &self.all[place];
                if let Some(Crossing { face, .. }) = cap.object.first_crossing(simd, &plumb, Cull::None, &mut ()) {
                    each(cap, Crossing { t, face: cap.first_face + face, normal: DVec3::Z, is_front, weights: None });
                }
                plumb.far
            });
        });
    }
}

/// A scene's caps, which are made when they are first needed after an edit.
#[derive(Clone, Default)]
pub(in crate::pick) struct LazyCaps {
    pub are_wanted: bool,
    made: OnceLock<Arc<Caps>>,
}

impl LazyCaps {
    /// `make` runs outside the lock, since a thread that waits for its parallel work may take up a task that asks again.
    pub fn get_or_make(&self, make: impl FnOnce() -> Caps) -> &Caps {
        self.made.get().unwrap_or_else(|| {
            let caps = Arc::new(make());
            self.made.get_or_init(|| caps)
        })
    }

    pub fn forget(&mut self) {
        self.made.take();
    }
}
