//! Walks down one tree or two, nearest branch first, past all that cannot beat the best pair so far.

use super::{
    hull::Hull,
    pair::Pair,
    smooth::Smooth,
    tree::{ROOT, Tree},
};

/// A branch must promise to be nearer by this share. Parallel faces tie everywhere but for the rounding of their
/// vertices, and would otherwise be compared triangle by triangle.
const LEAST_GAIN: f64 = 1e-6;

pub(super) fn between(mut first: Tree, mut second: Tree) -> Option<Pair> {
    let mut best = Best::default();
    best.search_both(&mut first, &mut second, [ROOT; 2]);
    best.pair
}

pub(super) fn from_smooth(smooth: &Smooth, mut tree: Tree) -> Option<Pair> {
    let mut best = Best::default();
    best.search_one(smooth, &mut tree, ROOT);
    best.pair
}

struct Best {
    pair: Option<Pair>,
    /// Only what lies nearer than this matters.
    limit: f64,
}

impl Default for Best {
    fn default() -> Self {
        Self { pair: None, limit: f64::INFINITY }
    }
}

impl Best {
    fn offer(&mut self, pair: Pair) {
        let best = self.pair.map_or(pair, |best| best.or_shorter(pair));
        self.limit = if best.touches() { 0.0 } else { best.length() * (1.0 - LEAST_GAIN) };
        self.pair = Some(best);
    }

    fn search_one(&mut self, smooth: &Smooth, tree: &mut Tree, node: usize) {
        if let Some(triangle) = tree.triangle(node) {
            return self.offer(smooth.nearest_to_triangle(triangle));
        }
        self.descend(tree, node, |hull| smooth.gap(hull), |best, tree, child| best.search_one(smooth, tree, child));
    }

    /// The larger of the two nodes is opened.
    fn search_both(&mut self, first: &mut Tree, second: &mut Tree, [in_first, in_second]: [usize; 2]) {
        first.visit(in_first);
        second.visit(in_second);
        let first_hull = *first.hull(in_first);
        let second_hull = *second.hull(in_second);
        let opens_first = match (first.triangle(in_first), second.triangle(in_second)) {
            (Some(first), Some(second)) => return self.offer(first.nearest_to(second)),
            (None, Some(_)) => true,
            (Some(_), None) => false,
            (None, None) => first_hull.half.length_squared() >= second_hull.half.length_squared(),
        };
        if opens_first {
            let search = |best: &mut Self, first: &mut Tree, child| best.search_both(first, second, [child, in_second]);
            self.descend(first, in_first, |hull| hull.gap(&second_hull), search);
        } else {
            let search = |best: &mut Self, second: &mut Tree, child| best.search_both(first, second, [in_first, child]);
            self.descend(second, in_second, |hull| hull.gap(&first_hull), search);
        }
    }

    /// Calls `search` for each child of a node that `gap` does not rule out, the nearest first.
    fn descend(
        &mut self,
        tree: &mut Tree,
        node: usize,
        gap: impl Fn(&Hull) -> f64,
        mut search: impl FnMut(&mut Self, &mut Tree, usize),
    ) {
        let children = tree.open(node).map(|child| (gap(tree.hull(child)), child));
        let mut near: Vec<_> = children.filter(|&(gap, _)| gap < self.limit).collect();
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (gap, child) in near {
            if gap < self.limit {
                search(self, tree, child);
            }
        }
        tree.close(node);
    }
}
