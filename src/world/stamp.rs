//! Whether a file still holds what was read from it.

use std::{
    hash::{DefaultHasher, Hasher},
    path::Path,
};

use serde::{Deserialize, Serialize};

use crate::load;

/// Stands for a file's content. Times would not do: they can be coarse, and they change when the content does not.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub fn of(bytes: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        Self(hasher.finish())
    }

    pub fn of_file(path: &Path) -> Option<Self> {
        load::read(path).ok().map(|bytes| Self::of(&bytes))
    }
}

/// Whether there is a file that holds anything but what is `known`, so that replacing it would lose something.
pub(crate) fn has_changed(path: &Path, known: Option<Stamp>) -> bool {
    path.exists() && Stamp::of_file(path) != known
}
