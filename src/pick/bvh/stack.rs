//! The children that a walk has yet to visit, and asking memory for them meanwhile.

use arrayvec::ArrayVec;

use super::{
    lanes::{Bits, WIDTH},
    tree::MAX_DEPTH,
};

/// An entry is a distance's bits above a label, so it sorts by distance.
#[derive(Default)]
pub(crate) struct Stack(ArrayVec<u64, { MAX_DEPTH * WIDTH }>);

/// The children of one node that a walk may need.
pub(crate) struct Sifted {
    /// A bit for each.
    pub lanes: u64,
    /// Nothing in a child is nearer than this. The sign bit is clear.
    pub distances: [f32; WIDTH],
}

impl Stack {
    /// Takes in the children of a node, and gives the label of the nearest. If there is none, it pops one within `far`.
    /// `label_of` is called once for each child, so it may prefetch.
    #[inline(always)]
    pub(super) fn advance(&mut self, sifted: Sifted, far: f32, label_of: impl Fn(usize) -> u32) -> Option<u32> {
        let entry_of = |lane: usize| u64::from(sifted.distances[lane].to_bits()) << 32 | u64::from(label_of(lane));
        let mut lanes = Bits(sifted.lanes);
        let Some(first) = lanes.next() else { return self.pop_within(far) };
        // The nearest stays out of the stack, and the others go in furthest first. No branch depends on a distance.
        let mut nearest = entry_of(first % WIDTH);
        let base = self.0.len();
        for lane in lanes {
            let mut entry = entry_of(lane % WIDTH);
            for stacked in &mut self.0[base..] {
                (*stacked, entry) = (entry.max(*stacked), entry.min(*stacked));
            }
            self.0.push(entry.max(nearest));
            nearest = entry.min(nearest);
        }
        Some(nearest as u32)
    }

    /// The label of the next entry that is no further than `far`.
    #[inline(always)]
    pub(super) fn pop_within(&mut self, far: f32) -> Option<u32> {
        loop {
            let entry = self.0.pop()?;
            if f32::from_bits((entry >> 32) as u32) <= far {
                return Some(entry as u32);
            }
        }
    }
}

/// Asks for every cache line of `*item`, which need not exist.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(item: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        const LINE: usize = 64;
        // SAFETY: every x86-64 CPU has SSE, and a prefetch reads nothing and never faults.
        let ask = |offset: usize| unsafe { _mm_prefetch::<_MM_HINT_T0>(item.cast::<i8>().wrapping_add(offset)) };
        for line in 0..size_of::<T>().div_ceil(LINE) {
            ask(line * LINE);
        }
        if align_of::<T>() < LINE {
            ask(size_of::<T>() - 1);
        }
    }
}
