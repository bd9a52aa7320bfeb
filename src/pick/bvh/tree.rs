//! The tree and its nodes.

use glam::Vec3A;

use super::{lanes::WIDTH, radius::Radius};
use crate::pick::bounds::Aabb;

/// A node's number times [`WIDTH`] must fit 32 bits.
pub(crate) const MAX_ITEMS: usize = 1 << 29;
/// The builder keeps well below this, and a tree that edits have made this deep is built again. It sizes the
/// traversal's stack.
pub(super) const MAX_DEPTH: usize = 40;
/// Marks a child as a leaf. Its other bits number an object or a block of triangles.
pub(super) const LEAF: u32 = 1 << 31;
/// Stands in a node for a child or a parent that it does not have.
pub(super) const NONE: u32 = u32::MAX;

/// A child of a node, as those outside the tree see it.
#[derive(Clone, Copy)]
pub(crate) enum Child {
    Node(usize),
    /// The number of an object, or of a block of triangles.
    Leaf(usize),
}

impl Child {
    pub const ROOT: Self = Self::Node(0);

    #[inline(always)]
    pub(super) fn unpacked(child: u32) -> Self {
        if child & LEAF == 0 { Self::Node(child as usize) } else { Self::Leaf((child & !LEAF) as usize) }
    }
}

/// Node 0 is the root. A tree with no nodes is empty.
#[derive(Clone, Default)]
pub(crate) struct Bvh {
    pub(super) nodes: Vec<Node>,
    pub(super) reach: f32,
    start: Option<Child>,
}

/// Four cache lines. The children fill the first `len` lanes.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// The minimum and then the maximum, by axis and lane.
    pub(super) bounds: [[[f32; WIDTH]; 3]; 2],
    pub(super) children: [u32; WIDTH],
    /// The bits of each child's [`Radius`].
    pub(super) radii: [u16; WIDTH],
    pub(super) len: u32,
    /// Kept by [`DynamicBvh`] only.
    pub(super) parent: u32,
}

/// One lane of a node.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub child: u32,
    pub aabb: Aabb,
    pub radius: Radius,
}

impl Entry {
    /// One that has no ball.
    pub fn boxed(child: u32, aabb: Aabb) -> Self {
        Self { child, aabb, radius: Radius::ENDLESS }
    }
}

impl Bvh {
    pub(super) fn of(nodes: Vec<Node>) -> Self {
        let mut tree = Self { nodes, ..Self::default() };
        tree.measure();
        tree
    }

    /// What a walk visits first. A lone leaf is visited at once, with no test of its box.
    #[inline(always)]
    pub fn start(&self) -> Option<Child> {
        self.start
    }

    /// The largest coordinate in the tree, whatever its sign.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// The boxes of the root's children.
    pub fn top(&self) -> impl Iterator<Item = Aabb> {
        self.nodes.first().into_iter().flat_map(Node::entries).map(|entry| entry.aabb)
    }

    /// The children of a node, with their boxes. The root of an empty tree has none.
    pub fn children(&self, node: usize) -> impl Iterator<Item = (Child, Aabb)> {
        let entries = self.nodes.get(node).into_iter().flat_map(Node::entries);
        entries.map(|entry| (Child::unpacked(entry.child), entry.aabb))
    }

    /// Goes down the tree wherever `enter` returns a state for a child's box, and gives `leaf` each leaf reached.
    /// `enter` is given the state of the child's parent, which for the root's children is `state`.
    pub fn descend<T: Copy>(
        &self,
        state: T,
        enter: &mut impl FnMut(T, Aabb) -> Option<T>,
        leaf: &mut impl FnMut(T, usize),
    ) {
        let mut stack = Vec::from_iter(self.nodes.first().map(|root| (root, state)));
        while let Some((node, state)) = stack.pop() {
            for Entry { child, aabb, .. } in node.entries() {
                match (enter(state, aabb), Child::unpacked(child)) {
                    (Some(state), Child::Leaf(number)) => leaf(state, number),
                    (Some(state), Child::Node(number)) => stack.push((&self.nodes[number], state)),
                    (None, _) => {}
                }
            }
        }
    }

    /// The leaves of each of the largest subtrees that have at most `most`.
    pub fn subtrees(&self, most: usize) -> Vec<Vec<usize>> {
        let mut subtrees = Vec::new();
        let whole = self.gather(0, most, &mut subtrees);
        subtrees.extend(whole);
        subtrees.retain(|leaves| !leaves.is_empty());
        subtrees
    }

    /// The leaves below a node, unless they are more than `most`. Then they go into `subtrees` in parts.
    fn gather(&self, node: usize, most: usize, subtrees: &mut Vec<Vec<usize>>) -> Option<Vec<usize>> {
        let mut own_leaves = Vec::new();
        let mut parts = Vec::new();
        for (child, _) in self.children(node) {
            match child {
                Child::Leaf(number) => own_leaves.push(number),
                Child::Node(number) => parts.push(self.gather(number, most, subtrees)),
            }
        }
        let is_whole = parts.iter().all(Option::is_some);
        let parts = Vec::from_iter(parts.into_iter().flatten().chain([own_leaves]));
        if is_whole && parts.iter().map(Vec::len).sum::<usize>() <= most {
            return Some(parts.concat());
        }
        subtrees.extend(parts);
        None
    }

    /// Gives each leaf a new box, by its number, and corrects all those above. The tree must be as it was built,
    /// when every node comes after its parent.
    pub fn refit(&mut self, leaves: &[Aabb]) {
        for number in (0..self.nodes.len()).rev() {
            for lane in 0..self.nodes[number].len as usize {
                let child = self.nodes[number].children[lane];
                let aabb = match Child::unpacked(child) {
                    Child::Leaf(leaf) => leaves[leaf],
                    Child::Node(node) => self.nodes[node].total(),
                };
                self.nodes[number].set(lane, Entry::boxed(child, aabb));
            }
        }
        self.measure();
    }

    /// The number of boxes that a ray through the whole tree can expect to enter. It grows as refitting decays it.
    pub fn cost(&self) -> f64 {
        let areas: f64 = self.nodes.iter().flat_map(Node::entries).map(|entry| entry.aabb.area()).sum();
        areas / self.nodes.first().map_or(1.0, |root| root.total().area())
    }

    /// Brings [`Self::reach`] and [`Self::start`] up to date.
    pub(super) fn measure(&mut self) {
        self.reach = self.top().map(|aabb| aabb.max.max(-aabb.min).max_element()).fold(0.0, f32::max);
        self.start = match self.nodes.first() {
            None | Some(Node { len: 0, .. }) => None,
            Some(Node { len: 1, children, .. }) => Some(Child::unpacked(children[0])),
            Some(_) => Some(Child::ROOT),
        };
    }
}

impl Node {
    pub(super) const EMPTY: Self = Self {
        bounds: [[[0.0; WIDTH]; 3]; 2],
        children: [NONE; WIDTH],
        radii: [Radius::ENDLESS.0; WIDTH],
        len: 0,
        parent: NONE,
    };

    #[inline(always)]
    pub(super) fn entry(&self, lane: usize) -> Entry {
        let corner = |[x, y, z]: &[[f32; WIDTH]; 3]| Vec3A::new(x[lane], y[lane], z[lane]);
        let aabb = Aabb { min: corner(&self.bounds[0]), max: corner(&self.bounds[1]) };
        Entry { child: self.children[lane], aabb, radius: Radius(self.radii[lane]) }
    }

    #[inline]
    pub(super) fn set(&mut self, lane: usize, Entry { child, aabb, radius }: Entry) {
        self.children[lane] = child;
        self.radii[lane] = radius.0;
        for axis in 0..3 {
            self.bounds[0][axis][lane] = aabb.min[axis];
            self.bounds[1][axis][lane] = aabb.max[axis];
        }
    }

    #[inline]
    pub(super) fn push(&mut self, entry: Entry) {
        self.set(self.len as usize, entry);
        self.len += 1;
    }

    /// A bit for each.
    #[inline(always)]
    pub(super) fn used_lanes(&self) -> u64 {
        (1 << self.len) - 1
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.len as usize).map(|lane| self.entry(lane))
    }

    pub(super) fn total(&self) -> Aabb {
        self.entries().fold(Aabb::EMPTY, |total, entry| total.union(entry.aabb))
    }
}
