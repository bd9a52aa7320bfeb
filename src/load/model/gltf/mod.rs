//! glTF 2.0, as JSON or in a GLB container.

mod attributes;
mod cameras;
mod clips;
mod container;
mod data;
mod deforming;
mod extras;
mod meshopt;
mod nodes;
mod paint;
mod primitive;
mod schema;
mod table;

use std::collections::{BTreeMap, HashMap, HashSet, hash_map::Entry};

use container::Chunks;
pub(super) use container::GLB_MAGIC;
use data::Data;
use extras::NodeExtras;
use glam::{DAffine3, DMat4, DVec3};
use nodes::Tree;
use paint::{Paint, Paints};
use primitive::{Contents, Pose};
use schema::{Document, item};

use super::{
    animation::{Property, Rig, RigPlacement, deformable::Deformable},
    draft::{Draft, Placement},
    mesh::MeshBuilder,
    unit::Unit,
};
use crate::load::{
    error::Parsed,
    source::{Limit, Source},
};
use crate::pick::Primitive;

/// What a file will make, worked out from its JSON alone and held to the limits, before any buffer is read.
pub(super) struct Outline {
    document: Document,
    animations: Parsed<Vec<schema::Animation>>,
    chunks: Chunks,
    tree: Tree,
    /// The nodes that an animation scales, and those below them.
    scaled: HashSet<usize>,
    meshes: Vec<PosedMesh>,
    uses: Vec<MeshUse>,
    pub parts: u64,
}

/// The primitives of one kind in a mesh, under one skin and one set of morph weights. Nodes that agree on all share it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PosedMesh {
    mesh: usize,
    kind: Primitive,
    skin: Option<usize>,
    /// The bits of the weights that a node gives in place of the mesh's own.
    weights: Option<Vec<u64>>,
    /// The node, if an animation changes its weights.
    morphed_by: Option<usize>,
}

impl PosedMesh {
    /// Those that are not empty, each with its number in the mesh.
    fn primitives<'a>(&self, document: &'a Document) -> impl Iterator<Item = (usize, &'a schema::Primitive)> {
        let is_own = |contents: Contents| contents.kind == self.kind && contents.count > 0;
        let all = document.meshes[self.mesh].primitives.iter().enumerate();
        all.filter(move |(_, primitive)| Contents::of(document, primitive).is_ok_and(is_own))
    }

    fn can_deform(&self) -> bool {
        self.skin.is_some() || self.morphed_by.is_some()
    }

    /// What it adds towards [`Limit::DEFORMED_VERTICES`].
    fn deformed_vertices(&self, document: &Document) -> u64 {
        let count_of = |primitive: &schema::Primitive| {
            let count_at = |accessor: usize| Some(document.accessors.get(accessor)?.count as u64);
            let rows = count_at(*primitive.attributes.get("POSITION")?)?;
            let used = primitive.indices.and_then(count_at).map_or(rows, |indices| indices.min(rows));
            Some(used.saturating_mul(1 + primitive.targets.len() as u64))
        };
        let primitives = self.primitives(document).map(|(_, primitive)| primitive).filter(|_| self.can_deform());
        primitives.filter_map(count_of).fold(0, u64::saturating_add)
    }

    fn weights(&self, document: &Document) -> Vec<f64> {
        match &self.weights {
            Some(bits) => bits.iter().copied().map(f64::from_bits).collect(),
            None => document.meshes[self.mesh].weights.clone(),
        }
    }
}

/// A shown node that has a mesh.
struct MeshUse {
    node: usize,
    /// A place in [`Outline::meshes`].
    posed_mesh: usize,
}

/// What the JSON says of a mesh.
#[derive(Clone, Default)]
struct MeshSummary {
    /// How many it has of each kind of primitive that it has at all.
    counts: BTreeMap<Primitive, u64>,
    has_joints: bool,
}

impl Outline {
    pub fn parse(bytes: &[u8], source: &Source) -> Parsed<Self> {
        let chunks = Chunks::of(bytes)?;
        let mut document = container::document(&bytes[chunks.json.clone()], source)?;
        let animations = container::animations(document.animations.take());
        let nodes_whose = |changed: Property| {
            let channels = animations.iter().flatten().flat_map(|animation| &animation.channels);
            let targets = channels.filter_map(clips::target_of).filter(|&(_, property)| property == changed);
            HashSet::<usize>::from_iter(targets.map(|(node, _)| node))
        };
        let morphed = nodes_whose(Property::Weights);
        let tree = Tree::new(&document)?;
        let mut scaled = nodes_whose(Property::Scale);
        for &node in &tree.shown {
            if tree.parents[node].is_some_and(|parent| scaled.contains(&parent)) {
                scaled.insert(node);
            }
        }
        let summaries = Vec::from_iter((0..document.meshes.len()).map(|mesh| MeshSummary::of(&document, mesh)));

        let mut meshes = Vec::new();
        let mut places = HashMap::new();
        let mut uses = Vec::new();
        let mut parts: u64 = 0;
        let mut triangles: u64 = 0;
        let mut marks: u64 = 0;
        for &index in &tree.shown {
            let node = &document.nodes[index];
            let Some(mesh) = node.mesh else { continue };
            let locate = |cause| format!("node {index}: {cause}");
            let summary = item(&summaries, mesh, "mesh").cloned().flatten().map_err(locate)?;
            let instances = nodes::instance_count(&document, node).map_err(locate)? as u64;
            for (kind, count) in summary.counts {
                let posed = PosedMesh {
                    mesh,
                    kind,
                    skin: node.skin.filter(|_| summary.has_joints),
                    weights: node.weights.as_ref().map(|weights| weights.iter().map(|it| it.to_bits()).collect()),
                    morphed_by: morphed.get(&index).copied(),
                };
                let posed_mesh = *places.entry(posed).or_insert_with_key(|posed| {
                    let total = if kind == Primitive::Surface { &mut triangles } else { &mut marks };
                    *total = total.saturating_add(count);
                    meshes.push(posed.clone());
                    meshes.len() - 1
                });
                uses.push(MeshUse { node: index, posed_mesh });
                parts = parts.saturating_add(instances);
            }
        }
        Limit::OBJECTS.check(parts)?;
        Limit::TRIANGLES.check(triangles)?;
        Limit::MARKS.check(marks)?;
        Ok(Self { document, animations, chunks, tree, scaled, meshes, uses, parts })
    }

    /// Adds to the draft's tree each shown node that has a name or a mesh.
    ///
    /// Returns, for each of the file's nodes, its own node in that tree, or else the nearest one above it.
    fn add_nodes(&self, draft: &mut Draft) -> Vec<Option<usize>> {
        let mut added = vec![None; self.document.nodes.len()];
        let mut extras = NodeExtras::default();
        for &index in &self.tree.shown {
            let node = &self.document.nodes[index];
            let parent = self.tree.parents[index].and_then(|parent| added[parent]);
            let mut add = |name: &str| draft.add_node_with(parent, name, extras.of(node, &self.document));
            added[index] = match node.mesh {
                _ if !node.name.is_empty() => Some(add(&node.name)),
                Some(mesh) => Some(add(&self.document.meshes[mesh].name)),
                None => parent,
            };
        }
        added
    }

    fn has_triangles(&self) -> bool {
        self.meshes.iter().any(|posed| posed.kind == Primitive::Surface)
    }

    /// `CESIUM_RTC` gives the model's centre with z up, and glTF has y up.
    fn model_from_scene(&self) -> DAffine3 {
        let [x, y, z] = self.document.extensions.relative_to_center.center;
        DAffine3::from_translation(DVec3::new(x, z, -y))
    }
}

impl MeshSummary {
    fn of(document: &Document, mesh: usize) -> Parsed<Self> {
        let mut summary = Self::default();
        for (number, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
            let contents = Contents::of(document, primitive).map_err(|cause| in_primitive(mesh, number, cause))?;
            let total = summary.counts.entry(contents.kind).or_default();
            *total = total.saturating_add(contents.count as u64);
            summary.has_joints |= primitive.attributes.contains_key("JOINTS_0");
        }
        Ok(summary)
    }
}

fn in_primitive(mesh: usize, primitive: usize, cause: String) -> String {
    format!("mesh {mesh}, primitive {primitive}: {cause}")
}

/// `bytes` are those from which `outline` was parsed.
pub(super) fn read(outline: &Outline, bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let binary = outline.chunks.binary.clone().map(|range| &bytes[range]);
    let data = Data::new(&outline.document, draft.source, binary);
    let mut reader = Reader { outline, data: &data, paints: Paints::default(), skins: HashMap::new() };
    for posed in &outline.meshes {
        let mesh = match reader.mesh(posed, draft) {
            // A fault in points or lines must not cost the file its triangles.
            Err(cause) if posed.kind != Primitive::Surface && outline.has_triangles() => {
                draft.source.warn(format!("some {}s are left out: {cause}", posed.kind.name()));
                MeshBuilder::of(posed.kind)
            }
            read => read?,
        };
        draft.meshes.push(mesh);
    }
    let nodes = outline.add_nodes(draft);
    for mesh_use in &outline.uses {
        let node = nodes[mesh_use.node].expect("a shown node that has a mesh is in the tree");
        reader.place(mesh_use, node, draft).map_err(|cause| format!("node {}: {cause}", mesh_use.node))?;
    }
    draft.unit = Some(Unit::Metre);
    draft.properties = extras::of_file(&outline.document);
    draft.cameras = cameras::read(&outline.document, &outline.tree, outline.model_from_scene());
    match rig(outline, &data) {
        Ok(rig) => draft.rig = rig,
        Err(cause) => draft.source.warn(format!("its animations are left out: {cause}")),
    }
    Ok(())
}

/// Its meshes and its placements are in the order in which [`read`] gives them to the draft.
fn rig(outline: &Outline, data: &Data) -> Parsed<Rig> {
    let Outline { document, animations, tree, meshes, uses, .. } = outline;
    let animations = clips::read(animations.as_ref()?, data)?;
    if animations.is_empty() {
        return Ok(Rig::default());
    }
    Limit::DEFORMED_VERTICES
        .check(meshes.iter().map(|posed| posed.deformed_vertices(document)).fold(0, u64::saturating_add))?;
    let (nodes, order) = tree.for_rig(&document.nodes)?;
    let mut rig = Rig { animations, nodes, order, model_from_scene: outline.model_from_scene(), ..Rig::default() };
    for skin in meshes.iter().filter_map(|posed| posed.skin).collect::<HashSet<_>>() {
        rig.skins.insert(skin, nodes::joints(data, skin)?);
    }
    for posed in meshes {
        rig.meshes.push(posed.can_deform().then(|| deformable(posed, data)).transpose()?);
    }
    for &MeshUse { node, posed_mesh: mesh } in uses {
        let placing_node = meshes[mesh].skin.is_none().then_some(node);
        let instances = nodes::instances(data, &document.nodes[node])?.into_iter();
        rig.placements.extend(instances.map(|node_from_instance| RigPlacement {
            node: placing_node,
            node_from_instance,
            mesh,
        }));
    }
    Ok(rig)
}

fn deformable(posed: &PosedMesh, data: &Data) -> Parsed<Deformable> {
    let PosedMesh { mesh, skin, morphed_by, .. } = *posed;
    let mut deformable =
        Deformable { weights: posed.weights(data.document), morphed_by, skin, ..Deformable::default() };
    let has_joints = skin.is_some_and(|skin| !data.document.skins[skin].joints.is_empty());
    for (number, primitive) in posed.primitives(data.document) {
        deforming::add(data, primitive, has_joints, &mut deformable)
            .map_err(|cause| in_primitive(mesh, number, cause))?;
    }
    Ok(deformable)
}

struct Reader<'a, 'd> {
    outline: &'a Outline,
    data: &'a Data<'d>,
    paints: Paints,
    /// The matrices of each skin's joints.
    skins: HashMap<usize, Vec<DMat4>>,
}

impl Reader<'_, '_> {
    fn mesh(&mut self, posed: &PosedMesh, draft: &mut Draft) -> Parsed<MeshBuilder> {
        let document = &self.outline.document;
        let weights = posed.weights(document);
        let joints: &[DMat4] = match posed.skin.map(|skin| self.skins.entry(skin)) {
            Some(Entry::Occupied(known)) => known.into_mut(),
            Some(Entry::Vacant(new)) => {
                let joints = self.outline.tree.joints(self.data, *new.key())?;
                new.insert(joints)
            }
            None => &[],
        };
        let pose = Pose { weights: &weights, joints };

        let mut built = MeshBuilder::of(posed.kind);
        for (number, primitive) in posed.primitives(document) {
            let locate = |cause| in_primitive(posed.mesh, number, cause);
            let paint = match primitive.material {
                Some(material) => self.paints.get(material, self.data).map_err(locate)?,
                None => Paint::plain(primitive.attributes.contains_key("COLOR_0")),
            };
            primitive::add(self.data, primitive, &pose, &paint, &mut built, draft).map_err(locate)?;
        }
        Ok(built)
    }

    /// Adds a part for each of a node's instances. `draft_node` is its number in the draft's tree.
    fn place(&self, mesh_use: &MeshUse, draft_node: usize, draft: &mut Draft) -> Parsed<()> {
        let Outline { document, tree, meshes, .. } = self.outline;
        let node = &document.nodes[mesh_use.node];
        let posed = &meshes[mesh_use.posed_mesh];
        // A skin's joints place its vertices, and the node's own transform does not.
        let scene_from_node = if posed.skin.is_some() { DAffine3::IDENTITY } else { tree.places[mesh_use.node] };
        let model_from_node = self.outline.model_from_scene() * scene_from_node;
        let is_ever_scaled = self.outline.scaled.contains(&mesh_use.node);
        for node_from_instance in nodes::instances(self.data, node)? {
            let model_from_part = model_from_node * node_from_instance;
            draft.placements.push(Placement {
                node: draft_node,
                mesh: mesh_use.posed_mesh,
                model_from_part,
                is_ever_scaled,
            });
        }
        Ok(())
    }
}
