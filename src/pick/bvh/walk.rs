//! The traversal: eight boxes at a time, the nearest child first. It can be taken whole, or a step at a time.

use fearless_simd::Simd;
use glam::{DAffine3, DVec3};

use super::{
    stack::{Sifted, Stack, prefetch},
    tree::{Bvh, Child, Node},
};
use crate::pick::bounds::Aabb;

/// What a walk looks for: all that a ray may hit, or all that is near a point.
pub(crate) trait Sieve {
    /// A distance in the world, in the units of [`Self::sift`]. That keeps their order, so it needs no allowance for rounding.
    fn distance(&self, t: f64) -> f32;

    /// The children that may hold something within `far`. It may name lanes that the node does not use.
    fn sift<S: Simd>(&self, simd: S, node: &Node, far: f32) -> Sifted;
}

/// Is told what a traversal does. It takes closures, so that `()`, which ignores them, costs nothing.
pub(crate) trait Watcher {
    fn enters(&mut self, _node: impl FnOnce() -> Aabb) {}
    fn tests(&mut self, _primitives: impl FnOnce() -> usize) {}
    /// The walk has moved into an object's space, or back to the world's.
    fn space(&mut self, _world_from_object: impl FnOnce() -> DAffine3) {}
    /// The boxes that follow are relative to this point of that space.
    fn pivot(&mut self, _pivot: DVec3) {}
}

impl Watcher for () {}

impl Bvh {
    /// Gives `visit` the number of each leaf that the sieve keeps within `far`. It returns the `far` from then on.
    ///
    /// `leaves` is what the leaves number. It is only prefetched.
    #[inline(always)]
    pub fn walk<S: Simd, T, W: Watcher>(
        &self,
        simd: S,
        sieve: &impl Sieve,
        far: f64,
        leaves: &[T],
        watcher: &mut W,
        mut visit: impl FnMut(usize, &mut W) -> f64,
    ) {
        let mut far = sieve.distance(far);
        let mut stack = Stack::default();
        let mut next = self.start();
        while let Some(child) = next {
            next = match child {
                Child::Node(node) => {
                    let node = &self.nodes[node];
                    watcher.enters(|| node.total());
                    // The children that wait on the stack arrive from memory while the nearest is searched.
                    let label_of = |lane: usize| {
                        self.prefetch(Child::unpacked(node.children[lane]), leaves);
                        node.children[lane]
                    };
                    stack.advance(node.sifted(simd, sieve, far), far, label_of).map(Child::unpacked)
                }
                Child::Leaf(leaf) => {
                    far = sieve.distance(visit(leaf, watcher));
                    Self::resume(&mut stack, far)
                }
            };
        }
    }

    /// The step of a walk at a node. It gives what to visit next.
    #[inline(always)]
    pub fn open<S: Simd>(
        &self,
        simd: S,
        node: usize,
        sieve: &impl Sieve,
        far: f32,
        stack: &mut Stack,
    ) -> Option<Child> {
        let node = &self.nodes[node];
        stack.advance(node.sifted(simd, sieve, far), far, |lane| node.children[lane]).map(Child::unpacked)
    }

    /// The step of a walk after a leaf.
    #[inline(always)]
    pub fn resume(stack: &mut Stack, far: f32) -> Option<Child> {
        stack.pop_within(far).map(Child::unpacked)
    }

    /// Asks memory for a node, or for one of `leaves`.
    #[inline(always)]
    pub fn prefetch<T>(&self, child: Child, leaves: &[T]) {
        match child {
            Child::Node(node) => prefetch(self.nodes.as_ptr().wrapping_add(node)),
            Child::Leaf(leaf) => prefetch(leaves.as_ptr().wrapping_add(leaf)),
        }
    }
}

impl Node {
    #[inline(always)]
    pub(super) fn sifted<S: Simd>(&self, simd: S, sieve: &impl Sieve, far: f32) -> Sifted {
        let sifted = sieve.sift(simd, self, far);
        Sifted { lanes: sifted.lanes & self.used_lanes(), ..sifted }
    }
}
