//! What a reader fills in, and its making into parts.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use glam::{DAffine3, DMat3};
use rayon::prelude::*;

use super::{
    animation::{Rig, SPECK},
    camera::ModelCamera,
    mesh::{Loose, MeshBuilder, ModelMesh},
    metadata::Properties,
    part::Part,
    tree::NodeTree,
    unit::Unit,
};
use crate::{
    load::{
        error::Parsed,
        progress::Progress,
        source::{Limit, Source},
        text,
    },
    pick::{Error, Object, Primitive},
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
    pub cameras: Vec<ModelCamera>,
    pub unit: Option<Unit>,
    /// Those of the file as a whole.
    pub properties: Option<Properties>,
    tree: NodeTree,
}

/// One use of a mesh, which becomes a part.
pub(super) struct Placement {
    /// What [`Draft::add_node`] returned for it.
    pub node: usize,
    /// Its place in [`Draft::meshes`].
    pub mesh: usize,
    pub model_from_part: DAffine3,
    /// Whether an animation scales it, so that it may have no size at rest and yet be seen.
    pub is_ever_scaled: bool,
}

impl Placement {
    pub fn still(node: usize, mesh: usize, model_from_part: DAffine3) -> Self {
        Self { node, mesh, model_from_part, is_ever_scaled: false }
    }
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Source<'a>, progress: &'a Progress) -> Self {
        Self {
            source,
            progress,
            meshes: Vec::new(),
            placements: Vec::new(),
            rig: Rig::default(),
            cameras: Vec::new(),
            unit: None,
            properties: None,
            tree: NodeTree::default(),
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

    /// [`Draft::add_node`] for one that may have properties.
    pub fn add_node_with(&mut self, parent: Option<usize>, name: &str, properties: Option<Properties>) -> usize {
        let node = self.add_node(parent, name);
        if let Some(properties) = properties {
            self.tree.set_properties(node, properties);
        }
        node
    }

    /// Adds a part that has a mesh to itself, and no parent.
    pub fn add(&mut self, name: &str, mesh: MeshBuilder) {
        self.add_below(None, name, mesh, Loose::default());
    }

    /// Adds a node with a part for each mesh that is not empty. With neither parts nor a name, there is no node.
    pub fn add_below(&mut self, parent: Option<usize>, name: &str, mesh: MeshBuilder, loose: Loose) -> Option<usize> {
        let meshes = Vec::from_iter([mesh, loose.lines, loose.points].into_iter().filter(|mesh| mesh.count() > 0));
        let node = (!meshes.is_empty() || !name.is_empty()).then(|| self.add_node(parent, name))?;
        for mesh in meshes {
            self.placements.push(Placement::still(node, self.meshes.len(), DAffine3::IDENTITY));
            self.meshes.push(mesh);
        }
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
        let mut placements = Vec::from_iter(numbered.filter(|(_, placement)| self.meshes[placement.mesh].count() > 0));
        let total = |are_triangles: bool| {
            let meshes = self.meshes.iter().filter(|mesh| (mesh.primitive == Primitive::Surface) == are_triangles);
            meshes.map(|mesh| mesh.count() as u64).sum()
        };
        Limit::TRIANGLES.check(total(true))?;
        Limit::MARKS.check(total(false))?;
        Limit::OBJECTS.check(placements.len() as u64)?;
        if placements.is_empty() {
            self.source.warn("it has no triangles, lines or points");
        }
        self.give_marks_own_nodes(placements.iter_mut().map(|(_, placement)| placement).collect());

        self.progress.set("building trees", SHARE_OF_READING);
        let meshes: Vec<_> = self.meshes.into_par_iter().map(MeshBuilder::finish).collect();
        let tree = Arc::new(self.tree);
        let mut parts = Vec::with_capacity(placements.len());
        for (placement, Placement { node, mesh, mut model_from_part, is_ever_scaled }) in placements {
            let mesh = meshes[mesh].clone().map_err(|cause| format!("part {:?}: {cause}", tree.name(node)))?;
            let is_speck = is_ever_scaled && is_flattened(&mesh, model_from_part);
            if is_speck {
                model_from_part.matrix3 = DMat3::IDENTITY * SPECK;
            }
            let is_named_last = is_speck || mesh.shape.primitive() != Primitive::Surface;
            parts.push(Part { tree: tree.clone(), node, placement, mesh, model_from_part, is_named_last });
        }
        remove_flattened(&mut parts, self.source);
        parts.sort_by_key(|part| part.is_named_last);
        Ok(parts)
    }

    /// Where a node has more than one kind of primitive, its lines and its points each go into a node below it.
    fn give_marks_own_nodes(&mut self, placements: Vec<&mut Placement>) {
        let mut kinds = vec![None; self.tree.len()];
        let mut is_mixed = vec![false; self.tree.len()];
        for placement in &placements {
            let primitive = self.meshes[placement.mesh].primitive;
            is_mixed[placement.node] |=
                kinds[placement.node].replace(primitive).is_some_and(|other| other != primitive);
        }
        let mut added = HashMap::new();
        for placement in placements {
            let Placement { node, mesh, .. } = *placement;
            let primitive = self.meshes[mesh].primitive;
            if is_mixed[node] && primitive != Primitive::Surface {
                let name = format!("{} {}s", self.tree.name(node), primitive.name());
                placement.node = *added.entry((node, primitive)).or_insert_with(|| self.tree.add(Some(node), &name));
            }
        }
    }
}

/// Whether a transform squashes a mesh to a line or a point.
fn is_flattened(mesh: &ModelMesh, model_from_part: DAffine3) -> bool {
    matches!(Object::new(mesh.shape.clone(), model_from_part), Err(Error::Singular(_)))
}

fn remove_flattened(parts: &mut Vec<Part>, source: &Source) {
    let removed: Vec<_> = parts.extract_if(.., |part| is_flattened(&part.mesh, part.model_from_part)).collect();
    if let [first, others @ ..] = &removed[..] {
        let verb = if others.is_empty() { "is".into() } else { format!("and {} more parts are", others.len()) };
        source.warn(format!("{:?} {verb} neither drawn nor picked: the transform has no inverse", first.name()));
    }
}
