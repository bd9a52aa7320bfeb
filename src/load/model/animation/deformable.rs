//! A mesh that morph targets and a skin can deform.

use std::{ops::Range, sync::Arc};

use glam::{DMat4, DVec3, Vec3};

use crate::{
    load::model::{
        appearance::Appearance,
        mesh::{ModelMesh, pack_normal},
    },
    pick::Error,
};

#[derive(Default)]
pub(in crate::load::model) struct Deformable {
    /// In the order of the mesh's own.
    pub vertices: Vec<RestVertex>,
    pub influences: Vec<Influence>,
    /// What each morph target does to the vertices that it moves at all.
    pub targets: Vec<Vec<Shift>>,
    /// The weights of the targets, unless `morphed_by` is a node whose weights the animation has.
    pub weights: Vec<f64>,
    pub morphed_by: Option<usize>,
    pub skin: Option<usize>,
}

pub(in crate::load::model) struct RestVertex {
    pub position: DVec3,
    /// Zero if it has none.
    pub normal: Vec3,
    /// Its places in [`Deformable::influences`].
    pub influences: Range<usize>,
}

/// The weights of one vertex add up to 1.
pub(in crate::load::model) struct Influence {
    pub joint: usize,
    pub weight: f64,
}

pub(in crate::load::model) struct Shift {
    pub vertex: usize,
    pub position: Vec3,
    pub normal: Vec3,
}

impl Deformable {
    /// `mesh` with its vertices morphed, and then skinned by the `scene_from_bind` matrices of its joints.
    pub fn posed(&self, mesh: &ModelMesh, weights: &[f64], joints: &[DMat4]) -> Result<ModelMesh, Error> {
        let mut positions = Vec::from_iter(self.vertices.iter().map(|vertex| vertex.position));
        let mut normals = Vec::from_iter(self.vertices.iter().map(|vertex| vertex.normal.as_dvec3()));
        for (shifts, &weight) in self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for shift in shifts {
                positions[shift.vertex] += shift.position.as_dvec3() * weight;
                normals[shift.vertex] += shift.normal.as_dvec3() * weight;
            }
        }
        for (index, vertex) in self.vertices.iter().enumerate().filter(|(_, vertex)| !vertex.influences.is_empty()) {
            let influences = self.influences[vertex.influences.clone()].iter();
            let skin: DMat4 = influences.map(|influence| joints[influence.joint] * influence.weight).sum();
            positions[index] = (skin * positions[index].extend(1.0)).truncate();
            normals[index] = (skin * normals[index].extend(0.0)).truncate();
        }

        let mut appearance = Appearance::clone(&mesh.appearance);
        for (packed, normal) in appearance.normals.iter_mut().zip(normals) {
            *packed = pack_normal(normal.to_array());
        }
        Ok(ModelMesh { shape: mesh.shape.with_vertices(&positions)?, appearance: Arc::new(appearance) })
    }
}
