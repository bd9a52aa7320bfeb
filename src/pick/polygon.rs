//! Convex regions, and exact tests of shapes against them.

use std::cell::Cell;

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3, DVec4};

use super::{Object, bounds::Bounds, shape::Kind};

/// Six sides of a frustum, and a section plane.
const PLANES: usize = 7;

/// A convex polygon. Each plane adds at most one corner, or two where rounding has bent it.
pub(crate) type Polygon = ArrayVec<DVec3, { 4 + 2 * PLANES }>;

/// The points on the positive side of some planes.
#[derive(Clone)]
pub(crate) struct Convex {
    /// The planes are relative to this point, which keeps them exact far from the origin.
    anchor: DVec3,
    planes: ArrayVec<DVec4, PLANES>,
}

/// Where a box lies.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Outside,
    /// Or outside near a corner, where no single plane tells.
    Crossing,
    Inside,
}

impl Convex {
    pub fn new(anchor: DVec3, planes: impl IntoIterator<Item = DVec4>) -> Self {
        Self { anchor, planes: planes.into_iter().collect() }
    }

    /// This region less what a world-space plane cuts away.
    pub fn cut(mut self, plane: Option<DVec4>) -> Self {
        self.planes.extend(plane.map(|plane| plane.truncate().extend(plane.dot(self.anchor.extend(1.0)))));
        self
    }

    /// For each plane, all that lies strictly beyond it.
    pub(super) fn outsides(&self) -> impl Iterator<Item = Self> {
        let beyond = |plane: &DVec4| (-plane.truncate()).extend((-plane.w).next_down());
        self.planes.iter().map(move |plane| Self::new(self.anchor, [beyond(plane)]))
    }

    /// The same region in the space that `world_from_local` places.
    fn local(&self, world_from_local: &DAffine3) -> Self {
        let position = (world_from_local.translation - self.anchor).extend(1.0);
        let local =
            |plane: &DVec4| world_from_local.matrix3.transpose_mul_vec3(plane.truncate()).extend(plane.dot(position));
        Self::new(DVec3::ZERO, self.planes.iter().map(local))
    }

    pub fn side(&self, bounds: Bounds) -> Side {
        let (centre, half) = ((bounds.centre() - self.anchor).extend(1.0), bounds.half());
        let mut side = Side::Inside;
        for plane in &self.planes {
            let (height, spread) = (plane.dot(centre), plane.truncate().abs().dot(half));
            if height + spread < 0.0 {
                return Side::Outside;
            } else if height - spread < 0.0 {
                side = Side::Crossing;
            }
        }
        side
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.planes.iter().all(|plane| plane.dot((point - self.anchor).extend(1.0)) >= 0.0)
    }

    /// The part of a convex polygon, or of a segment, that lies in the region.
    pub fn clip(&self, corners: &[DVec3]) -> Polygon {
        let mut polygon: Polygon = corners.iter().copied().collect();
        for plane in &self.planes {
            let height = |point: DVec3| plane.dot((point - self.anchor).extend(1.0));
            let mut kept = Polygon::new();
            for (a, b) in edges(&polygon) {
                let (from, to) = (height(a), height(b));
                let crossing = ((from < 0.0) != (to < 0.0)).then(|| a.lerp(b, from / (from - to)));
                let room = kept.remaining_capacity();
                kept.extend((from >= 0.0).then_some(a).into_iter().chain(crossing).take(room));
            }
            polygon = kept;
        }
        polygon
    }

    pub fn touches_segment(&self, ends: [DVec3; 2]) -> bool {
        // The part that is left, as shares of the way from the first end to the second.
        let mut first: f64 = 0.0;
        let mut last: f64 = 1.0;
        for plane in &self.planes {
            let [from, to] = ends.map(|end| plane.dot((end - self.anchor).extend(1.0)));
            match (from < 0.0, to < 0.0) {
                (true, true) => return false,
                (true, false) => first = first.max(from / (from - to)),
                (false, true) => last = last.min(from / (from - to)),
                (false, false) => {}
            }
        }
        first <= last
    }

    /// Whether any of an object's surface lies in the region. Planes never do.
    pub fn touches(&self, object: &Object) -> bool {
        match object.shape().0 {
            Kind::Sphere { radius } => self.local(&object.world_from_object()).touches_ball(radius),
            _ => self.any_face(object, |_| true),
        }
    }

    /// Gives `found` the world-space corners of each face of a box or a mesh that reaches into the region,
    /// until it returns true.
    pub fn any_face(&self, object: &Object, mut found: impl FnMut(&[DVec3]) -> bool) -> bool {
        let world_from_object = object.world_from_object();
        let local = self.local(&world_from_object);
        let is_done = Cell::new(false);
        let may_reach = |bounds: Bounds| !is_done.get() && local.side(bounds) != Side::Outside;
        object.faces_within(may_reach, |_, corners| {
            if !is_done.get() && !local.clip(corners).is_empty() {
                let corners: Polygon =
                    corners.iter().map(|&corner| world_from_object.transform_point3(corner)).collect();
                is_done.set(found(&corners));
            }
        });
        is_done.get()
    }

    /// The region's nearest point to the origin is the origin itself, or lies on one of its faces.
    fn touches_ball(&self, radius: f64) -> bool {
        let near_face = |(index, plane): (usize, &DVec4)| {
            let Some(normal) = plane.truncate().try_normalize() else { return false };
            let centre = normal * (-plane.w / plane.truncate().length());
            if plane.w >= 0.0 || centre.length() > radius {
                return false;
            }
            let mut others = self.clone();
            others.planes.remove(index);
            let (u, v) = normal.any_orthonormal_pair();
            let face = others.clip(&[u + v, u - v, -u - v, v - u].map(|corner| centre + corner * 2.0 * radius));
            others.contains(centre) || edges(&face).any(|(a, b)| a.lerp(b, nearest_share(a, b)).length() <= radius)
        };
        self.contains(DVec3::ZERO) || self.planes.iter().enumerate().any(near_face)
    }
}

/// Each corner with the next.
pub(crate) fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// How far from `a` to `b`, from 0 to 1, the segment comes nearest to the origin.
pub(crate) fn nearest_share(a: DVec3, b: DVec3) -> f64 {
    if a == b { 0.0 } else { (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0) }
}

/// A key that is the same for equal positions, and can be sorted and hashed. Adding zero turns -0 into 0.
pub(crate) fn position_key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}
