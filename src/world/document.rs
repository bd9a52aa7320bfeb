//! The state of the document, and the edits that can be made to it.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use glam::{DAffine3, DMat4};
use serde_json::{Map, Value};

use super::{
    animation::Animations,
    camera::Camera,
    entry::{Entry, Viewpoint},
    mark_style::MarkStyle,
    measure::Measurement,
    revision::next_revision,
    stamp::Stamp,
    units::Units,
};
use crate::{
    load::ModelMesh,
    pick::{Cull, Error, MarkSizes, Object, ObjectId, Primitive, Query, Scene},
};

/// Objects are never removed, so one index serves `scene`, `items` and the GPU's ids.
#[derive(Clone)]
pub(crate) struct World {
    /// It is shared with work in the background, and copied if it is edited meanwhile.
    pub scene: Arc<Scene>,
    pub items: Vec<Item>,
    /// The meshes of all the models, each once however many objects show it.
    pub models: Vec<ModelMesh>,
    pub animations: Animations,
    /// The scene file's camera, if it has one.
    pub camera: Option<Camera>,
    /// Which faces are neither drawn nor picked. Change it with [`World::set_cull`].
    pub cull: Cull,
    /// Change it with [`World::set_marks`].
    pub marks: MarkStyle,
    /// The scale factor of the window that shows it, by which points and lines grow.
    pub(super) pixel_scale: f64,
    pub viewpoints: Vec<Viewpoint>,
    pub measurements: Vec<Measurement>,
    pub units: Units,
    /// Changes whenever an object is hidden or shown, or an X-ray changes.
    pub sight_revision: u64,
    /// The objects that are ghosts, while there is an X-ray.
    pub(super) ghosts: Option<BTreeSet<usize>>,
    pub(super) explosion: Explosion,
    /// Those of a scene file that could not be read, which saving keeps.
    pub(super) unread_measurements: Vec<Value>,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    /// Differs between any two states of any two worlds.
    pub revision: u64,
    /// Differs between any two worlds.
    pub identity: u64,
    /// The revision at which each object was last moved, posed, hidden or shown. It ends with the last that ever was.
    pub(super) edits: Vec<u64>,
    /// Whether a file, a flag or the user has chosen `cull`, so that no default may replace it.
    pub(super) is_cull_chosen: bool,
    /// The floors that the window put under models. There are several only if saved scenes are opened together.
    pub(super) floors: Vec<usize>,
    /// If `files` is one scene file, which saving may replace: what it held when it was last read or saved.
    pub(super) stamp: Option<Stamp>,
    /// The keys that scene files had beside their `objects`, which saving keeps.
    pub(super) other_keys: Map<String, Value>,
    pub(super) entries: Vec<Entry>,
}

/// What the document knows of an object, beside its geometry.
#[derive(Clone)]
pub(crate) struct Item {
    pub name: String,
    /// In sRGB. A model's part with none shows its materials.
    pub color: Option<[u8; 3]>,
    /// Its mesh's place in [`World::models`].
    pub model: Option<usize>,
    /// It is `None` for an object that the program made.
    pub(super) source: Option<ItemSource>,
}

/// Where in the files an object came from.
#[derive(Clone, Copy)]
pub(super) struct ItemSource {
    /// A place in [`World::entries`].
    pub entry: usize,
    /// Which of the entry's parts it is, if the entry is a model.
    pub part: Option<usize>,
}

/// How far the view is exploded.
#[derive(Clone, Default)]
pub(super) struct Explosion {
    /// Each object has moved out by this many times its own distance from the middle.
    pub amount: f64,
    /// The place of every object before that, while the amount is not zero.
    pub assembled: Vec<DAffine3>,
}

impl World {
    pub(super) fn empty() -> Self {
        Self {
            scene: Arc::default(),
            items: Vec::new(),
            models: Vec::new(),
            animations: Animations::default(),
            camera: None,
            cull: Cull::None,
            marks: MarkStyle::USUAL,
            pixel_scale: 1.0,
            viewpoints: Vec::new(),
            measurements: Vec::new(),
            units: Units::default(),
            sight_revision: next_revision(),
            ghosts: None,
            explosion: Explosion::default(),
            unread_measurements: Vec::new(),
            warnings: Vec::new(),
            files: Vec::new(),
            revision: next_revision(),
            identity: next_revision(),
            edits: Vec::new(),
            is_cull_chosen: false,
            floors: Vec::new(),
            stamp: None,
            other_keys: Map::new(),
            entries: Vec::new(),
        }
    }

    /// Every question about the scene goes through this, so that picks cull as the renderer does.
    pub fn query(&self) -> Query<'_> {
        self.scene.query().cull(self.cull).sized(self.mark_sizes())
    }

    /// In the pixels that are picked.
    pub fn mark_sizes(&self) -> MarkSizes {
        self.marks.sizes.scaled(self.pixel_scale)
    }

    /// The mesh of an object, if it is a part of a model.
    pub fn model_of(&self, index: usize) -> Option<&ModelMesh> {
        Some(&self.models[self.items[index].model?])
    }

    pub fn name(&self, id: ObjectId) -> &str {
        &self.items[id.index()].name
    }

    /// The files that were opened, the models that they refer to, and every file that those read.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        let models = self.entries.iter().filter_map(|entry| entry.model.as_ref());
        let files_of_models = models.flat_map(|model| model.neighbours.iter().chain([&model.path]));
        self.files.iter().chain(files_of_models)
    }

    pub fn object(&self, index: usize) -> &Object {
        self.scene.object(self.id(index)).expect("the id is this scene's")
    }

    /// The triangles, segments or points of the models, counted once for each instance.
    pub fn count(&self, primitive: Primitive) -> usize {
        let shapes = self.items.iter().filter_map(|item| Some(&self.models[item.model?].shape));
        shapes.filter(|shape| shape.primitive() == primitive).map(|shape| shape.primitive_count()).sum()
    }

    /// Whether it holds only models, and was not read from one scene file.
    pub(super) fn is_bare_model(&self) -> bool {
        self.stamp.is_none() && self.items.iter().all(|item| item.model.is_some())
    }

    /// Whether it was opened from models alone, whose formats all have z up.
    pub fn is_z_up(&self) -> bool {
        let has_z_up = |entry: &Entry| entry.model.as_ref().is_some_and(|model| model.is_z_up);
        self.stamp.is_none() && !self.entries.is_empty() && self.entries.iter().all(has_z_up)
    }

    /// Objects are moved only at rest, so this ends any pose or exploded view, unless it is background that moves.
    pub fn place(&mut self, index: usize, world_from_object: DAffine3) -> Result<(), Error> {
        let id = self.id(index);
        if !self.scene.is_background(index) {
            self.rest();
        }
        self.edit_objects(&[index]).set_transform(id, &DMat4::from(world_from_object).to_cols_array())
    }

    pub fn set_section(&mut self, plane: Option<[f64; 4]>) -> Result<(), Error> {
        self.edit().set_section(plane)
    }

    pub fn set_cull(&mut self, cull: Cull) {
        self.cull = cull;
        self.is_cull_chosen = true;
        self.revision = next_revision();
    }

    pub fn set_marks(&mut self, style: MarkStyle) {
        self.marks = style;
        self.revision = next_revision();
    }

    pub fn set_pixel_scale(&mut self, scale: f64) {
        if std::mem::replace(&mut self.pixel_scale, scale) != scale {
            self.revision = next_revision();
        }
    }

    /// Culls a bare model as its file says, unless something else has been chosen. The window starts so.
    pub fn cull_bare_model_by_file(&mut self) {
        if self.is_bare_model() && !self.is_cull_chosen {
            self.set_cull(Cull::SingleSided);
        }
    }

    fn id(&self, index: usize) -> ObjectId {
        self.scene.id_at(index).expect("objects are never removed")
    }

    /// The revision at which an object was last moved, hidden or shown, or 0.
    pub fn edited_at(&self, index: usize) -> u64 {
        self.edits.get(index).copied().unwrap_or(0)
    }

    pub(super) fn edit_objects(&mut self, indices: &[usize]) -> &mut Scene {
        let revision = next_revision();
        for &index in indices {
            self.edits.resize(self.edits.len().max(index + 1), 0);
            self.edits[index] = revision;
        }
        self.edit()
    }

    /// The scene, to be changed. This starts a new revision.
    pub(super) fn edit(&mut self) -> &mut Scene {
        self.revision = next_revision();
        Arc::make_mut(&mut self.scene)
    }
}
