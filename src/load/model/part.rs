//! One named, placed mesh of a model.

use std::{fmt, sync::Arc};

use glam::{DAffine3, DMat4};

use super::{mesh::ModelMesh, tree::NodeTree};
use crate::pick::Shape;

/// One glTF node or instance, OBJ object or group, STL solid, or 3MF object where it is built.
#[derive(Clone)]
pub struct Part {
    pub(crate) tree: Arc<NodeTree>,
    /// Its own node in the tree. The instances of one node share it.
    pub(crate) node: usize,
    /// The number of the placement that it was made from, by which an animation moves it.
    pub(super) placement: usize,
    pub(crate) mesh: ModelMesh,
    pub(crate) model_from_part: DAffine3,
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

    /// Its mesh, with the holes of any see-through material.
    pub fn shape(&self) -> &Shape {
        &self.mesh.shape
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
