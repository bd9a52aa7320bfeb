//! Mistakes that move the rays across the image: a shift, and a zoom about the principal point.

use glam::{DAffine2, DVec2};

use super::{hypothesis::Hypothesis, sample::Sample};
use crate::{
    pick::View,
    verify::{
        finding::{Detail, Finding},
        numbers::{is_close, rounded},
        tolerance::HALF_SQUARE,
    },
};

/// How many of the sample's wrong and right pixels lead a search. Each step of it casts them all.
const WRONG_PIXELS: usize = 128;
const RIGHT_PIXELS: usize = 112;
/// The image's longer side is this many cells of the grid of shifts that is tried.
const GRID_CELLS: f64 = 48.0;
/// That grid reaches this many cells to each side.
const GRID_REACH: i32 = 6;
/// How many of its best points start a search of their own.
const GRID_STARTS: usize = 3;
/// A coarse search starts with steps of this many cells.
const COARSE_CELLS: f64 = 3.0;
/// A search ends after so many steps, or once they are this short, in pixels.
const MOST_STEPS: usize = 80;
const FINEST_STEP: f64 = HALF_SQUARE / 4.0;
/// A smaller gain in the loss is rounding.
const LEAST_GAIN: f64 = 1e-6;
/// A search gives up if its steps are this short, and a pixel's mean loss is still that of an error of 2%.
const HOPELESS_STEP: f64 = 0.4;
const HOPELESS_LOSS: f64 = 7.5;
/// The loss of two pixels that fall on the wrong side of an outline.
const TWO_OUTLINE_PIXELS: f64 = 24.0;
/// A shift of more pixels than this is no confusion about where a pixel's centre is.
const LARGEST_PIXEL_OFFSET: f64 = 1.25;
/// A shift is stated in twentieths of a pixel.
const STATED_STEPS_PER_PIXEL: f64 = 20.0;
/// The square of the widest usual aspect, and some more.
const LARGEST_ZOOM: f64 = 6.0;
/// Zooms that differ by less than this share are taken for the same.
const ZOOM_ACCURACY: f64 = 5e-3;

/// The image is shifted.
pub(super) fn shifted<'a>(base: &Hypothesis<'a>, sample: &Sample) -> Option<Hypothesis<'a>> {
    let shifted_by = |shift: DVec2| base.warped(DAffine2::from_translation(shift));
    let search = Search::new(sample, &shifted_by);
    let cell = cell_size(&base.view);
    let principal = principal_point(&base.view);

    // A shift has many false minima. On flat faces only the outline tells a small one, which a coarse search
    // steps over, so searches also start at zero and at the best points of a grid.
    let mut grid: Vec<Trial> = square_grid(GRID_REACH).map(|place| search.trial(cell * place)).collect();
    grid.sort_by(|a, b| a.loss.total_cmp(&b.loss));
    let mut results = Vec::from_iter(search.descend(search.trial(DVec2::ZERO), 0.5));
    results.extend(grid.into_iter().take(GRID_STARTS).filter_map(|start| search.descend(start, cell / 2.0)));

    // The renderer may have ignored the principal point, or have measured it from the other side.
    let off_centre = principal - base.view.extent() / 2.0;
    let usual =
        [[0.0, 0.0], [1.0, 1.0], [0.0, 2.0], [2.0, 0.0], [2.0, 2.0]].map(|times| off_centre * DVec2::from(times));
    results.extend(search.descend(search.best_of(usual)?, COARSE_CELLS * cell));
    let best = least_loss(results)?;

    // Of shifts that fit alike, whole and half pixels are the likely ones.
    let in_halves = search.trial((2.0 * best.at).round() / 2.0);
    let is_as_good = in_halves.at != DVec2::ZERO && in_halves.loss <= best.loss + TWO_OUTLINE_PIXELS;
    let shift = if is_as_good { in_halves.at } else { best.at };
    Some(shifted_by(shift).supposing(shift_finding(shift, principal)))
}

/// The image is stretched about its principal point.
pub(super) fn zoomed<'a>(base: &Hypothesis<'a>, sample: &Sample) -> Option<Hypothesis<'a>> {
    let half_extent = base.view.extent() / 2.0;
    let principal = principal_point(&base.view);
    // A zoom is searched as its logarithm times half the size, which is about how far the border moves.
    let factors_at = |at: DVec2| (at / half_extent).exp();
    let zoomed_by = |at: DVec2| {
        let factors = factors_at(at);
        base.warped(DAffine2::from_scale_angle_translation(factors, 0.0, principal * (1.0 - factors)))
    };
    let search = Search::new(sample, &zoomed_by);

    // The usual mistakes stretch each axis by a power of the aspect.
    let powers = [[0, 0], [1, 1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1], [2, 0], [-2, 0]];
    let log_aspect = (half_extent.x / half_extent.y).ln();
    let usual = powers.map(|[x, y]| DVec2::new(x.into(), y.into()) * log_aspect * half_extent);
    let best = search.descend(search.best_of(usual)?, COARSE_CELLS * cell_size(&base.view))?;

    let factors = factors_at(best.at);
    let is_plausible = factors.max(factors.recip()).max_element() <= LARGEST_ZOOM;
    is_plausible.then(|| zoomed_by(best.at).supposing(zoom_finding(&base.view, factors)))
}

/// A search over hypotheses that have two numbers, both in pixels.
struct Search<'s, 'a> {
    pixels: Vec<usize>,
    hypothesis_at: &'s dyn Fn(DVec2) -> Hypothesis<'a>,
}

#[derive(Clone, Copy)]
struct Trial {
    at: DVec2,
    loss: f64,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(sample: &Sample, hypothesis_at: &'s dyn Fn(DVec2) -> Hypothesis<'a>) -> Self {
        let pixels = sample.wrong.iter().take(WRONG_PIXELS).chain(sample.right.iter().take(RIGHT_PIXELS));
        Self { pixels: pixels.map(|pixel| pixel.index).collect(), hypothesis_at }
    }

    fn trial(&self, at: DVec2) -> Trial {
        Trial { at, loss: (self.hypothesis_at)(at).loss(&self.pixels) }
    }

    fn best_of(&self, points: impl IntoIterator<Item = DVec2>) -> Option<Trial> {
        least_loss(points.into_iter().map(|at| self.trial(at)))
    }

    /// A compass search: it moves to the best of eight neighbours, and halves its step where none is better. It
    /// finds nothing if it ends within what a rasteriser may do anyway.
    fn descend(&self, mut best: Trial, mut step: f64) -> Option<Trial> {
        for _ in 0..MOST_STEPS {
            let ways = square_grid(1).filter(|&way| way != DVec2::ZERO);
            let neighbour = self.best_of(ways.map(|way| best.at + step * way))?;
            if neighbour.loss < best.loss - LEAST_GAIN {
                best = neighbour;
            } else {
                step /= 2.0;
            }
            if step < HOPELESS_STEP && best.loss > HOPELESS_LOSS * self.pixels.len() as f64 {
                return None;
            }
            if step < FINEST_STEP {
                break;
            }
        }
        (best.at.abs().max_element() > HALF_SQUARE).then_some(best)
    }
}

fn least_loss(trials: impl IntoIterator<Item = Trial>) -> Option<Trial> {
    trials.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss))
}

/// The points with whole coordinates up to `reach`, row by row.
fn square_grid(reach: i32) -> impl Iterator<Item = DVec2> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| DVec2::new(x.into(), y.into())))
}

fn cell_size(view: &View) -> f64 {
    view.extent().max_element() / GRID_CELLS
}

fn principal_point(view: &View) -> DVec2 {
    view.pixel_of(view.clip(view.eye() + view.forward()))
}

fn shift_finding(shift: DVec2, principal: DVec2) -> Finding {
    // Adding zero turns -0 into 0.
    let stated = |pixels: DVec2| ((pixels * STATED_STEPS_PER_PIXEL).round() / STATED_STEPS_PER_PIXEL + 0.0).to_array();
    let [x, y] = stated(shift);
    let finding = if shift.abs().max_element() <= LARGEST_PIXEL_OFFSET {
        let message = format!(
            "Each depth was taken ({x}, {y}) pixels from its pixel's centre: sample at (x + 0.5, y + 0.5), with no \
             jitter or multisampling."
        );
        Finding::new("pixel-offset", message)
    } else {
        let [camera_x, camera_y] = stated(principal);
        let [image_x, image_y] = stated(principal - shift);
        let message = format!(
            "The image's principal point is at ({image_x}, {image_y}), but the camera's is at ({camera_x}, {camera_y}): \
             give both the same cx and cy, measured from the top left."
        );
        Finding::new("principal-point", message).with("principal_point", Detail::Pair([image_x, image_y]))
    };
    finding.with("offset", Detail::Pair([x, y]))
}

/// `factors` is how much wider and higher the renderer's view is than the camera's.
fn zoom_finding(view: &View, factors: DVec2) -> Finding {
    let short = |value: f64| rounded(value, 4);
    let aspect = view.extent().x / view.extent().y;
    let stated = short(vertical_degrees(view, 1.0));
    let drawn = short(vertical_degrees(view, factors.y));
    let message = if !is_close(factors.x, factors.y, ZOOM_ACCURACY) {
        let stated_aspect = (view.clip_from_view.y_axis.y / view.clip_from_view.x_axis.x).abs();
        format!(
            "The image was drawn with an aspect of {}, but the camera's is {}: build both from its width over its height, {}.",
            short(stated_aspect * factors.x / factors.y),
            short(stated_aspect),
            short(aspect),
        )
    } else if !view.is_perspective() {
        format!("The image shows {} times the camera's height: give both the same.", short(factors.y))
    } else if is_close(factors.y, aspect, ZOOM_ACCURACY) || is_close(factors.y, aspect.recip(), ZOOM_ACCURACY) {
        format!(
            "A horizontal field of view was taken for a vertical one: the image spans {drawn} degrees vertically, \
             not {stated}. Convert it by the aspect."
        )
    } else {
        format!("The image spans {drawn} degrees vertically, not {stated}: give both the same field of view.")
    };
    Finding::new("field-of-view", message).with("zoom", Detail::Pair(factors.to_array().map(short)))
}

/// The vertical field of view, once the view is made `factor` times as high.
fn vertical_degrees(view: &View, factor: f64) -> f64 {
    let [top, bottom] = [0.0, 1.0].map(|y| view.ray_through(view.extent() * DVec2::new(0.5, y)).direction);
    let half_height = (top.angle_between(bottom) / 2.0).tan() * factor;
    2.0 * half_height.atan().to_degrees()
}
