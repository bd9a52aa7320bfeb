//! What lies under the cursor.

use std::time::{Duration, Instant};

use glam::DVec2;

use crate::{
    pick::{Hit, Snap, Trace, View},
    world::World,
};

#[derive(Default)]
pub(crate) struct Hover {
    /// The centre of the cursor's pixel, while it is over the scene.
    pub pixel: Option<DVec2>,
    pub hit: Option<Hit>,
    /// Every object under the cursor, nearest first.
    pub through: Vec<Hit>,
    pub snap: Option<Snap>,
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
    /// How many pixels a snap reaches, if one is wanted.
    pub snap_radius: Option<f64>,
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
            snap: aim.snap_radius.and_then(|radius| query.snap(view, *pixel, radius)),
            trace: query.trace(&ray),
            pick_time,
        }
    }
}
