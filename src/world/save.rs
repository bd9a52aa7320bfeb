//! A [`World`] to a scene file that opens to the same picks.

use std::path::{Component, Path, PathBuf};

use glam::{DAffine3, DMat4};
use serde_json::{Map, Value, json};

use super::{
    Camera, Lens, Stamp, World,
    entry::{Fields, VERSION},
    floor::AUTOMATIC,
    format_color, has_changed,
    origin::in_real_folder,
    write::is_read_only,
    write_atomically,
};
use crate::{
    load::{self, LoadError},
    pick::Kind,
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

    /// `NAME.KIND.json`, with a number if that exists.
    pub fn unused_path(&self, kind: &str) -> PathBuf {
        let first = self.files.first().map_or(Path::new("raypick"), |path| path);
        let number = |n: u32| if n == 1 { String::new() } else { format!("-{n}") };
        let mut paths = (1..).map(|n| first.with_extension(format!("{kind}{}.json", number(n))));
        paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
    }

    /// Whether a scene file can say where this object has moved: a part of a flattened model has no such matrix.
    pub fn can_move(&self, index: usize) -> bool {
        let entry = self.items[index].source.map(|(entry, _)| &self.entries[entry]);
        entry.is_none_or(|entry| entry.parts.len() <= 1 || entry.world_from_entry.inverse().is_finite())
    }

    pub fn save_as(&self, path: &Path, camera: &Camera) -> Result<Stamp, LoadError> {
        if load::read(path).is_ok_and(|bytes| !load::is_scene(path, &bytes)) {
            return Err(LoadError::new(path, "it is not a scene file, so it is not overwritten"));
        }
        let folder = std::path::absolute(path).map_err(|error| LoadError::new(path, error))?.with_file_name("");
        let mut document = self.document.clone();
        document.insert("version".into(), VERSION.into());
        write_camera(object_at(&mut document, "camera"), camera);
        document.retain(|key, _| key != "objects" && key != "section");
        document.extend(self.scene.section.map(|plane| ("section".into(), json!(plane.to_array()))));
        // One object a line, which keeps a large scene small and its changes easy to compare.
        let mut text = String::from("{\n");
        document.iter().for_each(|(key, value)| text += &format!("  {}: {value},\n", json!(key)));
        let objects: Vec<_> = self.objects(&folder).map(|object| format!("    {}", Value::Object(object))).collect();
        text += &format!("  \"objects\": [\n{}\n  ]\n}}\n", objects.join(",\n"));
        write_atomically(path, text.as_bytes())?;
        Ok(Stamp::of(text.as_bytes()))
    }

    fn objects(&self, folder: &Path) -> impl Iterator<Item = Map<String, Value>> {
        let mut objects: Vec<_> = self.entries.iter().map(|entry| entry.json.clone()).collect();
        for (json, entry) in objects.iter_mut().zip(&self.entries) {
            // A path stays as it was written for as long as it leads to its model.
            let written = Fields(json).text("path").ok().flatten();
            let is_reached = |model: &Path| {
                written.is_some_and(|written| {
                    Path::new(written).is_absolute() || in_real_folder(&folder.join(written)) == in_real_folder(model)
                })
            };
            if let Some(model) = entry.path.as_ref().filter(|model| !is_reached(model)) {
                json.insert("path".into(), relative(folder, model).into());
            }
        }
        for (index, item) in self.items.iter().enumerate() {
            let Some((number, part)) = item.source else { continue };
            let (entry, json) = (&self.entries[number], &mut objects[number]);
            let (place, hidden) = (self.object(index).world_from_object(), self.scene.is_hidden(index));
            let entry_hidden = entry.json.get("hidden") == Some(&Value::Bool(true));
            let Some((name, was)) = entry.parts.get(part) else {
                if place != entry.world_from_entry {
                    write_place(json, entry.world_from_entry, place);
                }
                if hidden != entry_hidden && !self.is_floor(index) {
                    json.insert("hidden".into(), hidden.into());
                }
                continue;
            };
            let was_hidden = entry.json.get("parts").and_then(|parts| parts.get(name)?.get("hidden")?.as_bool());
            if hidden != was_hidden.unwrap_or(entry_hidden) {
                object_at(object_at(json, "parts"), name).insert("hidden".into(), hidden.into());
            }
            if place != *was && entry.parts.len() == 1 {
                let shift = DAffine3::from_translation(place.translation - was.translation);
                write_place(json, entry.world_from_entry, shift * entry.world_from_entry);
            } else if place != *was {
                let matrix = DMat4::from(entry.world_from_entry.inverse() * place).to_cols_array();
                object_at(object_at(json, "parts"), name).insert("matrix".into(), json!(matrix));
            }
        }
        let made = (0..self.items.len()).filter(|&index| self.items[index].source.is_none());
        objects.into_iter().chain(made.map(|index| self.describe(index)))
    }

    /// The entry for an object that no file gave.
    fn describe(&self, index: usize) -> Map<String, Value> {
        let (item, object) = (&self.items[index], self.object(index));
        let (shape, size) = match object.shape().0 {
            Kind::Sphere { radius } => ("sphere", Some(("radius", json!(radius)))),
            Kind::Cuboid { half } => ("box", Some(("size", json!((2.0 * half).to_array())))),
            Kind::Plane | Kind::Mesh(_) => ("plane", None),
        };
        let color = item.color.map(|color| ("color", json!(format_color(&color))));
        let fields = [("name", json!(item.name)), ("shape", json!(shape))].into_iter().chain(size).chain(color);
        let mut json: Map<_, _> = fields.map(|(key, value)| (key.into(), value)).collect();
        if self.is_floor(index) {
            json.insert(AUTOMATIC.into(), true.into());
        } else if self.scene.is_hidden(index) {
            json.insert("hidden".into(), true.into());
        }
        write_place(&mut json, DAffine3::IDENTITY, object.world_from_object());
        json
    }
}

/// `was` is the place that `json` gives now. An object that has only been slid keeps its rotation and scale as written.
fn write_place(json: &mut Map<String, Value>, was: DAffine3, place: DAffine3) {
    let has_matrix = json.get("matrix").is_some_and(|matrix| !matrix.is_null());
    if has_matrix || place.matrix3 != was.matrix3 {
        json.insert("matrix".into(), json!(DMat4::from(place).to_cols_array()));
    } else {
        json.insert("position".into(), json!(place.translation.to_array()));
    }
}

fn write_camera(json: &mut Map<String, Value>, camera: &Camera) {
    for (key, vector) in [("eye", camera.eye), ("target", camera.target), ("up", camera.up)] {
        json.insert(key.into(), json!(vector.to_array()));
    }
    let (key, value, other) = match camera.lens {
        Lens::Fov(fov) => ("fov", fov, "ortho"),
        Lens::Ortho(height) => ("ortho", height, "fov"),
    };
    json.insert(key.into(), value.into());
    json.shift_remove(other);
}

/// The object under `key`, which is made if there is none.
fn object_at<'a>(json: &'a mut Map<String, Value>, key: &str) -> &'a mut Map<String, Value> {
    let value = json.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = json!({});
    }
    value.as_object_mut().expect("it was just made an object")
}

/// The way from `folder` to `file`, with forward slashes, or all of `file` if there is none.
fn relative(folder: &Path, file: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let file = in_real_folder(file);
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_string_lossy().into();
    }
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared));
    steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
