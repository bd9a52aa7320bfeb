//! Getting at a part: hiding, isolating, the X-ray, and the list of what lies under the cursor.

use super::{Notice, State, history::Edit};

impl State {
    /// Hides some objects and shows others, as one step of the history. The window's own floor is left alone.
    pub(super) fn set_sight(&mut self, mut hide: Vec<usize>, mut show: Vec<usize>) {
        hide.retain(|&index| !self.world.is_hidden(index) && !self.world.is_floor(index));
        show.retain(|&index| self.world.is_hidden(index) && !self.world.is_floor(index));
        if !hide.is_empty() || !show.is_empty() {
            let edit = Edit::Sight { hide, show };
            edit.apply(&mut self.world);
            self.history.record(edit);
        }
    }

    pub(super) fn isolate(&mut self) {
        if self.has_selection("isolate") {
            let (show, hide) = (0..self.world.items.len()).partition(|index| self.selection.indices().contains(index));
            self.set_sight(hide, show);
        }
    }

    /// With no selection, all is ghost until something is chosen from the list of parts.
    pub(super) fn switch_xray(&mut self) {
        self.world.set_xray((!self.world.has_xray()).then_some(self.selection.indices()));
    }

    /// A ghost that is selected becomes solid, in place of what was.
    pub(super) fn keep_selection_solid(&mut self) {
        let selected = self.selection.indices();
        if self.world.has_xray() && selected.iter().any(|&index| self.world.is_ghost(index)) {
            self.world.set_xray(Some(selected));
        }
    }

    /// The objects under the cursor that can be selected, nearest first.
    pub(super) fn objects_under_cursor(&self) -> Vec<usize> {
        let on_ray = self.hover.through.iter().map(|hit| hit.object().index());
        on_ray.filter(|&index| !self.world.scene.is_background(index)).collect()
    }

    fn has_selection(&mut self, verb: &str) -> bool {
        let is_empty = self.selection.indices().is_empty();
        if is_empty {
            self.notice = Some(Notice::Success(format!("Select what to {verb} first")));
        }
        !is_empty
    }
}
