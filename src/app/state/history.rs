//! Undo and redo, and whether there are edits that no file has.

use std::collections::VecDeque;

use glam::{DAffine3, DVec4};

use crate::world::{Measurement, World};

/// How many edits can be undone.
const MAX_STEPS: usize = 500;

pub(super) enum Edit {
    Move(Vec<Moved>),
    /// These objects became hidden, and those shown.
    Sight {
        hide: Vec<usize>,
        show: Vec<usize>,
    },
    /// The plane, before and after.
    Section {
        from: Option<DVec4>,
        to: Option<DVec4>,
    },
    /// All the measurements, before and after.
    Measure {
        from: Vec<Measurement>,
        to: Vec<Measurement>,
    },
}

pub(super) struct Moved {
    pub object: usize,
    pub from: DAffine3,
    pub to: DAffine3,
}

/// A point in the history. Edits are numbered from 1, and no number is used twice.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mark {
    last_edit: u64,
    /// A measurement counts as a move: both are work that must not be lost unasked.
    last_move: u64,
}

struct Step {
    edit: Edit,
    before: Mark,
    after: Mark,
}

#[derive(Default)]
pub(crate) struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    edit_count: u64,
    current: Mark,
    saved: Mark,
}

/// Both places of a move were accepted once, so neither can be refused.
fn place_all(world: &mut World, moves: &[Moved], place_of: impl Fn(&Moved) -> DAffine3) {
    moves.iter().for_each(|moved| drop(world.place(moved.object, place_of(moved))));
}

/// The plane was accepted once, so it cannot be refused.
fn cut(world: &mut World, plane: Option<DVec4>) {
    drop(world.set_section(plane.map(Into::into)));
}

fn hide_and_show(world: &mut World, hide: &[usize], show: &[usize]) {
    world.set_all_hidden(hide, true);
    world.set_all_hidden(show, false);
}

impl Edit {
    pub fn apply(&self, world: &mut World) {
        match self {
            Self::Move(moves) => place_all(world, moves, |moved| moved.to),
            Self::Sight { hide, show } => hide_and_show(world, hide, show),
            Self::Section { to, .. } => cut(world, *to),
            Self::Measure { to, .. } => world.measurements.clone_from(to),
        }
    }

    fn revert(&self, world: &mut World) {
        match self {
            Self::Move(moves) => place_all(world, moves, |moved| moved.from),
            Self::Sight { hide, show } => hide_and_show(world, show, hide),
            Self::Section { from, .. } => cut(world, *from),
            Self::Measure { from, .. } => world.measurements.clone_from(from),
        }
    }
}

impl History {
    /// Takes an edit that has been made. Changes of the section in a row are one step, since a drag makes hundreds.
    pub(super) fn record(&mut self, mut edit: Edit) {
        let mut before = self.current;
        if let Edit::Section { from, .. } = &mut edit
            && let Some(&Step { edit: Edit::Section { from: earlier, .. }, before: mark, .. }) = self.done.back()
        {
            (*from, before) = (earlier, mark);
            self.done.pop_back();
        }
        self.advance(matches!(edit, Edit::Move(_) | Edit::Measure { .. }));
        self.undone.clear();
        self.done.push_back(Step { edit, before, after: self.current });
        if self.done.len() > MAX_STEPS {
            self.done.pop_front();
        }
    }

    pub(super) fn undo(&mut self, world: &mut World) {
        if let Some(step) = self.done.pop_back() {
            step.edit.revert(world);
            self.current = step.before;
            self.undone.push(step);
        }
    }

    pub(super) fn redo(&mut self, world: &mut World) {
        if let Some(step) = self.undone.pop() {
            step.edit.apply(world);
            self.current = step.after;
            self.done.push_back(step);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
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
