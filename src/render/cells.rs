//! A world's objects in cells, whose instances stay on the GPU while the camera moves.
//!
//! A cell starts as one subtree of the scene's tree. Its instances are stored relative to its middle, and each frame
//! gives the shader only the way from there to the eye, worked out in f64. What f32 then rounds is as large as the cell.
//! So a cell that looks large, or lies close to the eye, has its objects placed afresh for each view.

use std::{collections::HashSet, sync::Arc};

use glam::{DAffine3, DVec2};
use rayon::prelude::*;

use super::{
    Detail, Frame, Gpu, Spheres,
    block::{Block, Space, blocks},
    instances::{Instances, Placed},
    sight,
};
use crate::{
    pick::{Bounds, Convex, Side, View},
    world::World,
};

const MOST_OBJECTS: usize = 8192;
/// Each mesh of a stored cell takes a draw of its own, which costs as much as placing about this many objects.
const OBJECTS_PER_DRAW: usize = 16;
/// A coarse frame thins out objects that are smaller than this many pixels. Each step keeps one in four and doubles
/// its size, which covers as much of the picture.
const SPECK_PIXELS: f64 = 12.0;
const MOST_THINNING_STEPS: usize = 3;

pub(super) struct Cells {
    /// The identity of the world and the number of its objects decide what is in each cell.
    world: u64,
    count: usize,
    /// The revision of the world that the cells were last checked against.
    revision: u64,
    spheres: Spheres,
    cells: Vec<Cell>,
}

struct Cell {
    /// Neighbours follow each other. An object stays in its cell when it is moved or hidden.
    objects: Vec<usize>,
    /// The revision of the last edit to any of them.
    edited_at: u64,
    /// These are of the visible objects only.
    bounds: Bounds,
    longest_side: f64,
    is_worth_storing: bool,
    /// The instances after each number of thinning steps, once they have been asked for.
    stored: [Option<Vec<Arc<Block>>>; MOST_THINNING_STEPS + 1],
}

impl Cells {
    pub fn new(frame: &Frame) -> Self {
        let world = frame.world;
        let mut groups = world.scene.neighbourhoods(MOST_OBJECTS);
        let is_left_out = |&index: &usize| world.scene.is_hidden(index) && !world.object(index).is_endless();
        let hidden = Vec::from_iter((0..world.items.len()).filter(is_left_out));
        groups.extend(hidden.chunks(MOST_OBJECTS).map(Vec::from));
        Self {
            world: world.identity,
            count: world.items.len(),
            revision: world.revision,
            spheres: frame.spheres,
            cells: groups.into_par_iter().map(|objects| Cell::new(world, objects)).collect(),
        }
    }

    /// Whether [`Self::follow`] can bring them up to date for `frame`.
    pub fn suit(&self, frame: &Frame) -> bool {
        self.world == frame.world.identity && self.count == frame.world.items.len() && self.spheres == frame.spheres
    }

    /// Forgets what is stored of each cell in which an object has been edited.
    pub fn follow(&mut self, world: &World) {
        if self.revision == world.revision {
            return;
        }
        self.revision = world.revision;
        self.cells.par_iter_mut().filter(|cell| cell.edited_at != last_edit(world, &cell.objects)).for_each(|cell| {
            *cell = Cell::new(world, std::mem::take(&mut cell.objects));
        });
    }

    /// All that `view` may show. Shaders that do not know of cells are given every instance in view space.
    pub fn in_view(&mut self, gpu: &Gpu, frame: &Frame, view: &View, shaders_know_cells: bool) -> Instances {
        // The frustum is a pixel wider, since the rasteriser's snapping may pull in what lies just outside.
        let margin = 1.0 + frame.reach_of_marks();
        let frustum = view.frustum(DVec2::splat(-margin), view.extent() + margin);
        let may_be_seen = |cell: &&mut Cell| !cell.bounds.is_empty() && frustum.side(cell.bounds) != Side::Outside;
        let is_far = |cell: &&mut Cell| shaders_know_cells && cell.is_worth_storing && cell.keeps_precision_in(view);
        let (far, near): (Vec<_>, Vec<_>) = self.cells.iter_mut().filter(may_be_seen).partition(is_far);

        let mut objects: Vec<usize> = frame.world.scene.endless().collect();
        objects.par_extend(near.into_par_iter().flat_map_iter(|cell| cell.objects_in(frame.world, &frustum)));
        let mut placed = vec![Placed::in_view(gpu, frame, view, objects)];
        placed.extend(far.into_iter().map(|cell| cell.place(gpu, frame, view)));
        Instances::new(gpu, view, placed)
    }
}

fn last_edit(world: &World, objects: &[usize]) -> u64 {
    objects.iter().map(|&index| world.edited_at(index)).max().unwrap_or(0)
}

fn visible(world: &World, objects: &[usize]) -> impl Iterator<Item = usize> {
    objects.iter().copied().filter(|&index| !world.scene.is_hidden(index))
}

impl Cell {
    fn new(world: &World, objects: Vec<usize>) -> Self {
        let each_bounds = Vec::from_iter(visible(world, &objects).map(|index| world.object(index).loose_bounds()));
        let meshes: HashSet<_> = objects.iter().map(|&index| world.items[index].model).collect();
        Self {
            edited_at: last_edit(world, &objects),
            bounds: each_bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union),
            longest_side: each_bounds.iter().map(|bounds| 2.0 * bounds.half().max_element()).fold(0.0, f64::max),
            is_worth_storing: objects.len() >= OBJECTS_PER_DRAW * meshes.len(),
            stored: Default::default(),
            objects,
        }
    }

    /// Whether the cell is no larger than the picture, nor than its depth. Then what it adds to the rounding of a
    /// point is no more than that of the point's own place in the view.
    fn keeps_precision_in(&self, view: &View) -> bool {
        let radius = self.bounds.half().length();
        let depth = sight::nearest_depth(view, self.bounds);
        let fits_picture = radius * sight::pixels_per_unit(view, depth) <= view.extent().max_element();
        fits_picture && (radius <= depth || !view.is_perspective())
    }

    fn objects_in(&self, world: &World, frustum: &Convex) -> Vec<usize> {
        let is_all_inside = frustum.side(self.bounds) == Side::Inside;
        let may_be_inside =
            |&index: &usize| is_all_inside || frustum.side(world.object(index).loose_bounds()) != Side::Outside;
        visible(world, &self.objects).filter(may_be_inside).collect()
    }

    fn place(&mut self, gpu: &Gpu, frame: &Frame, view: &View) -> Placed {
        let steps = if frame.detail == Detail::Coarse { self.thinning_steps(view) } else { 0 };
        let centre = self.bounds.centre();
        let stored = self.stored[steps].get_or_insert_with(|| {
            let growth = 1 << steps;
            let kept = visible(frame.world, &self.objects).step_by(growth * growth).collect();
            blocks(gpu, frame, Space::Cell { centre, growth: growth as f64 }, kept)
        });
        Placed { blocks: stored.clone(), view_from_blocks: sight::view_from(view, DAffine3::from_translation(centre)) }
    }

    fn thinning_steps(&self, view: &View) -> usize {
        let pixels = self.longest_side * sight::pixels_per_unit(view, sight::nearest_depth(view, self.bounds));
        ((SPECK_PIXELS / pixels).log2() as usize).min(MOST_THINNING_STEPS)
    }
}
