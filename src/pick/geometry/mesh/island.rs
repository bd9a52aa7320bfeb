//! A cluster of a mesh's triangles with its tree. Nearly every mesh is one island.

use glam::{DVec3, Vec3A};
use rayon::prelude::*;

use super::triangle::Block;
use crate::pick::{
    bounds::{Aabb, Bounds},
    bvh::{self, Bvh, Item, Leaves},
};

/// A triangle's corners, relative to its island's pivot.
type Corners = [[f32; 3]; 3];

#[derive(Clone)]
pub(crate) struct Island {
    /// The point that its vertices are stored relative to.
    pub pivot: DVec3,
    pub triangle_count: usize,
    pub(super) tree: Bvh,
    /// The tree's leaves.
    pub(super) blocks: Vec<Block>,
}

impl Island {
    /// Triangles with no area are left out of the tree, so that they are never hit.
    pub(super) fn new(
        pivot: DVec3,
        triangles: impl IndexedParallelIterator<Item = u32>,
        corners: &(dyn Fn(u32) -> Corners + Sync),
    ) -> Self {
        let triangle_count = triangles.len();
        let item = |triangle: u32| {
            let corners = corners(triangle);
            Item::new(triangle, if has_area(corners) { bounds_of(corners) } else { Aabb::EMPTY })
        };
        let mut items: Vec<Item> = triangles.with_min_len(bvh::PARALLEL).map(item).collect();
        items.retain(|item| !item.aabb().is_empty());

        let (tree, groups) = Bvh::build(&mut items, Leaves::Groups);
        let block = |items: &[Item]| Block::new(items.iter().map(|item| (item.number(), corners(item.number()))));
        let groups = groups.into_par_iter().with_min_len(bvh::PARALLEL / bvh::WIDTH);
        Self { pivot, triangle_count, tree, blocks: groups.map(|group| block(&items[group])).collect() }
    }

    /// Whether its tree holds just the triangles that have an area with these corners, so that it can be refitted.
    pub(super) fn can_refit(&self, corners: &(dyn Fn(u32) -> Corners + Sync)) -> bool {
        let in_tree: usize = self.blocks.iter().map(|block| block.triangles().count()).sum();
        let blocks = self.blocks.par_iter().with_min_len(bvh::PARALLEL / bvh::WIDTH);
        in_tree == self.triangle_count && blocks.all(|block| block.triangles().map(corners).all(has_area))
    }

    /// Follows its vertices to new places, and keeps the tree's structure.
    pub(super) fn refit(&mut self, pivot: DVec3, corners: &(dyn Fn(u32) -> Corners + Sync)) {
        let rewrite = |block: &mut Block| {
            *block = Block::new(block.triangles().map(|triangle| (triangle, corners(triangle))));
            block.triangles().map(corners).map(bounds_of).fold(Aabb::EMPTY, Aabb::union)
        };
        let blocks = self.blocks.par_iter_mut().with_min_len(bvh::PARALLEL / bvh::WIDTH);
        let leaves: Vec<Aabb> = blocks.map(rewrite).collect();
        self.tree.refit(&leaves);
        self.pivot = pivot;
    }

    /// The boxes at the top of its tree, in the shape's space.
    pub(super) fn boxes(&self) -> impl Iterator<Item = Bounds> {
        self.tree.top().map(|aabb| Bounds::from(aabb).moved(self.pivot))
    }

    /// In the shape's space.
    pub fn bounds(&self) -> Bounds {
        self.boxes().fold(Bounds::EMPTY, Bounds::union)
    }
}

/// The pivot for vertices within `bounds`. On each axis where they lie further out than they are spread, it is the
/// bound nearer to zero. All coordinates there are within a factor of two of it, so subtracting it is exact.
pub(super) fn pivot_for(bounds: Bounds) -> DVec3 {
    if bounds.is_empty() {
        return DVec3::ZERO;
    }
    let nearest = DVec3::ZERO.clamp(bounds.min, bounds.max);
    let size = DVec3::splat((bounds.max - bounds.min).max_element());
    DVec3::select(nearest.abs().cmpgt(size), nearest, DVec3::ZERO)
}

pub(super) fn has_area(corners: Corners) -> bool {
    let [a, b, c] = corners.map(|corner| Vec3A::from(corner).as_dvec3());
    (b - a).cross(c - a) != DVec3::ZERO
}

fn bounds_of(corners: Corners) -> Aabb {
    let [a, b, c] = corners.map(Vec3A::from);
    Aabb { min: a.min(b).min(c), max: a.max(b).max(c) }
}
