//! A record of the work that one ray took.

use glam::{DAffine3, DVec3};

use crate::pick::{
    Hit,
    bounds::{Aabb, Bounds},
    bvh::Watcher,
};

/// What a cast did on its way: see [`Query::trace`](crate::Query::trace).
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(super) hit: Option<Hit>,
    boxes: Vec<[[f64; 3]; 8]>,
    primitives: usize,
    /// Where the tree that is being walked lies.
    world_from_object: DAffine3,
    pivot: DVec3,
}

impl Trace {
    /// The nearest hit.
    pub fn hit(&self) -> Option<Hit> {
        self.hit
    }

    /// The world-space corners of each tree node that was visited. Corners whose positions in the array
    /// differ in one bit share an edge.
    pub fn nodes(&self) -> &[[[f64; 3]; 8]] {
        &self.boxes
    }

    /// How many objects and triangles were tested.
    pub fn primitives(&self) -> usize {
        self.primitives
    }
}

impl Watcher for Trace {
    fn enters(&mut self, aabb: impl FnOnce() -> Aabb) {
        let corners = Bounds::from(aabb()).moved(self.pivot).corners();
        self.boxes.push(corners.map(|corner| self.world_from_object.transform_point3(corner).into()));
    }

    fn tests(&mut self, count: impl FnOnce() -> usize) {
        self.primitives += count();
    }

    fn space(&mut self, world_from_object: impl FnOnce() -> DAffine3) {
        self.world_from_object = world_from_object();
        self.pivot = DVec3::ZERO;
    }

    fn pivot(&mut self, pivot: DVec3) {
        self.pivot = pivot;
    }
}
