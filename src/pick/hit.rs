use glam::DVec3;

use super::ObjectId;

/// Where a ray meets a shape, in the shape's own space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub t: f64,
    /// The triangle of a mesh, the side of a box, or the outer or inner wall of a sphere.
    pub face: u32,
    /// Of any length and either sign. Zero for a ray that starts inside.
    pub normal: DVec3,
    /// The weights of a triangle's second and third vertices.
    pub weights: Option<[f64; 2]>,
}

/// Where a ray meets an object. All of it is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub(crate) object: ObjectId,
    pub(crate) t: f64,
    pub(crate) point: DVec3,
    pub(crate) normal: DVec3,
    pub(crate) face: u32,
    pub(super) weights: Option<[f64; 2]>,
}

impl Hit {
    /// The object that was hit.
    pub fn object(&self) -> ObjectId {
        self.object
    }

    /// The distance from the ray's origin. It can be negative only in an orthographic view whose near plane is.
    pub fn t(&self) -> f64 {
        self.t
    }

    /// The point that was hit.
    pub fn point(&self) -> [f64; 3] {
        self.point.into()
    }

    /// The geometric normal, of length 1, facing the ray's origin. For a ray that starts inside, it points
    /// back along the ray.
    pub fn normal(&self) -> [f64; 3] {
        self.normal.into()
    }

    /// For a mesh, the triangle's position in the list that it was made from.
    pub fn triangle(&self) -> Option<usize> {
        self.weights.map(|_| self.face as usize)
    }

    /// For a mesh, the weights of the triangle's three vertices, which add up to 1.
    pub fn barycentrics(&self) -> Option<[f64; 3]> {
        self.weights.map(barycentrics)
    }
}

pub(super) fn barycentrics([u, v]: [f64; 2]) -> [f64; 3] {
    [(1.0 - u - v).max(0.0), u, v]
}
