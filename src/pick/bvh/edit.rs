//! A tree that takes edits in place. A box goes where it adds the least area. If that node is full, the box is
//! paired with a neighbour one level down, which disturbs nothing above. Where the tree may not grow deeper, the
//! node splits as in an R-tree and hands one half up.

use std::ops::Deref;

use arrayvec::ArrayVec;

use super::{Aabb, Bvh, Item, LEAF, Leaves, MAX_DEPTH, NONE, Node, WIDTH};

#[derive(Clone, Default)]
pub(crate) struct DynamicBvh {
    tree: Bvh,
    /// The node that holds each leaf, or `NONE`.
    holders: Vec<u32>,
    unused: Vec<u32>,
    /// No path from the root passes more nodes.
    depth: usize,
}

impl Deref for DynamicBvh {
    type Target = Bvh;

    #[inline(always)]
    fn deref(&self) -> &Bvh {
        &self.tree
    }
}

impl DynamicBvh {
    /// The items' numbers are below `count`.
    pub fn build(items: &mut [Item], count: usize) -> Self {
        let (tree, _) = Bvh::build(items, Leaves::Items);
        let mut built = Self { tree, holders: vec![NONE; count], unused: Vec::new(), depth: 0 };
        // The builder numbers every node after its parent.
        let mut depths = vec![1u8; built.nodes.len()];
        for number in 0..depths.len() {
            let Node { children, len, parent, .. } = built.nodes[number];
            depths[number] += depths.get(parent as usize).copied().unwrap_or(0);
            children[..len as usize].iter().for_each(|&child| built.adopt(number as u32, child));
        }
        built.depth = usize::from(depths.into_iter().max().unwrap_or(0)) + 1;
        built
    }

    pub fn is_too_deep(&self) -> bool {
        self.depth >= MAX_DEPTH
    }

    pub fn insert(&mut self, leaf: u32, aabb: Aabb) {
        if self.holders.len() <= leaf as usize {
            self.holders.resize(leaf as usize + 1, NONE);
        }
        if self.nodes.is_empty() {
            self.tree.nodes.push(Node::EMPTY);
            self.depth = 1;
        }
        let (mut number, mut level) = (0, 1);
        loop {
            let node = &self.nodes[number as usize];
            let growth = |other: Aabb| (other.union(aabb).area() - other.area(), other.area());
            let choices = node.entries().map(|entry| (growth(entry.1), entry));
            match choices.reduce(|a, b| if b.0 < a.0 { b } else { a }) {
                // A box larger than a child would bloat it, and so stays beside it.
                Some(((_, area), (child, _))) if child & LEAF == 0 && area >= aabb.area() => {
                    (number, level) = (child, level + 1)
                }
                Some((_, neighbour)) if neighbour.0 & LEAF != 0 && node.len as usize == WIDTH && level < self.depth => {
                    break self.pair(number, neighbour, (LEAF | leaf, aabb));
                }
                _ => break self.place(number, LEAF | leaf, aabb),
            }
        }
        self.tree.measure();
    }

    /// Returns whether the leaf was in the tree.
    pub fn remove(&mut self, leaf: u32) -> bool {
        let Some(&holder) = self.holders.get(leaf as usize).filter(|&&holder| holder != NONE) else { return false };
        self.holders[leaf as usize] = NONE;
        let (lane, node) = (self.lane_of(holder, LEAF | leaf), &mut self.tree.nodes[holder as usize]);
        node.len -= 1;
        node.set(lane, node.children[node.len as usize], node.aabb(node.len as usize));
        if node.len == 1 && holder != 0 {
            let (parent, child, aabb) = (node.parent, node.children[0], node.aabb(0));
            let lane = self.lane_of(parent, holder);
            self.tree.nodes[parent as usize].set(lane, child, aabb);
            self.adopt(parent, child);
            self.unused.push(holder);
            self.refit(parent);
        } else {
            self.refit(holder);
        }
        self.tree.measure();
        true
    }

    /// Replaces a node's child `old` with a new node that holds it and `new`.
    fn pair(&mut self, number: u32, old: Entry, new: Entry) {
        let (lane, both) = (self.lane_of(number, old.0), self.allocate());
        let aabb = self.fill(both, &[old, new]);
        self.tree.nodes[number as usize].set(lane, both, aabb);
        self.adopt(number, both);
        self.refit(number);
    }

    /// Adds `child` to a node, and splits that if it is full.
    fn place(&mut self, number: u32, child: u32, aabb: Aabb) {
        let node = &mut self.tree.nodes[number as usize];
        if (node.len as usize) < WIDTH {
            node.push(child, aabb);
            self.adopt(number, child);
            return self.refit(number);
        }
        let parent = node.parent;
        let mut entries: ArrayVec<_, { WIDTH + 1 }> = node.entries().chain([(child, aabb)]).collect();
        let (first, second) = halve(&mut entries);
        let other = self.allocate();
        let other_aabb = self.fill(other, second);
        if number == 0 {
            let moved = self.allocate();
            let moved_aabb = self.fill(moved, first);
            self.fill(0, &[(moved, moved_aabb), (other, other_aabb)]);
            self.depth += 1;
        } else {
            let (lane, aabb) = (self.lane_of(parent, number), self.fill(number, first));
            self.tree.nodes[parent as usize].set(lane, number, aabb);
            self.place(parent, other, other_aabb);
        }
    }

    fn allocate(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.tree.nodes.push(Node::EMPTY);
            self.nodes.len() as u32 - 1
        })
    }

    /// Replaces a node's children, and returns its box.
    fn fill(&mut self, number: u32, entries: &[(u32, Aabb)]) -> Aabb {
        self.tree.nodes[number as usize].len = 0;
        for &(child, aabb) in entries {
            self.tree.nodes[number as usize].push(child, aabb);
            self.adopt(number, child);
        }
        self.nodes[number as usize].total()
    }

    fn adopt(&mut self, parent: u32, child: u32) {
        if child & LEAF == 0 {
            self.tree.nodes[child as usize].parent = parent;
        } else {
            self.holders[(child & !LEAF) as usize] = parent;
        }
    }

    /// Corrects the boxes above a node, as far as they change.
    fn refit(&mut self, mut number: u32) {
        while number != 0 {
            let node = &self.nodes[number as usize];
            let (parent, aabb) = (node.parent, node.total());
            let (lane, above) = (self.lane_of(parent, number), &mut self.tree.nodes[parent as usize]);
            if above.aabb(lane) == aabb {
                break;
            }
            above.set(lane, number, aabb);
            number = parent;
        }
    }

    fn lane_of(&self, parent: u32, child: u32) -> usize {
        let children = &self.nodes[parent as usize].children;
        children.iter().position(|&other| other == child).expect("a node's parent lists it")
    }
}

type Entry = (u32, Aabb);

/// The cheapest split along any axis that leaves each half at least three entries.
fn halve(entries: &mut [Entry]) -> (&[Entry], &[Entry]) {
    let sort = |entries: &mut [Entry], axis: usize| {
        entries.sort_unstable_by(|a, b| a.1.key()[axis].total_cmp(&b.1.key()[axis]));
    };
    let cost =
        |half: &[Entry]| half.iter().fold(Aabb::EMPTY, |sum, entry| sum.union(entry.1)).area() * half.len() as f64;
    let mut best = (f64::INFINITY, 0, entries.len() / 2);
    for axis in 0..3 {
        sort(entries, axis);
        for middle in 3..=entries.len() - 3 {
            let cost = cost(&entries[..middle]) + cost(&entries[middle..]);
            if cost < best.0 {
                best = (cost, axis, middle);
            }
        }
    }
    sort(entries, best.1);
    entries.split_at(best.2)
}
