//! Reading whole files, and finding those that a model refers to.

use std::{
    fmt, fs, io,
    path::{Component, Path, PathBuf},
};

/// A file that could not be used. The message names the file, the place in it and the cause.
#[derive(Clone, Debug)]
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

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for LoadError {}

/// The place and the cause of a fault, in a file that the caller names.
pub(crate) type Parsed<T> = Result<T, String>;

/// Reads a regular file. A pipe or a device could block or never end, and so is refused unopened.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, LoadError> {
    let read =
        || if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("not a regular file")) };
    read().map_err(|error| LoadError::new(path, error))
}

/// Reads text, whatever its encoding and line ends.
pub(crate) fn read_text(path: &Path) -> Result<String, LoadError> {
    Ok(super::text::string(&super::text::unwrapped(&read(path)?)).replace("\r\n", "\n").replace('\r', "\n"))
}

/// The file that a model or a scene in `folder` calls `name`, as tools on any system save such names: with
/// backslashes, in the wrong case, or as a path on the author's machine, of which only the last part holds.
pub(crate) fn find_referred(folder: &Path, name: &str) -> Parsed<PathBuf> {
    let name = name.replace('\\', "/");
    if name.contains("://") && !name.starts_with("file://") {
        return Err(format!("{name}: URLs are never fetched"));
    }
    // A name that starts with two slashes would make Windows contact a server.
    let whole = (!name.starts_with("//")).then(|| ignoring_case(folder, Path::new(&name))).flatten();
    let last = Path::new(name.rsplit('/').next().unwrap_or_default());
    let is_foreign = name.starts_with('/') || name.contains(':');
    whole.or_else(|| ignoring_case(folder, last).filter(|_| is_foreign)).ok_or_else(|| format!("{name}: no such file"))
}

/// Reads a model's buffer, texture or material library. Such files are often gathered beside the model.
pub(super) fn read_referred(folder: &Path, name: &str) -> Parsed<(PathBuf, Vec<u8>)> {
    let beside = || find_referred(folder, name.rsplit(['/', '\\']).next().filter(|_| !name.contains("://"))?).ok();
    let path = find_referred(folder, name).or_else(|cause| beside().ok_or(cause))?;
    let bytes = read(&path).map_err(|error| format!("{name}: {}", error.cause))?;
    Ok((path, bytes))
}

fn ignoring_case(folder: &Path, name: &Path) -> Option<PathBuf> {
    name.components().try_fold(Path::new(".").join(folder), |path, component| {
        let exact = path.join(component);
        match component {
            Component::Normal(wanted) if !exact.exists() => {
                let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
                let entries = fs::read_dir(path).ok()?.flatten();
                entries.filter(|entry| lower(&entry.file_name()) == lower(wanted)).map(|entry| entry.path()).min()
            }
            _ => Some(exact),
        }
    })
}
