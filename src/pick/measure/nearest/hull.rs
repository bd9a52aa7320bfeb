//! Turned boxes, which stay tight around slanted faces and long thin triangles.

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::triangle::Triangle;
use crate::pick::Bounds;

#[derive(Clone, Copy)]
pub(super) struct Hull {
    pub centre: DVec3,
    /// Its columns have length 1, and are square to each other.
    axes: DMat3,
    pub half: DVec3,
}

impl Hull {
    /// Around bounds of an object's own space.
    pub fn placed(bounds: Bounds, world_from_object: &DAffine3) -> Self {
        let linear = world_from_object.matrix3;
        let axes = frame(linear.x_axis.cross(linear.y_axis), linear.x_axis);
        let half = (axes.transpose() * linear).abs() * bounds.half();
        Self { centre: world_from_object.transform_point3(bounds.centre()), axes, half }
    }

    /// Around some triangles, with one axis along their mean normal. There must be at least one.
    pub fn fitted(triangles: &[Triangle]) -> Self {
        let mut normal = DVec3::ZERO;
        let mut longest = DVec3::ZERO;
        for triangle in triangles {
            let own = triangle.normal();
            normal += own * own.dot(normal).signum();
            for [start, end] in triangle.edges() {
                if start.distance_squared(end) > longest.length_squared() {
                    longest = end - start;
                }
            }
        }
        let axes = frame(normal, longest);
        let origin = triangles[0].0[0];
        let corners = triangles.iter().flat_map(|triangle| triangle.0);
        let bounds = Bounds::of(corners.map(|corner| axes.transpose_mul_vec3(corner - origin)));
        Self { centre: origin + axes * bounds.centre(), axes, half: bounds.half() }
    }

    /// How far it reaches from its centre along a direction of length 1.
    pub fn spread(&self, direction: DVec3) -> f64 {
        self.axes.transpose_mul_vec3(direction).abs().dot(self.half)
    }

    /// The distance of its furthest point from `point`.
    pub fn reach_from(&self, point: DVec3) -> f64 {
        (self.axes.transpose_mul_vec3(point - self.centre).abs() + self.half).length()
    }

    /// No points of the two are nearer than this. Each in turn is boxed along the axes of the other.
    pub fn gap(&self, other: &Self) -> f64 {
        let offset = other.centre - self.centre;
        let cosines = (self.axes.transpose() * other.axes).abs();
        let along_own = self.axes.transpose_mul_vec3(offset).abs() - self.half - cosines * other.half;
        let along_other =
            other.axes.transpose_mul_vec3(offset).abs() - other.half - cosines.transpose_mul_vec3(self.half);
        let [own, other] = [along_own, along_other].map(|gaps| gaps.max(DVec3::ZERO).length_squared());
        own.max(other).sqrt()
    }
}

/// Axes with z along `normal` and x towards `along`. Either may be zero.
fn frame(normal: DVec3, along: DVec3) -> DMat3 {
    let along = along.normalize_or(DVec3::X);
    let z = normal.try_normalize().unwrap_or_else(|| along.any_orthonormal_vector());
    // Going by an angle keeps the axes square even where the two are parallel.
    let (right, up) = z.any_orthonormal_pair();
    let turn = DVec2::new(along.dot(right), along.dot(up)).normalize_or(DVec2::X);
    let x = right * turn.x + up * turn.y;
    DMat3::from_cols(x, z.cross(x), z)
}
