//! Which objects are seen. An X-ray makes ghosts of some, which are drawn faintly and take no pick.
//!
//! To the scene a ghost is hidden. To the document it is not, so an X-ray is neither saved nor undone.

use std::collections::BTreeSet;

use super::{document::World, revision::next_revision};

impl World {
    pub fn is_hidden(&self, index: usize) -> bool {
        self.scene.is_hidden(index) && !self.is_ghost(index)
    }

    pub fn is_ghost(&self, index: usize) -> bool {
        self.ghosts.as_ref().is_some_and(|ghosts| ghosts.contains(&index))
    }

    pub fn has_xray(&self) -> bool {
        self.ghosts.is_some()
    }

    pub fn ghosts(&self) -> impl Iterator<Item = usize> {
        self.ghosts.iter().flatten().copied()
    }

    pub fn set_hidden(&mut self, index: usize, hidden: bool) {
        self.set_all_hidden(&[index], hidden);
    }

    pub fn set_all_hidden(&mut self, indices: &[usize], hidden: bool) {
        let changed = Vec::from_iter(indices.iter().copied().filter(|&index| self.is_hidden(index) != hidden));
        if let Some(ghosts) = &mut self.ghosts {
            changed.iter().for_each(|index| _ = ghosts.remove(index));
        }
        self.hide_in_scene(changed, hidden);
    }

    /// Makes ghosts of all that is seen but the `solid` objects and the background. With none, it ends the X-ray.
    pub fn set_xray(&mut self, solid: Option<&BTreeSet<usize>>) {
        let is_ghost = |solid: &BTreeSet<usize>, index: usize| {
            !solid.contains(&index) && !self.is_hidden(index) && !self.scene.is_background(index)
        };
        let ghosts = solid.map(|solid| (0..self.items.len()).filter(|&index| is_ghost(solid, index)).collect());
        let before = std::mem::replace(&mut self.ghosts, ghosts).unwrap_or_default();
        self.hide_in_scene(before.iter().copied().filter(|&index| !self.is_ghost(index)).collect(), false);
        self.hide_in_scene(self.ghosts().filter(|index| !before.contains(index)).collect(), true);
    }

    fn hide_in_scene(&mut self, indices: Vec<usize>, hidden: bool) {
        if !indices.is_empty() {
            self.sight_revision = next_revision();
            self.edit_objects(&indices).change_all(indices.iter().map(|&index| (index, None, hidden)));
        }
    }
}
