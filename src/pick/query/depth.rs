//! How deep a view reaches into a scene. Nothing outside the view bears on that.

use std::cell::Cell;

use glam::DVec2;

use crate::pick::{
    Ray, Scene, View,
    bounds::{Aabb, Bounds},
    polygon::Side,
};

impl Scene {
    /// How far before or behind an orthographic eye anything in view may lie.
    pub(crate) fn depth_reach(&self, view: &View) -> f64 {
        let mut reach = self.depth_of_objects(view);
        // A plane is deepest at a corner of the view.
        for (_, endless) in self.query().endless() {
            for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
                let ray = view.ray_through(corner * view.extent());
                for crossing in endless.crossings(&Ray { near: f64::MIN, far: f64::MAX, ..ray }) {
                    let t = crossing.t.max(ray.near).min(ray.far);
                    reach = reach.max((t * ray.direction.dot(view.forward())).abs());
                }
            }
        }
        reach
    }

    /// The same for any view, of the objects that have bounds.
    pub(crate) fn depth_of_objects(&self, view: &View) -> f64 {
        let forward = view.forward();
        let frustum = view.frustum(DVec2::ZERO, view.extent());
        let reach = Cell::new(0.0_f64);
        let extend_to = |depth: f64| reach.set(reach.get().max(depth));
        let mut enter = |_, aabb: Aabb| {
            let bounds = Bounds::from(aabb);
            let depth = (bounds.centre() - view.eye()).dot(forward).abs() + bounds.half().dot(forward.abs());
            match frustum.side(bounds) {
                Side::Crossing if depth > reach.get() => return Some(depth),
                Side::Inside => extend_to(depth),
                _ => {}
            }
            None
        };
        self.tree.descend(0.0, &mut enter, &mut |depth, _| extend_to(depth));
        reach.get()
    }
}
