//! What the window remembers from one run to the next: its layout, and the files that were opened last.
//!
//! None of it is worth an error. A file that cannot be read counts as absent, and one that cannot be written is left.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use etcetera::BaseStrategy;
use serde::{Serialize, de::DeserializeOwned};

use super::ui::Layout;
use crate::{
    render::Latest,
    world::{World, write_atomically},
};

const LAYOUT_FILE: &str = "layout.json";
const RECENT_FILE: &str = "recent.json";
const MAX_RECENT: usize = 10;
/// A layout is written once it has stood this long, and so not at each step of a resize.
const SETTLING: Duration = Duration::from_millis(400);

/// The default remembers nothing, for tests and benchmarks.
#[derive(Default)]
pub(crate) struct Memory {
    pub layout: Layout,
    /// Newest first. Each is the files that were opened together.
    pub(super) recent: Vec<Vec<PathBuf>>,
    folder: Option<PathBuf>,
    /// When `layout` last changed, unless it has been written since.
    changed: Option<Instant>,
    open_files: Latest<Vec<PathBuf>>,
}

/// The program's own folder, within the one where the system has programs keep their state.
pub(super) fn state_folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("raypick"))
}

impl Memory {
    pub fn of_user() -> Self {
        state_folder().map(Self::in_folder).unwrap_or_default()
    }

    pub(super) fn in_folder(folder: PathBuf) -> Self {
        Self {
            layout: read(&folder, LAYOUT_FILE),
            recent: read_recent(&folder),
            folder: Some(folder),
            changed: None,
            open_files: Latest::default(),
        }
    }

    pub(super) fn save_when_settled(&mut self, layout: Layout, ctx: &egui::Context) {
        if self.folder.is_some() && layout != self.layout {
            self.changed = Some(Instant::now());
        }
        self.layout = layout;
        match self.changed.map(|changed| SETTLING.saturating_sub(changed.elapsed())) {
            Some(Duration::ZERO) => self.write_layout(),
            Some(wait) => ctx.request_repaint_after(wait),
            None => {}
        }
    }

    /// Writes the world's files first among the recent ones, when they have just been opened or saved under a new name.
    pub(super) fn note_open_files(&mut self, world: &World) {
        let Some(folder) = &self.folder else { return };
        if !self.open_files.update(world.files.clone()) {
            return;
        }
        let files = Vec::from_iter(world.origin().files().map(PathBuf::from));
        // A pipe cannot be opened again, and a name that is not Unicode cannot be written as text.
        if files.is_empty() || !files.iter().all(|file| file.is_file() && file.to_str().is_some()) {
            return;
        }
        // Another window may have added to the list meanwhile.
        self.recent = read_recent(folder);
        self.recent.retain(|others| *others != files);
        self.recent.insert(0, files);
        self.recent.truncate(MAX_RECENT);
        write(folder, RECENT_FILE, &self.recent);
    }

    fn write_layout(&mut self) {
        if let (Some(folder), Some(_)) = (&self.folder, self.changed.take()) {
            write(folder, LAYOUT_FILE, &self.layout);
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.write_layout();
    }
}

/// Files that are gone are left out.
fn read_recent(folder: &Path) -> Vec<Vec<PathBuf>> {
    let mut recent: Vec<Vec<PathBuf>> = read(folder, RECENT_FILE);
    recent.truncate(MAX_RECENT);
    recent.retain(|files| files.iter().all(|file| file.exists()));
    recent
}

fn read<T: DeserializeOwned + Default>(folder: &Path, name: &str) -> T {
    fs::read(folder.join(name)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn write(folder: &Path, name: &str, value: &impl Serialize) {
    if let (Ok(()), Ok(bytes)) = (fs::create_dir_all(folder), serde_json::to_vec_pretty(value)) {
        drop(write_atomically(&folder.join(name), &bytes));
    }
}
