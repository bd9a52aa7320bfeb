//! The questions that keep opening, saving and closing from losing anything.

use std::path::PathBuf;

use super::backup::Backup;
use crate::world::{Obstacle, World};

/// What the window is waiting to be told. Meanwhile it takes no other input.
pub(super) enum Question {
    /// Whether to save the moves before leaving them.
    Unsaved(Leaving),
    /// How to save the scene, since its file cannot simply be replaced.
    Scene { file: PathBuf, obstacle: Obstacle, then: Option<Leaving> },
    /// Whether to replace a settings file that has changed on disk.
    Settings { file: PathBuf },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Save,
    SaveCopy,
    Replace,
    Discard,
    Cancel,
}

/// What would lose unsaved moves.
pub(super) enum Leaving {
    Close,
    /// Leaving this world for another.
    For(Box<Loaded>),
}

pub(super) struct Loaded {
    pub world: World,
    /// The copy of unsaved work that it was read from.
    pub backup: Option<Backup>,
}
