//! What a reader fills in, and its making into parts.

use std::{borrow::Cow, sync::Arc};

use glam::DAffine3;
use rayon::prelude::*;

use super::{animation::Rig, mesh::MeshBuilder, part::Part, tree::NodeTree};
use crate::{
    load::{
        error::Parsed,
        progress::Progress,
        source::{Limit, Source},
        text,
    },
    pick::{Error, Object},
};

/// Reading takes about this share of the time of a load, and building the trees the rest.
const SHARE_OF_READING: f32 = 0.6;
/// Progress takes a lock, so it is reported only once in so many steps.
const STEPS_BETWEEN_REPORTS: usize = 1 << 16;

pub(super) struct Draft<'a> {
    pub source: &'a Source<'a>,
    progress: &'a Progress,
    pub meshes: Vec<MeshBuilder>,
    pub placements: Vec<Placement>,
    pub rig: Rig,
    tree: NodeTree,
    /// How many points were left out.
    pub points: usize,
    /// How many line segments were left out.
    pub lines: usize,
}

/// One use of a mesh, which becomes a part.
pub(super) struct Placement {
    /// What [`Draft::add_node`] returned for it.
    pub node: usize,
    /// Its place in [`Draft::meshes`].
    pub mesh: usize,
    pub model_from_part: DAffine3,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Source<'a>, progress: &'a Progress) -> Self {
        Self {
            source,
            progress,
            meshes: Vec::new(),
            placements: Vec::new(),
            rig: Rig::default(),
            tree: NodeTree::default(),
            points: 0,
            lines: 0,
        }
    }

    /// The model's bytes as text, with a warning if some are not.
    pub fn decode<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        let decoded = text::decode(bytes);
        if let Some(warning) = decoded.warning() {
            self.source.warn(warning);
        }
        decoded.text
    }

    /// Adds a node to the tree, and returns its number. With an empty name it takes the file's.
    pub fn add_node(&mut self, parent: Option<usize>, name: &str) -> usize {
        if name.is_empty() {
            return self.tree.add(parent, &self.source.path().file_stem().unwrap_or_default().to_string_lossy());
        }
        self.tree.add(parent, name)
    }

    /// Adds a part that has a mesh to itself, and no parent.
    pub fn add(&mut self, name: &str, mesh: MeshBuilder) {
        self.add_below(None, name, mesh);
    }

    /// Adds a node, which is a part if `mesh` has triangles. With neither triangles nor a name, there is no node.
    pub fn add_below(&mut self, parent: Option<usize>, name: &str, mesh: MeshBuilder) -> Option<usize> {
        if mesh.triangles.is_empty() {
            return (!name.is_empty()).then(|| self.add_node(parent, name));
        }
        let node = self.add_node(parent, name);
        self.placements.push(Placement { node, mesh: self.meshes.len(), model_from_part: DAffine3::IDENTITY });
        self.meshes.push(mesh);
        Some(node)
    }

    /// Call this at every step of reading: it reports now and then that `left` of `total` remain.
    #[inline]
    pub fn tick(&self, step: usize, left: usize, total: usize) {
        if step.is_multiple_of(STEPS_BETWEEN_REPORTS) {
            self.progress.set("reading", SHARE_OF_READING * (1.0 - left as f32 / total.max(1) as f32));
        }
    }

    /// Builds each mesh's tree, and places the meshes as parts.
    pub fn finish(mut self) -> Parsed<Vec<Part>> {
        let numbered = std::mem::take(&mut self.placements).into_iter().enumerate();
        let placements =
            Vec::from_iter(numbered.filter(|(_, placement)| !self.meshes[placement.mesh].triangles.is_empty()));
        Limit::TRIANGLES.check(self.meshes.iter().map(|mesh| mesh.triangles.len() as u64).sum())?;
        Limit::OBJECTS.check(placements.len() as u64)?;
        self.warn_of_points_and_lines(!placements.is_empty());

        self.progress.set("building trees", SHARE_OF_READING);
        let meshes: Vec<_> = self.meshes.into_par_iter().map(MeshBuilder::finish).collect();
        let tree = Arc::new(self.tree);
        let mut parts = Vec::with_capacity(placements.len());
        for (placement, Placement { node, mesh, model_from_part }) in placements {
            let mesh = meshes[mesh].clone().map_err(|cause| format!("part {:?}: {cause}", tree.name(node)))?;
            parts.push(Part { tree: tree.clone(), node, placement, mesh, model_from_part });
        }
        remove_flattened(&mut parts, self.source);
        Ok(parts)
    }

    fn warn_of_points_and_lines(&self, has_triangles: bool) {
        let mut left_out = Vec::new();
        for (count, what) in [(self.points, "point"), (self.lines, "line")] {
            match count {
                0 => {}
                1 => left_out.push(format!("1 {what}")),
                _ => left_out.push(format!("{count} {what}s")),
            }
        }
        let left_out = left_out.join(" and ");
        match (has_triangles, left_out.as_str()) {
            (true, "") => {}
            (true, some) => self.source.warn(format!("{some} left out: only triangles are drawn")),
            (false, "") => self.source.warn("it has no triangles"),
            (false, only) => self.source.warn(format!("it has no triangles, only {only}, which are not drawn")),
        }
    }
}

/// Removes the parts whose transform squashes them to a line or a point.
fn remove_flattened(parts: &mut Vec<Part>, source: &Source) {
    let is_flattened =
        |part: &mut Part| matches!(Object::new(part.shape().clone(), part.model_from_part), Err(Error::Singular(_)));
    let removed: Vec<_> = parts.extract_if(.., is_flattened).collect();
    if let [first, others @ ..] = &removed[..] {
        let verb = if others.is_empty() { "is".into() } else { format!("and {} more parts are", others.len()) };
        source.warn(format!("{:?} {verb} neither drawn nor picked: the transform has no inverse", first.name()));
    }
}
