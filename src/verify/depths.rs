//! What the numbers in a depth image mean, and how exact they can be.

use super::{
    Claim, DepthKind,
    classify::{DEPTH_ROUNDING, Seen, TOLERANCE},
};
use crate::pick::{Ray, View};

/// A half float's last bit, relative to its first.
const HALF_STEP: f64 = 1.0 / 1024.0;
/// From here on a value stands for nothing. Blender writes 1e10.
const HUGE: f64 = 1e9;

/// A depth image as it was stored, top row first.
pub(crate) struct Depths {
    values: Vec<f64>,
    /// A stored value may be off by `step`, and by `relative` of the power of two below it.
    step: f64,
    relative: f64,
    /// The greatest value that is no marker for background.
    pub(super) greatest: f64,
    /// Whether that may be the renderer's far value: many pixels hold it, and none holds a marker.
    pub(super) may_be_far: bool,
}

/// One way to turn stored values into distances.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// Never `Auto`.
    pub kind: DepthKind,
    pub scale: f64,
    /// Whether the greatest value means "this far or further".
    pub has_far_value: bool,
    /// The view z before which a far value excuses nothing, so that an image cut short cannot pass.
    pub least_far: f64,
    /// Whether linear values may have been worked out from a buffer of 24 bits or of floats near 1.
    pub via_buffer: bool,
}

fn is_marker(value: f64) -> bool {
    !(value > 0.0 && value < HUGE)
}

impl Depths {
    /// `is_whole` and `is_half` say how the values were stored. Many distinct values show that themselves, even
    /// after they were converted to floats.
    pub fn new(mut values: Vec<f64>, is_whole: bool, is_half: bool, claim: &Claim) -> Self {
        let sample = || values.iter().copied().step_by(values.len() / 8192 * 2 + 1);
        // OpenGL's view-space z is negative.
        if sample().filter(|&value| value != -1.0 && !is_marker(-value)).count()
            > sample().filter(|&v| !is_marker(v)).count()
        {
            values.iter_mut().for_each(|value| *value = if *value == -1.0 { 0.0 } else { -*value });
        }
        // Distances along slanted rays exceed the far plane, so a far value need not be the greatest.
        let far = claim.view().map_or(0.0, |view| view.planes()[1]);
        let is_far = |value: &f64| far > 2.0 && !is_whole && (value / far - 1.0).abs() < 1e-4;
        if values.iter().filter(|value| is_far(value)).count() > values.len() / 200 {
            values.iter_mut().filter(|value| is_far(value)).for_each(|value| *value = 0.0);
        }
        let (mut greatest, mut holders, mut has_marker) = (0.0, 0, false);
        for &value in &values {
            has_marker |= is_marker(value);
            if value >= greatest && value < HUGE {
                (greatest, holders) = (value, if value == greatest { holders + 1 } else { 1 });
            }
        }
        let sample = values.iter().copied().step_by(values.len() / 8192 * 2 + 1);
        let mut distinct: Vec<f64> = sample.filter(|&value| !is_marker(value) && value < greatest).collect();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        let all = |test: &dyn Fn(f64) -> bool| distinct.len() >= 32 && distinct.iter().all(|&value| test(value));
        let on_grid =
            |count: f64| all(&|value| ((value * count).round() - value * count).abs() <= value * count * 1.2e-7);
        let grids = [(1.0, 1.0), (1000.0, 1e-3), (65535.0, 1.0 / 65535.0), (33_554_432.0, DEPTH_ROUNDING)];
        let step = if is_whole {
            1.0
        } else {
            grids.into_iter().find(|&(count, _)| on_grid(count)).map_or(0.0, |grid| grid.1)
        };
        let is_half =
            is_half || all(&|value| value.to_bits().trailing_zeros() >= 42) && (step < 1.0 || greatest > 2048.0);
        // Half floats have a fixed step below 2^-14.
        let (step, relative) = if is_half { (step.max(0.5_f64.powi(24)), HALF_STEP) } else { (step, 0.0) };
        Self { step, relative, greatest, may_be_far: !has_marker && holders > values.len() / 2000, values }
    }

    /// A pixel's value, unless it marks background.
    pub(super) fn value(&self, index: usize) -> Option<f64> {
        Some(self.values[index]).filter(|&value| !is_marker(value))
    }

    /// The same, unless it may be the far value.
    pub(super) fn surface(&self, index: usize) -> Option<f64> {
        self.value(index).filter(|&value| value < self.greatest || !self.may_be_far)
    }

    /// Whether all pixels are alike, which fits too many stories to tell any.
    pub(super) fn is_uniform(&self) -> bool {
        (1..self.len()).all(|index| self.value(index) == self.value(0))
    }

    pub(super) fn len(&self) -> usize {
        self.values.len()
    }

    /// What takes a buffer's stored values to the range from 0 to 1, if anything does.
    pub(super) fn buffer_scale(&self) -> Option<f64> {
        let ranges = if self.step == 1.0 { &[65535.0, 16_777_215.0][..] } else { &[1.0] };
        let highest =
            |range: f64| self.greatest <= range || self.may_be_far && self.greatest > 2.0 * range && range == 1.0;
        ranges.iter().find(|&&range| highest(range)).map(|range| range.recip())
    }

    pub(super) fn seen(&self, reading: &Reading, view: &View, index: usize, ray: &Ray) -> Seen {
        let stored = self.values[index];
        let is_buffer = reading.kind.is_buffer();
        if is_marker(stored) && !(stored == 0.0 && reading.kind == DepthKind::Reversed) {
            return Seen {
                t: f64::INFINITY,
                range: [ray.far * (1.0 - TOLERANCE), f64::INFINITY],
                beyond: f64::NAN,
                object: None,
            };
        }
        let (value, mut slack) = (
            stored * reading.scale,
            (self.step + self.relative * f64::from_bits(stored.next_down().max(0.0).to_bits() >> 52 << 52))
                * reading.scale,
        );
        if reading.kind == DepthKind::Buffer || is_buffer && !view.is_perspective() {
            slack += DEPTH_ROUNDING;
        }
        let [t, a, b] = match reading.kind {
            DepthKind::Buffer => {
                [value, value - slack, value + slack].map(|depth| from_reversed(view, ray, 1.0 - depth))
            }
            DepthKind::Reversed => [value, value + slack, value - slack].map(|depth| from_reversed(view, ray, depth)),
            DepthKind::ViewZ => {
                let stretch = ray.direction.dot(view.forward()).recip();
                [value, value - slack, value + slack].map(|z| z * stretch)
            }
            _ => [value, value - slack, value + slack],
        };
        let rounding = match (view.is_perspective(), ray.far.is_finite()) {
            _ if is_buffer => 0.0,
            // One rounding to 24 bits and one to f32, where a step of depth is t² / near long.
            (true, _) if reading.via_buffer => DEPTH_ROUNDING / 4.0 * t * t / ray.near,
            (false, true) => DEPTH_ROUNDING * (ray.far - ray.near),
            _ => 0.0,
        };
        let range = [a * (1.0 - TOLERANCE * a.signum()) - rounding, b * (1.0 + TOLERANCE * b.signum()) + rounding];
        if t >= ray.far * (1.0 - 1e-6) || reading.has_far_value && stored == self.greatest && !is_buffer {
            // A far value that is view z everywhere is nearer than the far plane along any slanted ray.
            let least = if is_buffer { 0.0 } else { reading.least_far / ray.direction.dot(view.forward()) };
            let beyond = range[0].max(least).min(ray.far * (1.0 - TOLERANCE));
            return Seen { t: f64::INFINITY, range, beyond, object: None };
        }
        Seen { t, range, beyond: f64::NAN, object: None }
    }
}

/// The distance at a depth that is 1 at the ray's near plane and 0 at its far one.
fn from_reversed(view: &View, ray: &Ray, depth: f64) -> f64 {
    match view.is_perspective() {
        _ if depth <= 0.0 => f64::INFINITY,
        true => (depth / ray.near + (1.0 - depth) / ray.far).recip(),
        false => depth * ray.near + (1.0 - depth) * ray.far,
    }
}
