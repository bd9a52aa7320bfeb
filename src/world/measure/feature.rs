//! What a measurement is taken on.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use crate::pick::{Circle, WholeEdge};

/// Each is given by points, so that any transform carries it along.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Feature {
    Point([f64; 3]),
    /// Its two ends.
    Edge([[f64; 3]; 2]),
    /// The point that was picked, and two more that make a counter-clockwise turn as seen from outside.
    Face([[f64; 3]; 3]),
    /// Its centre, and two points on it that are a quarter turn apart.
    Circle([[f64; 3]; 3]),
}

impl Feature {
    /// The further points lie at the distance `size`.
    pub fn face(point: DVec3, normal: DVec3, size: f64) -> Self {
        Self::Face(around(point, normal, size))
    }

    pub fn circle(circle: Circle) -> Self {
        Self::Circle(around(circle.centre, circle.axis, circle.radius))
    }

    pub fn of_edge(edge: WholeEdge) -> Self {
        match edge {
            WholeEdge::Straight(ends) => Self::Edge(ends.map(Into::into)),
            WholeEdge::Circular(circle) => Self::circle(circle),
        }
    }

    pub(super) fn transformed(self, by: &DAffine3) -> Self {
        let moved = |point: [f64; 3]| by.transform_point3(point.into()).to_array();
        match self {
            Self::Point(point) => Self::Point(moved(point)),
            Self::Edge(ends) => Self::Edge(ends.map(moved)),
            Self::Face([point, first, second]) if by.matrix3.determinant() < 0.0 => {
                Self::Face([point, second, first].map(moved))
            }
            Self::Face(points) => Self::Face(points.map(moved)),
            Self::Circle(points) => Self::Circle(points.map(moved)),
        }
    }

    pub fn middle(self) -> DVec3 {
        match self {
            Self::Point(point) | Self::Face([point, ..]) | Self::Circle([point, ..]) => point.into(),
            Self::Edge([start, end]) => DVec3::from(start).midpoint(end.into()),
        }
    }

    /// Of length 1: the way of an edge, the normal of a face, or the axis of a circle. A point has zero.
    pub fn direction(self) -> DVec3 {
        match self {
            Self::Point(_) => DVec3::ZERO,
            Self::Edge([start, end]) => (DVec3::from(end) - DVec3::from(start)).normalize_or_zero(),
            Self::Face(points) | Self::Circle(points) => {
                let [middle, first, second] = points.map(DVec3::from);
                (first - middle).cross(second - middle).normalize_or_zero()
            }
        }
    }

    /// It is zero for all but a circle.
    pub fn radius(self) -> f64 {
        if let Self::Circle([centre, on_it, _]) = self { DVec3::from(centre).distance(on_it.into()) } else { 0.0 }
    }
}

fn around(middle: DVec3, axis: DVec3, size: f64) -> [[f64; 3]; 3] {
    let first = axis.any_orthonormal_vector();
    [middle, middle + first * size, middle + axis.cross(first) * size].map(Into::into)
}
