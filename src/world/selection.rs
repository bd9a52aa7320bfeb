//! Which objects are selected.

use std::collections::BTreeSet;

use super::revision::next_revision;

/// Indices of objects, in the scene's order.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    indices: BTreeSet<usize>,
    /// Changes whenever the indices do, so that no frame has to compare them.
    revision: u64,
}

impl Selection {
    pub fn set(&mut self, indices: impl IntoIterator<Item = usize>) {
        let indices = indices.into_iter().collect();
        if self.indices != indices {
            *self = Self { indices, revision: next_revision() };
        }
    }

    pub fn indices(&self) -> &BTreeSet<usize> {
        &self.indices
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }
}
