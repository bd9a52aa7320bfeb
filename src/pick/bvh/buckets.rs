//! Gathers millions of small things into buckets, so that a tree over them takes little memory.

use glam::Vec3;

use super::build::PARALLEL;

/// The numbers of the things with these middles, in an order in which each run of `size` lies together.
pub(crate) fn in_buckets(middles: impl Iterator<Item = Vec3>, size: usize) -> Vec<u32> {
    let mut things: Vec<(Vec3, u32)> = middles.zip(0..).collect();
    halve(&mut things, size);
    let mut numbers: Vec<u32> = things.into_iter().map(|(_, number)| number).collect();
    numbers.shrink_to_fit();
    numbers
}

/// Splits at the median of the longest side, as near to it as leaves whole buckets.
fn halve(things: &mut [(Vec3, u32)], size: usize) {
    /// The longest side is judged by about this many things.
    const SAMPLE: usize = 64;
    let count = things.len();
    if count <= size {
        // Memory is read faster in its own order.
        return things.sort_unstable_by_key(|&(_, number)| number);
    }
    let sample = things.iter().step_by(count.div_ceil(SAMPLE)).map(|&(middle, _)| middle);
    let extent = sample.clone().fold(Vec3::NEG_INFINITY, Vec3::max) - sample.fold(Vec3::INFINITY, Vec3::min);
    let axis = extent.max_position();
    let half = count.div_ceil(size) / 2 * size;
    things.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = things.split_at_mut(half);
    if count > PARALLEL {
        rayon::join(|| halve(low, size), || halve(high, size));
    } else {
        halve(low, size);
        halve(high, size);
    }
}
