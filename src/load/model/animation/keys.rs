//! A value that changes with time, as glTF's three interpolations give it.

use std::sync::Arc;

use glam::{DQuat, DVec4};

#[derive(Clone, Copy, PartialEq)]
pub(in crate::load::model) enum Interpolation {
    Step,
    Linear,
    /// Each key has its tangent on the way in, its value, and its tangent on the way out.
    Cubic,
}

pub(in crate::load::model) struct Keys {
    /// There is at least one.
    pub times: Arc<[f64]>,
    pub numbers: Arc<[f64]>,
    /// How many numbers one value has.
    pub width: usize,
    pub interpolation: Interpolation,
}

/// Where a time lies among the keys.
struct Between {
    before: usize,
    after: usize,
    share: f64,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

impl Keys {
    /// Before the first key and after the last, the value holds.
    pub fn value_at(&self, time: f64) -> Vec<f64> {
        let Between { before, after, share } = self.around(time);
        let per_key = self.interpolation.values_per_key();
        let stored = |place: usize| &self.numbers[place * self.width..][..self.width];
        let from = stored(before * per_key + per_key / 2);
        let to = stored(after * per_key + per_key / 2);
        let number = |index: usize| match self.interpolation {
            Interpolation::Step => from[index],
            Interpolation::Linear => from[index] + (to[index] - from[index]) * share,
            Interpolation::Cubic => {
                let duration = self.times[after] - self.times[before];
                let leaving = stored(before * per_key + 2)[index] * duration;
                let arriving = stored(after * per_key)[index] * duration;
                hermite([from[index], leaving], [to[index], arriving], share)
            }
        };
        (0..self.width).map(number).collect()
    }

    /// The same for quaternions. A linear turn goes at an even speed, the short way round.
    pub fn rotation_at(&self, time: f64) -> DQuat {
        let unit = |numbers: &[f64]| DQuat::from_vec4(DVec4::from_slice(numbers).normalize_or(DVec4::W));
        if self.interpolation != Interpolation::Linear {
            return unit(&self.value_at(time));
        }
        let Between { before, after, share } = self.around(time);
        unit(&self.numbers[before * self.width..]).slerp(unit(&self.numbers[after * self.width..]), share)
    }

    fn around(&self, time: f64) -> Between {
        let passed = self.times.partition_point(|&key| key <= time);
        let before = passed.saturating_sub(1);
        let after = passed.min(self.times.len() - 1);
        let duration = self.times[after] - self.times[before];
        Between { before, after, share: if duration > 0.0 { (time - self.times[before]) / duration } else { 0.0 } }
    }
}

/// The cubic between two values, each with its slope.
fn hermite([from, leaving]: [f64; 2], [to, arriving]: [f64; 2], share: f64) -> f64 {
    let rest = 1.0 - share;
    rest * rest * (from * (1.0 + 2.0 * share) + leaving * share)
        + share * share * (to * (1.0 + 2.0 * rest) - arriving * rest)
}
