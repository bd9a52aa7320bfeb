//! The errors of a picture in a few numbers.

use super::{comparison::Comparison, numbers::quantile};

/// Of (drawn - picked) / picked, over the pixels where both see a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DepthError {
    median: f64,
    p95: f64,
    max: f64,
    bias: f64,
}

impl DepthError {
    pub(crate) fn of(comparison: &Comparison) -> Option<Self> {
        Self::of_errors((0..comparison.drawn.len()).filter_map(|index| comparison.signed_error(index)).collect())
    }

    pub(super) fn of_errors(mut errors: Vec<f64>) -> Option<Self> {
        let bias = quantile(&mut errors, 0.5)?;
        errors.iter_mut().for_each(|error| *error = error.abs());
        let max = errors.iter().copied().fold(0.0, f64::max);
        Some(Self { median: quantile(&mut errors, 0.5)?, p95: quantile(&mut errors, 0.95)?, max, bias })
    }

    /// The median of the errors' sizes.
    pub fn median(&self) -> f64 {
        self.median
    }

    /// The size that 95 in 100 errors stay below.
    pub fn p95(&self) -> f64 {
        self.p95
    }

    /// The greatest size.
    pub fn max(&self) -> f64 {
        self.max
    }

    /// The median with its sign, which is positive if the image reads too far.
    pub fn bias(&self) -> f64 {
        self.bias
    }
}
