//! Undo and redo, and whether there are moves that no file has.

use std::collections::VecDeque;

use glam::DAffine3;

use crate::world::World;

const MAX_STEPS: usize = 500;

pub(super) enum Edit {
    /// Each object with its place before and after.
    Move(Vec<(usize, [DAffine3; 2])>),
    /// Objects that all became hidden, or all shown.
    Hide(Vec<usize>, bool),
}

#[derive(Default)]
pub(crate) struct History {
    /// Each edit with the arrangement before and after it. An arrangement is a number for where all objects are.
    done: VecDeque<(Edit, [u64; 2])>,
    undone: Vec<(Edit, [u64; 2])>,
    arrangement: u64,
    newest: u64,
    saved: u64,
}

impl Edit {
    /// Puts the world as it was before the edit, or after it.
    pub fn apply(&self, world: &mut World, after: bool) {
        match self {
            // Both places were accepted once, so neither can be refused.
            Self::Move(moves) => {
                moves.iter().for_each(|(index, places)| drop(world.place(*index, places[usize::from(after)])))
            }
            Self::Hide(indices, hidden) => indices.iter().for_each(|&index| world.set_hidden(index, *hidden == after)),
        }
    }
}

impl History {
    /// Takes an edit that has been made.
    pub(super) fn record(&mut self, edit: Edit) {
        let before = self.arrangement;
        if matches!(edit, Edit::Move(_)) {
            self.newest += 1;
            self.arrangement = self.newest;
        }
        self.undone.clear();
        self.done.push_back((edit, [before, self.arrangement]));
        if self.done.len() > MAX_STEPS {
            self.done.pop_front();
        }
    }

    /// Undoes or redoes one edit, if there is one.
    pub(super) fn step(&mut self, world: &mut World, forwards: bool) {
        let Some((edit, arrangements)) = (if forwards { self.undone.pop() } else { self.done.pop_back() }) else {
            return;
        };
        edit.apply(world, forwards);
        self.arrangement = arrangements[usize::from(forwards)];
        if forwards { self.done.push_back((edit, arrangements)) } else { self.undone.push((edit, arrangements)) }
    }

    pub(super) fn mark_saved(&mut self) {
        self.saved = self.arrangement;
    }

    pub fn has_unsaved_moves(&self) -> bool {
        self.arrangement != self.saved
    }
}
