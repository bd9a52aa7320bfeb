//! How deep a view reaches into a scene. Nothing outside the view bears on that.

use glam::DVec2;

use crate::pick::{Ray, Scene, View, bounds::Bounds, bvh::Child, polygon::Side};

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
        let mut reach: f64 = 0.0;
        let mut pending = vec![0];
        while let Some(node) = pending.pop() {
            for (child, aabb) in self.tree.children(node) {
                let bounds = Bounds::from(aabb);
                let depth = (bounds.centre() - view.eye()).dot(forward).abs() + bounds.half().dot(forward.abs());
                match (frustum.side(bounds), child) {
                    (Side::Outside, _) => {}
                    // Its deepest part may be out of view, so only its children can tell.
                    (Side::Crossing, Child::Node(node)) if depth > reach => pending.push(node),
                    _ => reach = reach.max(depth),
                }
            }
        }
        reach
    }
}
