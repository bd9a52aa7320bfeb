//! The nearest points of triangles. One whose corners repeat is a segment or a point.

use glam::DVec3;

use super::pair::Pair;
use crate::pick::polygon::nearest_share;

#[derive(Clone, Copy)]
pub(super) struct Triangle(pub [DVec3; 3]);

impl Triangle {
    /// It is twice as long as the area.
    pub fn normal(&self) -> DVec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    pub fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b], [b, c], [c, a]]
    }

    /// The foot of the perpendicular from a point, if that lies within the triangle.
    pub fn foot(&self, point: DVec3) -> Option<DVec3> {
        let normal = self.normal().try_normalize()?;
        let is_within = self.edges().iter().all(|&[a, b]| (b - a).cross(point - a).dot(normal) >= 0.0);
        is_within.then(|| point - normal * normal.dot(point - self.0[0]))
    }

    pub fn closest_to(&self, point: DVec3) -> DVec3 {
        self.foot(point).unwrap_or_else(|| {
            let [first, second, third] = self.edges().map(|edge| Pair { from: point, to: on_segment(edge, point) });
            first.or_shorter(second).or_shorter(third).to
        })
    }

    /// Unless an edge of one pierces the other, they are nearest at a corner and a face, or at two edges.
    pub fn nearest_to(&self, other: &Self) -> Pair {
        if let Some(point) = self.pierced_by(other).or_else(|| other.pierced_by(self)) {
            return Pair::meeting_at(point);
        }
        let mut best = Pair { from: self.0[0], to: other.0[0] };
        for edge in self.edges() {
            best = other.edges().map(|other| between_segments(edge, other)).into_iter().fold(best, Pair::or_shorter);
        }
        let from_corners = self.0.into_iter().filter_map(|from| Some(Pair { from, to: other.foot(from)? }));
        let to_corners = other.0.into_iter().filter_map(|to| Some(Pair { from: self.foot(to)?, to }));
        from_corners.chain(to_corners).fold(best, Pair::or_shorter)
    }

    fn pierced_by(&self, other: &Self) -> Option<DVec3> {
        let normal = self.normal();
        other.edges().into_iter().find_map(|[start, end]| {
            let [from, to] = [start, end].map(|point| normal.dot(point - self.0[0]));
            if (from < 0.0) == (to < 0.0) { None } else { self.foot(start + (end - start) * (from / (from - to))) }
        })
    }
}

fn on_segment([start, end]: [DVec3; 2], point: DVec3) -> DVec3 {
    start + (end - start) * nearest_share(start - point, end - point)
}

/// It starts where the lines come nearest, or anywhere if they are parallel, and projects onto each segment in turn.
/// Cross products keep their precision for lines that are nearly parallel.
fn between_segments(first: [DVec3; 2], second: [DVec3; 2]) -> Pair {
    let [along_first, along_second] = [first, second].map(|[start, end]| end - start);
    let across = along_first.cross(along_second);
    let share = (second[0] - first[0]).cross(along_second).dot(across) / across.length_squared();
    let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
    let to = on_segment(second, first[0] + along_first * share);
    Pair { from: on_segment(first, to), to }
}
