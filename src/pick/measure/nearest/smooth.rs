//! Balls and endless planes, which are measured whole.

use glam::DVec3;

use super::{hull::Hull, pair::Pair, triangle::Triangle};
use crate::pick::{Object, measure::ball::Ball};

/// Halving a range so often leaves less than f64's precision.
const HALVINGS: usize = 56;
/// Two ellipsoids are projected onto each other at most this often from each start.
const MOST_PROJECTIONS: usize = 500;
/// That ends once a step shortens the distance by less than this share.
const SETTLED: f64 = 1e-12;
/// Planes whose normals differ by less than this angle are parallel but for the rounding of an f32 matrix.
const PARALLEL: f64 = 4.0 * f32::EPSILON as f64;

pub(super) enum Smooth {
    Ball(Ball),
    Plane { point: DVec3, normal: DVec3 },
}

impl Smooth {
    pub fn of(object: &Object) -> Option<Self> {
        let placement = object.world_from_object();
        if object.is_endless() {
            return Some(Self::Plane {
                point: placement.translation,
                normal: object.world_normal(DVec3::Y).normalize(),
            });
        }
        Some(Self::Ball(Ball::new(object.ball_radius()?, &placement)))
    }

    /// No point of the hull is nearer to the surface than this.
    pub fn gap(&self, hull: &Hull) -> f64 {
        let offset = hull.centre - self.foot(hull.centre);
        match self {
            Self::Ball(ball) if self.holds(hull.centre) => match ball.radius {
                Some(radius) => radius - hull.reach_from(ball.centre),
                None => offset.length() - hull.half.length(),
            },
            // The surface lies behind its tangent plane at the foot.
            _ => offset.length() - hull.spread(offset.normalize_or_zero()),
        }
    }

    pub fn nearest_to_triangle(&self, triangle: &Triangle) -> Pair {
        let [a, b, c] = triangle.0.map(|corner| self.pair_with(corner));
        let at_corner = a.or_shorter(b).or_shorter(c);
        // Within a ball, as on either side of a plane, the distance is least at a corner.
        let Some(outside) = triangle.0.into_iter().find(|&corner| !self.holds(corner)) else { return at_corner };
        let deepest = self.deepest_on(triangle);
        match self {
            _ if self.holds(deepest) => self.crossing(deepest, outside, DVec3::midpoint),
            Self::Ball(ball) if ball.radius.is_none() => self.outside_ellipsoid(ball, triangle),
            _ => self.pair_with(deepest),
        }
    }

    pub fn nearest_to_smooth(&self, other: &Self) -> Pair {
        match (self, other) {
            (_, Self::Ball(ball)) => self.nearest_to_ball(ball),
            (Self::Ball(ball), _) => other.nearest_to_ball(ball).swapped(),
            (&Self::Plane { normal, .. }, &Self::Plane { point, normal: other_normal }) => {
                let pair = self.pair_with(point);
                let uphill = normal.reject_from_normalized(other_normal);
                if uphill.length() <= PARALLEL {
                    return pair;
                }
                Pair::meeting_at(point - uphill * (normal.dot(point - pair.from) / uphill.length_squared()))
            }
        }
    }

    /// Projects to and fro from several points of the ball. For a plane or two round balls, the first two of those
    /// include the answer.
    fn nearest_to_ball(&self, ball: &Ball) -> Pair {
        let towards = match self {
            Self::Ball(own) => (own.centre - ball.centre).normalize_or(DVec3::X),
            Self::Plane { normal, .. } => *normal,
        };
        let directions = [towards, ball.axes.x_axis, ball.axes.y_axis, ball.axes.z_axis];
        let starts = directions.into_iter().flat_map(|direction| [direction, -direction]).map(|it| ball.furthest(it));
        let mut best = self.pair_with(ball.furthest(towards));
        let first = best.to;
        for start in starts {
            let mut pair = self.pair_with(start);
            for _ in 0..MOST_PROJECTIONS {
                if self.holds(pair.to) != self.holds(first) {
                    return self.crossing(first, pair.to, |a, b| midway_on(ball, a, b));
                }
                let next = self.pair_with(ball.foot(pair.from));
                if next.length() >= pair.length() * (1.0 - SETTLED) {
                    break;
                }
                pair = next;
            }
            best = best.or_shorter(pair);
        }
        best
    }

    /// For a triangle that lies wholly outside `ball`, which is this surface.
    fn outside_ellipsoid(&self, ball: &Ball, triangle: &Triangle) -> Pair {
        let normal = triangle.normal();
        let facing = ball.furthest(normal * normal.dot(triangle.0[0] - ball.centre).signum());
        let on_face = triangle.foot(facing).map(|foot| self.pair_with(foot));
        // Along an edge the distance is convex, so it is least where it stops falling.
        let on_edges = triangle.edges().map(|[start, end]| {
            let is_falling = |point: DVec3| (point - ball.foot(point)).dot(end - start) < 0.0;
            self.pair_with(boundary(start, end, is_falling, DVec3::midpoint))
        });
        on_face.into_iter().chain(on_edges).fold(on_edges[0], Pair::or_shorter)
    }

    /// The point of a triangle that is inside if any is.
    fn deepest_on(&self, triangle: &Triangle) -> DVec3 {
        match self {
            Self::Ball(ball) => ball.to_world(Triangle(triangle.0.map(|it| ball.to_unit(it))).closest_to(DVec3::ZERO)),
            Self::Plane { normal, .. } => {
                let lower = |a: DVec3, b: DVec3| if normal.dot(b - a) < 0.0 { b } else { a };
                triangle.0.into_iter().fold(triangle.0[0], lower)
            }
        }
    }

    /// Where a path between two points on different sides passes through the surface.
    fn crossing(&self, start: DVec3, end: DVec3, midway: impl Fn(DVec3, DVec3) -> DVec3) -> Pair {
        let side = self.holds(start);
        Pair::meeting_at(boundary(start, end, |point| self.holds(point) == side, midway))
    }

    /// Whether a point is inside the ball, or behind the plane.
    fn holds(&self, point: DVec3) -> bool {
        match self {
            Self::Ball(ball) => ball.to_unit(point).length_squared() < 1.0,
            Self::Plane { point: own, normal } => normal.dot(point - *own) < 0.0,
        }
    }

    fn foot(&self, point: DVec3) -> DVec3 {
        match self {
            Self::Ball(ball) => ball.foot(point),
            Self::Plane { point: own, normal } => point - *normal * normal.dot(point - *own),
        }
    }

    fn pair_with(&self, point: DVec3) -> Pair {
        Pair { from: self.foot(point), to: point }
    }
}

/// The point on the way from `start` to `end` at which `is_before` stops being true.
fn boundary(
    mut start: DVec3,
    mut end: DVec3,
    is_before: impl Fn(DVec3) -> bool,
    midway: impl Fn(DVec3, DVec3) -> DVec3,
) -> DVec3 {
    for _ in 0..HALVINGS {
        let middle = midway(start, end);
        if is_before(middle) {
            start = middle;
        } else {
            end = middle;
        }
    }
    start
}

/// A point of a ball's surface between two others. If they lie opposite, any way round will do.
fn midway_on(ball: &Ball, a: DVec3, b: DVec3) -> DVec3 {
    let [a, b] = [a, b].map(|point| ball.to_unit(point).normalize());
    ball.to_world((a + b).try_normalize().unwrap_or_else(|| a.any_orthonormal_vector()))
}
