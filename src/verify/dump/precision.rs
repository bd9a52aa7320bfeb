//! How finely the values of a depth image were stored.

use super::steps::Steps;
use crate::verify::tolerance::ROUNDING;

/// A half float's last bit, relative to its first.
const HALF_RELATIVE_STEP: f64 = 1.0 / 1024.0;
/// The step of half floats below 2⁻¹⁴, where it stops shrinking.
const HALF_LEAST_STEP: f64 = 1.0 / (1 << 24) as f64;
/// An f64 that holds a half float leaves so many of its last bits clear.
const HALF_SPARE_BITS: u32 = 42;
/// Up to here half floats hold every whole number, so whole numbers below it are no sign of them.
const HALF_EXACT_LIMIT: f64 = 2048.0;
/// Fewer distinct values than this may lie on a grid by chance.
const LEAST_DISTINCT_VALUES: usize = 32;

/// A grid that values may have been rounded to before they were turned into floats.
struct Grid {
    per_unit: f64,
    /// How far off a value on this grid may be.
    step: f64,
}

/// The coarsest first: whole numbers, millimetres, 16 bits, and 24 bits or floats near 1.
const GRIDS: [Grid; 4] = [
    Grid { per_unit: 1.0, step: 1.0 },
    Grid { per_unit: 1000.0, step: 1e-3 },
    Grid { per_unit: 65535.0, step: 1.0 / 65535.0 },
    Grid { per_unit: (1 << 25) as f64, step: ROUNDING },
];

/// The type of number that a file holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NumberType {
    Whole,
    Half,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::verify) struct Precision {
    /// How far any value may be off.
    step: f64,
    is_half: bool,
    /// Any steps that the values keep to, whatever their format.
    pub steps: Option<Steps>,
}

impl Precision {
    /// Many values show how they were stored, even after they were turned into wider floats. `sample` holds no markers.
    pub fn of(mut sample: Vec<f64>, number_type: NumberType, greatest: f64) -> Self {
        sample.sort_unstable_by(f64::total_cmp);
        sample.dedup();
        let has_enough = sample.len() >= LEAST_DISTINCT_VALUES;
        let grid = GRIDS.iter().find(|grid| has_enough && sample.iter().all(|&value| grid.holds(value)));
        let step = if number_type == NumberType::Whole { 1.0 } else { grid.map_or(0.0, |grid| grid.step) };

        let fits_half = has_enough && sample.iter().all(|value| value.to_bits().trailing_zeros() >= HALF_SPARE_BITS);
        let is_half = number_type == NumberType::Half || fits_half && (step < 1.0 || greatest > HALF_EXACT_LIMIT);
        Self { step: if is_half { step.max(HALF_LEAST_STEP) } else { step }, is_half, steps: Steps::of(&sample) }
    }

    pub fn is_whole(&self) -> bool {
        self.step == 1.0
    }

    /// How far a stored value may be from the one that was meant.
    pub fn error_of(&self, value: f64) -> f64 {
        if self.is_half { self.step + HALF_RELATIVE_STEP * power_of_two_below(value.abs()) } else { self.step }
    }
}

impl Grid {
    /// Whether `value` is a point of the grid, rounded to f32.
    fn holds(&self, value: f64) -> bool {
        let place = value * self.per_unit;
        (place.round() - place).abs() <= place.abs() * f64::from(f32::EPSILON)
    }
}

fn power_of_two_below(value: f64) -> f64 {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    f64::from_bits(value.next_down().max(0.0).to_bits() >> FRACTION_BITS << FRACTION_BITS)
}
