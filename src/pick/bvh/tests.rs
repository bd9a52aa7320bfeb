//! What must hold of every tree, however it was built or edited.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::Vec3A;

use super::{
    Bvh, Child, DynamicBvh, Item, Leaves, PARALLEL, WIDTH,
    tree::{Entry, LEAF, MAX_DEPTH},
};
use crate::pick::bounds::Aabb;

fn random_box(rng: &mut Rng) -> Aabb {
    let min = Vec3A::from([(); 3].map(|()| 200.0 * rng.f32() - 100.0));
    Aabb { min, max: min + 30.0 * rng.f32().powi(20) }
}

/// Checks that each box is just that of its children, and returns the leaves with their boxes, and the depth.
fn checked_leaves(tree: &Bvh) -> (BTreeMap<usize, Aabb>, usize) {
    let (mut leaves, mut depth) = (BTreeMap::new(), 0);
    let mut pending = vec![(0, 1)];
    while let Some((node, level)) = pending.pop() {
        depth = depth.max(level);
        for (child, aabb) in tree.children(node) {
            assert!(aabb.max.max(-aabb.min).max_element() <= tree.reach());
            match child {
                Child::Leaf(leaf) => assert!(leaves.insert(leaf, aabb).is_none(), "leaf {leaf} is there twice"),
                Child::Node(child) => {
                    assert_eq!(tree.children(child).fold(Aabb::EMPTY, |all, (_, aabb)| all.union(aabb)), aabb);
                    pending.push((child, level + 1));
                }
            }
        }
    }
    assert!(depth < MAX_DEPTH);
    (leaves, depth)
}

#[test]
fn a_tree_that_is_built_in_parallel_holds_each_item_once_in_tight_boxes() {
    let rng = &mut Rng::with_seed(1);
    let boxes = Vec::from_iter((0..40 * PARALLEL).map(|_| random_box(rng)));
    let items = Vec::from_iter((0..).zip(&boxes).map(|(number, &aabb)| Item::new(number, aabb)));

    let (tree, _) = Bvh::build(&mut items.clone(), Leaves::Items);
    assert!(checked_leaves(&tree).0.into_iter().eq(boxes.iter().copied().enumerate()));

    let mut sorted = items;
    let (mut tree, groups) = Bvh::build(&mut sorted, Leaves::Groups);
    let mut numbers = Vec::from_iter(groups.iter().flat_map(|group| &sorted[group.clone()]).map(Item::number));
    numbers.sort_unstable();
    assert!(
        numbers.into_iter().eq(0..boxes.len() as u32) && groups.iter().all(|group| (1..=WIDTH).contains(&group.len()))
    );
    let of_group =
        |group: &std::ops::Range<usize>| sorted[group.clone()].iter().map(Item::aabb).reduce(Aabb::union).unwrap();
    assert!(checked_leaves(&tree).0.into_iter().eq(groups.iter().map(of_group).enumerate()));

    let moved = Vec::from_iter(groups.iter().map(|_| random_box(rng)));
    tree.refit(&moved);
    assert!(checked_leaves(&tree).0.into_iter().eq(moved.into_iter().enumerate()));
}

#[test]
fn an_edited_tree_keeps_its_invariants() {
    let rng = &mut Rng::with_seed(2);
    let mut expected = BTreeMap::from_iter((0..300).map(|leaf| (leaf, random_box(rng))));
    let mut items = Vec::from_iter(expected.iter().map(|(&leaf, &aabb)| Item::new(leaf as u32, aabb)));
    let mut tree = DynamicBvh::build(&mut items, 300);
    for round in 0..6_000 {
        // The tree grows, is emptied, and grows again.
        let (leaf, is_emptying) =
            if (2_000..3_000).contains(&round) { (round - 2_000, true) } else { (rng.usize(..1_000), false) };
        assert_eq!(tree.remove(leaf as u32), expected.remove(&leaf).is_some());
        if !is_emptying && rng.f32() < 0.8 {
            expected.insert(leaf, random_box(rng));
            tree.insert(Item::new(leaf as u32, expected[&leaf]));
        }
        if round % 7 == 0 || round == 2_999 {
            let (leaves, depth) = checked_leaves(&tree);
            assert!(leaves == expected && depth <= tree.depth() && (round != 2_999 || leaves.is_empty()));
            let mut pending = vec![0];
            while let Some(node) = pending.pop() {
                for Entry { child, .. } in tree.nodes[node as usize].entries().filter(|entry| entry.child & LEAF == 0) {
                    assert_eq!(tree.nodes[child as usize].parent, node);
                    pending.push(child);
                }
            }
        }
    }
}
