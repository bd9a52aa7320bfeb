//! Noticing that a value has changed, so that what depends on it is done only then.

/// The value that was last seen.
pub(crate) struct Latest<T> {
    value: Option<T>,
    version: u64,
}

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self { value: None, version: 0 }
    }
}

impl<T: PartialEq> Latest<T> {
    /// Stores `value`, and returns whether it is the first or differs from the one before.
    pub fn update(&mut self, value: T) -> bool {
        let has_changed = self.value.as_ref() != Some(&value);
        if has_changed {
            self.value = Some(value);
            self.version += 1;
        }
        has_changed
    }

    pub fn get(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// A number that grows with each change.
    pub fn version(&self) -> u64 {
        self.version
    }
}
