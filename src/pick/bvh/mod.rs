//! A bounding volume hierarchy with eight children to a node, for triangles and for objects alike.

mod build;
mod edit;
mod probe;
mod walk;

use glam::Vec3A;

pub(super) use build::{Item, Leaves, PARALLEL};
pub(super) use edit::DynamicBvh;
pub(super) use probe::{Probe, Slabs};
pub(super) use walk::{Bits, Watcher};

use super::bounds::Aabb;

pub(super) const WIDTH: usize = 8;
/// A node's number times [`WIDTH`] must fit 32 bits.
pub(super) const MAX_ITEMS: usize = 1 << 29;
/// The builder keeps well below this, and a tree that edits have made this deep is built again. It sizes the
/// traversal's stack.
const MAX_DEPTH: usize = 40;
/// Marks a child as a leaf. Its other bits number an object or a block of triangles.
const LEAF: u32 = 1 << 31;
const NONE: u32 = u32::MAX;

/// Node 0 is the root. A tree with no nodes is empty.
#[derive(Clone, Default)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    reach: f32,
}

/// Four cache lines. The children fill the first `len` lanes.
#[derive(Clone)]
#[repr(C, align(64))]
struct Node {
    /// The minimum in x, y and z, then the maximum.
    bounds: [[f32; WIDTH]; 6],
    children: [u32; WIDTH],
    len: u32,
    /// Kept by [`DynamicBvh`] only.
    parent: u32,
}

impl Bvh {
    /// The largest coordinate in the tree, whatever its sign.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// The boxes of the root's children.
    pub fn top(&self) -> impl Iterator<Item = Aabb> {
        self.nodes.first().into_iter().flat_map(Node::entries).map(|(_, aabb)| aabb)
    }

    /// Goes down the tree wherever `enter` returns a state for a child's box, and gives `leaf` each leaf reached.
    pub fn descend<T: Copy>(
        &self,
        state: T,
        enter: &mut impl FnMut(T, Aabb) -> Option<T>,
        leaf: &mut impl FnMut(T, usize),
    ) {
        let mut stack = Vec::from_iter(self.nodes.first().map(|root| (root, state)));
        while let Some((node, state)) = stack.pop() {
            for (child, aabb) in node.entries() {
                match enter(state, aabb) {
                    Some(state) if child & LEAF != 0 => leaf(state, (child & !LEAF) as usize),
                    Some(state) => stack.push((&self.nodes[child as usize], state)),
                    None => {}
                }
            }
        }
    }

    fn measure(&mut self) {
        self.reach = self.top().map(|aabb| aabb.max.max(-aabb.min).max_element()).fold(0.0, f32::max);
    }
}

impl Node {
    const EMPTY: Self = Self { bounds: [[0.0; WIDTH]; 6], children: [NONE; WIDTH], len: 0, parent: NONE };

    #[inline(always)]
    fn aabb(&self, lane: usize) -> Aabb {
        let row = |row: usize| self.bounds[row][lane];
        Aabb { min: Vec3A::new(row(0), row(1), row(2)), max: Vec3A::new(row(3), row(4), row(5)) }
    }

    #[inline]
    fn set(&mut self, lane: usize, child: u32, aabb: Aabb) {
        self.children[lane] = child;
        for axis in 0..3 {
            self.bounds[axis][lane] = aabb.min[axis];
            self.bounds[axis + 3][lane] = aabb.max[axis];
        }
    }

    #[inline]
    fn push(&mut self, child: u32, aabb: Aabb) {
        self.set(self.len as usize, child, aabb);
        self.len += 1;
    }

    fn entries(&self) -> impl Iterator<Item = (u32, Aabb)> {
        (0..self.len as usize).map(|lane| (self.children[lane], self.aabb(lane)))
    }

    fn total(&self) -> Aabb {
        self.entries().fold(Aabb::EMPTY, |total, (_, aabb)| total.union(aabb))
    }
}
