//! The tree of named nodes in which a model's parts hang.

use std::collections::HashMap;

use super::metadata::Properties;

/// Nodes are numbered in the order in which they were added, so a parent comes before its children.
#[derive(Debug, Default)]
pub(crate) struct NodeTree {
    nodes: Vec<Node>,
    /// Only the nodes that have some are here.
    properties: HashMap<usize, Properties>,
}

#[derive(Debug)]
struct Node {
    name: String,
    parent: Option<usize>,
}

impl NodeTree {
    /// Adds a node and returns its number.
    pub(super) fn add(&mut self, parent: Option<usize>, name: &str) -> usize {
        self.nodes.push(Node { name: name.into(), parent });
        self.nodes.len() - 1
    }

    pub(super) fn set_properties(&mut self, node: usize, properties: Properties) {
        self.properties.insert(node, properties);
    }

    /// What the file records about a node itself, as names and values.
    pub fn properties(&self, node: usize) -> &[(String, String)] {
        self.properties.get(&node).map_or(&[], |properties| properties)
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.nodes[node].parent
    }

    /// The name of `node`, then that of its parent, and so on up to a root.
    pub fn names_upwards(&self, node: usize) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(node), |&node| self.parent(node)).map(|node| self.name(node))
    }
}
