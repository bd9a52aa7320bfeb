//! Convex regions and polygons.

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3, DVec4};

use super::bounds::Bounds;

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
    pub(super) fn local(&self, world_from_local: &DAffine3) -> Self {
        let position = (world_from_local.translation - self.anchor).extend(1.0);
        let local =
            |plane: &DVec4| world_from_local.matrix3.transpose_mul_vec3(plane.truncate()).extend(plane.dot(position));
        Self::new(DVec3::ZERO, self.planes.iter().map(local))
    }

    pub fn side(&self, bounds: Bounds) -> Side {
        let centre = bounds.centre();
        let half = bounds.half();
        let mut side = Side::Inside;
        for plane in &self.planes {
            let height = self.height(plane, centre);
            let spread = plane.truncate().abs().dot(half);
            if height + spread < 0.0 {
                return Side::Outside;
            } else if height - spread < 0.0 {
                side = Side::Crossing;
            }
        }
        side
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.planes.iter().all(|plane| self.height(plane, point) >= 0.0)
    }

    /// The part of a convex polygon, or of a segment, that lies in the region.
    pub fn clip(&self, corners: &[DVec3]) -> Polygon {
        let mut polygon: Polygon = corners.iter().copied().collect();
        for plane in &self.planes {
            let mut kept = Polygon::new();
            for (a, b) in edges(&polygon) {
                let [from, to] = [a, b].map(|point| self.height(plane, point));
                let crossing = ((from < 0.0) != (to < 0.0)).then(|| a.lerp(b, from / (from - to)));
                let room = kept.remaining_capacity();
                kept.extend((from >= 0.0).then_some(a).into_iter().chain(crossing).take(room));
            }
            polygon = kept;
        }
        polygon
    }

    /// The part of a segment that lies in the region.
    pub fn clip_segment(&self, [start, end]: [DVec3; 2]) -> Option<[DVec3; 2]> {
        Some(self.clip_shares([start, end])?.map(|share| start.lerp(end, share)))
    }

    /// The same as shares of the way from its start to its end.
    pub fn clip_shares(&self, [start, end]: [DVec3; 2]) -> Option<[f64; 2]> {
        let mut first: f64 = 0.0;
        let mut last: f64 = 1.0;
        for plane in &self.planes {
            let [from, to] = [start, end].map(|point| self.height(plane, point));
            match (from < 0.0, to < 0.0) {
                (true, true) => return None,
                (true, false) => first = first.max(from / (from - to)),
                (false, true) => last = last.min(from / (from - to)),
                (false, false) => {}
            }
        }
        (first <= last).then_some([first, last])
    }

    /// It is negative if the point lies outside one of the region's planes.
    fn height(&self, plane: &DVec4, point: DVec3) -> f64 {
        plane.dot((point - self.anchor).extend(1.0))
    }

    /// Whether a ball about the origin reaches into the region. The region's nearest point to the origin is the origin
    /// itself, or lies on one of its faces.
    pub(super) fn touches_ball(&self, radius: f64) -> bool {
        self.contains(DVec3::ZERO) || (0..self.planes.len()).any(|face| self.face_touches_ball(face, radius))
    }

    fn face_touches_ball(&self, face: usize, radius: f64) -> bool {
        let mut others = self.clone();
        let plane = others.planes.remove(face);
        let Some(normal) = plane.truncate().try_normalize() else { return false };
        let foot = normal * (-plane.w / plane.truncate().length());
        if plane.w >= 0.0 || foot.length() > radius {
            return false;
        }
        // The face, as far as the ball could reach it, is what the other planes leave of a square about the foot.
        let (u, v) = normal.any_orthonormal_pair();
        let outline = others.clip(&[u + v, u - v, -u - v, v - u].map(|corner| foot + corner * 2.0 * radius));
        others.contains(foot) || edges(&outline).any(|(a, b)| nearest_on_segment(a, b).length() <= radius)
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

/// The point from `a` to `b` that is nearest to the origin.
pub(super) fn nearest_on_segment(a: DVec3, b: DVec3) -> DVec3 {
    a.lerp(b, nearest_share(a, b))
}

/// The weights of a triangle's corners at a point of its plane.
pub(crate) fn barycentrics([a, b, c]: [DVec3; 3], point: DVec3) -> [f64; 3] {
    let normal_of = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a);
    let whole = normal_of([a, b, c]);
    let axis = whole.abs().max_position();
    [[point, b, c], [a, point, c], [a, b, point]].map(|part| normal_of(part)[axis] / whole[axis])
}

/// The weights of all three corners of a triangle, from those of the second and the third.
pub(super) fn all_weights([second, third]: [f64; 2]) -> [f64; 3] {
    [(1.0 - second - third).max(0.0), second, third]
}

/// A position in a form that can be sorted and hashed.
pub(crate) type PositionKey = [u64; 3];

/// Adding zero turns -0 into 0, so that equal positions have equal keys.
pub(crate) fn position_key(point: DVec3) -> PositionKey {
    (point + 0.0).to_array().map(f64::to_bits)
}

pub(super) fn position_of(key: PositionKey) -> DVec3 {
    key.map(f64::from_bits).into()
}
