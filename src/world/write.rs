//! Writing whole files, so that a failure leaves what was there.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::load::LoadError;

/// As many links in a row as Linux follows. More are taken for a loop.
const MAX_LINKS: usize = 40;

/// Where the bytes go that are written to some path.
pub(crate) enum Destination {
    /// A pipe or a device. It holds nothing that could be lost.
    Stream,
    /// A regular file, which need not exist yet, by a path with no link in it.
    File(PathBuf),
}

impl Destination {
    /// Fails with [`io::ErrorKind::PermissionDenied`] for a read-only file.
    pub fn of(path: &Path) -> io::Result<Self> {
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => Err(io::Error::other("it is a folder")),
            Ok(existing) if !existing.is_file() => Ok(Self::Stream),
            Ok(_) if is_read_only(path) => Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only")),
            _ => resolve(path).map(Self::File),
        }
    }
}

/// Renaming over a file needs no right to write that file, so the right is asked for here. The administrator has it
/// for any file, and so the file's own mark counts too.
pub(crate) fn is_read_only(path: &Path) -> bool {
    let Ok(existing) = fs::metadata(path) else { return false };
    existing.is_file() && (existing.permissions().readonly() || File::options().write(true).open(path).is_err())
}

/// Like [`fs::canonicalize`], but the file at the end of the links need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { break };
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is the name of a folder"));
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.canonicalize()?.join(name)),
        }
    }
    Err(io::Error::other("it leads to no file"))
}

/// Replaces a file whole or not at all. A link stays one, and a pipe or a device is simply written to.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), LoadError> {
    let written = Destination::of(path).and_then(|destination| match destination {
        Destination::Stream => fs::write(path, bytes),
        Destination::File(file) => replace(&file, bytes),
    });
    written.map_err(|error| LoadError::new(path, format!("cannot write it: {error}")))
}

fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(file) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}
