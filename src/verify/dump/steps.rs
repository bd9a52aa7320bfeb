//! Finds out from its values alone whether a depth was stored in coarse steps.

/// A finer step, as a share of the values, matters little beside the tolerance, and is hard to tell from an f32's own.
const FINEST_STEP: f64 = 4e-6;
/// The step is first taken from this share of the way through the sorted gaps, which leaves out a few stray ones.
const FIRST_GUESS: f64 = 0.05;
/// Only gaps of up to so many steps are judged, since the error of the step grows with them.
const LONGEST_GAP: f64 = 6.5;
/// A gap may be this far from a whole number of steps. One of values with no steps is, a third of the time.
const SLACK: f64 = 0.15;
const LEAST_GAPS: usize = 32;
const LEAST_WHOLE_SHARE: f64 = 0.98;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::verify) enum Steps {
    Even(f64),
    /// The values' reciprocals have this step, as when a perspective buffer has been made linear.
    Reciprocal(f64),
}

impl Steps {
    /// `values` are sorted and distinct.
    pub(super) fn of(values: &[f64]) -> Option<Self> {
        let reciprocals = || Vec::from_iter(values.iter().rev().map(|value| value.recip()));
        step_of(values).map(Self::Even).or_else(|| step_of(&reciprocals()).map(Self::Reciprocal))
    }

    /// The length of the step at a value.
    pub fn at(self, value: f64) -> f64 {
        match self {
            Self::Even(step) => step,
            Self::Reciprocal(step) => step * value * value,
        }
    }
}

fn step_of(values: &[f64]) -> Option<f64> {
    let mut gaps = Vec::from_iter(values.windows(2).map(|pair| (pair[1] - pair[0]).abs()));
    gaps.sort_unstable_by(f64::total_cmp);
    let guess = *gaps.get((FIRST_GUESS * gaps.len() as f64) as usize)?;
    let single = Vec::from_iter(gaps.iter().filter(|&&gap| (gap / guess).round() == 1.0));
    let step = single.iter().copied().sum::<f64>() / single.len() as f64;

    let short = Vec::from_iter(gaps.iter().map(|gap| gap / step).filter(|&steps| steps < LONGEST_GAP));
    let whole = short.iter().filter(|&&steps| (steps - steps.round().max(1.0)).abs() < SLACK).count();
    let is_even = whole >= LEAST_GAPS && whole as f64 >= LEAST_WHOLE_SHARE * short.len() as f64;
    (is_even && step > FINEST_STEP * values[values.len() / 2].abs()).then_some(step)
}
