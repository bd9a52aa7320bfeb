//! The builder: top-down by the binned surface area heuristic, straight into wide nodes.

use std::{cmp::Reverse, ops::Range};

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::{
    lanes::WIDTH,
    radius::Radius,
    tree::{Bvh, Entry, LEAF, Node},
};
use crate::pick::bounds::Aabb;

/// Less work than this many items is not worth another thread.
pub(crate) const PARALLEL: usize = 8192;
/// The heuristic tries the planes between this many bins along each axis.
const BINS: usize = 16;
/// Keys that spread less than this are all put in the first bin, with no division by zero.
const LEAST_EXTENT: f32 = 1e-30;
/// A split of more items is chosen from a sample of about this many.
const SAMPLE: usize = 512;
/// Below this depth every split is at the median, which bounds the depth and the time on any input.
const HEURISTIC_DEPTH: usize = 16;

/// A numbered box, in 32 bytes: the number rides in the fourth lane of the minimum, and a radius in the maximum's.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    min: Vec4,
    max: Vec4,
}

impl Item {
    pub fn new(number: u32, aabb: Aabb) -> Self {
        Self { min: aabb.min.extend(f32::from_bits(number)), max: aabb.max.extend(Radius::ENDLESS.0.into()) }
    }

    /// The same with a ball. `reach_from` tells how far from a point the item extends.
    pub fn with_ball(self, reach_from: impl FnOnce(DVec3) -> f64) -> Self {
        Self { max: self.max.with_w(Radius::within(self.aabb(), reach_from).0.into()), ..self }
    }

    /// As a leaf of its own.
    pub(super) fn entry(&self) -> Entry {
        Entry { child: LEAF | self.number(), aabb: self.aabb(), radius: Radius(self.max.w as u16) }
    }

    pub fn number(&self) -> u32 {
        self.min.w.to_bits()
    }

    /// The number is cleared, since as a float it is subnormal, and slow to compute with.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        let min = Vec4::select([true, true, true, false].into(), self.min, Vec4::ZERO);
        Aabb { min: Vec3A::from_vec4(min), max: Vec3A::from_vec4(self.max) }
    }

    #[inline]
    fn key(&self, axis: usize) -> f32 {
        self.min.as_ref()[axis] + self.max.as_ref()[axis]
    }
}

/// What a leaf stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leaves {
    /// One item, by its own number.
    Items,
    /// Up to eight items, by the number of their group.
    Groups,
}

/// Items that will be one child.
struct Part<'a> {
    items: &'a mut [Item],
    /// The position of the first among all items.
    start: usize,
    aabb: Aabb,
}

#[derive(Default)]
struct Subtree {
    nodes: Vec<Node>,
    groups: Vec<Range<usize>>,
}

impl Bvh {
    /// Reorders `items`, and for [`Leaves::Groups`] returns where each group then lies in them.
    pub fn build(items: &mut [Item], leaves: Leaves) -> (Self, Vec<Range<usize>>) {
        let mut subtree = Subtree::default();
        if !items.is_empty() {
            subtree.add(Part::new(items, 0), leaves, 0);
        }
        subtree.nodes.shrink_to_fit();
        (Self::of(subtree.nodes), subtree.groups)
    }
}

impl Subtree {
    /// Adds the node for `part` and all below it, and returns its number.
    fn add(&mut self, part: Part, leaves: Leaves, depth: usize) -> u32 {
        let number = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        if leaves == Leaves::Items && part.items.len() <= WIDTH {
            part.items.iter().for_each(|item| self.nodes[number].push(item.entry()));
            return number as u32;
        }
        let parallel = part.items.len() > 4 * PARALLEL;
        // The large parts of a large node are built on other threads, and the rest here.
        let (large, small): (ArrayVec<_, WIDTH>, ArrayVec<_, WIDTH>) =
            part.divide(depth).into_iter().partition(|part| parallel && part.items.len() > WIDTH);
        for part in small {
            let aabb = part.aabb;
            let entry = match leaves {
                Leaves::Items if part.items.len() == 1 => part.items[0].entry(),
                Leaves::Groups if part.items.len() <= WIDTH => {
                    self.groups.push(part.start..part.start + part.items.len());
                    Entry::boxed(LEAF | (self.groups.len() as u32 - 1), aabb)
                }
                _ => Entry::boxed(self.add(part, leaves, depth + 1), aabb),
            };
            self.nodes[number].push(entry);
        }
        if parallel {
            let build = |part: Part| {
                let aabb = part.aabb;
                let mut subtree = Subtree::default();
                subtree.add(part, leaves, depth + 1);
                (aabb, subtree)
            };
            let built: Vec<_> = Vec::from_iter(large).into_par_iter().with_max_len(1).map(build).collect();
            self.nodes.reserve(built.iter().map(|(_, subtree)| subtree.nodes.len()).sum());
            for (aabb, subtree) in built {
                let child = self.append(subtree, leaves);
                self.nodes[number].push(Entry::boxed(child, aabb));
            }
        }
        number as u32
    }

    /// Takes over a subtree that was built apart, and returns the number of its root.
    fn append(&mut self, mut other: Self, leaves: Leaves) -> u32 {
        let first_node = self.nodes.len() as u32;
        let first_leaf = if leaves == Leaves::Groups { self.groups.len() as u32 } else { 0 };
        self.groups.append(&mut other.groups);
        self.nodes.extend(other.nodes.into_iter().map(|mut node| {
            for child in &mut node.children[..node.len as usize] {
                *child += if *child & LEAF == 0 { first_node } else { first_leaf };
            }
            node
        }));
        first_node
    }
}

impl<'a> Part<'a> {
    fn new(items: &'a mut [Item], start: usize) -> Self {
        let aabb = items.iter().fold(Aabb::EMPTY, |aabb, item| aabb.union(item.aabb()));
        Self { items, start, aabb }
    }

    /// Up to eight parts. One that fits a single node is left whole, or else cut all the way into groups, so
    /// that the nodes at the bottom, which are most of the memory, are full.
    fn divide(self, depth: usize) -> ArrayVec<Self, WIDTH> {
        let mut parts = ArrayVec::<Self, WIDTH>::from_iter([self]);
        while parts.len() < WIDTH {
            let spare = WIDTH - parts.len();
            let urgencies =
                parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.urgency(depth, spare)?)));
            let Some((index, _)) = urgencies.reduce(|best, next| if next.1 > best.1 { next } else { best }) else {
                break;
            };
            let halves = split(parts.swap_remove(index), depth);
            parts.extend(halves);
        }
        parts
    }

    /// How much it wants to be split, if at all, while its node has `spare` lanes.
    fn urgency(&self, depth: usize, spare: usize) -> Option<Urgency> {
        let groups = self.items.len().div_ceil(WIDTH);
        if groups > WIDTH {
            let size = if depth < HEURISTIC_DEPTH { self.aabb.area() } else { self.items.len() as f64 };
            Some(Urgency::TooLargeForNode { size })
        } else {
            (groups > 1 && groups - 1 <= spare).then_some(Urgency::FitsSpareLanes { groups: Reverse(groups) })
        }
    }
}

/// The later variant is the more urgent.
#[derive(PartialEq, PartialOrd)]
enum Urgency {
    FitsSpareLanes { groups: Reverse<usize> },
    TooLargeForNode { size: f64 },
}

/// Where items are split: those whose key along `axis` is below `limit` go first.
#[derive(Clone, Copy)]
struct SplitPlane {
    axis: usize,
    limit: f32,
}

/// Some items, as far as the heuristic needs to know them.
#[derive(Clone, Copy)]
struct Bin {
    aabb: Aabb,
    count: u32,
}

impl Bin {
    const EMPTY: Self = Self { aabb: Aabb::EMPTY, count: 0 };

    #[inline]
    fn union(self, other: Self) -> Self {
        Self { aabb: self.aabb.union(other.aabb), count: self.count + other.count }
    }

    /// The chance that a ray enters the box goes with its area. A side with no items makes no split.
    fn cost(self) -> f64 {
        if self.count == 0 { f64::INFINITY } else { self.aabb.area() * f64::from(self.count) }
    }
}

fn split(part: Part<'_>, depth: usize) -> [Part<'_>; 2] {
    let Part { items, start, .. } = part;
    let stride = items.len().div_ceil(SAMPLE);
    let keys = items.iter().step_by(stride).fold(Aabb::EMPTY, |keys, item| {
        let key = item.aabb().key();
        keys.union(Aabb { min: key, max: key })
    });
    let plane = (items.len() > WIDTH * WIDTH && depth < HEURISTIC_DEPTH).then(|| best_plane(items, stride, keys));
    let mut middle = plane.flatten().map_or(0, |plane| partition(items, plane));
    if middle == 0 || middle == items.len() {
        // Near the median, where it leaves whole groups.
        let axis = (keys.max - keys.min).max_position();
        middle = items.len().div_ceil(WIDTH) / 2 * WIDTH;
        items.select_nth_unstable_by(middle, |a, b| a.key(axis).total_cmp(&b.key(axis)));
    }
    let (left, right) = items.split_at_mut(middle);
    [Part::new(left, start), Part::new(right, start + middle)]
}

/// The cheapest split, judged by every `stride`th item. `keys` bounds their keys.
fn best_plane(items: &[Item], stride: usize, keys: Aabb) -> Option<SplitPlane> {
    let bins_per_unit = BINS as f32 / (keys.max - keys.min).max(Vec3A::splat(LEAST_EXTENT));
    let mut bins_by_axis = [[Bin::EMPTY; BINS]; 3];
    for item in items.iter().step_by(stride) {
        let aabb = item.aabb();
        let places = ((aabb.key() - keys.min) * bins_per_unit).to_array();
        for (bins, place) in bins_by_axis.iter_mut().zip(places) {
            let bin = &mut bins[usize::from(place as u8).min(BINS - 1)];
            *bin = bin.union(Bin { aabb, count: 1 });
        }
    }
    let mut best = None;
    let mut least_cost = f64::INFINITY;
    for (axis, bins) in bins_by_axis.iter().enumerate() {
        let mut costs_above = [0.0; BINS];
        let mut above = Bin::EMPTY;
        for first in (1..BINS).rev() {
            above = above.union(bins[first]);
            costs_above[first] = above.cost();
        }
        let mut below = Bin::EMPTY;
        for first_above in 1..BINS {
            below = below.union(bins[first_above - 1]);
            let cost = below.cost() + costs_above[first_above];
            if cost < least_cost {
                least_cost = cost;
                best = Some(SplitPlane { axis, limit: keys.min[axis] + first_above as f32 / bins_per_unit[axis] });
            }
        }
    }
    best
}

/// Moves the items with a key below `limit` to the front, with no branch to mispredict, and counts them.
fn partition(items: &mut [Item], SplitPlane { axis, limit }: SplitPlane) -> usize {
    let mut count = 0;
    for index in 0..items.len() {
        let below = items[index].key(axis) < limit;
        items.swap(index, count);
        count += usize::from(below);
    }
    count
}
