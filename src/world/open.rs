//! Scene files and models to a [`World`].

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{DAffine3, DMat4};
use serde_json::{Map, Value};

use super::{
    Camera, Item, World,
    entry::{Entry, Fields, VERSION},
    floor::AUTOMATIC,
    generate::PALETTE,
    inputs::{self, Inputs, ModelKey, SceneFile},
};
use crate::{
    load::{LoadError, Model, Names, NoMatch, Part, Progress},
    pick::{Bounds, Error, Kind, Object, Shape},
};

/// More warnings than this tell the user nothing new.
const MAX_WARNINGS: usize = 200;
/// The shape of the viewport for which a camera with no eye frames the scene.
const FRAMED_SIZE: [u32; 2] = [16, 9];

const SCENE_KEYS: [&str; 4] = ["version", "camera", "section", "objects"];
const CAMERA_KEYS: [&str; 5] = ["eye", "target", "up", "fov", "ortho"];
const PART_KEYS: [&str; 2] = ["matrix", "hidden"];
const ENTRY_KEYS: [&str; 13] = [
    "name", "shape", "radius", "size", "path", "position", "rotation", "scale", "matrix", "color", "hidden", "parts",
    AUTOMATIC,
];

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
                    builder.add_model(&file.path, &file.path, model, Fields(&bare_model_entry()))
                }
            };
            added.map_err(|cause| LoadError::new(&file.path, cause))?;
        }
        progress.set("building trees", 0.9);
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

/// The entry for a model that was opened by itself. Its empty name leaves the parts their own names.
fn bare_model_entry() -> Map<String, Value> {
    Map::from_iter([("name".into(), "".into()), ("shape".into(), "model".into())])
}

struct Builder<'a> {
    world: World,
    /// The shape and the matrix of each of the world's items.
    objects: Vec<(Shape, [f64; 16])>,
    hidden: Vec<usize>,
    models: &'a HashMap<ModelKey, Result<Model, LoadError>>,
    /// The models whose warnings have been passed on.
    reported: HashSet<ModelKey>,
    /// The place in [`World::models`] of each mesh, by the address of its look.
    meshes: HashMap<usize, usize>,
}

/// An object that is about to be added.
struct NewObject {
    item: Item,
    shape: Shape,
    world_from_object: DAffine3,
    is_hidden: bool,
}

/// What an entry's `parts` says of one part.
struct PartChange<'a> {
    /// The part's name as the scene file spells it.
    key: &'a str,
    model_from_part: Option<DAffine3>,
    is_hidden: Option<bool>,
}

impl<'a> Builder<'a> {
    fn new(models: &'a HashMap<ModelKey, Result<Model, LoadError>>) -> Self {
        Self {
            world: World::empty(),
            objects: Vec::new(),
            hidden: Vec::new(),
            models,
            reported: HashSet::new(),
            meshes: HashMap::new(),
        }
    }

    fn add_scene(&mut self, path: &Path, SceneFile { mut document, warning, .. }: SceneFile) -> Result<(), String> {
        let fields = Fields(&document);
        check_version(fields)?;
        if let Some(warning) = warning {
            self.warn(path, &warning);
        }
        self.warn_of_unknown(path, "", fields, &SCENE_KEYS);
        if let Some(plane) = fields.numbers("section")? {
            self.world.set_section(Some(plane)).map_err(|error| error.to_string())?;
        }
        let objects = fields.get("objects", "a list", Value::as_array)?.ok_or("a scene file needs \"objects\"")?;
        for (index, object) in objects.iter().enumerate() {
            let place = format!("objects[{index}]: ");
            Fields::of(object).and_then(|entry| self.add_entry(path, &place, entry)).map_err(|cause| place + &cause)?;
        }
        if let Some(camera) = fields.get("camera", "an object", Value::as_object)? {
            self.warn_of_unknown(path, "camera: ", Fields(camera), &CAMERA_KEYS);
            let camera = Fields(camera).camera(|up, lens| Camera::framing(self.bounds(), up, lens, FRAMED_SIZE))?;
            self.world.camera.get_or_insert(camera);
        }
        // The entries are kept one by one, so their list need not be.
        document.insert("objects".into(), Value::Null);
        for (key, value) in document {
            self.world.document.entry(key).or_insert(value);
        }
        Ok(())
    }

    fn add_entry(&mut self, path: &Path, place: &str, fields: Fields) -> Result<(), String> {
        self.warn_of_unknown(path, place, fields, &ENTRY_KEYS);
        let Some(shape) = fields.shape()? else {
            let file = inputs::find_model(path, fields.text("path")?.ok_or("a model needs a \"path\"")?)?;
            let model = self.model(&file).map_err(|error| error.to_string())?;
            return self.add_model(path, &file, model, fields);
        };
        let name = fields.text("name")?.filter(|name| !name.is_empty()).or(fields.text("shape")?).unwrap_or_default();
        let entry = self.world.entries.len();
        let own_color = (!matches!(shape.0, Kind::Plane)).then(|| PALETTE[entry % PALETTE.len()]);
        let item =
            Item { name: name.into(), color: fields.color()?.or(own_color), model: None, source: Some((entry, 0)) };
        let world_from_entry = fields.transform()?;
        self.world.entries.push(Entry {
            json: fields.0.clone(),
            path: None,
            neighbours: Arc::default(),
            world_from_entry,
            parts: Vec::new(),
        });
        let is_hidden = fields.hidden()?.unwrap_or(false);
        self.add_object(path, NewObject { item, shape, world_from_object: world_from_entry, is_hidden })
    }

    /// The model that was read from `file`. Its warnings are passed on the first time.
    fn model(&mut self, file: &Path) -> Result<&'a Model, LoadError> {
        let key = ModelKey::of(file);
        let read = self.models.get(&key).ok_or_else(|| LoadError::new(file, "it changed while it was being opened"))?;
        let model = read.as_ref().map_err(LoadError::clone)?;
        if self.reported.insert(key) {
            model.warnings().iter().for_each(|warning| self.warn(file, warning));
        }
        Ok(model)
    }

    /// `path` is the file that the entry stands in, and `file` the model's.
    fn add_model(&mut self, path: &Path, file: &Path, model: &Model, fields: Fields) -> Result<(), String> {
        let world_from_entry = fields.transform()?;
        let color = fields.color()?;
        let is_entry_hidden = fields.hidden()?.unwrap_or(false);
        let entry_name = fields.text("name")?.unwrap_or("model");
        let mut part_names: Vec<String> = model.parts().iter().map(|part| part.name().into()).collect();
        make_unique(part_names.iter_mut());
        let changes = self.part_changes(path, file, fields, &part_names)?;

        let mut parts = Vec::with_capacity(part_names.len());
        for (number, (part, part_name)) in model.parts().iter().zip(part_names).enumerate() {
            let change = changes.get(&number);
            let name = match model.parts().len() {
                _ if entry_name.is_empty() => part.name().into(),
                1 => entry_name.into(),
                _ => format!("{entry_name}/{}", part.name()),
            };
            let source = Some((self.world.entries.len(), number));
            let item = Item { name, color, model: Some(self.mesh_of(part)), source };
            let model_from_part = change.and_then(|change| change.model_from_part).unwrap_or(part.model_from_part);
            let world_from_object = world_from_entry * model_from_part;
            let is_hidden = change.and_then(|change| change.is_hidden).unwrap_or(is_entry_hidden);
            self.add_object(path, NewObject { item, shape: part.shape().clone(), world_from_object, is_hidden })?;
            parts.push((change.map_or(part_name, |change| change.key.into()), world_from_object));
        }
        self.world.entries.push(Entry {
            json: fields.0.clone(),
            path: Some(std::path::absolute(file).map_err(|error| error.to_string())?),
            neighbours: model.neighbours.clone(),
            world_from_entry,
            parts,
        });
        Ok(())
    }

    /// An entry's `parts`, by each part's place in `part_names`.
    fn part_changes<'f>(
        &mut self,
        path: &Path,
        file: &Path,
        entry: Fields<'f>,
        part_names: &[String],
    ) -> Result<HashMap<usize, PartChange<'f>>, String> {
        let mut changes = HashMap::<usize, PartChange>::new();
        let Some(listed) = entry.get("parts", "an object", Value::as_object)? else { return Ok(changes) };
        let names = Names::new(part_names.iter().map(String::as_str));
        for (key, value) in listed {
            let place = format!("part {key:?}: ");
            let number = match names.find(key) {
                Ok(number) => number,
                Err(NoMatch::Missing) => {
                    self.warn(path, &format!("{} has no part {key:?}", file.display()));
                    continue;
                }
                Err(ambiguous) => {
                    self.warn(path, &format!("{place}{ambiguous}"));
                    continue;
                }
            };
            let locate = |cause| format!("{place}{cause}");
            let fields = Fields::of(value).map_err(locate)?;
            self.warn_of_unknown(path, &place, fields, &PART_KEYS);
            let model_from_part = fields.matrix().map_err(locate)?;
            let is_hidden = fields.hidden().map_err(locate)?;
            if let Some(earlier) = changes.insert(number, PartChange { key, model_from_part, is_hidden }) {
                self.warn(
                    path,
                    &format!("{place}it replaces {:?}, as both match {:?}", earlier.key, part_names[number]),
                );
            }
        }
        Ok(changes)
    }

    /// The place in [`World::models`] of a part's mesh, which is added if it is new.
    fn mesh_of(&mut self, part: &Part) -> usize {
        *self.meshes.entry(Arc::as_ptr(&part.look).addr()).or_insert_with(|| {
            self.world.models.push((part.shape().clone(), part.look.clone()));
            self.world.models.len() - 1
        })
    }

    fn add_object(&mut self, path: &Path, new: NewObject) -> Result<(), String> {
        let NewObject { item, shape, world_from_object, is_hidden } = new;
        if !world_from_object.is_finite() {
            return Err(format!("the transform of {:?} is NaN or infinite", item.name));
        }
        match Object::new(shape.clone(), world_from_object) {
            Err(error @ Error::Singular(_)) => {
                self.warn(path, &format!("{:?} is neither drawn nor picked: {error}", item.name));
            }
            Err(error) => return Err(format!("{:?}: {error}", item.name)),
            Ok(_) => {
                self.hidden.extend(is_hidden.then_some(self.objects.len()));
                self.objects.push((shape, DMat4::from(world_from_object).to_cols_array()));
                self.world.items.push(item);
            }
        }
        Ok(())
    }

    /// Loose bounds of the objects so far.
    fn bounds(&self) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for (shape, matrix) in &self.objects {
            if let Ok(object) = Object::new(shape.clone(), DAffine3::from_mat4(DMat4::from_cols_array(matrix))) {
                bounds = bounds.union(object.loose_bounds());
            }
        }
        bounds
    }

    fn warn_of_unknown(&mut self, path: &Path, place: &str, fields: Fields, known: &[&str]) {
        fields.unknown(known).for_each(|key| self.warn(path, &format!("{place}unknown key {key:?}")));
    }

    fn warn(&mut self, path: &Path, warning: &str) {
        match self.world.warnings.len() {
            ..MAX_WARNINGS => self.world.warnings.push(format!("{}: {warning}", path.display())),
            MAX_WARNINGS => self.world.warnings.push("there are more warnings, which are left out".into()),
            _ => {}
        }
    }

    fn finish(self) -> World {
        let mut world = self.world;
        make_unique(world.items.iter_mut().map(|item| &mut item.name));
        world.edit().insert_all(self.objects).expect("each object was checked");
        self.hidden.into_iter().for_each(|index| world.set_hidden(index, true));
        world.floors = world.saved_floors();
        world
    }
}

fn check_version(scene: Fields) -> Result<(), String> {
    let whole = |value: &Value| value.as_f64().filter(|version| *version >= 1.0 && version.fract() == 0.0);
    match scene.get("version", "a whole number from 1", whole)? {
        Some(version) if version > VERSION as f64 => {
            Err(format!("its version is {version}, but this raypick reads up to {VERSION}"))
        }
        _ => Ok(()),
    }
}

/// Gives repeats `#2`, `#3` and so on, past any number that another name already has.
fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>) {
    let names: Vec<_> = names.collect();
    let mut last: HashMap<String, usize> = names.iter().map(|name| (name.to_string(), 0)).collect();
    for name in names {
        let mut number = last[name.as_str()] + 1;
        while number > 1 && last.contains_key(&format!("{name}#{number}")) {
            number += 1;
        }
        *last.get_mut(name.as_str()).expect("every name is a key") = number;
        if number > 1 {
            *name = format!("{name}#{number}");
        }
    }
}
