//! The builder: top-down by the binned surface area heuristic, straight into wide nodes.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use super::{Aabb, Bvh, LEAF, Node, WIDTH};

/// Less work than this many items is not worth another thread.
pub(crate) const PARALLEL: usize = 8192;
const BINS: usize = 16;
/// A split of more items is chosen from a sample of about this many.
const SAMPLE: usize = 512;
/// Below this depth every split is at the median, which bounds the depth and the time on any input.
const HEURISTIC_DEPTH: usize = 16;

/// A numbered box, in 32 bytes: the number rides in the fourth lane of the minimum.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    min: Vec4,
    max: Vec3A,
}

impl Item {
    pub fn new(number: u32, aabb: Aabb) -> Self {
        Self { min: aabb.min.extend(f32::from_bits(number)), max: aabb.max }
    }

    pub fn number(&self) -> u32 {
        self.min.w.to_bits()
    }

    /// The number is cleared, since as a float it is subnormal, and slow to compute with.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        let min = Vec4::select([true, true, true, false].into(), self.min, Vec4::ZERO);
        Aabb { min: Vec3A::from_vec4(min), max: self.max }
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
        let mut tree = Self { nodes: subtree.nodes, reach: 0.0 };
        tree.measure();
        (tree, subtree.groups)
    }
}

impl Subtree {
    /// Adds the node for `part` and all below it, and returns its number.
    fn add(&mut self, part: Part, leaves: Leaves, depth: usize) -> u32 {
        let number = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        if leaves == Leaves::Items && part.items.len() <= WIDTH {
            part.items.iter().for_each(|item| self.nodes[number].push(LEAF | item.number(), item.aabb()));
            return number as u32;
        }
        let parallel = part.items.len() > 4 * PARALLEL;
        let (large, small): (ArrayVec<_, WIDTH>, ArrayVec<_, WIDTH>) =
            part.divide(depth).into_iter().partition(|part| parallel && part.items.len() > WIDTH);
        for part in small {
            let aabb = part.aabb;
            let child = match leaves {
                Leaves::Items if part.items.len() == 1 => LEAF | part.items[0].number(),
                Leaves::Groups if part.items.len() <= WIDTH => {
                    self.groups.push(part.start..part.start + part.items.len());
                    LEAF | (self.groups.len() as u32 - 1)
                }
                _ => self.add(part, leaves, depth + 1),
            };
            self.nodes[number].push(child, aabb);
        }
        if parallel {
            let build = |part: Part| {
                let (aabb, mut subtree) = (part.aabb, Subtree::default());
                subtree.add(part, leaves, depth + 1);
                (aabb, subtree)
            };
            let built: Vec<_> = Vec::from_iter(large).into_par_iter().with_max_len(1).map(build).collect();
            self.nodes.reserve(built.iter().map(|(_, subtree)| subtree.nodes.len()).sum());
            for (aabb, subtree) in built {
                let child = self.append(subtree, leaves);
                self.nodes[number].push(child, aabb);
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
        loop {
            let spare = WIDTH - parts.len();
            let rank = |part: &Self| match part.items.len().div_ceil(WIDTH) {
                groups if groups > WIDTH && depth >= HEURISTIC_DEPTH => Some((2, part.items.len() as f64)),
                groups if groups > WIDTH => Some((2, part.aabb.area())),
                groups if groups > 1 && groups - 1 <= spare => Some((1, -(groups as f64))),
                _ => None,
            };
            let ranked = parts.iter().enumerate().filter_map(|(index, part)| Some((rank(part)?, index)));
            let best = ranked.reduce(|a, b| if b.0 > a.0 { b } else { a }).filter(|_| spare > 0);
            let Some((_, index)) = best else { return parts };
            let halves = split(parts.swap_remove(index), depth);
            parts.extend(halves);
        }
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
    let mut middle = plane.flatten().map_or(0, |(axis, limit)| partition(items, axis, limit));
    if middle == 0 || middle == items.len() {
        // Near the median, where it leaves whole groups.
        let axis = (keys.max - keys.min).max_position();
        middle = items.len().div_ceil(WIDTH) / 2 * WIDTH;
        items.select_nth_unstable_by(middle, |a, b| a.key(axis).total_cmp(&b.key(axis)));
    }
    let (left, right) = items.split_at_mut(middle);
    [Part::new(left, start), Part::new(right, start + middle)]
}

/// The axis and the key of the cheapest split, judged by every `stride`th item.
fn best_plane(items: &[Item], stride: usize, keys: Aabb) -> Option<(usize, f32)> {
    let extent = keys.max - keys.min;
    let scale = BINS as f32 / extent.max(Vec3A::splat(1e-30));
    let mut bins = [[(Aabb::EMPTY, 0u32); BINS]; 3];
    for item in items.iter().step_by(stride) {
        let aabb = item.aabb();
        let places = ((aabb.key() - keys.min) * scale).to_array();
        for (bins, place) in bins.iter_mut().zip(places) {
            let bin = &mut bins[(place as u8 as usize).min(BINS - 1)];
            *bin = (bin.0.union(aabb), bin.1 + 1);
        }
    }
    let add = |sum: (Aabb, u32), bin: (Aabb, u32)| (sum.0.union(bin.0), sum.1 + bin.1);
    let cost = |(aabb, count): (Aabb, u32)| if count == 0 { f64::INFINITY } else { aabb.area() * f64::from(count) };
    let mut best = (f64::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let (mut above, mut sum) = ([0.0; BINS], (Aabb::EMPTY, 0));
        for bin in (1..BINS).rev() {
            sum = add(sum, bins[bin]);
            above[bin] = cost(sum);
        }
        sum = (Aabb::EMPTY, 0);
        for bin in 1..BINS {
            sum = add(sum, bins[bin - 1]);
            if cost(sum) + above[bin] < best.0 {
                best = (cost(sum) + above[bin], Some((axis, keys.min[axis] + bin as f32 / scale[axis])));
            }
        }
    }
    best.1
}

/// Moves the items with a key below `limit` to the front, with no branch to mispredict, and counts them.
fn partition(items: &mut [Item], axis: usize, limit: f32) -> usize {
    let mut count = 0;
    for index in 0..items.len() {
        let below = items[index].key(axis) < limit;
        items.swap(index, count);
        count += usize::from(below);
    }
    count
}
