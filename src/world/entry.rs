//! What a world remembers of a scene file's entries, so that saving changes only what the user did.

use std::{path::PathBuf, sync::Arc};

use glam::DAffine3;
use serde_json::{Map, Value};

use crate::load::{ModelCamera, NodeTree, Unit};

/// One of a scene file's `objects`. A model that was opened by itself is given one too.
#[derive(Clone)]
pub(super) struct Entry {
    /// The entry as it was read, unknown keys included.
    pub json: Map<String, Value>,
    pub world_from_entry: DAffine3,
    pub is_hidden: bool,
    pub model: Option<EntryModel>,
}

/// The model that an entry puts in the world.
#[derive(Clone)]
pub(super) struct EntryModel {
    /// The entry's name, which stands above the model's tree. It may be empty.
    pub name: String,
    /// An absolute path.
    pub path: PathBuf,
    /// The buffers, textures and material libraries that the model read.
    pub neighbours: Arc<[PathBuf]>,
    pub is_z_up: bool,
    pub unit: Option<Unit>,
    pub properties: Arc<[(String, String)]>,
    pub tree: Arc<NodeTree>,
    pub parts: Vec<EntryPart>,
}

/// A part of a model, as it was when the entry was read.
#[derive(Clone)]
pub(super) struct EntryPart {
    /// Its key in the entry's `parts`.
    pub key: String,
    /// Its node in [`EntryModel::tree`].
    pub node: usize,
    pub world_from_part: DAffine3,
    pub is_hidden: bool,
}

/// A camera of an entry's model.
#[derive(Clone)]
pub(crate) struct Viewpoint {
    pub(super) own: ModelCamera,
    pub(super) world_from_model: DAffine3,
    /// Its model's place among those that have animations.
    pub(super) animated_model: Option<usize>,
}

impl Viewpoint {
    /// It may be empty, and names may repeat.
    pub fn name(&self) -> &str {
        &self.own.name
    }
}
