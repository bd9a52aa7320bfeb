//! The cameras that the nodes of a scene carry.

use glam::DAffine3;

use super::{nodes::Tree, schema::Document};
use crate::load::model::camera::{ModelCamera, Opening};

/// One that is malformed is left out.
pub(super) fn read(document: &Document, tree: &Tree, model_from_scene: DAffine3) -> Vec<ModelCamera> {
    let camera_of = |&node: &usize| {
        let carrier = &document.nodes[node];
        let camera = document.cameras.0.as_ref()?.get(carrier.camera.0?)?.0.as_ref()?;
        let opening = match &camera.perspective {
            Some(perspective) => Opening::Radians(perspective.yfov),
            None => Opening::Height(2.0 * camera.orthographic.as_ref()?.ymag.abs()),
        };
        if !opening.is_usable() {
            return None;
        }
        let name = if carrier.name.is_empty() { &camera.name } else { &carrier.name };
        Some(ModelCamera { name: name.clone(), opening, model_from_camera: model_from_scene * tree.places[node], node })
    };
    tree.shown.iter().filter_map(camera_of).collect()
}
