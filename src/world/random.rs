//! Seeded random numbers.

use glam::DVec3;

/// SplitMix64, with its published constants. It is written out so that a seed gives the same scene in every release.
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next_bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    pub fn within(&mut self, low: f64, high: f64) -> f64 {
        let top_bits = self.next_bits() >> (u64::BITS - f64::MANTISSA_DIGITS);
        let share = top_bits as f64 / (1_u64 << f64::MANTISSA_DIGITS) as f64;
        low + (high - low) * share
    }

    pub fn vector(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::new(self.within(low, high), self.within(low, high), self.within(low, high))
    }
}
