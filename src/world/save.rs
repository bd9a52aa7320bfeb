//! A [`World`] to a scene file that opens to the same picks.

use std::path::{Path, PathBuf};

use glam::DAffine3;
use serde_json::{Value, json};

use super::{
    camera::Camera,
    document::{ItemSource, World},
    entry::Entry,
    origin::in_real_folder,
    schema::{
        self, CameraKeys, Color, CullWord, EntryKeys, JsonObject, Matrix, ModelKeys, Numbers, PartKeys, SceneKeys,
        VERSION,
    },
    shapes,
    stamp::{Stamp, has_changed},
    write::{is_read_only, write_atomically},
};
use crate::{
    load::{self, LoadError},
    pick::Cull,
};

/// Why a scene file is not replaced without asking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    ReadOnly,
    /// Something else has written to it since it was read or saved.
    Changed,
}

impl World {
    /// The scene file that saving would replace, if there is a reason not to.
    pub fn obstacle_to_saving(&self) -> Option<(PathBuf, Obstacle)> {
        let file = self.scene_file()?;
        if is_read_only(file) {
            return Some((file.clone(), Obstacle::ReadOnly));
        }
        has_changed(file, self.stamp).then(|| (file.clone(), Obstacle::Changed))
    }

    /// Saves over the scene file that was opened or last saved, else under a new name beside the first file.
    pub fn save(&mut self, camera: &Camera) -> Result<PathBuf, LoadError> {
        let path = self.scene_file().cloned().unwrap_or_else(|| self.unused_path("scene"));
        self.move_to(path, camera)
    }

    /// Saves under a new name, which later saves then use.
    pub fn save_copy(&mut self, camera: &Camera) -> Result<PathBuf, LoadError> {
        self.move_to(self.unused_path("copy"), camera)
    }

    fn move_to(&mut self, path: PathBuf, camera: &Camera) -> Result<PathBuf, LoadError> {
        self.stamp = Some(self.save_as(&path, camera)?);
        self.files = vec![path.clone()];
        Ok(path)
    }

    fn scene_file(&self) -> Option<&PathBuf> {
        self.files.first().filter(|_| self.stamp.is_some())
    }

    /// `NAME.KIND.json` beside the first file, with a number if that exists.
    pub fn unused_path(&self, kind: &str) -> PathBuf {
        self.unused_path_ending(kind, "json")
    }

    pub fn unused_path_ending(&self, kind: &str, ending: &str) -> PathBuf {
        let first = self.files.first().map_or(Path::new("raypick"), PathBuf::as_path);
        let mut path = first.with_extension(format!("{kind}.{ending}"));
        let mut number = 1;
        while path.symlink_metadata().is_ok() {
            number += 1;
            path = first.with_extension(format!("{kind}-{number}.{ending}"));
        }
        path
    }

    /// Whether a scene file can say where this object has moved. It gives a part's place within the model, and a
    /// model that its entry has flattened has no such place for most of the world.
    pub fn can_move(&self, index: usize) -> bool {
        let Some(source) = self.items[index].source else { return true };
        let entry = &self.entries[source.entry];
        let has_several_parts = entry.model.as_ref().is_some_and(|model| model.parts.len() > 1);
        !has_several_parts || entry.world_from_entry.inverse().is_finite()
    }

    pub fn save_as(&self, path: &Path, camera: &Camera) -> Result<Stamp, LoadError> {
        if load::read(path).is_ok_and(|bytes| !load::is_scene(path, &bytes)) {
            return Err(LoadError::new(path, "it is not a scene file, so it is not overwritten"));
        }
        let folder = std::path::absolute(path).map_err(|error| LoadError::new(path, error))?.with_file_name("");
        let text = lay_out(&self.keys_to_save(camera), self.entries_to_save(&folder));
        write_atomically(path, text.as_bytes())?;
        Ok(Stamp::of(text.as_bytes()))
    }

    /// Every key of the scene file but its `objects`.
    fn keys_to_save(&self, camera: &Camera) -> JsonObject {
        let mut json = self.other_keys.clone();
        schema::write(SceneKeys { version: Some(VERSION.into()), ..SceneKeys::default() }, &mut json);
        CameraKeys::write(camera, object_at(&mut json, "camera"));
        json.shift_remove("section");
        json.shift_remove("cull");
        let section = self.scene.section.map(|plane| Numbers(plane.to_array()));
        let cull = (self.cull != Cull::None).then_some(CullWord(self.cull));
        schema::write(SceneKeys { section, cull, ..SceneKeys::default() }, &mut json);
        self.write_later_keys(&mut json);
        json
    }

    /// The entries that were read, with what has changed since, and then one for each object that no file gave.
    fn entries_to_save(&self, folder: &Path) -> Vec<JsonObject> {
        let mut entries = Vec::from_iter(self.entries.iter().map(|entry| as_seen_from(folder, entry)));
        for (index, item) in self.items.iter().enumerate() {
            match item.source {
                Some(source) => self.write_changes(index, source, &mut entries[source.entry]),
                None => entries.push(self.new_entry(index)),
            }
        }
        entries
    }

    /// Writes into the JSON of an object's entry whether the object has been hidden, shown or moved.
    fn write_changes(&self, index: usize, source: ItemSource, json: &mut JsonObject) {
        let entry = &self.entries[source.entry];
        let place = self.rest_place(index);
        let is_hidden = self.is_hidden(index);
        let (Some(model), Some(part)) = (&entry.model, source.part) else {
            if place != entry.world_from_entry {
                write_place(json, entry.world_from_entry, place);
            }
            if is_hidden != entry.is_hidden && !self.is_floor(index) {
                schema::write(EntryKeys { hidden: Some(is_hidden), ..EntryKeys::default() }, json);
            }
            return;
        };

        let part = &model.parts[part];
        let mut changes = PartKeys::default();
        if is_hidden != part.is_hidden {
            changes.hidden = Some(is_hidden);
        }
        let has_moved = place != part.world_from_part;
        if has_moved && model.parts.len() > 1 {
            changes.matrix = Some(Matrix(entry.world_from_entry.inverse() * place));
        }
        if changes.hidden.is_some() || changes.matrix.is_some() {
            schema::write(changes, object_at(object_at(json, "parts"), &part.key));
        }
        // The only part of a model moves its whole entry.
        if has_moved && model.parts.len() == 1 {
            let shift = DAffine3::from_translation(place.translation - part.world_from_part.translation);
            write_place(json, entry.world_from_entry, shift * entry.world_from_entry);
        }
    }

    /// The entry for an object that no file gave.
    fn new_entry(&self, index: usize) -> JsonObject {
        let item = &self.items[index];
        let object = self.object(index);
        let mut json = JsonObject::new();
        schema::write(EntryKeys { name: Some(item.name.clone()), ..EntryKeys::default() }, &mut json);
        shapes::write_shape(&object.shape(), &mut json);

        let mut keys = EntryKeys { color: item.color.map(Color), ..EntryKeys::default() };
        if self.is_floor(index) {
            keys.automatic = Some(true.into());
        } else if self.is_hidden(index) {
            keys.hidden = Some(true);
        }
        schema::write(keys, &mut json);
        write_place(&mut json, DAffine3::IDENTITY, self.rest_place(index));
        json
    }
}

/// The text of a scene file. It has one entry a line, which keeps a large scene small and its changes easy to compare.
fn lay_out(keys: &JsonObject, entries: Vec<JsonObject>) -> String {
    let mut text = String::from("{\n");
    for (key, value) in keys {
        text += &format!("  {}: {value},\n", json!(key));
    }
    let lines = Vec::from_iter(entries.into_iter().map(|entry| format!("    {}", Value::Object(entry))));
    text + &format!("  \"objects\": [\n{}\n  ]\n}}\n", lines.join(",\n"))
}

/// An entry's JSON, for a scene file in `folder`. A model's path stays as it was written if it still leads there.
fn as_seen_from(folder: &Path, entry: &Entry) -> JsonObject {
    let mut json = entry.json.clone();
    let Some(model) = &entry.model else { return json };
    let leads_to_model = json.get("path").and_then(Value::as_str).is_some_and(|written| {
        Path::new(written).is_absolute() || in_real_folder(&folder.join(written)) == in_real_folder(&model.path)
    });
    if !leads_to_model {
        schema::write(ModelKeys { path: Some(relative(folder, &model.path)), parts: None }, &mut json);
    }
    json
}

/// `was` is the place that `json` gives now. An object that has only been slid keeps its rotation and scale as written.
fn write_place(json: &mut JsonObject, was: DAffine3, place: DAffine3) {
    let has_matrix = json.get("matrix").is_some_and(|matrix| !matrix.is_null());
    let mut keys = EntryKeys::default();
    if has_matrix || place.matrix3 != was.matrix3 {
        keys.matrix = Some(Matrix(place));
    } else {
        keys.position = Some(place.translation.into());
    }
    schema::write(keys, json);
}

/// The object under `key`, which is made if there is none.
fn object_at<'a>(json: &'a mut JsonObject, key: &str) -> &'a mut JsonObject {
    let value = json.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = json!({});
    }
    value.as_object_mut().expect("it was just made an object")
}

/// The way from `folder` to `file`, with forward slashes, or all of `file` if it is on another drive.
fn relative(folder: &Path, file: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let file = in_real_folder(file);
    let is_on_same_drive = folder.components().next() == file.components().next();
    match pathdiff::diff_paths(&file, &folder) {
        Some(way) if is_on_same_drive => way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        _ => file.to_string_lossy().into(),
    }
}
