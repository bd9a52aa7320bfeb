//! Triangles and their looks as the readers gather them, and their making into a shape.

use std::{ops::Range, sync::Arc};

use glam::{DVec2, DVec3, Vec3};

use super::{
    error::Parsed,
    material::{Alpha, Material},
};
use crate::pick::Shape;

/// How a mesh is drawn. Each vertex attribute is empty, or has a value for every vertex.
#[derive(Default)]
pub(crate) struct Look {
    /// Zero where the faces' own normals are to be used.
    pub normals: Vec<[i8; 4]>,
    /// From the top left corner of the texture.
    pub uvs: Vec<[f32; 2]>,
    /// In sRGB, with alpha.
    pub colors: Vec<[u8; 4]>,
    /// Runs of triangles that cover the mesh, in order.
    pub runs: Vec<(Range<usize>, Arc<Material>)>,
}

impl Look {
    pub fn material(&self, triangle: usize) -> &Material {
        &self.runs[self.runs.partition_point(|(run, _)| run.end <= triangle)].1
    }

    pub fn uv(&self, corners: [u32; 3], weights: [f64; 3]) -> Option<[f64; 2]> {
        let uv = |corner: usize| glam::Vec2::from(self.uvs[corners[corner] as usize]).as_dvec2();
        (!self.uvs.is_empty()).then(|| (uv(0) + (uv(1) - uv(0)) * weights[1] + (uv(2) - uv(0)) * weights[2]).into())
    }

    fn is_there(&self, triangle: usize, corners: [u32; 3], weights: [f64; 3]) -> bool {
        let alpha = |corner: usize| self.colors.get(corners[corner] as usize).map_or(1.0, |c| f64::from(c[3]) / 255.0);
        let alpha = alpha(0) + (alpha(1) - alpha(0)) * weights[1] + (alpha(2) - alpha(0)) * weights[2];
        self.material(triangle).is_there(self.uv(corners, weights).unwrap_or_default(), alpha)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub position: [f64; 3],
    pub normal: Option<[f64; 3]>,
    pub uv: Option<[f64; 2]>,
    /// In sRGB with alpha, from 0 to 1.
    pub color: Option<[f64; 4]>,
}

#[derive(Default)]
pub(super) struct Soup {
    pub positions: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub look: Look,
}

impl Soup {
    /// Adds a vertex and returns its index.
    #[inline]
    pub fn vertex(&mut self, vertex: Vertex) -> u32 {
        fn record<T: Copy>(values: &mut Vec<T>, index: usize, value: Option<T>, default: T) {
            if value.is_some() || !values.is_empty() {
                values.resize(index, default);
                values.push(value.unwrap_or(default));
            }
        }
        let index = self.positions.len();
        self.positions.push(vertex.position);
        let normal = |normal: [f64; 3]| {
            let normal: Vec3 = DVec3::from(normal).as_vec3().normalize_or_zero() * 127.0;
            normal.extend(0.0).to_array().map(|value| value as i8)
        };
        let uv = |uv: [f64; 2]| uv.map(|value| Some(value as f32).filter(|value| value.is_finite()).unwrap_or(0.0));
        let color = |color: [f64; 4]| color.map(|value| (value * 255.0 + 0.5) as u8);
        record(&mut self.look.normals, index, vertex.normal.map(normal), [0; 4]);
        record(&mut self.look.uvs, index, vertex.uv.map(uv), [0.0; 2]);
        record(&mut self.look.colors, index, vertex.color.map(color), [255; 4]);
        index as u32
    }

    /// Adds a polygon of n corners, convex or not, as n - 2 triangles. The corners must exist.
    #[inline]
    pub fn polygon(&mut self, corners: &[u32]) {
        match *corners {
            [] | [_] | [_, _] => {}
            [a, b, c] => self.triangles.push([a, b, c]),
            _ => self.triangulate(corners),
        }
    }

    fn triangulate(&mut self, corners: &[u32]) {
        let position = |corner: usize| DVec3::from(self.positions[corners[corner % corners.len()] as usize]);
        let point = |corner: usize| position(corner) - position(0);
        let fan = || (1..corners.len() - 1).map(|corner| point(corner).cross(point(corner + 1)));
        let normal: DVec3 = fan().sum();
        let first = self.triangles.len();
        if fan().all(|area| area.dot(normal) >= 0.0) {
            self.triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
        } else if let Some(normal) = normal.try_normalize() {
            let (u, v) = normal.any_orthonormal_pair();
            let flat =
                (0..corners.len()).map(|corner| DVec2::new(point(corner).dot(u), point(corner).dot(v)).to_array());
            let mut ears = Vec::<u32>::new();
            earcut::Earcut::new().earcut(flat, &[], &mut ears);
            self.triangles.extend(ears.as_chunks().0.iter().map(|ear: &[u32; 3]| ear.map(|i| corners[i as usize])));
        }
        // Corners in a line give fewer ears. Empty triangles keep the later numbers as the file implies them.
        self.triangles.resize(first + corners.len() - 2, [corners[0]; 3]);
    }

    /// Gives `material` to the triangles added since the last call.
    pub fn paint(&mut self, material: &Arc<Material>) {
        let end = self.triangles.len();
        match self.look.runs.last_mut() {
            Some((run, last)) if Arc::ptr_eq(last, material) => run.end = end,
            last => {
                let start = last.map_or(0, |(run, _)| run.end);
                self.look.runs.extend((start < end).then(|| (start..end, material.clone())));
            }
        }
    }

    pub fn finish(mut self) -> Parsed<(Shape, Arc<Look>)> {
        self.paint(&Arc::new(Material::plain(!self.look.colors.is_empty())));
        self.positions.shrink_to_fit();
        self.triangles.shrink_to_fit();
        let look = Arc::new(self.look);
        let shape = if look.runs.iter().all(|(_, material)| material.alpha == Alpha::Opaque) {
            Shape::mesh(&self.positions, self.triangles)
        } else {
            let (look, triangles) = (look.clone(), self.triangles.clone());
            let is_there = move |triangle, weights| look.is_there(triangle, triangles[triangle], weights);
            Shape::masked_mesh(&self.positions, self.triangles, is_there)
        };
        Ok((shape.map_err(|error| error.to_string())?, look))
    }
}

/// The triangles of a strip, all wound the same way.
pub(super) fn strip(indices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    indices.windows(3).enumerate().map(|(i, w)| if i % 2 == 0 { [w[0], w[1], w[2]] } else { [w[0], w[2], w[1]] })
}

pub(super) fn check_triangles(count: usize) -> Parsed<()> {
    super::source::Limit::TRIANGLES.check(count as u64)
}
