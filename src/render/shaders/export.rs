//! Writing the built-in shaders into a folder. No edit of the user's is ever lost to it.

use std::{fs, path::Path};

use super::{
    built_in::{self, Example},
    source::Sources,
};
use crate::{
    load::{self, LoadError},
    world::write_atomically,
};

/// Writes all files, with those of `example` among them, or none if one that is there differs. Returns how many
/// shaders there are.
pub(crate) fn export(folder: &Path, example: Option<&Example>) -> Result<usize, LoadError> {
    fs::create_dir_all(folder).map_err(|error| LoadError::new(folder, error))?;
    let there = Sources::read(folder)?;
    let images = example.map_or(&[][..], |example| example.images);
    let shader_names = built_in::FILES.iter().map(|(name, _)| *name);
    let mut edited = Vec::from_iter(shader_names.filter(|name| !there.is_unedited(name)));
    edited.extend(images.iter().map(|(name, _)| *name).filter(|name| folder.join(name).exists()));
    if !edited.is_empty() {
        let names = edited.join(", ");
        let cause = format!(
            "nothing was written, since it would overwrite your edits to {names}; name a file after the folder to \
             export it again, and keep yours beside it"
        );
        return Err(LoadError::new(folder, cause));
    }
    for (name, text) in built_in::FILES.iter().filter(|(name, _)| !there.files.contains_key(*name)) {
        write_atomically(&folder.join(name), text.as_bytes())?;
    }
    for (name, bytes) in images {
        write_atomically(&folder.join(name), bytes)?;
    }
    if let Some(example) = example {
        write_atomically(&folder.join(example.file), example.text.as_bytes())?;
    }
    Ok(built_in::FILES.len())
}

/// Writes one file. If another text is there, that is kept under a new name, which is returned.
pub(crate) fn export_again(folder: &Path, name: &str) -> Result<Option<String>, LoadError> {
    let path = folder.join(name);
    let text = built_in::text(name).ok_or_else(|| LoadError::new(&path, "no built-in shader has this name"))?;
    fs::create_dir_all(folder).map_err(|error| LoadError::new(folder, error))?;
    let mut kept = None;
    if !Sources::read(folder)?.is_unedited(name) {
        kept = (1..).map(|number| format!("{name}.old{number}")).find(|other| !folder.join(other).exists());
    }
    if let Some(kept) = &kept {
        write_atomically(&folder.join(kept), &load::read(&path)?)?;
    }
    write_atomically(&path, text.as_bytes())?;
    Ok(kept)
}
