//! Reading files from a disk, and finding those that another file names.

use std::{
    ffi::OsStr,
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use crate::load::{
    error::{LoadError, Parsed},
    names::{Names, NoMatch},
};

/// This many bytes from the start of a file hold the header of any format, with its comments.
const HEAD_LENGTH: usize = 256 << 10;

/// As much of the start of a file as [`read_checked`] shows to its check.
pub(crate) fn head(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(HEAD_LENGTH)]
}

/// Reads a regular file. A pipe or a device could block or never end, and so is refused unopened.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, LoadError> {
    read_checked(path, |_, _| Ok(()))
}

/// Reads a regular file, unless `check` refuses it on seeing its first bytes and its length.
pub(crate) fn read_checked(path: &Path, check: impl FnOnce(&[u8], u64) -> Parsed<()>) -> Result<Vec<u8>, LoadError> {
    let read = || {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        file.by_ref().take(HEAD_LENGTH as u64).read_to_end(&mut bytes)?;
        check(&bytes, metadata.len()).map_err(io::Error::other)?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error: io::Error| LoadError::new(path, error))
}

/// The file that a model or a scene in `folder` calls `name`, as tools on any system save such names: with
/// backslashes, in the wrong case, or as a path on the author's machine, of which only the last part holds.
pub(crate) fn find_referred(folder: &Path, name: &str) -> Parsed<PathBuf> {
    let name = name.replace('\\', "/");
    if name.contains("://") && !name.starts_with("file://") {
        return Err(format!("{name}: URLs are never fetched"));
    }
    // A name that starts with two slashes would make Windows contact a server.
    let mut found = if name.starts_with("//") { Err(NoMatch::Missing) } else { follow(folder, Path::new(&name)) };
    let is_from_another_machine = name.starts_with('/') || name.contains(':');
    if found.is_err() && is_from_another_machine {
        found = follow(folder, Path::new(last_part(&name)));
    }
    found.map_err(|no_match| match no_match {
        NoMatch::Missing => format!("{name}: no such file"),
        ambiguous => format!("{name}: {ambiguous}"),
    })
}

/// As [`find_referred`], for a model's buffer, texture or material library, which are often gathered beside it.
pub(super) fn find_neighbour(folder: &Path, name: &str) -> Parsed<PathBuf> {
    match find_referred(folder, name) {
        Err(cause) if !name.contains("://") => find_referred(folder, last_part(name)).map_err(|_| cause),
        found => found,
    }
}

/// Whether `file` lies in or below the folder of `model`, once links are followed.
pub(super) fn is_within_folder_of(model: &Path, file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let named_folder = Path::new(".").join(model).with_file_name("").canonicalize();
    // A model that is itself a link has a second folder.
    let real_folder = model.canonicalize().map(|model| model.with_file_name(""));
    [named_folder, real_folder].into_iter().flatten().any(|folder| file.starts_with(folder))
}

fn last_part(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// Follows `name` from `folder`, and mends the spelling of each step that does not exist as it is written.
fn follow(folder: &Path, name: &Path) -> Result<PathBuf, NoMatch> {
    let mut path = Path::new(".").join(folder);
    for step in name.components() {
        path = match step {
            Component::Normal(wanted) if !path.join(wanted).exists() => entry_spelt_like(&path, wanted)?,
            _ => path.join(step),
        };
    }
    Ok(path)
}

fn entry_spelt_like(folder: &Path, wanted: &OsStr) -> Result<PathBuf, NoMatch> {
    let lower_case = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let entries = fs::read_dir(folder).map_err(|_| NoMatch::Missing)?;
    let mut entries = Vec::from_iter(entries.flatten().map(|entry| entry.file_name()));
    entries.sort();
    let names = Vec::from_iter(entries.iter().map(|name| lower_case(name)));
    let place = Names::new(names.iter().map(String::as_str)).find(&lower_case(wanted))?;
    Ok(folder.join(&entries[place]))
}
