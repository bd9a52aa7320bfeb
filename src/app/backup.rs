//! A copy of unsaved work on disk: a folder with a scene file, and a note of where the work came from.
//!
//! The note is locked for as long as a window uses the copy. The system lifts that lock however the program ends, so a
//! copy that can be locked is one that was left behind.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};

use crate::world::{Camera, Origin, World};

const SCENE_FILE: &str = "scene.recovered.json";
const NOTE_FILE: &str = "note.json";

/// Dropping it leaves the copy on disk, for a later start to find.
pub(super) struct Backup {
    folder: PathBuf,
    pub note: Note,
    lock: File,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Note {
    pub origin: Origin,
    pub time: SystemTime,
}

impl Backup {
    /// Makes a new folder within `parent`.
    pub fn write(parent: &Path, world: &World, camera: &Camera) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        let folder = tempfile::Builder::new().prefix("").tempdir_in(parent)?;
        let note = Note { origin: world.origin(), time: SystemTime::now() };
        let mut lock = File::create_new(folder.path().join(NOTE_FILE))?;
        lock.lock()?;
        lock.write_all(&serde_json::to_vec(&note)?)?;
        lock.sync_all()?;
        world.save_as(&folder.path().join(SCENE_FILE), camera).map_err(io::Error::other)?;
        Ok(Self { folder: folder.keep(), note, lock })
    }

    /// The copies within `parent` that no window uses, newest first. Any that was never finished is removed.
    pub fn left_in(parent: &Path) -> Vec<Self> {
        let entries = parent.read_dir().into_iter().flatten().flatten();
        let locked = entries.filter_map(|entry| Self::lock(entry.path()));
        let (mut whole, unfinished): (Vec<_>, Vec<_>) = locked.partition(|backup| backup.scene_file().exists());
        unfinished.into_iter().for_each(Self::remove);
        whole.sort_by_key(|backup| Reverse(backup.note.time));
        whole
    }

    /// Takes the copy in `folder`, unless a window uses it.
    fn lock(folder: PathBuf) -> Option<Self> {
        let lock = File::options().read(true).write(true).open(folder.join(NOTE_FILE)).ok()?;
        lock.try_lock().ok()?;
        let note = serde_json::from_reader(io::BufReader::new(&lock)).ok()?;
        Some(Self { folder, note, lock })
    }

    pub fn scene_file(&self) -> PathBuf {
        self.folder.join(SCENE_FILE)
    }

    /// A copy that cannot be removed is merely offered again.
    pub fn remove(self) {
        // The scene goes while the lock is held, so that no other window offers it in between.
        drop(fs::remove_file(self.scene_file()));
        drop(self.lock);
        drop(fs::remove_dir_all(self.folder));
    }
}
