//! Which files a world stands for.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{document::World, stamp::Stamp};
use crate::load::{LoadError, Progress};

/// What a copy of a world needs beside its scene file, to be saved as the world itself would have been.
#[derive(Serialize, Deserialize)]
pub(crate) struct Origin {
    /// Absolute paths. Unlike a `PathBuf`, an `OsString` is serialised even if it is not UTF-8.
    files: Vec<OsString>,
    stamp: Option<Stamp>,
}

impl Origin {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(Path::new)
    }

    /// What to call the world in a message.
    pub fn label(&self) -> String {
        let name = self.files().next().and_then(Path::file_name).map(|name| name.display().to_string());
        match (name, self.files.len()) {
            (None, _) => "A built-in scene".into(),
            (Some(name), 1) => name,
            (Some(name), count) => format!("{name} and {} more", count - 1),
        }
    }
}

impl World {
    pub fn origin(&self) -> Origin {
        let absolute = |file: &PathBuf| std::path::absolute(file).unwrap_or_else(|_| file.clone()).into();
        Origin { files: self.files.iter().map(absolute).collect(), stamp: self.stamp }
    }

    /// Opens a scene file that was saved as a copy of another world, to take that world's place.
    pub fn open_copy(copy: PathBuf, origin: &Origin, progress: &Progress) -> Result<Self, LoadError> {
        let mut world = Self::open(&[copy], progress)?;
        world.files = origin.files().map(PathBuf::from).collect();
        world.stamp = origin.stamp;
        // The models were found by way of the copy's folder, which is about to be removed.
        for model in world.entries.iter_mut().filter_map(|entry| entry.model.as_mut()) {
            model.path = in_real_folder(&model.path);
        }
        Ok(world)
    }
}

/// The same file by the canonical path of its folder. If the file itself is a link, it keeps its own name.
pub(super) fn in_real_folder(file: &Path) -> PathBuf {
    let folder = file.with_file_name("");
    folder.canonicalize().unwrap_or(folder).join(file.file_name().unwrap_or_default())
}
