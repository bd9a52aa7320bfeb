//! A mesh as the readers gather it: its triangles, segments or points, and how they are drawn.

use std::sync::Arc;

use glam::{DAffine2, DVec3};

use super::{
    appearance::{Appearance, Run},
    attribute::Attribute,
    holes::Holes,
    material::{Alpha, Material},
    polygon,
};
use crate::{
    load::error::Parsed,
    pick::{Primitive, Shape},
};

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub position: [f64; 3],
    pub normal: Option<[f64; 3]>,
    /// As the file gives it.
    pub uv: Option<[f64; 2]>,
    pub second_uv: Option<[f64; 2]>,
    /// In sRGB with alpha, from 0 to 1.
    pub color: Option<[f64; 4]>,
}

#[derive(Default)]
pub(super) struct MeshBuilder {
    /// What it is made of. In a cloud, each vertex is a point.
    pub primitive: Primitive,
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub segments: Vec<[u32; 2]>,
    /// The file's own texture coordinates, which a hit reports. It is empty, or has a value for every vertex.
    pub uvs: Vec<[f32; 2]>,
    pub appearance: Appearance,
}

/// A mesh that is ready to be picked and drawn.
#[derive(Clone)]
pub(crate) struct ModelMesh {
    pub shape: Shape,
    pub appearance: Arc<Appearance>,
}

impl Vertex {
    pub fn colored(position: [f64; 3], color: Option<[f64; 4]>) -> Self {
        Self { position, color, ..Self::default() }
    }
}

impl MeshBuilder {
    pub fn of(primitive: Primitive) -> Self {
        Self { primitive, ..Self::default() }
    }

    /// How many triangles, segments or points it has.
    pub fn count(&self) -> usize {
        match self.primitive {
            Primitive::Surface => self.triangles.len(),
            Primitive::Line => self.segments.len(),
            Primitive::Point => self.positions.len(),
        }
    }

    /// Adds a vertex of a point or a line, which have only a place and a colour.
    #[inline]
    pub fn add_plain_vertex(&mut self, vertex: Vertex) -> u32 {
        let index = self.positions.len();
        self.positions.push(vertex.position);
        push_attribute(&mut self.appearance.colors, index, vertex.color.map(pack_color), [255; 4]);
        index as u32
    }

    /// Adds a vertex and returns its index. `texture_from_uv` is how its material lays a texture on it.
    #[inline]
    pub fn add_vertex(&mut self, vertex: Vertex, texture_from_uv: &DAffine2) -> u32 {
        if self.primitive != Primitive::Surface {
            return self.add_plain_vertex(vertex);
        }
        let index = self.add_plain_vertex(vertex) as usize;
        push_attribute(&mut self.appearance.normals, index, vertex.normal.map(pack_normal), [0; 4]);
        push_attribute(&mut self.uvs, index, vertex.uv.map(pack_uv), [0.0; 2]);
        let on_texture = vertex.uv.map(|uv| texture_from_uv.transform_point2(uv.into()).to_array());
        push_attribute(&mut self.appearance.uvs, index, on_texture.map(pack_uv), [0.0; 2]);
        push_attribute(&mut self.appearance.second_uvs, index, vertex.second_uv.map(pack_uv), [0.0; 2]);
        index as u32
    }

    /// Adds a polygon of n corners, convex or not, as n - 2 triangles. The corners must exist.
    #[inline]
    pub fn add_polygon(&mut self, corners: &[u32]) -> Parsed<()> {
        match *corners {
            [] | [_] | [_, _] => {}
            [a, b, c] => self.triangles.push([a, b, c]),
            _ => polygon::triangulate(&self.positions, corners, &mut self.triangles)?,
        }
        Ok(())
    }

    /// Adds the triangles of a strip, all wound the same way.
    pub fn add_strip(&mut self, corners: &[u32]) {
        for (number, &[a, b, c]) in corners.array_windows().enumerate() {
            self.triangles.push(if number % 2 == 0 { [a, b, c] } else { [a, c, b] });
        }
    }

    /// Gives `material` to what was added since the last call.
    pub fn paint(&mut self, material: &Arc<Material>) {
        let start = self.appearance.runs.last().map_or(0, |run| run.primitives.end);
        let end = self.count();
        match self.appearance.runs.last_mut() {
            Some(run) if Arc::ptr_eq(&run.material, material) => run.primitives.end = end,
            _ if start < end => self.appearance.runs.push(Run { primitives: start..end, material: material.clone() }),
            _ => {}
        }
    }

    pub fn finish(mut self) -> Parsed<ModelMesh> {
        self.paint(&Arc::new(Material::plain(!self.appearance.colors.is_empty())));
        self.positions.shrink_to_fit();
        if self.primitive == Primitive::Surface { self.finish_triangles() } else { self.finish_marks() }
    }

    fn finish_marks(mut self) -> Parsed<ModelMesh> {
        self.appearance.colors.shrink_to_fit();
        self.appearance.attributes.iter_mut().for_each(Attribute::shrink_to_fit);
        let segments = (self.primitive == Primitive::Line).then_some(self.segments);
        let shape = Shape::marks(self.positions.into_iter().map(DVec3::from).collect(), segments);
        Ok(ModelMesh { shape: shape.map_err(|error| error.to_string())?, appearance: Arc::new(self.appearance) })
    }

    fn finish_triangles(mut self) -> Parsed<ModelMesh> {
        self.triangles.shrink_to_fit();
        let appearance = Arc::new(self.appearance);
        let shape = if appearance.runs.iter().all(|run| run.material.alpha == Alpha::Opaque) {
            Shape::mesh(&self.positions, self.triangles)
        } else {
            let holes = Holes { appearance: appearance.clone(), triangles: self.triangles.clone() };
            Shape::from_parts(&self.positions, self.triangles, Some(Box::new(holes)))
        };
        let mut shape = shape.map_err(|error| error.to_string())?;
        if !self.uvs.is_empty() {
            shape = shape.with_uvs(&self.uvs).map_err(|error| error.to_string())?;
        }
        let single_sided = appearance.runs.iter().filter(|run| run.material.is_single_sided);
        shape = shape.with_single_sided(single_sided.map(|run| run.primitives.clone()));
        Ok(ModelMesh { shape, appearance })
    }
}

/// The points and the lines that a format lists among its faces.
pub(super) struct Loose {
    pub lines: MeshBuilder,
    pub points: MeshBuilder,
}

impl Default for Loose {
    fn default() -> Self {
        Self { lines: MeshBuilder::of(Primitive::Line), points: MeshBuilder::of(Primitive::Point) }
    }
}

impl Loose {
    /// One vertex is a point, and more are a line through them. It returns the mesh that took them.
    pub fn add(&mut self, vertices: impl ExactSizeIterator<Item = Vertex>) -> &mut MeshBuilder {
        let mesh = if vertices.len() == 1 { &mut self.points } else { &mut self.lines };
        let corners = Vec::from_iter(vertices.map(|vertex| mesh.add_plain_vertex(vertex)));
        mesh.segments.extend(corners.array_windows::<2>());
        mesh
    }
}

/// An attribute stays empty until some vertex has it. Then the vertices that lack it get `default`.
#[inline]
fn push_attribute<T: Copy>(values: &mut Vec<T>, vertex: usize, value: Option<T>, default: T) {
    if value.is_some() || !values.is_empty() {
        values.resize(vertex, default);
        values.push(value.unwrap_or(default));
    }
}

pub(super) fn pack_normal(normal: [f64; 3]) -> [i8; 4] {
    let scaled = DVec3::from(normal).as_vec3().normalize_or_zero() * f32::from(i8::MAX);
    scaled.extend(0.0).to_array().map(|value| value as i8)
}

fn pack_uv(uv: [f64; 2]) -> [f32; 2] {
    uv.map(|value| if (value as f32).is_finite() { value as f32 } else { 0.0 })
}

fn pack_color(color: [f64; 4]) -> [u8; 4] {
    color.map(|value| (value * 255.0 + 0.5) as u8)
}
