//! The node tree: where each node is, which ones are shown, and their instances and joints.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::{
    data::Data,
    schema::{Document, Node, item},
};
use crate::{
    load::{
        error::Parsed,
        model::animation::{Joint, RigNode, Transform},
    },
    pick::Error,
};

/// How far the last row of a matrix may be from 0 0 0 1, which allows for a product rounded in f32.
const AFFINE_TOLERANCE: f64 = 1e-5;

pub(super) struct Tree {
    /// `scene_from_node` for every node.
    pub places: Vec<DAffine3>,
    pub parents: Vec<Option<usize>>,
    /// The visible nodes of the default scene, each before its children.
    pub shown: Vec<usize>,
}

impl Tree {
    pub fn new(document: &Document) -> Parsed<Self> {
        let nodes = &document.nodes;
        let parents = parents(nodes)?;
        let all_roots = without_parent(&parents);
        let places = places(nodes, &parents, &all_roots)?;
        let roots = match document.scene {
            None if document.scenes.is_empty() => &all_roots,
            scene => &item(&document.scenes, scene.unwrap_or(0), "scene")?.nodes,
        };
        for &root in roots {
            item(nodes, root, "the scene's node")?;
        }
        let shown = preorder(nodes, roots, |node| node.extensions.visibility.visible != Some(false));
        Ok(Self { places, parents, shown })
    }

    /// A skin's `scene_from_bind` matrices.
    pub fn joints(&self, data: &Data, skin: usize) -> Parsed<Vec<DMat4>> {
        Ok(joints(data, skin)?.iter().map(|joint| self.places[joint.node] * joint.node_from_bind).collect())
    }

    /// Each node as an animation finds it, and an order in which each comes after its parent.
    pub fn for_rig(&self, nodes: &[Node]) -> Parsed<(Vec<RigNode>, Vec<usize>)> {
        let rig_node = |(node, &parent): (&Node, &Option<usize>)| {
            let parent_from_node = local(node).map_err(|error| error.to_string())?;
            // An animated node must not have a matrix, but some do.
            let parts = if node.matrix.is_some() {
                let (scale, rotation, translation) = parent_from_node.to_scale_rotation_translation();
                Transform { translation, rotation, scale }
            } else {
                transform(node.translation, node.rotation, node.scale)
            };
            Ok(RigNode { parent, parent_from_node, parts })
        };
        let roots = without_parent(&self.parents);
        let rig_nodes = nodes.iter().zip(&self.parents).map(rig_node).collect::<Parsed<_>>()?;
        Ok((rig_nodes, preorder(nodes, &roots, |_| true)))
    }
}

pub(super) fn joints(data: &Data, skin: usize) -> Parsed<Vec<Joint>> {
    let skin = item(&data.document.skins, skin, "skin")?;
    let binds = skin.inverse_bind_matrices.map(|accessor| data.table(accessor, skin.joints.len())).transpose()?;
    let mut joints = Vec::with_capacity(skin.joints.len());
    for (index, &node) in skin.joints.iter().enumerate() {
        item(&data.document.nodes, node, "the skin's node")?;
        let node_from_bind = binds.as_ref().map_or(DMat4::IDENTITY, |binds| DMat4::from_cols_array(&binds.row(index)));
        joints.push(Joint { node, node_from_bind });
    }
    Ok(joints)
}

/// The parent of each node. No node may have two.
fn parents(nodes: &[Node]) -> Parsed<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, child, "node").map_err(|cause| format!("node {index}: its child {cause}"))?;
            if let Some(other) = parents[child].replace(index) {
                return Err(format!(
                    "node {child} is a child of both node {other} and node {index}: a cycle, or no tree"
                ));
            }
        }
    }
    Ok(parents)
}

fn without_parent(parents: &[Option<usize>]) -> Vec<usize> {
    (0..parents.len()).filter(|&index| parents[index].is_none()).collect()
}

/// `scene_from_node` for each node. One that cannot be reached from `roots` must be in or below a cycle.
fn places(nodes: &[Node], parents: &[Option<usize>], roots: &[usize]) -> Parsed<Vec<DAffine3>> {
    let mut reached: Vec<Option<DAffine3>> = vec![None; nodes.len()];
    for index in preorder(nodes, roots, |_| true) {
        let scene_from_parent = parents[index].and_then(|parent| reached[parent]).unwrap_or_default();
        let parent_from_node = local(&nodes[index]).map_err(|cause| format!("node {index}: {cause}"))?;
        reached[index] = Some(scene_from_parent * parent_from_node);
    }
    let mut places = Vec::with_capacity(nodes.len());
    for (index, place) in reached.into_iter().enumerate() {
        let place = place.ok_or_else(|| format!("node {index} is in or below a cycle of nodes"))?;
        if !place.is_finite() {
            return Err(format!("node {index}: its transform is NaN or infinite"));
        }
        places.push(place);
    }
    Ok(places)
}

/// The nodes that `keep` accepts from `roots` down, each once. It keeps its own stack, so nesting has no limit.
fn preorder(nodes: &[Node], roots: &[usize], keep: impl Fn(&Node) -> bool) -> Vec<usize> {
    let mut order = Vec::new();
    let mut seen = vec![false; nodes.len()];
    let mut stack: Vec<usize> = roots.iter().rev().copied().collect();
    while let Some(index) = stack.pop() {
        if !std::mem::replace(&mut seen[index], true) && keep(&nodes[index]) {
            order.push(index);
            stack.extend(nodes[index].children.iter().rev());
        }
    }
    order
}

fn local(node: &Node) -> Result<DAffine3, Error> {
    let Some(numbers) = node.matrix else { return Ok(transform(node.translation, node.rotation, node.scale).matrix()) };
    let matrix = DMat4::from_cols_array(&numbers);
    if !matrix.row(3).abs_diff_eq(DVec4::W, AFFINE_TOLERANCE) {
        return Err(Error::NotAffine("matrix"));
    }
    Ok(DAffine3::from_mat4(matrix))
}

fn transform(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Transform {
    let rotation = rotation.and_then(|rotation| DVec4::from(rotation).try_normalize()).map(DQuat::from_vec4);
    let scale = scale.map_or(DVec3::ONE, DVec3::from);
    Transform { translation: translation.into(), rotation: rotation.unwrap_or_default(), scale }
}

/// How many times a node's mesh is drawn, told from the JSON alone.
pub(super) fn instance_count(document: &Document, node: &Node) -> Parsed<usize> {
    let accessor = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.values().min());
    accessor.map_or(Ok(1), |&accessor| Ok(item(&document.accessors, accessor, "accessor")?.count))
}

/// `node_from_instance` for each time that a node's mesh is drawn.
pub(super) fn instances(data: &Data, node: &Node) -> Parsed<Vec<DAffine3>> {
    let count = instance_count(data.document, node)?;
    let attribute = |name: &str| {
        let accessor = node.extensions.instancing.as_ref().and_then(|instancing| instancing.attributes.get(name));
        accessor.map(|&accessor| data.table(accessor, count)).transpose()
    };
    let translations = attribute("TRANSLATION")?;
    let rotations = attribute("ROTATION")?;
    let scales = attribute("SCALE")?;
    let instance = |index: usize| {
        let translation = translations.as_ref().map_or([0.0; 3], |table| table.row(index));
        let rotation = rotations.as_ref().map(|table| table.row(index));
        let scale = scales.as_ref().map(|table| table.row(index));
        let place = transform(translation, rotation, scale).matrix();
        if place.is_finite() { Ok(place) } else { Err(format!("the transform of instance {index} is NaN or infinite")) }
    };
    (0..count).map(instance).collect()
}
