//! What is remembered between the press of a button and its release.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec2};

use super::{
    handles::{Handle, Handles, Motion},
    input::Button,
    plane_handle::PlaneHandle,
};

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
    Grab(Box<Grab>),
    Region(Region),
    /// Sliding the section plane, whose handle is as it was at the press.
    Plane(Box<PlaneHandle>),
}

/// Moving the selection by a handle.
pub(super) struct Grab {
    pub handle: Handle,
    /// As they were at the press.
    pub handles: Handles,
    /// How far the objects have moved.
    pub motion: Motion,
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
