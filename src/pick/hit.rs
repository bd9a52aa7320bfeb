//! The answer to a question about a ray.

use glam::DVec3;

use super::{ObjectId, Primitive, polygon::all_weights};

/// Where a ray meets an object. All of it is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub(crate) object: ObjectId,
    pub(crate) t: f64,
    pub(crate) point: DVec3,
    pub(crate) normal: DVec3,
    pub(crate) face: u32,
    pub(super) is_front: bool,
    pub(super) place: Place,
    pub(super) tag: u64,
}

/// What a hit lies on, and where on a triangle. As one enum it keeps a hit within 128 bytes, above which copying one is a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Solid,
    Line,
    Point,
    /// The weights are those of its second and third vertices.
    Plain {
        weights: [f64; 2],
    },
    Textured {
        weights: [f64; 2],
        uv: [f64; 2],
    },
}

impl Hit {
    /// The object that was hit.
    pub fn object(&self) -> ObjectId {
        self.object
    }

    /// The distance from the ray's origin. It can be negative only in an orthographic view whose near plane is.
    ///
    /// A point or a line lies a little beside the pixel's ray, and `t` is where that ray reaches its depth.
    pub fn t(&self) -> f64 {
        self.t
    }

    /// The point that was hit. On a point or a line, it is their own, and not on the ray.
    pub fn point(&self) -> [f64; 3] {
        self.point.into()
    }

    /// The geometric normal, of length 1, facing the ray's origin. For a ray that starts inside, and on a
    /// point or a line, it points back along the ray.
    pub fn normal(&self) -> [f64; 3] {
        self.normal.into()
    }

    /// Whether it is on a surface, a line or a point.
    pub fn primitive(&self) -> Primitive {
        match self.place {
            Place::Line => Primitive::Line,
            Place::Point => Primitive::Point,
            Place::Solid | Place::Plain { .. } | Place::Textured { .. } => Primitive::Surface,
        }
    }

    /// The position of the triangle, the segment or the point in the list that the shape was made from.
    pub fn index(&self) -> Option<usize> {
        (self.place != Place::Solid).then_some(self.face as usize)
    }

    /// For a mesh, the triangle's position in the list that it was made from.
    pub fn triangle(&self) -> Option<usize> {
        self.barycentrics().map(|_| self.face as usize)
    }

    /// For a mesh, the weights of the triangle's three vertices, which add up to 1.
    pub fn barycentrics(&self) -> Option<[f64; 3]> {
        match self.place {
            Place::Solid | Place::Line | Place::Point => None,
            Place::Plain { weights } | Place::Textured { weights, .. } => Some(all_weights(weights)),
        }
    }

    /// Whether the ray met the [front](crate::Cull) of the surface. It did not if it started inside a solid.
    pub fn front(&self) -> bool {
        self.is_front
    }

    /// For a mesh [with texture coordinates](crate::Shape::with_uvs), those at the point. They are not wrapped.
    pub fn uv(&self) -> Option<[f64; 2]> {
        if let Place::Textured { uv, .. } = self.place { Some(uv) } else { None }
    }

    /// The object's [tag](crate::Scene::set_tag).
    pub fn tag(&self) -> u64 {
        self.tag
    }
}
