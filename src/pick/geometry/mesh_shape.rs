//! The public ways to make a mesh, and to read one back.

use std::{borrow::Borrow, ops::Range, sync::Arc};

use super::{
    Kind, Shape,
    mesh::{Mask, Mesh},
};
use crate::pick::{Error, Real, input};

impl Shape {
    /// Two-sided triangles, each given by three indices into `positions`. For a flat list of indices, pass
    /// `indices.as_chunks::<3>().0`.
    ///
    /// No ray slips between triangles that share an edge, and one with no area is never hit. Positions are kept as
    /// f32, relative to a point near them, so f64 input far from the origin keeps its shape. Clusters of triangles
    /// that lie far apart each get such a point.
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
        let mesh =
            Mesh::new(positions.len(), |vertex| input::point(positions[vertex]), triangles, mask.map(Arc::from))?;
        Ok(Self(Kind::Mesh(Arc::new(mesh))))
    }

    /// This mesh with texture coordinates, one pair for each vertex, from which each hit gets its [`uv`](crate::Hit::uv).
    ///
    /// # Errors
    /// If it is not a mesh, or has another number of vertices.
    pub fn with_uvs(mut self, uvs: &[[f32; 2]]) -> Result<Self, Error> {
        let mesh = self.mesh_to_edit().ok_or(Error::NotAMesh)?;
        mesh.check_vertex_count(uvs.len())?;
        mesh.uvs = uvs.to_vec();
        Ok(self)
    }

    /// This mesh with some ranges of its triangles marked for [`Cull::SingleSided`](crate::Cull::SingleSided), in place
    /// of any that were. Other shapes have no triangles, and stay as they are.
    #[must_use]
    pub fn with_single_sided(mut self, triangles: impl IntoIterator<Item = Range<usize>>) -> Self {
        if let Some(mesh) = self.mesh_to_edit() {
            mesh.set_single_sided(triangles);
        }
        self
    }

    /// This shape with its vertices moved. A mesh has its tree refitted.
    #[cfg(feature = "load")]
    pub(crate) fn with_vertices(&self, positions: &[glam::DVec3]) -> Result<Self, Error> {
        if let Some(marks) = self.as_marks() {
            return Self::marks(positions.into(), marks.segments.clone());
        }
        let mut mesh = Mesh::clone(self.as_mesh().ok_or(Error::NotAMesh)?);
        let vertex = |index: usize| positions[index];
        let bounds = mesh.check_vertices(positions.len(), &vertex)?;
        mesh.set_vertices(&vertex, bounds);
        Ok(Self(Kind::Mesh(Arc::new(mesh))))
    }

    /// The positions of the vertices of a mesh, of lines or of points as they are picked, in order. Other shapes have none.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; 3]> {
        let mesh = self.as_mesh();
        let of_marks = self.as_marks().map_or(&[][..], |marks| &marks.positions);
        let count = mesh.map_or(of_marks.len(), |mesh| mesh.positions.len());
        (0..count).map(move |vertex| mesh.map_or_else(|| of_marks[vertex], |mesh| mesh.vertex(vertex)).into())
    }

    /// The three indices into [`Shape::vertices`] of each triangle of a mesh, in order.
    pub fn indices(&self) -> &[[u32; 3]] {
        self.as_mesh().map_or(&[], |mesh| &mesh.triangles)
    }

    /// The corners of each triangle of a mesh, in order. Other shapes have none.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f64; 3]; 3]> {
        let mesh = self.as_mesh();
        let corners = move |triangle| mesh.map_or_else(Default::default, |mesh| mesh.corners(triangle).map(Into::into));
        (0..self.indices().len()).map(corners)
    }

    #[inline(always)]
    pub(crate) fn as_mesh(&self) -> Option<&Arc<Mesh>> {
        if let Kind::Mesh(mesh) = &self.0 { Some(mesh) } else { None }
    }

    /// The mesh is copied first if other shapes share it.
    pub(in crate::pick) fn mesh_to_edit(&mut self) -> Option<&mut Mesh> {
        if let Kind::Mesh(mesh) = &mut self.0 { Some(Arc::make_mut(mesh)) } else { None }
    }
}
