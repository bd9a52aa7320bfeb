//! Where bytes come from: a file, the neighbouring files that it names, and the limits on both.

mod disk;
mod limits;
mod memory;

use std::{
    cell::RefCell,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

#[cfg(feature = "app")]
pub(crate) use disk::find_referred;
pub(crate) use disk::{head, read, read_checked};
pub(crate) use limits::Limit;
use memory::Supplier;

use super::error::Parsed;

/// More warnings than this about one model tell its user nothing new.
const MAX_WARNINGS: usize = 100;

/// The surroundings of a model that is being read.
///
/// Readers never touch a disk. They are given the model's bytes, and ask [`Source::neighbour`] for any others.
pub(super) struct Source<'a> {
    path: PathBuf,
    /// With none, the neighbours are read from the disk.
    supplier: Option<Supplier<'a>>,
    neighbours: RefCell<BTreeSet<PathBuf>>,
    warnings: RefCell<Vec<String>>,
}

/// A buffer, texture or material library that a model names.
pub(super) struct Neighbour {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl<'a> Source<'a> {
    pub fn on_disk(path: &Path) -> Self {
        Self { path: path.into(), supplier: None, neighbours: RefCell::default(), warnings: RefCell::default() }
    }

    /// For a model that is called `name` in messages, and whose neighbours all come from `supplier`.
    pub fn in_memory(name: &Path, supplier: Supplier<'a>) -> Self {
        Self { supplier: Some(supplier), ..Self::on_disk(name) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the file that the file `referrer` calls `name`. The referrer is the model or another neighbour.
    pub fn neighbour(&self, referrer: &Path, name: &str) -> Parsed<Neighbour> {
        let Some(supplier) = self.supplier else { return self.neighbour_on_disk(referrer, name) };
        // A supplier's names start at the model's folder, wherever the model is said to be.
        let folder = if referrer == self.path { None } else { referrer.parent() };
        for candidate in memory::candidates(folder.unwrap_or(Path::new("")), name)? {
            if let Some(bytes) = supplier(&candidate) {
                return Ok(Neighbour { path: candidate.into(), bytes });
            }
        }
        Err(format!("{name}: no such file was supplied"))
    }

    fn neighbour_on_disk(&self, referrer: &Path, name: &str) -> Parsed<Neighbour> {
        let path = disk::find_neighbour(referrer.parent().unwrap_or(referrer), name)?;
        let bytes = disk::read(&path).map_err(|error| format!("{name}: {}", error.cause()))?;
        if !disk::is_within_folder_of(&self.path, &path) {
            let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
            self.warn(format!("{name} was read from outside the model's folder: {}", real_path.display()));
        }
        self.neighbours.borrow_mut().insert(path.clone());
        Ok(Neighbour { path, bytes })
    }

    /// Records a file that belongs to the model even if it is never read, such as a normal map, so that no output
    /// replaces it.
    pub fn mention(&self, referrer: &Path, name: &str) {
        if self.supplier.is_none()
            && let Ok(path) = disk::find_neighbour(referrer.parent().unwrap_or(referrer), name)
        {
            self.neighbours.borrow_mut().insert(path);
        }
    }

    /// Every neighbour on the disk that has been read or mentioned.
    pub fn neighbours(&self) -> Vec<PathBuf> {
        self.neighbours.borrow().iter().cloned().collect()
    }

    /// Records a warning, unless it has been given already.
    pub fn warn(&self, warning: impl Into<String>) {
        let warning = warning.into();
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.warnings.borrow().clone()
    }
}
