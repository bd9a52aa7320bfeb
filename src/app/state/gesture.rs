//! What is remembered between the press of a button and its release.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec2, DVec3};

use super::input::Button;

#[derive(Clone, Copy)]
pub(super) struct Press {
    pub button: Button,
    /// In seconds.
    pub time: f64,
    pub pixel: DVec2,
}

pub(super) struct Gesture {
    pub press: Press,
    /// Where the drag has acted up to, or `None` while this may still be a click.
    pub reached: Option<DVec2>,
    /// What it does if it becomes a drag.
    pub drag: Drag,
}

pub(super) enum Drag {
    Orbit,
    Pan,
    Slide(Slide),
    Region(Region),
}

/// Moving the selection.
pub(super) struct Slide {
    /// The point that was under the cursor at the press, and that is kept under it.
    pub grabbed: DVec3,
    /// Whether the level plane is seen too nearly edge on to aim at.
    pub is_edge_on: bool,
    /// How far the objects have moved.
    pub shift: DVec3,
    pub objects: Vec<Held>,
}

pub(super) struct Held {
    pub index: usize,
    /// Its place at the press.
    pub from: DAffine3,
}

/// Drawing a box or a lasso.
pub(super) struct Region {
    /// The selection at the press.
    pub before: BTreeSet<usize>,
    pub outline: Vec<DVec2>,
    /// Whether the selection shows what the outline holds now.
    pub is_previewed: bool,
}
