//! What is drawn at a pixel: the surfaces on its ray, and the points and lines that cover it.

use fearless_simd::{Simd, dispatch};
use glam::{DAffine3, DVec2};

use super::{options::Query, rays::nearest_first};
use crate::pick::{
    Convex, Hit, Object, ObjectId, Primitive, Real, View,
    bvh::Beam,
    hit::Place,
    input,
    pixel_space::{Covering, PixelSpace, TIE_BREAK, along},
};

impl Query<'_> {
    /// What is drawn at `pixel`: the nearest hit of [`View::ray`], or a point or a line that covers the pixel in front of
    /// that. A pixel that is not finite shows nothing.
    #[inline]
    pub fn pick<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>) -> Option<Hit> {
        let pixel = input::pixel(pixel);
        let surface = self.nearest(&view.ray(pixel).ok()?);
        if !self.scene.has_marks() {
            return surface;
        }
        self.mark_before(view, pixel, surface.map(|hit| (hit.t, hit.object))).or(surface)
    }

    /// The first hit on every object at `pixel`, hidden or not, nearest first. It is [`Query::all`] with points and lines.
    pub fn pick_all<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>) -> Vec<Hit> {
        let pixel = input::pixel(pixel);
        let Ok(ray) = view.ray(pixel) else { return Vec::new() };
        let mut hits = self.all(&ray);
        if self.scene.has_marks() {
            self.search_marks(view, pixel, f64::INFINITY, &mut |hit| {
                hits.push(hit);
                f64::INFINITY
            });
        }
        nearest_first(hits)
    }

    /// The nearest point or line at a pixel, if it comes before the surface with this distance and object.
    pub(super) fn mark_before(&self, view: &View, pixel: DVec2, surface: Option<(f64, ObjectId)>) -> Option<Hit> {
        let mut best = surface;
        let mut nearest = None;
        self.search_marks(view, pixel, surface.map_or(f64::INFINITY, |(t, _)| t), &mut |hit| {
            if best.is_none_or(|best| (hit.t, hit.object) < best) {
                best = Some((hit.t, hit.object));
                nearest = Some(hit);
            }
            hit.t
        });
        nearest
    }

    /// Whether a point covers a pixel before the distance `far`, whatever else is drawn there.
    pub(super) fn has_point_before(&self, view: &View, pixel: DVec2, far: f64) -> bool {
        let mut is_found = false;
        self.search_marks(view, pixel, far, &mut |hit| {
            is_found |= hit.primitive() == Primitive::Point && hit.t < far;
            far
        });
        is_found
    }

    /// Gives `each` the nearest mark of each object that has one within `far`. It returns the `far` from then on.
    fn search_marks(&self, view: &View, pixel: DVec2, far: f64, each: &mut dyn FnMut(Hit) -> f64) {
        let space = PixelSpace::new(self.scene, view, pixel);
        let kept = space.kept(0.0, 0.0);
        let mut far = far.min(space.ray.far);
        let tree = &self.scene.tree;
        let beam = beam(&space, DAffine3::IDENTITY, self.sizes.greatest_half(), tree.reach());
        dispatch!(self.scene.level, simd => {
            tree.walk(simd, &beam, far, &self.scene.slots, &mut (), #[inline(always)] |index, ()| {
                if let Some((id, object)) = self.accepted(index)
                    && let Some(hit) = self.nearest_mark(simd, &space, &kept, id, object, far)
                {
                    far = each(hit);
                }
                far
            });
        });
    }

    /// Of marks at one distance, the lowest number wins.
    #[inline(always)]
    fn nearest_mark<S: Simd>(
        &self,
        simd: S,
        space: &PixelSpace,
        kept: &Convex,
        id: ObjectId,
        object: &Object,
        far: f64,
    ) -> Option<Hit> {
        let shape = object.shape();
        let marks = shape.as_marks()?;
        let world_from_object = object.world_from_object();
        let world_from_tree = world_from_object * DAffine3::from_translation(marks.pivot);
        let pixel_from_tree = space.pixel_from(world_from_tree);
        let half = self.sizes.half(marks.primitive());
        let beam = beam(space, world_from_tree, half, marks.tree.reach());

        let mut best: Option<(Covering, u32)> = None;
        marks.tree.walk(
            simd,
            &beam,
            far,
            marks.full_buckets(),
            &mut (),
            #[inline(always)]
            |leaf, ()| {
                let limit = best.as_ref().map_or(far, |(covering, _)| covering.t);
                let screened = marks.screened_bucket(
                    leaf,
                    #[inline(always)]
                    |point| {
                        let point = pixel_from_tree.transform_point3(point);
                        space.square_covers(point, half) & (point.z <= limit)
                    },
                );
                for mut mark in screened {
                    mark.ends = [mark.ends[0] - marks.pivot, mark.ends[1] - marks.pivot];
                    if let Some(covering) = space.covering(&mark.transformed(&pixel_from_tree), kept, self.sizes)
                        && (covering.t, mark.number) < best.as_ref().map_or((far, u32::MAX), |best| (best.0.t, best.1))
                    {
                        best = Some((covering, mark.number));
                    }
                }
                best.as_ref().map_or(far, |(covering, _)| covering.t)
            },
        );
        let (Covering { t, share }, number) = best?;
        Some(Hit {
            object: id,
            // Adding zero turns -0 into 0.
            t: t + 0.0,
            point: world_from_object.transform_point3(along(marks.mark(number).ends, share)),
            normal: 0.0 - space.ray.direction,
            face: number,
            is_front: true,
            place: if marks.primitive() == Primitive::Point { Place::Point } else { Place::Line },
            tag: self.scene.tag_at(id.index()),
        })
    }
}

/// For a tree whose marks are drawn `half` pixels to each side.
fn beam(space: &PixelSpace, world_from_tree: DAffine3, half: f64, reach: f32) -> Beam {
    Beam::new(space.pixel_from(world_from_tree), space.is_perspective, half + 2.0 * TIE_BREAK, space.ray.near, reach)
}
