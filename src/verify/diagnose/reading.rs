//! The choice of how to read a depth image for the comparison itself.

use super::{conventions, hypothesis::Hypothesis};
use crate::{
    pick::PickImage,
    verify::{
        comparison::pick_at,
        dump::{DepthKind, Encoding, StatedDump, Steps, buffer_rounding},
        finding::{Detail, Finding},
        interval::Interval,
        numbers::{median, rounded, scattered, scattered_among},
        tolerance,
    },
};

/// How many pixels are searched for surfaces, and for the greatest value.
const SURVEY_SIZE: usize = 1 << 15;
/// How many of the surfaces decide the kind.
const DECIDING_PIXELS: usize = 512;
/// If this share of the pixels with the greatest value have a surface there, the value is a wall's.
const WALL_SHARE: f64 = 0.25;

/// The worst rounding is granted this many times the typical one. A face that is square to the view has one value, and
/// that lies so close to a step of the buffer only a few times in a hundred.
const WORST_OVER_TYPICAL: f64 = 64.0;

/// Rounding to steps leaves errors that spread over a whole step. They must spread over this share of one.
const LEAST_SPREAD_IN_STEPS: f64 = 0.25;

/// The image as stated, read as the stated kind or else as the one that fits best. Also returns its picks.
/// A sensor's scale is never quite right, and that must not decide its kind.
pub(in crate::verify) fn best_reading<'a>(
    dump: &'a StatedDump<'a>,
    is_sensor: bool,
) -> Option<(Hypothesis<'a>, PickImage)> {
    let stated = Hypothesis::of_camera(dump, dump.stated.camera.clone())?;
    let picks = stated.optics.picks(&stated.query);
    let pixels = deciding_pixels(dump);
    let is_allowed = |reading: &Hypothesis| match dump.stated.kind {
        DepthKind::Auto => reading.is_readable() && !reading.encoding.kind.is_logarithmic(),
        stated => reading.encoding.kind == stated,
    };
    // An image that is upside down would otherwise be read as whatever kind happens to fit it least badly.
    let cameras = [stated.clone()].into_iter().chain(conventions::upside_down(&stated));
    let loss = |reading: &Hypothesis| match is_sensor && !reading.encoding.kind.is_buffer() {
        true => rescaled(reading, &pixels).loss(&pixels),
        false => reading.loss(&pixels),
    };
    let readings = cameras.flat_map(|camera| camera.readings()).filter(is_allowed);
    let (_, best) = readings.map(|reading| (loss(&reading), reading)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((with_shown_allowances(Hypothesis { encoding: best.encoding, ..stated }, &picks), picks))
}

fn rescaled<'a>(reading: &Hypothesis<'a>, pixels: &[usize]) -> Hypothesis<'a> {
    let ratio = |&index: &usize| {
        let observed = reading.observe(index);
        Some(observed.hit?.t / observed.drawn.distance())
    };
    let mut rescaled = reading.clone();
    rescaled.encoding.scale *= median(pixels.iter().filter_map(ratio)).unwrap_or(1.0);
    rescaled
}

fn deciding_pixels(dump: &StatedDump) -> Vec<usize> {
    let surfaces = scattered(dump.image.len(), SURVEY_SIZE).filter(|&index| dump.image.surface_value(index).is_some());
    scattered_among(&Vec::from_iter(surfaces), DECIDING_PIXELS)
}

/// Takes back each allowance that the image shows no need of.
pub(in crate::verify) fn with_shown_allowances<'a>(mut reading: Hypothesis<'a>, picks: &PickImage) -> Hypothesis<'a> {
    let pixels = deciding_pixels(reading.dump);
    reading.encoding.has_steps = shows_steps(&reading, &pixels);
    reading.encoding.buffer_share = shown_buffer_share(&reading, &pixels);
    reading.encoding.has_far_value = reading.encoding.has_far_value && greatest_is_far_value(&reading, picks);
    reading
}

/// An exact ramp has evenly spaced values too. Its errors are all alike, which those of rounding are not.
fn shows_steps(reading: &Hypothesis, pixels: &[usize]) -> bool {
    let Hypothesis { encoding, dump, optics, .. } = reading;
    let Some(steps) = dump.image.precision.steps else { return false };
    let error_in_steps = |&index: &usize| {
        let observed = reading.observe(index);
        let stored = dump.image.stored(index);
        let [own, next] = [stored, stored + steps.at(stored)]
            .map(|value| encoding.distance(&optics.view, &observed.ray, value * encoding.scale));
        Some((observed.hit?.t - own) / (next - own)).filter(|error| error.abs() <= 1.0)
    };
    let errors = Interval::of(pixels.iter().filter_map(error_in_steps));
    errors.far - errors.near >= LEAST_SPREAD_IN_STEPS
}

/// There is one if the values are stored so coarsely that a typical one is granted more than a renderer's rounding.
pub(in crate::verify) fn quantisation_note(reading: &Hypothesis) -> Option<Finding> {
    let Hypothesis { encoding, dump, optics, .. } = reading;
    let pixels = deciding_pixels(dump);
    let relative_step = |&index: &usize| {
        let stored = dump.image.stored(index);
        let distance = |value: f64| encoding.distance(&optics.view, &optics.ray(index), value * encoding.scale);
        (distance(stored + encoding.error_of(dump.image, stored)) / distance(stored) - 1.0).abs()
    };
    let share = median(pixels.iter().map(relative_step)).filter(|&share| share > tolerance::RELATIVE / 2.0)?;
    let step = rounded(median(pixels.iter().map(|&index| encoding.error_of(dump.image, dump.image.stored(index))))?, 3);
    let steps = match dump.image.precision.steps {
        Some(Steps::Reciprocal(_)) if encoding.has_steps => {
            "steps that grow with the square of the depth, as a buffer's do".into()
        }
        _ => format!("steps of {step}"),
    };
    let message = format!(
        "The values are stored in {steps}. Each is granted one step, which is typically {}% of its distance.",
        rounded(100.0 * share, 2)
    );
    Some(Finding::new("quantisation", message).with("step", Detail::Number(step)))
}

/// Values that are typically far more exact than a buffer could leave them did not come from it, and are not granted
/// its rounding. So distant planes excuse nothing in an exact image.
fn shown_buffer_share(reading: &Hypothesis, pixels: &[usize]) -> f64 {
    let share_at = |&index: &usize| {
        let observed = reading.observe(index);
        let distance = observed.hit?.t;
        Some(
            (observed.drawn.distance() - distance).abs()
                / buffer_rounding(&reading.optics.view, &observed.ray, distance),
        )
    };
    let typical_share = median(pixels.iter().filter_map(share_at)).unwrap_or(0.0);
    reading.encoding.buffer_share.min(WORST_OVER_TYPICAL * typical_share)
}

/// The greatest value is a far value if some of its pixels pick nothing, and no wall stands there.
fn greatest_is_far_value(reading: &Hypothesis, picks: &PickImage) -> bool {
    let image = reading.dump.image;
    let holders = scattered(image.len(), SURVEY_SIZE).filter(|&index| image.value(index) == Some(image.greatest));
    let holders: Vec<usize> = holders.collect();
    let as_surface = Encoding { has_far_value: false, ..reading.encoding };
    let is_wall = |index: usize| {
        let pick = pick_at(picks, index);
        pick.is_some() && as_surface.read(image, &reading.optics.view, index, &reading.optics.ray(index)).is(pick)
    };
    let walls = holders.iter().filter(|&&index| is_wall(index)).count();
    holders.iter().any(|&index| picks.object_at(index).is_none()) && (walls as f64) < WALL_SHARE * holders.len() as f64
}
