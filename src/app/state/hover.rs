//! What lies under the cursor.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::target::Target;
use crate::{
    pick::{Hit, Trace, View},
    world::{Measure, World},
};

#[derive(Default)]
pub(crate) struct Hover {
    /// The centre of the cursor's pixel, while it is over the scene.
    pub pixel: Option<DVec2>,
    pub hit: Option<Hit>,
    /// Every object under the cursor, nearest first.
    pub through: Vec<Hit>,
    /// What the measure tool would take.
    pub target: Option<Target>,
    pub trace: Trace,
    pub pick_time: Duration,
}

/// All that a [`Hover`] depends on. While this stays the same, nothing is picked again.
#[derive(Clone, PartialEq)]
pub(super) struct Aim {
    /// The world's revision.
    pub world: u64,
    pub view: View,
    pub pixel: DVec2,
    /// By how many pixels a pick may miss, if it may.
    pub tolerance: Option<f64>,
    /// What is being measured, and how many pixels a snap reaches.
    pub measuring: Option<(Measure, f64)>,
}

impl Hover {
    pub(super) fn new(world: &World, aim: &Aim) -> Self {
        let Aim { view, pixel, .. } = aim;
        let query = world.query();
        let start = Instant::now();
        let hit = match aim.tolerance {
            Some(radius) => query.pick_near(view, *pixel, radius),
            None => query.pick(view, *pixel),
        };
        let pick_time = start.elapsed();
        let ray = view.ray_through(*pixel);
        Self {
            pixel: Some(*pixel),
            hit,
            through: query.pick_all(view, *pixel),
            target: aim.measuring.and_then(|(measure, reach)| Target::find(world, measure, view, *pixel, hit, reach)),
            trace: query.trace(&ray),
            pick_time,
        }
    }
}

/// What lay under the cursor at a right click, nearest first.
pub(crate) struct Listing {
    pub pixel: DVec2,
    pub objects: Vec<usize>,
}
