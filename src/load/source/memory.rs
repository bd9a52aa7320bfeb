//! The neighbouring files of a model that is read from memory.

use std::path::Path;

use crate::load::error::Parsed;

/// Gives the bytes of the file with some name, if it has them.
pub(super) type Supplier<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// The names to ask a supplier for, when a file in `folder` refers to `name`: first the whole path, and then its last
/// part, since a model's files are often gathered beside it.
pub(super) fn candidates(folder: &Path, name: &str) -> Parsed<Vec<String>> {
    let name = name.replace('\\', "/");
    if name.contains("://") && !name.starts_with("file://") {
        return Err(format!("{name}: URLs are never fetched"));
    }
    let folder = folder.to_string_lossy();
    let last_part = name.rsplit('/').next().unwrap_or_default();
    let mut candidates = vec![joined(&folder, &name), joined(&folder, last_part)];
    candidates.dedup();
    Ok(candidates)
}

/// The path from the model's folder, without empty steps, `.`, or a `..` that undoes a step.
fn joined(folder: &str, name: &str) -> String {
    let mut steps = Vec::new();
    for step in folder.split('/').chain(name.split('/')) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
