//! A box about the origin.

use fearless_simd::Simd;
use glam::{DAffine3, DVec3};

use super::{
    interface::{Content, Crossing, Face, Geometry, Group, Piece},
    solid::{Chord, End, Wall},
};
use crate::pick::{
    Bounds, Cull, Ray,
    bvh::{Surroundings, Watcher},
};

/// The corners of each face, as [`Bounds::corners`] numbers them. The faces are those at -x, +x, -y, +y, -z and +z.
const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// A bound on the relative error of a distance.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid {
    /// Half of its size.
    pub half: DVec3,
}

impl Cuboid {
    fn face(&self, number: usize) -> Piece {
        let corners = Bounds::around(DVec3::ZERO, self.half).corners();
        let corners = FACES[number].map(|corner| corners[corner]).into();
        Piece::Face(Face { number: number as u32, corners, pivot: DVec3::ZERO })
    }

    /// The line is within the box where it is between the two faces of every axis. An axis that it is parallel to is
    /// decided by the origin alone, so no 0/0 arises.
    #[inline(always)]
    fn chord(&self, ray: &Ray) -> Option<Chord<impl Fn(End) -> Wall>> {
        let is_parallel = ray.direction.cmpeq(DVec3::ZERO);
        if (is_parallel & ray.origin.abs().cmpgt(self.half)).any() {
            return None;
        }
        let ahead = self.half.copysign(ray.direction);
        let enter = DVec3::select(is_parallel, DVec3::NEG_INFINITY, (-ahead - ray.origin) / ray.direction);
        let leave = DVec3::select(is_parallel, DVec3::INFINITY, (ahead - ray.origin) / ray.direction);
        if enter.max_element() > leave.min_element() {
            return None;
        }
        let wall_at = move |end: End| match end {
            End::Enter => wall(enter.max_position(), -ray.direction),
            End::Leave => wall(leave.min_position(), ray.direction),
        };
        Some(Chord { enter: enter.max_element(), leave: leave.min_element(), wall_at })
    }
}

/// The face across `axis` on the side that `outwards` points to.
#[inline(always)]
fn wall(axis: usize, outwards: DVec3) -> Wall {
    let is_positive = outwards.to_array()[axis] > 0.0;
    Wall { face: 2 * axis as u32 + u32::from(is_positive), normal: DVec3::AXES[axis] }
}

impl Geometry for Cuboid {
    fn bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        Bounds::around(DVec3::ZERO, self.half).transformed(world_from_shape)
    }

    fn reach_from(&self, world_from_shape: &DAffine3, point: DVec3) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| world_from_shape.matrix3.col(axis) * self.half[axis]);
        let diagonals = [x + y + z, x + y - z, x - y + z, x - y - z].map(DVec3::length_squared);
        world_from_shape.translation.distance(point) + diagonals.into_iter().fold(0.0, f64::max).sqrt()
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
        (0..FACES.len()).for_each(|number| each(Content::Piece(self.face(number))));
    }

    /// The face that the point lies furthest beyond goes first, since most often no other can come as near.
    fn pieces_near<S: Simd>(&self, _: S, around: &Surroundings, mut radius: f64, each: &mut dyn FnMut(Piece) -> f64) {
        let measured_from_shape = &around.measured_from_local;
        let point = measured_from_shape.inverse().translation;
        let first = wall((point.abs() - self.half).max_position(), point).face as usize;
        for number in (first..FACES.len()).chain(0..first) {
            let mut centre = DVec3::ZERO;
            centre[number / 2] = if number % 2 == 0 { -self.half[number / 2] } else { self.half[number / 2] };
            let face = Bounds::around(centre, self.half - centre.abs());
            // No point of the face is nearer than the plane that touches it and is square to this direction.
            let direction = measured_from_shape.transform_point3(point.max(face.min).min(face.max)).normalize_or_zero();
            let middle = measured_from_shape.transform_point3(centre);
            let spread = measured_from_shape.matrix3.transpose_mul_vec3(direction).abs().dot(face.half());
            let rounding = ROUNDING * (middle.abs() + measured_from_shape.matrix3.abs() * self.half).element_sum();
            if direction.dot(middle) - spread - rounding <= radius {
                radius = each(self.face(number));
            }
        }
    }
}
