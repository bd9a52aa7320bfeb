//! A shift or a zoom that only outlines show. On faces that are square to the view it changes no depth, so a fit has no
//! slope to follow.

use glam::DVec2;

use super::{
    adjustment::{Adjustment, Base, Group},
    causes,
    hypothesis::Hypothesis,
    sample::Sample,
};
use crate::verify::tolerance::HALF_SQUARE;

/// How many of the sample's wrong and right pixels lead a search. Each step of it casts them all.
const WRONG_PIXELS: usize = 128;
const RIGHT_PIXELS: usize = 112;
/// Searches start with steps of half a pixel, which a coarse one would step over, and of this share of the height.
const FINE_STEP: f64 = 0.5;
const COARSE_STEP: f64 = 0.1;
/// A search ends after so many steps, or once they are this short, in pixels.
const MOST_STEPS: usize = 60;
const FINEST_STEP: f64 = HALF_SQUARE / 4.0;
/// A smaller gain in the loss is rounding.
const LEAST_GAIN: f64 = 1e-6;
/// The loss of two pixels that fall on the wrong side of an outline.
const TWO_OUTLINE_PIXELS: f64 = 24.0;

/// `group` is the shift or the zoom.
pub(super) fn searched<'a>(hypothesis: &Hypothesis<'a>, group: Group, sample: &Sample) -> Option<Hypothesis<'a>> {
    let pixels = sample.wrong.iter().take(WRONG_PIXELS).chain(sample.right.iter().take(RIGHT_PIXELS));
    let pixels = Vec::from_iter(pixels.map(|pixel| pixel.index));
    // A shift takes the place of any multisampling that was supposed, which may only have been nearer to it.
    let mut camera = hypothesis.camera.clone();
    if group == Group::Shift && hypothesis.dump.stated.camera.sample.is_none() {
        camera.sample = None;
    }
    let search = Search { base: Base::new(hypothesis.through(camera)?, &pixels)?, group, pixels };
    let coarse_step = COARSE_STEP * hypothesis.optics.view.extent().y;
    let best = least_loss([FINE_STEP, coarse_step].map(|step| search.descend(step)))?;

    // Of shifts that fit alike, whole and half pixels are the likely ones.
    let in_halves = search.trial((2.0 * best.at).round() / 2.0);
    let is_as_good =
        group == Group::Shift && in_halves.at != DVec2::ZERO && in_halves.loss <= best.loss + TWO_OUTLINE_PIXELS;
    let at = if is_as_good { in_halves.at } else { best.at };
    // A rasteriser may do as much as a smaller change anyway.
    causes::named(&search.base, &[group], &search.adjustment(at)).filter(|_| at.abs().max_element() > HALF_SQUARE)
}

/// A search over the two numbers of a group, both in pixels.
struct Search<'a> {
    base: Base<'a>,
    group: Group,
    pixels: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Trial {
    at: DVec2,
    loss: f64,
}

impl Search<'_> {
    fn adjustment(&self, at: DVec2) -> Adjustment {
        Adjustment::default().with(self.group, &(at / self.base.hypothesis.optics.view.extent().y).to_array())
    }

    fn trial(&self, at: DVec2) -> Trial {
        let adjusted = self.base.adjusted(&self.adjustment(at));
        Trial { at, loss: adjusted.map_or(f64::INFINITY, |hypothesis| hypothesis.loss(&self.pixels)) }
    }

    /// A compass search: it moves to the best of eight neighbours, and halves its step where none is better.
    fn descend(&self, mut step: f64) -> Trial {
        let ways = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];
        let mut best = self.trial(DVec2::ZERO);
        for _ in 0..MOST_STEPS {
            let neighbours = ways.map(|[x, y]| self.trial(best.at + step * DVec2::new(x.into(), y.into())));
            match least_loss(neighbours) {
                Some(neighbour) if neighbour.loss < best.loss - LEAST_GAIN => best = neighbour,
                _ if step / 2.0 < FINEST_STEP => break,
                _ => step /= 2.0,
            }
        }
        best
    }
}

fn least_loss(trials: impl IntoIterator<Item = Trial>) -> Option<Trial> {
    trials.into_iter().min_by(|a, b| a.loss.total_cmp(&b.loss))
}
