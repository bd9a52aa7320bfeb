//! The files that make a world. All are read and held to the limit on objects before the first object is made.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Map, Value};

use super::{shapes::MODEL, stamp::Stamp};
use crate::load::{self, Limit, LoadError, Model, ModelFile, Progress};

/// A file that was asked for.
pub(super) struct Input {
    pub path: PathBuf,
    /// It is `None` if the file is a model.
    pub scene: Option<SceneFile>,
    /// The models that it puts in the world, once for each time.
    models: Vec<ModelKey>,
}

pub(super) struct SceneFile {
    pub document: Map<String, Value>,
    pub stamp: Stamp,
    pub warning: Option<String>,
}

/// A model's real path, so that entries that spell it differently still share its meshes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ModelKey(PathBuf);

/// A model that a scene file names keeps its error, which is reported with the entry's place in that file.
pub(super) type Models<T> = HashMap<ModelKey, Result<T, LoadError>>;

pub(super) struct Inputs {
    pub files: Vec<Input>,
    pub models: Models<Model>,
}

impl Inputs {
    pub fn read(paths: &[PathBuf], progress: &Progress) -> Result<Self, LoadError> {
        progress.set("reading", 0.0);
        let mut unbuilt = Models::new();
        let files = paths.iter().map(|path| Input::read(path, &mut unbuilt)).collect::<Result<Vec<_>, _>>()?;
        check_objects(&files, &unbuilt, ModelFile::claimed_parts)?;
        let mut models = Models::new();
        for (key, file) in unbuilt {
            models.insert(key, file.and_then(|file| file.build(progress)));
        }
        check_objects(&files, &models, |model: &Model| model.parts().len() as u64)?;
        Ok(Self { files, models })
    }
}

/// Refuses the first file with which there are too many objects. `parts` counts those of a model.
fn check_objects<T>(files: &[Input], models: &Models<T>, parts: impl Fn(&T) -> u64) -> Result<(), LoadError> {
    let mut count = 0;
    for file in files {
        let entries = file.scene.as_ref().map_or(1, |scene| scene.entries().len());
        let plain_shapes = entries - file.models.len();
        count += plain_shapes as u64;
        for key in &file.models {
            count += models[key].as_ref().map_or(0, &parts);
        }
        Limit::OBJECTS.check(count).map_err(|cause| LoadError::new(&file.path, cause))?;
    }
    Ok(())
}

impl Input {
    /// Adds to `unbuilt` each model that the file is or names.
    fn read(path: &Path, unbuilt: &mut Models<ModelFile>) -> Result<Self, LoadError> {
        let bytes = ModelFile::read_bytes(path)?;
        if !load::is_scene(path, &bytes) {
            let key = ModelKey::of(path);
            unbuilt.insert(key.clone(), Ok(ModelFile::new(path, bytes)?));
            return Ok(Self { path: path.into(), scene: None, models: vec![key] });
        }
        let scene = SceneFile::parse(&bytes).map_err(|cause| LoadError::new(path, cause))?;
        let mut models = Vec::new();
        for entry in scene.entries().iter().filter(|entry| entry["shape"] == MODEL) {
            if let Some(Ok(file)) = entry["path"].as_str().map(|name| find_model(path, name)) {
                let key = ModelKey::of(&file);
                unbuilt.entry(key.clone()).or_insert_with(|| ModelFile::new(&file, ModelFile::read_bytes(&file)?));
                models.push(key);
            }
        }
        Ok(Self { path: path.into(), scene: Some(scene), models })
    }
}

impl SceneFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        /// A parsed entry takes many times the memory of its text. This list counts them and takes none.
        #[derive(Deserialize)]
        struct Counted {
            objects: Vec<IgnoredAny>,
        }
        let decoded = load::decode(bytes);
        if let Ok(counted) = load::parse_json::<Counted>(&decoded.text) {
            Limit::OBJECTS.check(counted.objects.len() as u64)?;
        }
        Ok(Self { document: load::parse_json(&decoded.text)?, stamp: Stamp::of(bytes), warning: decoded.warning() })
    }

    fn entries(&self) -> &[Value] {
        self.document.get("objects").and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

impl ModelKey {
    pub fn of(path: &Path) -> Self {
        Self(path.canonicalize().unwrap_or_else(|_| path.into()))
    }
}

/// The model that a scene file calls `name`.
pub(super) fn find_model(scene: &Path, name: &str) -> Result<PathBuf, String> {
    load::find_referred(scene.parent().unwrap_or(scene), name)
}
