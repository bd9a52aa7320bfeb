//! The kinds of shape. Each has a file in which it implements [`Geometry`], and only this file lists them.

mod cuboid;
mod interface;
mod marks;
mod marks_shape;
mod mesh;
mod mesh_shape;
mod plane;
mod solid;
mod sphere;

use std::{fmt, sync::Arc};

use cuboid::Cuboid;
use fearless_simd::Simd;
use glam::{DAffine3, DVec3};
pub(crate) use interface::{Content, Cover, Crossing, FAR_WALL, Face, Geometry, Group, Mark, NEAR_WALL, Piece};
pub(crate) use marks::Marks;
#[cfg(feature = "load")]
pub(crate) use mesh::Mask;
pub(crate) use mesh::{Mesh, MeshCast};
use plane::Plane;
pub(super) use sphere::Sphere;

use super::{
    Bounds, Cull, Error, Ray, Real,
    bundle::{Bundle, Distances},
    bvh::{Surroundings, Watcher},
    input,
};

#[derive(Clone)]
pub(crate) enum Kind {
    Sphere(Sphere),
    Cuboid(Cuboid),
    Plane(Plane),
    Mesh(Arc<Mesh>),
    Marks(Arc<Marks>),
}

/// Evaluates `$body` with `$geometry` bound to what a [`Kind`] holds. Unlike a trait object, this lets a pick's
/// arithmetic be inlined into the walk of the tree.
macro_rules! with_geometry {
    ($kind:expr, $geometry:ident => $body:expr) => {
        match $kind {
            Kind::Sphere($geometry) => $body,
            Kind::Cuboid($geometry) => $body,
            Kind::Plane($geometry) => $body,
            Kind::Mesh($geometry) => $body,
            Kind::Marks($geometry) => $body,
        }
    };
}

/// Geometry in its own space. A clone shares a mesh and its tree, so instances are cheap.
///
/// ```
/// use raypick::Shape;
///
/// let quad = Shape::mesh(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2], [0, 2, 3]])?;
/// assert_eq!(quad.triangles().len(), 2);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
pub struct Shape(pub(crate) Kind);

impl Shape {
    /// A sphere about the origin.
    ///
    /// # Errors
    /// Unless the radius is finite and positive.
    pub fn sphere(radius: impl Real) -> Result<Self, Error> {
        Ok(Self(Kind::Sphere(Sphere { radius: positive([radius; 3], "radius")?.x })))
    }

    /// A box about the origin. `size` is its full extent.
    ///
    /// # Errors
    /// Unless each side is finite and positive.
    pub fn cuboid<T: Real>(size: impl Into<[T; 3]>) -> Result<Self, Error> {
        Ok(Self(Kind::Cuboid(Cuboid { half: positive(size.into(), "size")? / 2.0 })))
    }

    /// The infinite plane y = 0. An object of this shape starts as [background](crate::Scene::set_background).
    pub fn plane() -> Self {
        Self(Kind::Plane(Plane))
    }
}

fn positive(values: [impl Real; 3], what: &'static str) -> Result<DVec3, Error> {
    let values = input::vector(values, what)?;
    if values.min_element() > 0.0 { Ok(values) } else { Err(Error::NotPositive(what)) }
}

impl Kind {
    /// [`Geometry::first_crossing`] for a shape that is known to be endless, which compiles to far less code.
    #[inline(always)]
    pub(super) fn first_crossing_if_endless<S: Simd>(&self, simd: S, ray: &Ray, cull: Cull) -> Option<Crossing> {
        with_geometry!(self, geometry => {
            if geometry.is_endless() { geometry.first_crossing(simd, ray, cull, &mut ()) } else { None }
        })
    }
}

impl Geometry for Kind {
    fn bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        with_geometry!(self, geometry => geometry.bounds(world_from_shape))
    }

    #[inline(always)]
    fn first_crossing<S: Simd>(&self, simd: S, ray: &Ray, cull: Cull, watcher: &mut impl Watcher) -> Option<Crossing> {
        with_geometry!(self, geometry => geometry.first_crossing(simd, ray, cull, watcher))
    }

    fn crossings(&self, ray: &Ray, each: &mut dyn FnMut(Crossing)) {
        with_geometry!(self, geometry => geometry.crossings(ray, each));
    }

    fn open(&self, group: Option<Group>, each: &mut dyn FnMut(Content)) {
        with_geometry!(self, geometry => geometry.open(group, each));
    }

    fn snug_bounds(&self, world_from_shape: &DAffine3) -> Bounds {
        with_geometry!(self, geometry => geometry.snug_bounds(world_from_shape))
    }

    fn reach_from(&self, world_from_shape: &DAffine3, point: DVec3) -> f64 {
        with_geometry!(self, geometry => geometry.reach_from(world_from_shape, point))
    }

    #[inline(always)]
    fn first_distances<S: Simd>(&self, simd: S, rays: &mut Bundle, chosen: u64, cull: Cull, distances: &mut Distances) {
        with_geometry!(self, geometry => geometry.first_distances(simd, rays, chosen, cull, distances));
    }

    #[inline(always)]
    fn pieces_near<S: Simd>(&self, simd: S, around: &Surroundings, radius: f64, each: &mut dyn FnMut(Piece) -> f64) {
        with_geometry!(self, geometry => geometry.pieces_near(simd, around, radius, each));
    }

    fn is_endless(&self) -> bool {
        with_geometry!(self, geometry => geometry.is_endless())
    }

    fn is_single_sided(&self, face: u32) -> bool {
        with_geometry!(self, geometry => geometry.is_single_sided(face))
    }

    fn has_holes(&self) -> bool {
        with_geometry!(self, geometry => geometry.has_holes())
    }

    fn cover(&self, face: u32, outline: &[[f64; 3]]) -> Cover {
        with_geometry!(self, geometry => geometry.cover(face, outline))
    }

    #[inline(always)]
    fn uv(&self, crossing: &Crossing) -> Option<[f64; 2]> {
        with_geometry!(self, geometry => geometry.uv(crossing))
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_geometry!(&self.0, geometry => geometry.fmt(f))
    }
}
