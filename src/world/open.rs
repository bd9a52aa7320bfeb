//! Scene files and models to a [`World`].

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{DAffine3, DMat4};
use serde_json::{Map, Value, json};

use super::{
    Camera, Item, Stamp, World,
    entry::{Entry, Fields, VERSION},
    floor::AUTOMATIC,
    generate::PALETTE,
};
use crate::{
    load::{self, LoadError, Model, Progress},
    pick::{Kind, Object, Shape},
};

const MAX_OBJECTS: usize = 20_000_000;
const MAX_WARNINGS: usize = 200;
const ENTRY_KEYS: [&str; 13] = [
    "name", "shape", "radius", "size", "path", "position", "rotation", "scale", "matrix", "color", "hidden", "parts",
    AUTOMATIC,
];

impl World {
    /// Opens scene files and models into one world. The first camera among them is its camera.
    pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Self, LoadError> {
        let mut builder = Builder::new(progress);
        for path in paths {
            progress.set("reading", 0.0);
            let bytes = load::read(path)?;
            if load::is_scene(path, &bytes) {
                builder.scene(path, &bytes).map_err(|cause| LoadError::new(path, cause))?;
                builder.world.stamp = (paths.len() == 1).then(|| Stamp::of(&bytes));
            } else {
                let model = builder.model(path, || Ok(bytes))?;
                // An entry with an empty name leaves its parts their own names.
                let Value::Object(json) = json!({"name": "", "shape": "model"}) else { unreachable!() };
                builder.add_model(path, path, &model, Fields(&json)).map_err(|cause| LoadError::new(path, cause))?;
            }
        }
        progress.set("building trees", 0.9);
        Ok(Self { files: paths.into(), ..builder.finish() })
    }
}

pub(super) struct Builder<'a> {
    world: World,
    progress: &'a Progress,
    objects: Vec<(Shape, [f64; 16])>,
    hidden: Vec<usize>,
    /// By the file's real path, so that entries share their meshes.
    models: HashMap<PathBuf, Arc<Model>>,
    /// The place in [`World::models`] of each look, by its address.
    looks: HashMap<usize, usize>,
}

impl<'a> Builder<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        let (models, looks) = Default::default();
        Self { world: World::empty(), progress, objects: Vec::new(), hidden: Vec::new(), models, looks }
    }

    pub fn scene(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        let mut document: Map<String, Value> = load::json(bytes)?;
        let fields = Fields(&document);
        let whole = |value: &Value| value.as_f64().filter(|version| *version >= 1.0 && version.fract() == 0.0);
        if let Some(version) = fields.get("version", "a whole number from 1", whole)?.filter(|&v| v > VERSION as f64) {
            return Err(format!("its version is {version}, but this raypick reads up to {VERSION}"));
        }
        self.warn_of_unknown(path, "", fields, &["version", "camera", "section", "objects"]);
        if let Some(plane) = fields.numbers("section")? {
            self.world.set_section(Some(plane)).map_err(|error| error.to_string())?;
        }
        let objects = fields.get("objects", "a list", Value::as_array)?.ok_or("a scene file needs \"objects\"")?;
        for (index, object) in objects.iter().enumerate() {
            let place = format!("objects[{index}]: ");
            Fields::of(object).and_then(|entry| self.entry(path, &place, entry)).map_err(|cause| place + &cause)?;
        }
        if let Some(camera) = fields.get("camera", "an object", Value::as_object)? {
            self.warn_of_unknown(path, "camera: ", Fields(camera), &["eye", "target", "up", "fov", "ortho"]);
            let placed = |(shape, matrix): &(Shape, [f64; 16])| {
                Object::new(shape.clone(), DAffine3::from_mat4(DMat4::from_cols_array(matrix))).ok()
            };
            let bounds = || {
                let objects = self.objects.iter().filter_map(placed);
                objects.fold(crate::pick::Bounds::EMPTY, |bounds, object| bounds.union(object.loose_bounds()))
            };
            let camera = Fields(camera).camera(|up, lens| Camera::framing(bounds(), up, lens, [16, 9]))?;
            self.world.camera.get_or_insert(camera);
        }
        document.insert("objects".into(), Value::Null);
        for (key, value) in document {
            self.world.document.entry(key).or_insert(value);
        }
        Ok(())
    }

    fn entry(&mut self, path: &Path, place: &str, fields: Fields) -> Result<(), String> {
        self.warn_of_unknown(path, place, fields, &ENTRY_KEYS);
        let Some(shape) = fields.shape()? else {
            let name = fields.text("path")?.ok_or("a model needs a \"path\"")?;
            let file = load::find_referred(path.parent().unwrap_or(path), name)?;
            let model = self.model(&file, || load::read(&file)).map_err(|error| error.to_string())?;
            return self.add_model(path, &file, &model, fields);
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
        self.add(path, item, shape, world_from_entry, fields.hidden()?.unwrap_or(false))
    }

    fn model(
        &mut self,
        path: &Path,
        bytes: impl FnOnce() -> Result<Vec<u8>, LoadError>,
    ) -> Result<Arc<Model>, LoadError> {
        let key = path.canonicalize().unwrap_or_else(|_| path.into());
        if !self.models.contains_key(&key) {
            let model = Model::parse(path, bytes()?, self.progress)?;
            model.warnings().iter().for_each(|warning| self.warn(path, warning));
            self.models.insert(key.clone(), Arc::new(model));
        }
        Ok(self.models[&key].clone())
    }

    /// `path` is the file that the entry stands in, and `file` the model's.
    fn add_model(&mut self, path: &Path, file: &Path, model: &Model, fields: Fields) -> Result<(), String> {
        let (world_from_entry, color, hidden) = (fields.transform()?, fields.color()?, fields.hidden()?);
        let (prefix, changes) =
            (fields.text("name")?.unwrap_or("model"), fields.get("parts", "an object", Value::as_object)?);
        let mut names: Vec<String> = model.parts().iter().map(|part| part.name().into()).collect();
        make_unique(names.iter_mut());
        if let Some(changes) = changes {
            let known: HashSet<&String> = names.iter().collect();
            for name in changes.keys().filter(|name| !known.contains(name)) {
                self.warn(path, &format!("{} has no part {name:?}", file.display()));
            }
        }
        let (mut parts, none) = (Vec::new(), Value::Object(Map::new()));
        for (number, (part, own_name)) in model.parts().iter().zip(names).enumerate() {
            let place = |cause: String| format!("part {own_name:?}: {cause}");
            let change =
                Fields::of(changes.and_then(|changes| changes.get(&own_name)).unwrap_or(&none)).map_err(place)?;
            if !change.0.is_empty() {
                self.warn_of_unknown(path, &place(String::new()), change, &["matrix", "hidden"]);
            }
            let name = match model.parts().len() {
                _ if prefix.is_empty() => part.name().into(),
                1 => prefix.into(),
                _ => format!("{prefix}/{}", part.name()),
            };
            let index = *self.looks.entry(Arc::as_ptr(&part.look).addr()).or_insert_with(|| {
                self.world.models.push((part.shape().clone(), part.look.clone()));
                self.world.models.len() - 1
            });
            let item = Item { name, color, model: Some(index), source: Some((self.world.entries.len(), number)) };
            let world_from_part = world_from_entry * change.matrix().map_err(place)?.unwrap_or(part.model_from_part);
            let hidden = change.hidden().map_err(place)?.or(hidden).unwrap_or(false);
            self.add(path, item, part.shape().clone(), world_from_part, hidden)?;
            parts.push((own_name, world_from_part));
        }
        let file = std::path::absolute(file).map_err(|error| error.to_string())?;
        self.world.entries.push(Entry {
            json: fields.0.clone(),
            path: Some(file),
            neighbours: model.neighbours.clone(),
            world_from_entry,
            parts,
        });
        Ok(())
    }

    fn add(&mut self, path: &Path, item: Item, shape: Shape, place: DAffine3, hidden: bool) -> Result<(), String> {
        if self.objects.len() >= MAX_OBJECTS {
            return Err(format!("the scene is over the limit of {MAX_OBJECTS} objects"));
        }
        match Object::new(shape.clone(), place) {
            _ if !place.is_finite() => return Err(format!("the transform of {:?} is NaN or infinite", item.name)),
            Err(error @ crate::Error::Singular(_)) => {
                self.warn(path, &format!("{:?} is neither drawn nor picked: {error}", item.name));
            }
            Err(error) => return Err(format!("{:?}: {error}", item.name)),
            Ok(_) => {
                self.hidden.extend(hidden.then_some(self.objects.len()));
                self.objects.push((shape, DMat4::from(place).to_cols_array()));
                self.world.items.push(item);
            }
        }
        Ok(())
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

    pub fn finish(self) -> World {
        let mut world = self.world;
        make_unique(world.items.iter_mut().map(|item| &mut item.name));
        world.edit().insert_all(self.objects).expect("each object was checked");
        self.hidden.into_iter().for_each(|index| world.set_hidden(index, true));
        world.floors = world.saved_floors();
        world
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
