//! The traversal: eight boxes at a time, the nearest child first.

use arrayvec::ArrayVec;
use fearless_simd::{Simd, f32x8, prelude::*};
use glam::{DAffine3, DVec3};

use super::{
    probe::Probe,
    tree::{Bvh, LEAF, MAX_DEPTH, Node, WIDTH},
};
use crate::pick::bounds::Aabb;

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

/// A leaf whose box a probe enters.
pub(crate) struct Leaf<'a> {
    pub number: usize,
    node: &'a Node,
    lane: usize,
}

impl Leaf<'_> {
    /// One of the planes of its box, by the row that [`Probe::rows`] gives.
    #[inline(always)]
    pub fn plane(&self, row: usize) -> f32 {
        self.node.bounds[row][self.lane]
    }
}

/// The positions of the set bits, lowest first.
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (self.0 != 0).then(|| {
            let position = self.0.trailing_zeros() as usize;
            self.0 &= self.0 - 1;
            position
        })
    }
}

impl Bvh {
    /// Gives `visit` each leaf whose box the probe enters before `far`. It returns the `far` from then on.
    ///
    /// `leaves` is what the leaves number. It is only prefetched.
    #[inline(always)]
    pub fn walk<S: Simd, T, W: Watcher>(
        &self,
        simd: S,
        probe: &Probe,
        far: f64,
        leaves: &[T],
        watcher: &mut W,
        mut visit: impl FnMut(Leaf, &mut W) -> f64,
    ) {
        if self.nodes.is_empty() {
            return;
        }
        let slabs = [probe.splat(simd, 0), probe.splat(simd, 1), probe.splat(simd, 2)];
        let rows = [probe.rows(0), probe.rows(1), probe.rows(2)];
        let mut far = probe.distance(far);
        // An entry is a distance's bits above a node's number and a lane, so it sorts by distance.
        let mut stack = ArrayVec::<u64, { MAX_DEPTH * WIDTH }>::new();
        let mut number = 0;
        loop {
            let node = &self.nodes[number];
            watcher.enters(|| node.total());
            let mut span = [f32x8::splat(simd, probe.near), f32x8::splat(simd, far)];
            for axis in 0..3 {
                let [enter, leave] = rows[axis];
                let planes = [
                    f32x8::load_array_ref(simd, &node.bounds[enter]),
                    f32x8::load_array_ref(simd, &node.bounds[leave]),
                ];
                span = slabs[axis].narrow(planes, span);
            }
            let mut lanes = Bits(span[0].simd_le(span[1]).to_bitmask() & ((1 << node.len) - 1));
            let distances = span[0].abs().to_array();
            let entry = |lane: usize| {
                let (lane, child) = (lane % WIDTH, node.children[lane % WIDTH]);
                if child & LEAF == 0 {
                    prefetch(&self.nodes, child)
                } else {
                    prefetch(leaves, child & !LEAF)
                }
                u64::from(distances[lane].to_bits()) << 32 | (number * WIDTH + lane) as u64
            };
            // The nearest child stays out of the stack, and the others go in furthest first.
            let mut next = lanes.next().map(entry);
            if let Some(nearest) = &mut next {
                let base = stack.len();
                for other in lanes.map(entry) {
                    let further = other.max(*nearest);
                    *nearest = other.min(*nearest);
                    let mut place = stack.len();
                    stack.push(further);
                    while place > base && stack[place - 1] < further {
                        stack.swap(place - 1, place);
                        place -= 1;
                    }
                }
            }
            number = loop {
                let entry = match next.take() {
                    Some(entry) => entry,
                    None => match stack.pop() {
                        Some(entry) if f32::from_bits((entry >> 32) as u32) > far => continue,
                        Some(entry) => entry,
                        None => return,
                    },
                };
                let (node, lane) = (&self.nodes[entry as u32 as usize / WIDTH], entry as usize % WIDTH);
                let child = node.children[lane];
                if child & LEAF == 0 {
                    break child as usize;
                }
                far = probe.distance(visit(Leaf { number: (child & !LEAF) as usize, node, lane }, watcher));
            };
        }
    }
}

/// Asks for every cache line of `items[index]`.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
fn prefetch<T>(items: &[T], index: u32) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(64).chain((align_of::<T>() < 64).then(|| size_of::<T>() - 1)) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let address = items.as_ptr().wrapping_add(index as usize).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 CPU has SSE, and a prefetch reads nothing and never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
    }
}
