//! The names of objects.

/// Names one object of one scene. Once the object is removed, its id never names another.
///
/// Ids are ordered as their objects were inserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId {
    pub(super) serial: u64,
    pub(super) slot: u32,
}

impl ObjectId {
    /// A small number for indexing arrays of your own. It counts from 0 in the order of insertion, but the
    /// number of a removed object is used again.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}
