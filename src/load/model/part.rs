//! One named, placed mesh of a model.

use std::{fmt, sync::Arc};

use glam::{DAffine3, DMat4};

use super::{mesh::ModelMesh, tree::NodeTree};
use crate::pick::Shape;

/// One glTF node or instance, OBJ object or group, STL solid, or 3MF object where it is built, or a cloud.
///
/// It is made of one kind of [primitive](Shape::primitive). The lines and the points of a node that has other kinds too
/// are parts below it, such as `lid lines`.
#[derive(Clone)]
pub struct Part {
    pub(crate) tree: Arc<NodeTree>,
    /// Its own node in the tree. The instances of one node share it.
    pub(crate) node: usize,
    /// The number of the placement that it was made from, by which an animation moves it.
    pub(super) placement: usize,
    pub(crate) mesh: ModelMesh,
    pub(crate) model_from_part: DAffine3,
    /// Whether it is points, lines or a speck. Scene files name the other parts as if there were none of these.
    pub(crate) is_named_last: bool,
}

impl Part {
    /// Its own name, else its mesh's, else the file's. Names may repeat.
    pub fn name(&self) -> &str {
        self.tree.name(self.node)
    }

    /// The names of the nodes above it in the file's tree, nearest first: a glTF node's parents, or the object of an
    /// OBJ group. Nodes that have no name are passed over.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        self.tree.names_upwards(self.node).skip(1)
    }

    /// Its points, its lines, or its mesh with the holes of any see-through material.
    pub fn shape(&self) -> &Shape {
        &self.mesh.shape
    }

    /// The colour in sRGB that the file gives one of [`Shape::vertices`], if it does. A point is its own vertex.
    pub fn color(&self, vertex: usize) -> Option<[u8; 3]> {
        self.mesh.appearance.color(vertex)
    }

    /// What else the file records of the point with this [index](crate::Hit::index), such as its intensity, by name.
    pub fn attributes(&self, point: usize) -> impl Iterator<Item = (&str, f64)> {
        self.mesh.appearance.attributes_of(point)
    }

    /// Its `model_from_part` matrix, column-major.
    pub fn transform(&self) -> [f64; 16] {
        DMat4::from(self.model_from_part).to_cols_array()
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part").field("name", &self.name()).field("shape", self.shape()).finish_non_exhaustive()
    }
}
