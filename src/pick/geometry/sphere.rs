//! A sphere about the origin.

use fearless_simd::Simd;
use glam::{DAffine3, DVec3};

use super::{
    interface::{Content, Crossing, FAR_WALL, Geometry, Group, NEAR_WALL, Piece},
    solid::{Chord, End, Wall},
};
use crate::pick::{Bounds, Cull, Ray, bvh::Watcher, matrix::most_stretch};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sphere {
    pub radius: f64,
}

impl Sphere {
    /// Measured from the point of closest approach, which keeps its precision when the sphere is small and far away.
    #[inline(always)]
    fn chord(&self, ray: &Ray) -> Option<Chord<impl Fn(End) -> Wall>> {
        let speed_squared = ray.direction.length_squared();
        let middle = -ray.origin.dot(ray.direction) / speed_squared;
        let closest = ray.at(middle);
        let half_chord_squared = self.radius * self.radius - closest.length_squared();
        if half_chord_squared < 0.0 {
            return None;
        }
        let half = (half_chord_squared / speed_squared).sqrt();
        let wall_at = move |end: End| match end {
            End::Enter => Wall { face: NEAR_WALL, normal: closest - ray.direction * half },
            End::Leave => Wall { face: FAR_WALL, normal: closest + ray.direction * half },
        };
        Some(Chord { enter: middle - half, leave: middle + half, wall_at })
    }
}

impl Geometry for Sphere {
    fn bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        let stretches = DVec3::from([0, 1, 2].map(|axis| world_from_shape.matrix3.row(axis).length()));
        Bounds::around(world_from_shape.translation, stretches * self.radius)
    }

    fn reach_from(&self, world_from_shape: &DAffine3, point: DVec3) -> f64 {
        world_from_shape.translation.distance(point) + self.radius * most_stretch(&world_from_shape.matrix3)
    }

    #[inline(always)]
    fn first_crossing<S: Simd>(&self, _: S, ray: &Ray, cull: Cull, _: &mut impl Watcher) -> Option<Crossing> {
        self.chord(ray)?.first_crossing(ray, cull)
    }

    fn crossings(&self, ray: &Ray, each: &mut dyn FnMut(Crossing)) {
        if let Some(chord) = self.chord(ray) {
            chord.crossings(ray).for_each(each);
        }
    }

    fn open(&self, _: Option<Group>, each: &mut dyn FnMut(Content)) {
        each(Content::Piece(Piece::Ball { radius: self.radius }));
    }
}
