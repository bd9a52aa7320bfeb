//! Animations, and the one pose of a model that both the picker and the renderer then read.

pub(super) mod deformable;
pub(super) mod keys;

use std::{collections::HashMap, fmt};

use deformable::Deformable;
use glam::{DAffine3, DMat4, DQuat, DVec3};
use keys::Keys;

use super::{mesh::ModelMesh, part::Part};
use crate::pick::{Error, Object};

/// Animations hide a part by scaling it to nothing. No object can be that small, so it shrinks to this share of its size.
pub(super) const SPECK: f64 = 1e-9;

/// One of a model's animations: see [`Model::posed`](crate::Model::posed).
pub struct Animation {
    pub(super) name: String,
    pub(super) seconds: f64,
    pub(super) channels: Vec<Channel>,
}

impl Animation {
    /// It may be empty, and names may repeat.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }
}

pub(super) struct Channel {
    pub node: usize,
    pub property: Property,
    pub keys: Keys,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// All that animations can move in one model.
#[derive(Default)]
pub(super) struct Rig {
    pub animations: Vec<Animation>,
    pub nodes: Vec<RigNode>,
    /// The number of every node, each after its parent's.
    pub order: Vec<usize>,
    /// The joints of each skin that is in use.
    pub skins: HashMap<usize, Vec<Joint>>,
    /// For each of the draft's meshes, and for each of its placements.
    pub meshes: Vec<Option<Deformable>>,
    pub placements: Vec<RigPlacement>,
    pub model_from_scene: DAffine3,
}

pub(super) struct RigNode {
    pub parent: Option<usize>,
    pub parent_from_node: DAffine3,
    /// The same in parts, of which an animation replaces some.
    pub parts: Transform,
}

#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

pub(super) struct Joint {
    pub node: usize,
    pub node_from_bind: DMat4,
}

pub(super) struct RigPlacement {
    /// There is none for a skinned mesh, which only its joints place.
    pub node: Option<usize>,
    pub node_from_instance: DAffine3,
    pub mesh: usize,
}

/// What an animation makes of the nodes at one time.
struct Pose {
    scene_from_nodes: Vec<DAffine3>,
    weights: HashMap<usize, Vec<f64>>,
}

impl Transform {
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Rig {
    /// `parts` are the model's own, in their default pose.
    pub fn posed(&self, parts: &[Part], animation: &Animation, seconds: f64) -> Result<Vec<Part>, Error> {
        let pose = self.pose(animation, seconds);
        let mut meshes: Vec<Option<ModelMesh>> = vec![None; self.meshes.len()];
        let mut posed = Vec::with_capacity(parts.len());
        for part in parts {
            let placement = &self.placements[part.placement];
            let mesh = match (&mut meshes[placement.mesh], &self.meshes[placement.mesh]) {
                (Some(known), _) => known.clone(),
                (unknown, Some(deformable)) => unknown.insert(self.deformed(&part.mesh, deformable, &pose)?).clone(),
                (_, None) => part.mesh.clone(),
            };
            let scene_from_node = placement.node.map_or(DAffine3::IDENTITY, |node| pose.scene_from_nodes[node]);
            let mut model_from_part = self.model_from_scene * scene_from_node * placement.node_from_instance;
            if !model_from_part.is_finite() {
                return Err(Error::NotFinite("transform"));
            }
            match Object::new(mesh.shape.clone(), model_from_part) {
                Err(Error::Singular(_)) => model_from_part.matrix3 = part.model_from_part.matrix3 * SPECK,
                other => drop(other?),
            }
            posed.push(Part { mesh, model_from_part, ..part.clone() });
        }
        Ok(posed)
    }

    /// `model_from_node` at one time.
    pub fn place_of(&self, node: usize, animation: &Animation, seconds: f64) -> DAffine3 {
        self.model_from_scene * self.pose(animation, seconds).scene_from_nodes[node]
    }

    fn pose(&self, animation: &Animation, seconds: f64) -> Pose {
        let mut transforms: HashMap<usize, Transform> = HashMap::new();
        let mut weights = HashMap::new();
        for Channel { node, property, keys } in &animation.channels {
            if *property == Property::Weights {
                weights.insert(*node, keys.value_at(seconds));
                continue;
            }
            let transform = transforms.entry(*node).or_insert(self.nodes[*node].parts);
            match property {
                Property::Translation => transform.translation = DVec3::from_slice(&keys.value_at(seconds)),
                Property::Scale => transform.scale = DVec3::from_slice(&keys.value_at(seconds)),
                _ => transform.rotation = keys.rotation_at(seconds),
            }
        }
        let mut scene_from_nodes = vec![DAffine3::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let node = &self.nodes[index];
            let scene_from_parent = node.parent.map_or(DAffine3::IDENTITY, |parent| scene_from_nodes[parent]);
            scene_from_nodes[index] =
                scene_from_parent * transforms.get(&index).map_or(node.parent_from_node, Transform::matrix);
        }
        Pose { scene_from_nodes, weights }
    }

    fn deformed(&self, mesh: &ModelMesh, deformable: &Deformable, pose: &Pose) -> Result<ModelMesh, Error> {
        let weights = deformable.morphed_by.and_then(|node| pose.weights.get(&node)).unwrap_or(&deformable.weights);
        let joints = deformable.skin.iter().flat_map(|skin| &self.skins[skin]);
        let joints = Vec::from_iter(joints.map(|joint| pose.scene_from_nodes[joint.node] * joint.node_from_bind));
        deformable.posed(mesh, weights, &joints)
    }
}

impl fmt::Debug for Animation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animation").field("name", &self.name).field("seconds", &self.seconds).finish_non_exhaustive()
    }
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.animations).finish()
    }
}
