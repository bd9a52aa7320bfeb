//! Keeps a copy of unsaved work on disk, so that it outlives any end of the program.
//!
//! Some ends give no warning: when the X server goes, Xlib exits the process on the spot. So the copy is written after
//! each edit, on another thread. An end that does give a warning only has to wait for that write.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::{State, backup::Backup, log, memory::state_folder};
use crate::{
    pick::Cull,
    world::{Camera, World},
};

/// The default keeps nothing, for tests and benchmarks.
#[derive(Default)]
pub(crate) struct Recovery {
    /// What earlier runs left behind.
    pub(super) offers: Vec<Backup>,
    keeper: Option<Arc<Keeper>>,
    /// What the keeper was last given.
    kept: Option<Version>,
}

/// Differs between any two states of unsaved work.
#[derive(PartialEq)]
struct Version {
    world: u64,
    edit: u64,
    section: Option<glam::DVec4>,
    cull: Cull,
}

/// The part that threads share.
pub(super) struct Keeper {
    folder: PathBuf,
    /// Only the newest order counts, so it takes the place of any that is still waiting.
    order: Mutex<Option<Order>>,
    /// Held for the whole of a write.
    backup: Mutex<Option<Backup>>,
    /// Why the last write failed.
    failure: Mutex<Option<String>>,
}

enum Order {
    Keep(Box<World>, Camera),
    Remove,
}

impl Recovery {
    /// In the folder where the system has programs keep their state.
    pub fn of_user() -> Self {
        let Some(folder) = state_folder() else {
            log("warning: there is no home folder, so no copy of unsaved work is kept");
            return Self::default();
        };
        Self::in_folder(folder.join("unsaved"))
    }

    pub(super) fn in_folder(folder: PathBuf) -> Self {
        let offers = Backup::left_in(&folder);
        let keeper = Keeper { folder, order: Mutex::default(), backup: Mutex::default(), failure: Mutex::default() };
        Self { offers, keeper: Some(Arc::new(keeper)), kept: None }
    }

    pub(super) fn keeper(&self) -> Option<Arc<Keeper>> {
        self.keeper.clone()
    }

    /// Starts to bring the copy up to date with `state`, unless it is already.
    pub(super) fn update(&mut self, state: &State, ctx: &egui::Context) {
        let Some(keeper) = self.keeper.clone() else { return };
        let world = &state.world;
        let version = |edit| Version { world: world.identity, edit, section: world.scene.section, cull: world.cull };
        let current = state.history.unsaved_edit().map(version);
        if current == self.kept {
            return;
        }
        let order = if current.is_some() { Order::Keep(Box::new(world.clone()), state.camera) } else { Order::Remove };
        *lock(&keeper.order) = Some(order);
        self.kept = current;
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            keeper.flush();
            ctx.request_repaint();
        });
    }

    /// Waits for the copy to be written, and returns whether there is one.
    pub(super) fn flush(&self) -> bool {
        self.keeper.as_ref().is_some_and(|keeper| keeper.flush().is_some())
    }

    /// Removes the copy, since the user has closed the window and left nothing to keep.
    pub(super) fn close(&mut self) {
        if let Some(keeper) = self.keeper.take() {
            *lock(&keeper.order) = Some(Order::Remove);
            keeper.flush();
        }
    }

    pub(super) fn failure(&self) -> Option<String> {
        lock(&self.keeper.as_ref()?.failure).clone()
    }
}

impl Keeper {
    /// Carries out any order, after the one under way. Returns the scene file that holds all the unsaved work.
    fn flush(&self) -> Option<PathBuf> {
        let mut backup = lock(&self.backup);
        let order = lock(&self.order).take();
        let written = match order {
            Some(Order::Keep(world, camera)) => Backup::write(&self.folder, &world, &camera).map(Some),
            Some(Order::Remove) => Ok(None),
            None => return backup.as_ref().filter(|_| lock(&self.failure).is_none()).map(Backup::scene_file),
        };
        *lock(&self.failure) = written
            .as_ref()
            .err()
            .map(|error| format!("No copy of your unsaved work could be kept in {}: {error}", self.folder.display()));
        // The older copy goes only now that the newer one is whole.
        if let Some(older) = std::mem::replace(&mut *backup, written.ok()?) {
            older.remove();
        }
        backup.as_ref().map(Backup::scene_file)
    }

    /// For when the program is about to end: finishes the copy, and says where it is.
    pub fn hand_over(&self) {
        if let Some(path) = self.flush() {
            log(&format!("your unsaved work will be offered at the next start; it is in {}", path.display()));
        }
    }

    /// Lets the copy be finished before SIGTERM or SIGINT takes its usual course.
    #[cfg(unix)]
    pub fn hand_over_on_signal(self: Arc<Self>) -> std::io::Result<()> {
        use signal_hook::{consts, iterator::Signals, low_level::emulate_default_handler};
        let mut signals = Signals::new([consts::SIGTERM, consts::SIGINT])?;
        std::thread::spawn(move || {
            for signal in &mut signals {
                self.hand_over();
                drop(emulate_default_handler(signal));
            }
        });
        Ok(())
    }
}

/// A panic on one thread is no reason for the others to stop keeping the user's work.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
