use std::{borrow::Borrow, fmt, sync::Arc};

use glam::DVec3;

use super::{Error, Real, input, mask::Mask, mesh::Mesh};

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

#[derive(Clone)]
pub(crate) enum Kind {
    Sphere { radius: f64 },
    Cuboid { half: DVec3 },
    Plane,
    Mesh(Arc<Mesh>),
}

impl Shape {
    /// A sphere about the origin.
    ///
    /// # Errors
    /// Unless the radius is finite and positive.
    pub fn sphere(radius: impl Real) -> Result<Self, Error> {
        Ok(Self(Kind::Sphere { radius: positive([radius; 3], "radius")?.x }))
    }

    /// A box about the origin. `size` is its full extent.
    ///
    /// # Errors
    /// Unless each side is finite and positive.
    pub fn cuboid<T: Real>(size: impl Into<[T; 3]>) -> Result<Self, Error> {
        Ok(Self(Kind::Cuboid { half: positive(size.into(), "size")? / 2.0 }))
    }

    /// The infinite plane y = 0.
    pub fn plane() -> Self {
        Self(Kind::Plane)
    }

    /// Two-sided triangles, each given by three indices into `positions`. For a flat list of indices, pass
    /// `indices.as_chunks::<3>().0`.
    ///
    /// No ray slips between triangles that share an edge, and one with no area is never hit. Positions are
    /// kept as f32; those of a mesh far from its origin are kept relative to it, so f64 input keeps its shape.
    ///
    /// # Errors
    /// If an index is out of range, or a vertex in use is not finite.
    pub fn mesh<T: Real>(
        positions: &[impl Into<[T; 3]> + Copy],
        triangles: impl IntoIterator<Item = impl Borrow<[u32; 3]>>,
    ) -> Result<Self, Error> {
        Self::from_parts(positions, triangles, None)
    }

    /// A mesh with holes, such as a leaf or a fence cut out by a texture.
    ///
    /// A ray passes through wherever `is_solid(triangle, barycentrics)` is false.
    ///
    /// # Errors
    /// As [`Shape::mesh`].
    pub fn masked_mesh<T: Real>(
        positions: &[impl Into<[T; 3]> + Copy],
        triangles: impl IntoIterator<Item = impl Borrow<[u32; 3]>>,
        is_solid: impl Fn(usize, [f64; 3]) -> bool + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        Self::from_parts(positions, triangles, Some(Box::new(is_solid)))
    }

    pub(crate) fn from_parts<T: Real>(
        positions: &[impl Into<[T; 3]> + Copy],
        triangles: impl IntoIterator<Item = impl Borrow<[u32; 3]>>,
        mask: Option<Box<dyn Mask>>,
    ) -> Result<Self, Error> {
        let triangles = triangles.into_iter().map(|triangle| *triangle.borrow()).collect();
        Ok(Self(Kind::Mesh(Arc::new(Mesh::new(positions, triangles, mask)?))))
    }

    /// The corners of each triangle of a mesh, in order. Other shapes have none.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f64; 3]; 3]> {
        let mesh = self.as_mesh();
        (0..mesh.map_or(0, |mesh| mesh.triangles.len()))
            .map(move |triangle| mesh.map_or_else(Default::default, |mesh| mesh.corners(triangle).map(Into::into)))
    }

    #[inline(always)]
    pub(crate) fn as_mesh(&self) -> Option<&Arc<Mesh>> {
        if let Kind::Mesh(mesh) = &self.0 { Some(mesh) } else { None }
    }
}

fn positive(values: [impl Real; 3], what: &'static str) -> Result<DVec3, Error> {
    let values = input::vector(values, what)?;
    if values.min_element() > 0.0 { Ok(values) } else { Err(Error::NotPositive(what)) }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Sphere { radius } => write!(f, "Sphere({radius})"),
            Kind::Cuboid { half } => write!(f, "Cuboid({})", 2.0 * half),
            Kind::Plane => write!(f, "Plane"),
            Kind::Mesh(mesh) => write!(f, "Mesh({} triangles)", mesh.triangles.len()),
        }
    }
}
