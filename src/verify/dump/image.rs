//! The stored values of a depth image, and which of them stand for the background.

use super::precision::{NumberType, Precision};
use crate::{
    pick::{Query, View},
    verify::{numbers::is_close, tolerance},
};

/// From here on a value stands for the background. Blender writes 1e10.
const HUGE: f64 = 1e9;
/// Beside zero, renderers write this small number for the background.
const MINUS_ONE: f64 = -1.0;
/// About how many values are looked at to learn their sign and their precision.
const SAMPLE_SIZE: usize = 4096;
/// A far plane nearer than this cannot be told from a buffer's values, which run up to 1.
const LEAST_FAR_PLANE: f64 = 2.0;
/// If more than one pixel in so many holds the far plane's own distance, that marks the background.
const FAR_PLANE_RARITY: usize = 200;
/// If more than one pixel in so many holds the greatest value, that may be a far value that no one stated.
const FAR_VALUE_RARITY: usize = 2000;
/// A far value may come out one or two floats lower in some pixels.
const FAR_VALUE_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;
/// The greatest whole numbers of 16-bit and 24-bit buffers.
const WHOLE_BUFFER_RANGES: [f64; 2] = [65535.0, 16_777_215.0];

/// A depth image, top row first, with depths that grow away from the eye.
pub(crate) struct DepthImage {
    values: Vec<f64>,
    /// Whether each pixel is judged. It is empty if all are.
    mask: Vec<bool>,
    pub(in crate::verify) precision: Precision,
    markers: Markers,
    /// The greatest value that is no marker.
    pub greatest: f64,
    /// Whether that may be the renderer's far value: many pixels hold it, and none holds a marker.
    pub may_have_far_value: bool,
}

/// Which values stand for the background.
#[derive(Clone, Copy)]
struct Markers {
    /// What the file's -1 has become, which is 1 if its values were negated.
    minus_one: f64,
    /// They are, unless the view reaches behind its eye.
    negatives: bool,
}

impl Markers {
    /// In a file whose sign is not yet known.
    const OF_FILE: Self = Self { minus_one: MINUS_ONE, negatives: false };

    fn is_depth(self, value: f64) -> bool {
        value.abs() < HUGE && value != 0.0 && value != self.minus_one && (value > 0.0 || !self.negatives)
    }
}

impl DepthImage {
    /// `view` is that of the stated camera, if its matrices make one. A pixel at which `mask` is false is left out.
    pub fn new(
        mut values: Vec<f64>,
        mask: Vec<bool>,
        number_type: NumberType,
        query: &Query,
        view: Option<&View>,
    ) -> Self {
        let mut judged = values.len();
        for (value, _) in values.iter_mut().zip(&mask).filter(|(_, is_judged)| !**is_judged) {
            *value = f64::NAN;
            judged -= 1;
        }
        let signed_view = view.filter(|view| view.planes()[0] < 0.0);
        let is_negated = match signed_view {
            Some(view) => number_type != NumberType::Whole && opposes_picks(&values, query, view),
            None => is_mostly_negative(&values),
        };
        let sign = if is_negated { -1.0 } else { 1.0 };
        values.iter_mut().for_each(|value| *value *= sign);
        if let Some(view) = view.filter(|_| number_type != NumberType::Whole) {
            mark_far_plane(&mut values, view.planes()[1]);
        }

        let markers = Markers { minus_one: sign * MINUS_ONE, negatives: signed_view.is_none() };
        let greatest = values.iter().copied().filter(|&value| markers.is_depth(value)).fold(0.0, f64::max);
        let nearly_greatest = greatest * (1.0 - FAR_VALUE_ROUNDING)..greatest;
        values.iter_mut().filter(|value| nearly_greatest.contains(value)).for_each(|value| *value = greatest);
        let depths = || values.iter().copied().filter(|&value| markers.is_depth(value));
        let holders = depths().filter(|&value| value == greatest).count();
        let sample = sample_indices(&values).map(|index| values[index]);
        let sample = sample.filter(|&value| markers.is_depth(value) && value < greatest).collect();
        Self {
            precision: Precision::of(sample, number_type, greatest),
            markers,
            greatest,
            may_have_far_value: depths().count() == judged && holders > judged / FAR_VALUE_RARITY,
            values,
            mask,
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_masked(&self, index: usize) -> bool {
        self.mask.get(index) == Some(&false)
    }

    pub fn stored(&self, index: usize) -> f64 {
        self.values[index]
    }

    /// A pixel's value, unless it is a marker for the background.
    pub fn value(&self, index: usize) -> Option<f64> {
        Some(self.values[index]).filter(|&value| self.markers.is_depth(value))
    }

    /// The same, unless it may be the far value.
    pub fn surface_value(&self, index: usize) -> Option<f64> {
        self.value(index).filter(|&value| value < self.greatest || !self.may_have_far_value)
    }

    pub fn is_uniform(&self) -> bool {
        let mut values = (0..self.len()).filter(|&index| !self.is_masked(index)).map(|index| self.value(index));
        values.next().is_none_or(|first| values.all(|value| value == first))
    }

    /// What takes the values to a buffer's range from 0 to 1, if they can be a buffer's.
    pub fn buffer_scale(&self) -> Option<f64> {
        if self.precision.is_whole() {
            return WHOLE_BUFFER_RANGES.into_iter().find(|&range| self.greatest <= range).map(f64::recip);
        }
        let has_other_far_value = self.may_have_far_value && self.greatest > LEAST_FAR_PLANE;
        (self.greatest <= 1.0 || has_other_far_value).then_some(1.0)
    }
}

/// The stride is odd, so that the sample does not fall into the columns of an image of even width.
fn sample_indices(values: &[f64]) -> impl Iterator<Item = usize> + use<> {
    (0..values.len()).step_by((values.len() / SAMPLE_SIZE) | 1)
}

/// OpenGL's view-space z is negative in front of the eye.
fn is_mostly_negative(values: &[f64]) -> bool {
    let depths = sample_indices(values).map(|index| values[index]).filter(|&value| Markers::OF_FILE.is_depth(value));
    depths.map(f64::signum).sum::<f64>() < 0.0
}

/// Where surfaces lie to both sides of the eye, only the picks can tell the sign. A buffer's values have none.
fn opposes_picks(values: &[f64], query: &Query, view: &View) -> bool {
    let sample: Vec<usize> = sample_indices(values).filter(|&index| Markers::OF_FILE.is_depth(values[index])).collect();
    let may_be_buffer = sample.iter().all(|&index| (0.0..=1.0).contains(&values[index]));
    let likeness = |&index: &usize| Some((query.pick(view, view.centre_of(index))?.t * values[index]).signum());
    !may_be_buffer && sample.iter().filter_map(likeness).sum::<f64>() < 0.0
}

/// Makes a marker of the far plane's own distance. It need not be the greatest value, since distances along
/// slanted rays exceed it.
fn mark_far_plane(values: &mut [f64], far: f64) {
    let is_far = |value: f64| far > LEAST_FAR_PLANE && is_close(value, far, tolerance::RELATIVE);
    if values.iter().filter(|&&value| is_far(value)).count() > values.len() / FAR_PLANE_RARITY {
        values.iter_mut().filter(|value| is_far(**value)).for_each(|value| *value = f64::INFINITY);
    }
}
