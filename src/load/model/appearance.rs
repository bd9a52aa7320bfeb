//! How a mesh is drawn: its vertices' attributes and its materials.

use std::{ops::Range, sync::Arc};

use glam::Vec2;

use super::{attribute::Attribute, material::Material};

/// How a mesh is drawn. Each vertex attribute is empty, or has a value for every vertex.
#[derive(Clone, Default)]
pub(crate) struct Appearance {
    /// Zero where the faces' own normals are to be used.
    pub normals: Vec<[i8; 4]>,
    /// Where each vertex lies on its material's texture, from the top left corner.
    pub uvs: Vec<[f32; 2]>,
    /// For the maps of a material that do not lie as its texture does. They are as the file gives them.
    pub second_uvs: Vec<[f32; 2]>,
    /// In sRGB, with alpha.
    pub colors: Vec<[u8; 4]>,
    /// Only a cloud has any.
    pub attributes: Vec<Attribute>,
    /// Runs of triangles, segments or points that cover the mesh, in order.
    pub runs: Vec<Run>,
}

/// Primitives in a row that share a material.
#[derive(Clone)]
pub(crate) struct Run {
    pub primitives: Range<usize>,
    pub material: Arc<Material>,
}

impl Appearance {
    pub fn material(&self, primitive: usize) -> &Material {
        &self.runs[self.runs.partition_point(|run| run.primitives.end <= primitive)].material
    }

    pub fn color(&self, vertex: usize) -> Option<[u8; 3]> {
        self.colors.get(vertex).map(|&[red, green, blue, _]| [red, green, blue])
    }

    pub fn attributes_of(&self, point: usize) -> impl Iterator<Item = (&str, f64)> {
        self.attributes.iter().filter_map(move |attribute| Some((attribute.name.as_str(), attribute.get(point)?)))
    }

    /// The texture coordinates at a point of a triangle, given by its barycentric `weights`.
    pub fn uv(&self, corners: [u32; 3], weights: [f64; 3]) -> Option<[f64; 2]> {
        if self.uvs.is_empty() {
            return None;
        }
        let [a, b, c] = corners.map(|corner| Vec2::from(self.uvs[corner as usize]).as_dvec2());
        Some((a + (b - a) * weights[1] + (c - a) * weights[2]).into())
    }

    pub(super) fn vertex_alpha(&self, corners: [u32; 3], weights: [f64; 3]) -> f64 {
        if self.colors.is_empty() {
            return 1.0;
        }
        let [a, b, c] = corners.map(|corner| f64::from(self.colors[corner as usize][3]) / 255.0);
        a + (b - a) * weights[1] + (c - a) * weights[2]
    }
}
