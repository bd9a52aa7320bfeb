//! A scanned or learned map is never exact, so it is judged by statistics.

use super::{
    adjustment::{Adjustment, Base, Group},
    causes::moved_and_turned,
    fit::{Fit, WIDE},
    hypothesis::Hypothesis,
    likeness::Probe,
};
use crate::verify::{class::Class, comparison::Comparison, dump::Statement, numbers::rounded, statistics::DepthError};

/// The bound on the median error, if the user sets none. Depth cameras are specified to about this.
pub(crate) const USUAL_SENSOR_BOUND: f64 = 0.02;
/// A reading is an outlier if it is off by this many times the bound, or lies where the picks see nothing.
const OUTLIER_BOUNDS: f64 = 5.0;
/// Past this share of outliers, the few readings that remain say nothing.
const MOST_OUTLIERS: f64 = 0.5;
/// The median of fewer errors than this says nothing.
const LEAST_READINGS: usize = 64;
const FIT_PIXELS: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) struct SensorReport {
    pub bound: f64,
    /// There is none if too few pixels have both a reading and a pick.
    pub median_error: Option<f64>,
    /// The share of the pixels with a pick that have no reading.
    pub holes: f64,
    /// The share of the readings that are outliers.
    pub outliers: f64,
    pub fitted: Option<FittedSensor>,
}

/// The pose and the scale with which the map fits best.
#[derive(Clone, Debug)]
pub(crate) struct FittedSensor {
    /// What the values are to be multiplied by.
    pub scale: f64,
    /// In the scene's units, and in degrees.
    pub moved: f64,
    pub turned: f64,
    /// The median error that is left.
    pub median_error: f64,
}

impl SensorReport {
    /// `error` is that of `comparison`. Also returns what would have to be stated for the fitted pose and scale.
    pub(in crate::verify) fn of(
        reading: &Hypothesis,
        comparison: &Comparison,
        error: Option<DepthError>,
        bound: f64,
    ) -> (Self, Option<Statement>) {
        let judged = || (0..comparison.classes.len()).filter(|&index| comparison.classes[index] != Class::Masked);
        let has_pick = |index: &usize| comparison.picks.distances[*index].is_finite();
        let has_reading = |index: &usize| comparison.drawn[*index].is_finite();
        let is_outlier =
            |&index: &usize| comparison.signed_error(index).is_none_or(|error| error.abs() > OUTLIER_BOUNDS * bound);
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let picks = || judged().filter(has_pick);
        let readings = || judged().filter(has_reading);
        let (fitted, statement) = fitted(reading).unzip();
        let report = Self {
            bound,
            median_error: error
                .filter(|_| readings().filter(has_pick).count() >= LEAST_READINGS)
                .map(|error| error.median()),
            holes: share(picks().filter(|index| !has_reading(index)).count(), picks().count()),
            outliers: share(readings().filter(is_outlier).count(), readings().count()),
            fitted,
        };
        (report, statement)
    }

    pub fn passed(&self) -> bool {
        self.median_error.is_some_and(|median| median <= self.bound) && self.outliers <= MOST_OUTLIERS
    }

    /// Why it passed or failed.
    pub fn reason(&self) -> String {
        let percent = |share: f64| rounded(100.0 * share, 3);
        match self.median_error {
            None => format!("fewer than {LEAST_READINGS} pixels have both a reading and a pick"),
            Some(median) if median <= self.bound && !self.passed() => {
                format!("{}% of the readings are outliers", percent(self.outliers))
            }
            Some(median) => {
                let side = if self.passed() { "within" } else { "over" };
                format!("the median error of {}% is {side} the bound of {}%", percent(median), percent(self.bound))
            }
        }
    }
}

fn fitted(reading: &Hypothesis) -> Option<(FittedSensor, Statement)> {
    let pixels = Probe::new(reading.dump.image, FIT_PIXELS).surfaces;
    let base = Base::new(reading.clone(), &pixels)?;
    let none = Adjustment::default();
    let (groups, start) = match reading.encoding.kind.is_buffer() {
        true => (&[Group::Pose][..], none),
        false => (&[Group::Scale, Group::Pose][..], base.with_matched_values(none, &pixels)?),
    };
    let adjustment = Fit::at(&base, start, &pixels)?.improved(&base, groups, &pixels, WIDE).adjustment;
    let adjusted = base.adjusted(&adjustment)?;
    let error_at = |&index: &usize| {
        let observed = adjusted.observe(index);
        Some(observed.drawn.distance() / observed.hit?.t - 1.0).filter(|error| error.is_finite())
    };
    let median_error = DepthError::of_errors(pixels.iter().filter_map(error_at).collect())?.median();
    let [moved, turned] = moved_and_turned(&base, &adjustment);
    let scale = rounded(adjustment.number(Group::Scale).exp(), 5);
    Some((FittedSensor { scale, moved, turned, median_error }, adjusted.statement()))
}
