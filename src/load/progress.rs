//! How far a load has come, for another thread to show.

use std::sync::{Mutex, PoisonError};

/// The name of the stage, and the share of the whole load that is done.
#[derive(Default)]
pub(crate) struct Progress(Mutex<(&'static str, f32)>);

impl Progress {
    pub fn set(&self, stage: &'static str, share: f32) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = (stage, share);
    }

    pub fn get(&self) -> (&'static str, f32) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
