//! A cluster of a mesh's triangles with its tree. Nearly every mesh is one island.

use fearless_simd::{Level, dispatch};
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::block::{Block, Corners, bounds_of, has_area};
use crate::pick::{
    Ray,
    bounds::{Aabb, Bounds},
    bvh::{self, Bvh, Item, Leaves},
};

const BLOCKS_PER_TASK: usize = bvh::PARALLEL / bvh::WIDTH;
/// A tree is built afresh once refitting has raised its [cost](Bvh::cost) by this factor.
const MOST_DECAY: f64 = 1.5;
/// A ball grows by this share of its radius and of a ray's distance, which is far more than f64 tests lose.
const BALL_SLACK: f64 = 1e-12;

/// A mesh's vertices, each relative to its island's pivot, and its triangles.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub positions: &'a [[f32; 3]],
    pub triangles: &'a [[u32; 3]],
}

impl Source<'_> {
    #[inline(always)]
    pub fn corners(&self, triangle: u32) -> Corners {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }
}

#[derive(Clone)]
pub(crate) struct Island {
    /// The point that its vertices are stored relative to.
    pub pivot: DVec3,
    pub triangle_count: usize,
    pub(super) tree: Bvh,
    /// The tree's leaves.
    pub(super) blocks: Vec<Block>,
    /// A ball that holds it, relative to the pivot. Unlike its boxes, that stays tight when it is turned.
    pub(super) centre: DVec3,
    pub(super) radius: f64,
    /// The triangles that had no area when the tree was built, and so are not in it.
    left_out: Vec<u32>,
    cost_when_built: f64,
}

impl Island {
    pub(super) fn new(pivot: DVec3, triangles: impl IndexedParallelIterator<Item = u32>, source: Source) -> Self {
        let corners = |triangle: u32| source.corners(triangle);
        let triangle_count = triangles.len();
        let item = |triangle: u32| {
            let corners = corners(triangle);
            Item::new(triangle, if has_area(corners) { bounds_of(corners) } else { Aabb::EMPTY })
        };
        let mut items: Vec<Item> = triangles.with_min_len(bvh::PARALLEL).map(item).collect();
        let left_out = items.extract_if(.., |item| item.aabb().is_empty()).map(|item| item.number()).collect();

        let (tree, groups) = Bvh::build(&mut items, Leaves::Groups);
        let block = |items: &[Item]| Block::new(items.iter().map(|item| (item.number(), corners(item.number()))));
        let blocks: Vec<Block> =
            groups.into_par_iter().with_min_len(BLOCKS_PER_TASK).map(|group| block(&items[group])).collect();
        let (centre, radius) = ball_around(&tree, source.positions);
        Self { pivot, triangle_count, cost_when_built: tree.cost(), tree, blocks, centre, radius, left_out }
    }

    /// Follows its vertices to new places, and keeps the tree's structure. It returns false if that will not do, and
    /// the island must be built afresh.
    pub(super) fn refit(&mut self, pivot: DVec3, source: Source) -> bool {
        if self.left_out.iter().any(|&triangle| has_area(source.corners(triangle))) {
            return false;
        }
        let mut leaves = vec![Aabb::EMPTY; self.blocks.len()];
        let tasks = self.blocks.par_chunks_mut(BLOCKS_PER_TASK).zip(leaves.par_chunks_mut(BLOCKS_PER_TASK));
        tasks.for_each(|(blocks, leaves)| {
            dispatch!(Level::new(), simd => {
                for (block, leaf) in blocks.iter_mut().zip(leaves) {
                    *leaf = block.refit(simd, &|triangle| source.corners(triangle));
                }
            });
        });
        self.tree.refit(&leaves);
        self.pivot = pivot;
        (self.centre, self.radius) = ball_around(&self.tree, source.positions);
        self.tree.cost() <= MOST_DECAY * self.cost_when_built
    }

    /// A ray of the shape's space in the space that the vertices are stored in.
    #[inline(always)]
    pub(super) fn stored_ray(&self, ray: &Ray) -> Ray {
        Ray { origin: ray.origin - self.pivot, ..*ray }
    }

    /// Whether the line of a stored ray surely misses its ball.
    #[inline(always)]
    pub(super) fn is_missed_by(&self, ray: &Ray) -> bool {
        let from_centre = ray.origin - self.centre;
        let radius = self.radius + BALL_SLACK * from_centre.abs().max_element();
        let limit = (ray.direction * radius).length_squared() + f64::MIN_POSITIVE;
        from_centre.cross(ray.direction).length_squared() > limit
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

/// The middle of a tree's box, and how far its vertices are from there at most. `positions` may have others too.
fn ball_around(tree: &Bvh, positions: &[[f32; 3]]) -> (DVec3, f64) {
    let Some(bounds) = tree.top().reduce(Aabb::union).map(Bounds::from) else { return (DVec3::ZERO, 0.0) };
    let centre = bounds.centre();
    let squares = positions.iter().map(|&position| Vec3::from(position).as_dvec3().distance_squared(centre));
    let furthest = squares.fold(0.0, |most, square| if square > most { square } else { most });
    let radius = furthest.min(bounds.half().length_squared()).sqrt();
    (centre, radius + BALL_SLACK * (radius + centre.abs().max_element()))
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
