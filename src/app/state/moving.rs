//! The move tool: the selection follows a handle, or takes a typed motion.

use glam::{DVec2, DVec3};

use super::{
    Handle, Motion, Notice, State,
    gesture::{Drag, Grab, Held},
    history::{Edit, Moved},
};

impl State {
    /// The handle that is being dragged, and how far that has moved the selection.
    pub fn dragged_handle(&self) -> Option<(Handle, Motion)> {
        if let Drag::Grab(grab) = self.drag()? { Some((grab.handle, grab.motion)) } else { None }
    }

    /// Takes hold of the handle under the cursor, if there is one.
    pub(super) fn grab(&self) -> Option<Grab> {
        let handle = self.hovered_handle?;
        Some(Grab { handle, handles: self.handles.clone()?, motion: Motion::NONE, objects: self.hold_selection() })
    }

    /// Follows a drag from the pixel `from` to the pixel `to`. With Ctrl it goes in whole steps.
    pub(super) fn drag_handle(&mut self, grab: &mut Grab, from: DVec2, to: DVec2) {
        let Some(motion) = grab.handles.motion(grab.handle, from, to) else { return };
        grab.motion = if self.modifiers.ctrl { grab.handles.rounded(motion) } else { motion };
        self.place(&grab.objects, grab.motion, grab.handles.centre);
    }

    pub(super) fn move_selection(&mut self, motion: Motion) {
        let Some(centre) = self.selection_centre.filter(|_| !motion.is_none()) else { return };
        let objects = self.hold_selection();
        let has_moved = self.place(&objects, motion, centre);
        self.notice = (!has_moved).then(|| Notice::Failure("That is further than an object can be moved".into()));
        self.record_move(objects);
    }

    /// Makes one step of the history of all that has left its place.
    pub(super) fn record_move(&mut self, objects: Vec<Held>) {
        let moved =
            |Held { index, from }| Moved { object: index, from, to: self.world.object(index).world_from_object() };
        let moves = Vec::from_iter(objects.into_iter().map(moved).filter(|moved| moved.from != moved.to));
        if !moves.is_empty() {
            self.history.record(Edit::Move(moves));
        }
    }

    fn hold_selection(&self) -> Vec<Held> {
        self.movable().map(|index| Held { index, from: self.world.object(index).world_from_object() }).collect()
    }

    /// Returns whether all have moved. An object at the limit of the world's size stays where it is.
    fn place(&mut self, objects: &[Held], motion: Motion, centre: DVec3) -> bool {
        let mut have_all_moved = true;
        for held in objects {
            let place = if motion.is_none() { held.from } else { motion.about(centre) * held.from };
            have_all_moved &= self.world.place(held.index, place).is_ok();
        }
        have_all_moved
    }
}
