//! Undo and redo, and whether there are edits that no file has.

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

/// A point in the history. Edits are numbered from 1, and no number is used twice.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mark {
    last_edit: u64,
    last_move: u64,
}

#[derive(Default)]
pub(crate) struct History {
    /// Each edit with the marks before and after it.
    done: VecDeque<(Edit, [Mark; 2])>,
    undone: Vec<(Edit, [Mark; 2])>,
    edit_count: u64,
    current: Mark,
    saved: Mark,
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
        let before = self.current;
        self.advance(matches!(edit, Edit::Move(_)));
        self.undone.clear();
        self.done.push_back((edit, [before, self.current]));
        if self.done.len() > MAX_STEPS {
            self.done.pop_front();
        }
    }

    /// Undoes or redoes one edit, if there is one.
    pub(super) fn step(&mut self, world: &mut World, forwards: bool) {
        let Some((edit, marks)) = (if forwards { self.undone.pop() } else { self.done.pop_back() }) else {
            return;
        };
        edit.apply(world, forwards);
        self.current = marks[usize::from(forwards)];
        if forwards { self.done.push_back((edit, marks)) } else { self.undone.push((edit, marks)) }
    }

    fn advance(&mut self, is_move: bool) {
        self.edit_count += 1;
        self.current.last_edit = self.edit_count;
        if is_move {
            self.current.last_move = self.edit_count;
        }
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.current;
    }

    /// For a world that begins with moves that its file lacks.
    pub fn mark_unsaved(&mut self) {
        self.advance(true);
    }

    pub fn has_unsaved_moves(&self) -> bool {
        self.current.last_move != self.saved.last_move
    }

    /// The number of the last edit of any kind, unless the file has it.
    pub fn unsaved_edit(&self) -> Option<u64> {
        (self.current != self.saved).then_some(self.current.last_edit)
    }
}
