//! A tree that takes edits in place. A box goes where it adds the least area. If that node is full, the box is
//! paired with a neighbour one level down, which disturbs nothing above. Where the tree may not grow deeper, the
//! node splits as in an R-tree and hands one half up.

use std::ops::Deref;

use arrayvec::ArrayVec;

use super::{
    build::{Item, Leaves},
    lanes::WIDTH,
    tree::{Bvh, Entry, LEAF, MAX_DEPTH, NONE, Node},
};
use crate::pick::bounds::Aabb;

/// A node that splits leaves at least this many children in each half, so that nodes stay well filled.
const LEAST_HALF: usize = 3;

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

    #[cfg(test)]
    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub fn is_too_deep(&self) -> bool {
        self.depth >= MAX_DEPTH
    }

    pub fn insert(&mut self, item: Item) {
        let leaf = item.number();
        let new = item.entry();
        if self.holders.len() <= leaf as usize {
            self.holders.resize(leaf as usize + 1, NONE);
        }
        if self.nodes.is_empty() {
            self.tree.nodes.push(Node::EMPTY);
            self.depth = 1;
        }
        let mut number = 0;
        let mut level = 1;
        loop {
            let node = &self.nodes[number as usize];
            let must_pair = node.len as usize == WIDTH && level < self.depth;
            match least_grown(node, new.aabb) {
                // A box larger than a child would bloat it, and so stays beside it.
                Some(old) if old.child & LEAF == 0 && old.aabb.area() >= new.aabb.area() => number = old.child,
                Some(old) if old.child & LEAF != 0 && must_pair => break self.pair(number, old, new),
                _ => break self.place(number, new),
            }
            level += 1;
        }
        self.tree.measure();
    }

    /// Returns whether the leaf was in the tree.
    pub fn remove(&mut self, leaf: u32) -> bool {
        let Some(&holder) = self.holders.get(leaf as usize).filter(|&&holder| holder != NONE) else { return false };
        self.holders[leaf as usize] = NONE;
        let lane = self.lane_of(holder, LEAF | leaf);
        let node = &mut self.tree.nodes[holder as usize];
        node.len -= 1;
        node.set(lane, node.entry(node.len as usize));
        if node.len == 1 && holder != 0 {
            // The only child that is left takes its node's place.
            let parent = node.parent;
            let only = node.entry(0);
            let lane = self.lane_of(parent, holder);
            self.tree.nodes[parent as usize].set(lane, only);
            self.adopt(parent, only.child);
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
        let lane = self.lane_of(number, old.child);
        let both = self.allocate();
        let entry = self.fill(both, &[old, new]);
        self.tree.nodes[number as usize].set(lane, entry);
        self.adopt(number, both);
        self.refit(number);
    }

    /// Adds a child to a node, and splits that if it is full.
    fn place(&mut self, number: u32, new: Entry) {
        let node = &mut self.tree.nodes[number as usize];
        if (node.len as usize) < WIDTH {
            node.push(new);
            self.adopt(number, new.child);
            return self.refit(number);
        }
        let parent = node.parent;
        let mut entries: ArrayVec<_, { WIDTH + 1 }> = node.entries().chain([new]).collect();
        let (first, second) = halve(&mut entries);
        let other = self.allocate();
        let other = self.fill(other, second);
        if number == 0 {
            let moved = self.allocate();
            let moved = self.fill(moved, first);
            self.fill(0, &[moved, other]);
            self.depth += 1;
        } else {
            let lane = self.lane_of(parent, number);
            let kept = self.fill(number, first);
            self.tree.nodes[parent as usize].set(lane, kept);
            self.place(parent, other);
        }
    }

    fn allocate(&mut self) -> u32 {
        self.unused.pop().unwrap_or_else(|| {
            self.tree.nodes.push(Node::EMPTY);
            self.nodes.len() as u32 - 1
        })
    }

    /// Replaces a node's children, and returns it as a child.
    fn fill(&mut self, number: u32, entries: &[Entry]) -> Entry {
        self.tree.nodes[number as usize].len = 0;
        for &entry in entries {
            self.tree.nodes[number as usize].push(entry);
            self.adopt(number, entry.child);
        }
        Entry::boxed(number, self.nodes[number as usize].total())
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
            let parent = node.parent;
            let aabb = node.total();
            let lane = self.lane_of(parent, number);
            let above = &mut self.tree.nodes[parent as usize];
            if above.entry(lane).aabb == aabb {
                break;
            }
            above.set(lane, Entry::boxed(number, aabb));
            number = parent;
        }
    }

    fn lane_of(&self, parent: u32, child: u32) -> usize {
        let children = &self.nodes[parent as usize].children;
        children.iter().position(|&other| other == child).expect("a node's parent lists it")
    }
}

/// The child whose area would grow least by taking in `new`, and of equals the smallest.
fn least_grown(node: &Node, new: Aabb) -> Option<Entry> {
    let growth_and_area = |Entry { aabb: own, .. }: &Entry| (own.union(new).area() - own.area(), own.area());
    let rated = node.entries().map(|entry| (growth_and_area(&entry), entry));
    rated.reduce(|best, next| if next.0 < best.0 { next } else { best }).map(|(_, entry)| entry)
}

/// The cheapest split along any axis that leaves each half enough entries.
fn halve(entries: &mut [Entry]) -> (&[Entry], &[Entry]) {
    let sort = |entries: &mut [Entry], axis: usize| {
        entries.sort_unstable_by(|a, b| a.aabb.key()[axis].total_cmp(&b.aabb.key()[axis]));
    };
    let cost_of =
        |half: &[Entry]| half.iter().fold(Aabb::EMPTY, |all, entry| all.union(entry.aabb)).area() * half.len() as f64;
    let mut least_cost = f64::INFINITY;
    let mut best_axis = 0;
    let mut best_middle = entries.len() / 2;
    for axis in 0..3 {
        sort(entries, axis);
        for middle in LEAST_HALF..=entries.len() - LEAST_HALF {
            let cost = cost_of(&entries[..middle]) + cost_of(&entries[middle..]);
            if cost < least_cost {
                least_cost = cost;
                best_axis = axis;
                best_middle = middle;
            }
        }
    }
    sort(entries, best_axis);
    entries.split_at(best_middle)
}
