//! How small an error the check could have seen, measured by giving the rule wrong distances.

use rayon::prelude::*;

use super::{
    class::Class,
    drawn::{Drawn, Surface},
    numbers::{median, scattered_among},
    optics::Optics,
    rule::Pixel,
};
use crate::pick::{PickImage, Query, Ray};

/// The median of this many pixels lies, nineteen times in twenty, in the middle quarter of them all.
const PIXELS: usize = 64;
/// The errors that are searched: from one f32 step to the whole distance.
const LEAST_ERROR: f64 = f32::EPSILON as f64;
const GREATEST_ERROR: f64 = 1.0;
/// Halving that range of logarithms so often leaves the result within 2%.
const HALVINGS: usize = 10;

/// The smallest relative error of distance that would be a mismatch at a typical pixel, whatever its sign. There is
/// none if no pixel has a surface both in the picks and in the picture, whose distances are `distances`. It is
/// infinite if no error was caught.
pub(super) fn resolution(
    query: &Query,
    optics: &Optics,
    picks: &PickImage,
    distances: &[f64],
    drawn_at: impl Fn(usize, &Ray) -> Drawn + Sync,
) -> Option<f64> {
    let has_both = |&index: &usize| picks.distances[index].is_finite() && distances[index].is_finite();
    let candidates: Vec<usize> = (0..distances.len()).filter(has_both).collect();
    let sample = scattered_among(&candidates, PIXELS);

    let resolution_at = |index: usize| {
        let Drawn::Surface(drawn) = drawn_at(index, &optics.ray(index)) else { return None };
        let object = drawn.object.and(picks.object_at(index));
        let mut pixel = Pixel::new(query, &optics.view, optics.pixel(index));
        let mut is_mismatch = |error: f64| {
            let distance = picks.distances[index] * (1.0 + error);
            let wrong = Surface { distance, range: drawn.range.scaled(distance / drawn.distance), object, ..drawn };
            pixel.classify(Drawn::Surface(wrong)) == Class::Mismatch
        };
        Some(least_error(|error| is_mismatch(error) && is_mismatch(-error)))
    };
    median(sample.into_par_iter().filter_map(resolution_at).collect::<Vec<f64>>())
        .map(|error| if error < GREATEST_ERROR { error } else { f64::INFINITY })
}

fn least_error(mut is_caught: impl FnMut(f64) -> bool) -> f64 {
    let mut missed = LEAST_ERROR;
    let mut caught = GREATEST_ERROR;
    for _ in 0..HALVINGS {
        let middle = (missed * caught).sqrt();
        if is_caught(middle) {
            caught = middle;
        } else {
            missed = middle;
        }
    }
    caught
}
