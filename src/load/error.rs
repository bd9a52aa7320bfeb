//! What goes wrong with a file.

use std::{
    fmt,
    path::{Path, PathBuf},
};

/// A file that could not be used. The message names the file, the place in it and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct LoadError {
    path: PathBuf,
    cause: String,
}

impl LoadError {
    pub(crate) fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }

    /// The file that could not be used.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }
}

/// The error is the place and the cause of a fault, in a file that the caller names.
pub(crate) type Parsed<T> = Result<T, String>;
