//! Scene files and models to a [`World`].

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{DAffine3, DMat4};
use serde_json::Value;

use super::{
    bounds::main_cluster,
    camera::Camera,
    document::{Item, ItemSource, World},
    entry::{Entry, EntryModel, EntryPart, Viewpoint},
    inputs::{self, Inputs, ModelKey, Models, SceneFile},
    later_keys,
    names::make_unique_in_turns,
    schema::{
        self, Color, CullWord, EntryKeys, JsonObject, Matrix, ModelKeys, Numbers, PartKeys, SceneKeys, VersionKey,
    },
    shapes::{self, MODEL, SHAPE_KEYS},
};
use crate::{
    load::{Appearance, LoadError, Model, ModelMesh, Names, NoMatch, Part, Progress},
    pick::{Bounds, Error, Object, Shape},
};

/// More warnings than this tell the user nothing new.
const MAX_WARNINGS: usize = 200;
const NOT_AN_OBJECT: &str = "it must be a JSON object";
/// The shape of the viewport for which a camera with no eye frames the scene.
const FRAMED_SIZE: [u32; 2] = [16, 9];
/// About this share of a load is done when only the scene's own tree is left to build.
const SHARE_BEFORE_SCENE_TREE: f32 = 0.9;

impl World {
    /// Opens scene files and models into one world. The first camera among them is its camera.
    pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Self, LoadError> {
        let Inputs { files, models } = Inputs::read(paths, progress)?;
        let mut builder = Builder::new(&models);
        for file in files {
            let added = match file.scene {
                Some(scene) => {
                    builder.world.stamp = (paths.len() == 1).then_some(scene.stamp);
                    builder.add_scene(&file.path, scene)
                }
                None => {
                    let model = builder.model(&file.path)?;
                    builder.add_bare_model(&file.path, model)
                }
            };
            added.map_err(|cause| LoadError::new(&file.path, cause))?;
        }
        progress.set("building trees", SHARE_BEFORE_SCENE_TREE);
        Ok(Self { files: paths.into(), ..builder.finish() })
    }

    /// The world of a scene file that names no model.
    pub(super) fn from_scene(name: &Path, bytes: &[u8]) -> Result<Self, String> {
        let no_models = HashMap::new();
        let mut builder = Builder::new(&no_models);
        builder.add_scene(name, SceneFile::parse(bytes)?)?;
        Ok(builder.finish())
    }
}

/// Gathers objects, so that the scene's tree is built once, at the end.
struct Builder<'a> {
    world: World,
    /// The geometry of each of the world's items.
    objects: Vec<Object>,
    /// For each of them, whether it [is named last](Part::is_named_last).
    is_named_last: Vec<bool>,
    hidden: Vec<usize>,
    models: &'a Models<Model>,
    /// The models whose warnings have been passed on.
    reported: HashSet<ModelKey>,
    /// The place in [`World::models`] of each mesh, which is known by the address of its appearance.
    meshes: HashMap<*const Appearance, usize>,
}

/// An entry that is being read.
struct NewEntry<'a> {
    /// The file that it stands in, for messages.
    file: &'a Path,
    json: JsonObject,
    keys: EntryKeys,
}

/// An object that is about to be added.
struct NewObject {
    item: Item,
    shape: Shape,
    world_from_object: DAffine3,
    is_hidden: bool,
    is_marked_as_floor: bool,
}

/// What an entry's `parts` says of one part.
struct PartChange {
    /// The part's name as the scene file spells it.
    key: String,
    model_from_part: Option<DAffine3>,
    is_hidden: Option<bool>,
}

impl<'a> Builder<'a> {
    fn new(models: &'a Models<Model>) -> Self {
        Self {
            world: World::empty(),
            objects: Vec::new(),
            is_named_last: Vec::new(),
            hidden: Vec::new(),
            models,
            reported: HashSet::new(),
            meshes: HashMap::new(),
        }
    }

    fn add_scene(&mut self, file: &Path, scene: SceneFile) -> Result<(), String> {
        let mut document = scene.document;
        let objects = document.shift_remove("objects");
        schema::read::<VersionKey>(&document)?.check()?;
        let keys: SceneKeys = schema::read(&document)?;
        if let Some(warning) = scene.warning {
            self.warn(file, &warning);
        }
        self.warn_of_unknown(file, "", keys.unknown.keys().filter(|key| !later_keys::NAMES.contains(&key.as_str())));
        let (measurements, warnings) = self.world.read_later_keys(&mut document);
        warnings.iter().for_each(|warning| self.warn(file, warning));
        let first_object = self.objects.len();
        if let Some(Numbers(plane)) = keys.section {
            self.world.set_section(Some(plane)).map_err(|error| error.to_string())?;
        }
        if let Some(CullWord(cull)) = keys.cull {
            self.world.set_cull(cull);
        }

        let Some(Value::Array(entries)) = objects else { return Err("a scene file needs \"objects\", a list".into()) };
        for (index, entry) in entries.into_iter().enumerate() {
            let place = format!("objects[{index}]: ");
            self.add_entry(file, &place, entry).map_err(|cause| format!("{place}{cause}"))?;
        }

        self.add_measurements(file, measurements, first_object);
        if let Some(camera) = keys.camera {
            self.warn_of_unknown(file, "camera: ", camera.unknown.keys());
            let camera = camera.camera(|up, lens| Camera::framing(self.framing_bounds(), up, lens, FRAMED_SIZE))?;
            self.world.camera.get_or_insert(camera);
        }
        for (key, value) in document {
            self.world.other_keys.entry(key).or_insert(value);
        }
        Ok(())
    }

    /// They name the objects from `first_object` on, as those would be named with no other file open.
    fn add_measurements(&mut self, file: &Path, measurements: Vec<Value>, first_object: usize) {
        if measurements.is_empty() {
            return;
        }
        let mut names = Vec::from_iter(self.world.items[first_object..].iter().map(|item| item.name.clone()));
        make_unique_in_turns(names.iter_mut().zip(self.is_named_last[first_object..].iter().copied()));
        let indices: HashMap<String, usize> = names.into_iter().zip(first_object..).collect();
        for (number, json) in measurements.into_iter().enumerate() {
            if let Err(cause) = self.world.add_stored_measurement(json, |name| indices.get(name).copied()) {
                self.warn(file, &format!("measurements[{number}] is not shown: {cause}"));
            }
        }
    }

    /// `place` says where in `file` the entry stands.
    fn add_entry(&mut self, file: &Path, place: &str, entry: Value) -> Result<(), String> {
        let Value::Object(json) = entry else { return Err(NOT_AN_OBJECT.into()) };
        let keys: EntryKeys = schema::read(&json)?;
        let is_known = |key: &str| SHAPE_KEYS.contains(&key) || ModelKeys::NAMES.contains(&key);
        self.warn_of_unknown(file, place, keys.others.keys().filter(|key| !is_known(key)));

        let kind = keys.shape.clone().ok_or("it has no \"shape\"")?;
        let entry = NewEntry { file, json, keys };
        if kind != MODEL {
            return self.add_shape(entry, &kind);
        }
        let ModelKeys { path, parts } = schema::read(&entry.json)?;
        let model_file = inputs::find_model(file, &path.ok_or("a model needs a \"path\"")?)?;
        let model = self.model(&model_file).map_err(|error| error.to_string())?;
        self.add_model(entry, &model_file, model, &parts.unwrap_or_default())
    }

    fn add_shape(&mut self, NewEntry { file, json, keys }: NewEntry, kind: &str) -> Result<(), String> {
        let shape = shapes::read_shape(kind, &json)?;
        let entry_number = self.world.entries.len();
        let world_from_entry = keys.world_from_entry();
        let is_hidden = keys.hidden.unwrap_or(false);
        self.world.entries.push(Entry { json, world_from_entry, is_hidden, model: None });

        let item = Item {
            name: keys.name.filter(|name| !name.is_empty()).unwrap_or_else(|| kind.into()),
            color: keys.color.map(|Color(color)| color).or(shapes::default_color(&shape, entry_number)),
            model: None,
            source: Some(ItemSource { entry: entry_number, part: None }),
        };
        let is_marked_as_floor = keys.automatic == Some(Value::Bool(true));
        let world_from_object = world_from_entry;
        self.add_object(file, NewObject { item, shape, world_from_object, is_hidden, is_marked_as_floor })
    }

    /// The model that was read from `file`. Its warnings are passed on the first time.
    fn model(&mut self, file: &Path) -> Result<&'a Model, LoadError> {
        let key = ModelKey::of(file);
        let read = self.models.get(&key).ok_or_else(|| LoadError::new(file, "it changed while it was being opened"))?;
        let model = read.as_ref().map_err(LoadError::clone)?;
        if self.reported.insert(key) {
            for warning in model.warnings() {
                self.warn(file, warning);
            }
        }
        Ok(model)
    }

    /// Adds a model that was opened by itself. Its entry has an empty name, which leaves the parts their own.
    fn add_bare_model(&mut self, file: &Path, model: &Model) -> Result<(), String> {
        let keys = EntryKeys { name: Some(String::new()), shape: Some(MODEL.into()), ..EntryKeys::default() };
        let mut json = JsonObject::new();
        schema::write(&keys, &mut json);
        self.add_model(NewEntry { file, json, keys }, file, model, &JsonObject::new())
    }

    /// `listed_parts` is the entry's `parts`.
    fn add_model(
        &mut self,
        NewEntry { file, json, keys }: NewEntry,
        model_file: &Path,
        model: &Model,
        listed_parts: &JsonObject,
    ) -> Result<(), String> {
        let world_from_entry = keys.world_from_entry();
        let is_entry_hidden = keys.hidden.unwrap_or(false);
        let entry_name = keys.name.unwrap_or_else(|| MODEL.into());
        let mut part_names = Vec::from_iter(model.parts().iter().map(|part| part.name().to_owned()));
        make_unique_in_turns(part_names.iter_mut().zip(model.parts().iter().map(|part| part.is_named_last)));
        let mut changes = self.part_changes(file, model_file, listed_parts, &part_names)?;

        let mut parts = Vec::with_capacity(part_names.len());
        for (number, (part, key)) in model.parts().iter().zip(part_names).enumerate() {
            let change = changes.remove(&number).unwrap_or(PartChange { key, model_from_part: None, is_hidden: None });
            let world_from_object = world_from_entry * change.model_from_part.unwrap_or(part.model_from_part);
            let is_hidden = change.is_hidden.unwrap_or(is_entry_hidden);
            parts.push(EntryPart { key: change.key, node: part.node, world_from_part: world_from_object, is_hidden });

            let item = Item {
                name: name_of_part(&entry_name, part, model),
                color: keys.color.map(|Color(color)| color),
                model: Some(self.place_of_mesh(&part.mesh)),
                source: Some(ItemSource { entry: self.world.entries.len(), part: Some(number) }),
            };
            let shape = part.shape().clone();
            let index = self.objects.len();
            self.add_object(file, NewObject { item, shape, world_from_object, is_hidden, is_marked_as_floor: false })?;
            if index < self.objects.len() {
                self.world.animations.add(model, index, number);
                self.is_named_last[index] = part.is_named_last;
            }
        }
        let animated_model = self.world.animations.place_of(model).filter(|_| !model.animations().is_empty());
        let viewpoint = |own| Viewpoint { own, world_from_model: world_from_entry, animated_model };
        self.world.viewpoints.extend(model.cameras.iter().cloned().map(viewpoint));

        let model = EntryModel {
            name: entry_name,
            path: std::path::absolute(model_file).map_err(|error| error.to_string())?,
            neighbours: model.neighbours.clone(),
            is_z_up: model.is_z_up,
            unit: model.unit,
            properties: model.properties.clone(),
            tree: model.parts().first().map(|part| part.tree.clone()).unwrap_or_default(),
            parts,
        };
        self.world.entries.push(Entry { json, world_from_entry, is_hidden: is_entry_hidden, model: Some(model) });
        Ok(())
    }

    /// Reads an entry's `parts`, and returns them by each part's place in `part_names`.
    fn part_changes(
        &mut self,
        file: &Path,
        model_file: &Path,
        listed_parts: &JsonObject,
        part_names: &[String],
    ) -> Result<HashMap<usize, PartChange>, String> {
        let mut changes = HashMap::new();
        if listed_parts.is_empty() {
            return Ok(changes);
        }
        let names = Names::new(part_names.iter().map(String::as_str));
        for (key, value) in listed_parts {
            let place = format!("part {key:?}: ");
            let number = match names.find(key) {
                Ok(number) => number,
                Err(NoMatch::Missing) => {
                    self.warn(file, &format!("{} has no part {key:?}", model_file.display()));
                    continue;
                }
                Err(ambiguous) => {
                    self.warn(file, &format!("{place}{ambiguous}"));
                    continue;
                }
            };
            let json = value.as_object().ok_or_else(|| format!("{place}{NOT_AN_OBJECT}"))?;
            let keys: PartKeys = schema::read(json).map_err(|cause| format!("{place}{cause}"))?;
            self.warn_of_unknown(file, &place, keys.unknown.keys());
            let model_from_part = keys.matrix.map(|Matrix(matrix)| matrix);
            let change = PartChange { key: key.clone(), model_from_part, is_hidden: keys.hidden };
            if let Some(earlier) = changes.insert(number, change) {
                let name = &part_names[number];
                self.warn(file, &format!("{place}it replaces {:?}, as both match {name:?}", earlier.key));
            }
        }
        Ok(changes)
    }

    /// The place of a mesh in [`World::models`], to which it is added if it is new.
    fn place_of_mesh(&mut self, mesh: &ModelMesh) -> usize {
        *self.meshes.entry(Arc::as_ptr(&mesh.appearance)).or_insert_with(|| {
            self.world.models.push(mesh.clone());
            self.world.models.len() - 1
        })
    }

    fn add_object(&mut self, file: &Path, new: NewObject) -> Result<(), String> {
        let name = &new.item.name;
        if !new.world_from_object.is_finite() {
            return Err(format!("the transform of {name:?} is NaN or infinite"));
        }
        let object = match Object::new(new.shape, new.world_from_object) {
            Ok(object) => object,
            Err(error @ Error::Singular(_)) => {
                self.warn(file, &format!("{name:?} is neither drawn nor picked: {error}"));
                return Ok(());
            }
            Err(error) => return Err(format!("{name:?}: {error}")),
        };
        let index = self.objects.len();
        if new.is_hidden {
            self.hidden.push(index);
        }
        if new.is_marked_as_floor && object.is_endless() {
            self.world.mark_as_floor(index);
        }
        self.objects.push(object);
        self.is_named_last.push(false);
        self.world.items.push(new.item);
        Ok(())
    }

    /// What a camera with no eye shows of the objects so far.
    fn framing_bounds(&self) -> Bounds {
        let whole = || self.objects.iter().map(Object::loose_bounds).fold(Bounds::EMPTY, Bounds::union);
        main_cluster(self.objects.iter()).unwrap_or_else(whole)
    }

    fn warn_of_unknown<'k>(&mut self, file: &Path, place: &str, unknown_keys: impl Iterator<Item = &'k String>) {
        for key in unknown_keys {
            self.warn(file, &format!("{place}unknown key {key:?}"));
        }
    }

    fn warn(&mut self, file: &Path, warning: &str) {
        match self.world.warnings.len() {
            ..MAX_WARNINGS => self.world.warnings.push(format!("{}: {warning}", file.display())),
            MAX_WARNINGS => self.world.warnings.push("there are more warnings, which are left out".into()),
            _ => {}
        }
    }

    fn finish(self) -> World {
        let mut world = self.world;
        make_unique_in_turns(world.items.iter_mut().map(|item| &mut item.name).zip(self.is_named_last));
        let shapes_and_matrices = self
            .objects
            .into_iter()
            .map(|object| (object.shape().into_owned(), DMat4::from(object.world_from_object()).to_cols_array()));
        world.edit().insert_all(shapes_and_matrices).expect("each object was checked");
        world.set_all_hidden(&self.hidden, true);
        world.units.own = world.units.own.or(world.unit_of_models());
        world
    }
}

/// The only part of a model takes its entry's name, and those of a larger model are `entry/part`. For that, a part that
/// is named last counts only if it is alone.
fn name_of_part(entry_name: &str, part: &Part, model: &Model) -> String {
    let is_only_part = model.parts().get(1).is_none_or(|second| second.is_named_last && !part.is_named_last);
    if entry_name.is_empty() {
        part.name().into()
    } else if is_only_part {
        entry_name.into()
    } else {
        format!("{entry_name}/{}", part.name())
    }
}
