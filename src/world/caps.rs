//! Whether the section closes what it cuts. The scene makes the caps, and keeps them up to date.

use super::document::World;

impl World {
    /// Whether closed objects get caps, whenever there is a section.
    pub fn has_caps(&self) -> bool {
        self.scene.has_caps()
    }

    pub fn set_caps(&mut self, has_caps: bool) {
        if self.has_caps() != has_caps {
            self.edit().set_caps(has_caps);
        }
    }
}
