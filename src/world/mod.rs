//! The document: named, coloured objects, the orbit camera, the selection, and scene files.

mod camera;
mod entry;
mod floor;
mod generate;
mod inputs;
mod open;
mod origin;
mod save;
mod selection;
mod write;

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

pub(crate) use camera::{Camera, Lens};
pub(crate) use entry::{format_color, parse_color};
pub(crate) use generate::Random;
use glam::{DAffine3, DMat4, DVec3, Vec3};
pub(crate) use origin::{Origin, Stamp, has_changed};
use rayon::prelude::*;
pub(crate) use save::Obstacle;
pub(crate) use selection::Selection;
use serde_json::{Map, Value};
pub(crate) use write::{Destination, write_atomically};

use crate::{
    load::Look,
    pick::{Bounds, Error, Kind, Object, ObjectId, Scene, Shape},
};

/// Objects are never removed, so one index serves `scene`, `items` and the GPU's ids.
#[derive(Clone)]
pub(crate) struct World {
    /// Shared with work in the background, and copied if it is edited meanwhile.
    pub scene: Arc<Scene>,
    pub items: Vec<Item>,
    pub models: Vec<(Shape, Arc<Look>)>,
    /// The scene file's, if it has one.
    pub camera: Option<Camera>,
    pub warnings: Vec<String>,
    pub files: Vec<PathBuf>,
    /// Differs between any two states of any two worlds.
    pub revision: u64,
    /// Differs between any two worlds.
    pub identity: u64,
    /// The floors that the window put under models. There are several only if saved scenes are opened together.
    floors: Vec<usize>,
    /// If `files` is one scene file, which saving may replace: what it held when it was last read or saved.
    stamp: Option<Stamp>,
    /// What scene files said, kept for saving.
    document: Map<String, Value>,
    entries: Vec<entry::Entry>,
}

#[derive(Clone)]
pub(crate) struct Item {
    pub name: String,
    /// In sRGB. A model's part with none shows its materials.
    pub color: Option<[u8; 3]>,
    /// Its place in [`World::models`].
    pub model: Option<usize>,
    /// The entry that it came from, and which part of that it is.
    source: Option<(usize, usize)>,
}

fn next_revision() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

impl World {
    fn empty() -> Self {
        Self {
            scene: Arc::default(),
            items: Vec::new(),
            models: Vec::new(),
            camera: None,
            warnings: Vec::new(),
            files: Vec::new(),
            revision: next_revision(),
            identity: next_revision(),
            floors: Vec::new(),
            stamp: None,
            document: Map::new(),
            entries: Vec::new(),
        }
    }

    pub fn name(&self, id: ObjectId) -> &str {
        &self.items[id.index()].name
    }

    /// The files that were opened, the models that they refer to, and every file that those read.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().chain(self.entries.iter().flat_map(|entry| entry.path.iter().chain(&*entry.neighbours)))
    }

    pub fn object(&self, index: usize) -> &Object {
        self.entry_at(index).1
    }

    pub fn place(&mut self, index: usize, world_from_object: DAffine3) -> Result<(), Error> {
        let id = self.entry_at(index).0;
        self.edit().set_transform(id, &DMat4::from(world_from_object).to_cols_array())
    }

    pub fn set_hidden(&mut self, index: usize, hidden: bool) {
        let id = self.entry_at(index).0;
        if self.scene.is_hidden(index) != hidden {
            self.edit().set_hidden(id, hidden).expect("the id is this scene's");
        }
    }

    pub fn set_section(&mut self, plane: Option<[f64; 4]>) -> Result<(), Error> {
        self.edit().set_section(plane)
    }

    /// Triangles of models, counted once for each instance.
    pub fn triangles(&self) -> usize {
        self.items.iter().filter_map(|item| item.model).map(|model| self.models[model].0.triangles().len()).sum()
    }

    /// The tight bounds of all objects but planes.
    pub fn bounds(&self) -> Bounds {
        let tight = |index: usize| {
            let object = self.object(index);
            let Kind::Mesh(mesh) = &object.shape().0 else { return object.loose_bounds() };
            let world_from_stored = object.world_from_object() * DAffine3::from_translation(mesh.offset);
            let corners = mesh.triangles.as_flattened().iter().map(|&corner| mesh.positions[corner as usize]);
            Bounds::of(corners.map(|corner| world_from_stored.transform_point3(Vec3::from(corner).as_dvec3())))
        };
        let indices = || (0..self.items.len()).into_par_iter();
        // An object whose loose bounds touch no side of `inner` cannot widen the result, and is not measured.
        let inner = indices().map(|index| self.point_of(index)).reduce(|| Bounds::EMPTY, Bounds::union);
        let outer = indices().filter(|&index| self.object(index).loose_bounds().union(inner) != inner);
        outer.map(tight).reduce(|| inner, Bounds::union)
    }

    /// Bounds around one point of an object.
    fn point_of(&self, index: usize) -> Bounds {
        let object = self.object(index);
        let point = object.shape().triangles().next().map_or(DVec3::ZERO, |corners| corners[0].into());
        Bounds::of((!object.is_plane()).then(|| object.world_from_object().transform_point3(point)))
    }

    fn entry_at(&self, index: usize) -> (ObjectId, &Object) {
        self.scene.at(index).expect("objects are never removed")
    }

    fn edit(&mut self) -> &mut Scene {
        self.revision = next_revision();
        Arc::make_mut(&mut self.scene)
    }
}

#[cfg(test)]
mod tests;
