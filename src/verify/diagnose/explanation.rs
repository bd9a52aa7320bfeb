//! Whether a hypothesis explains a sample of the pixels, and how well.

use std::collections::BTreeMap;

use super::{hypothesis::Hypothesis, sample::Sample};
use crate::pick::ObjectId;

/// A hypothesis must fit this share of the wrong pixels, and of the right ones.
const LEAST_FIT: f64 = 0.9;
/// An explanation that fits this share of every part of the sample ends the search. One with more than a few fitted
/// numbers can bend to much that it does not explain, and so must fit as well as this.
pub(super) const CONVINCING_FIT: f64 = 0.985;
const FEW_NUMBERS: usize = 2;
/// Scoring stops early once the misfits exceed this number and a quarter of the pixels tried. Chance alone hardly
/// brings a hypothesis that fits nine in ten so far.
const EARLY_MISFITS: usize = 16;
/// So few misfits on the smaller objects say nothing against a hypothesis.
const STRAY_MISFITS: usize = 2;

/// A hypothesis that fits.
pub(in crate::verify) struct Explanation<'a> {
    pub hypothesis: Hypothesis<'a>,
    /// The share of the image that matches.
    pub explains: f64,
    /// The least share that matches: of the image, of its wrong pixels or of its right ones.
    pub least_fit: f64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    fits: usize,
    misfits: usize,
}

impl Tally {
    fn record(&mut self, fits: bool) {
        self.fits += usize::from(fits);
        self.misfits += usize::from(!fits);
    }

    fn total(self) -> usize {
        self.fits + self.misfits
    }

    fn fitting_share(self) -> f64 {
        1.0 - self.misfits as f64 / self.total().max(1) as f64
    }
}

impl<'a> Explanation<'a> {
    pub(super) fn of(hypothesis: Hypothesis<'a>, sample: &Sample) -> Option<Self> {
        let image = hypothesis.dump.image;
        let most_misfits = ((1.0 - LEAST_FIT) * sample.wrong.len() as f64) as usize;
        let mut wrong = Tally::default();
        let mut right = Tally::default();
        let mut objects = BTreeMap::<ObjectId, Tally>::new();
        let mut explains = 1.0;
        for (tried, pixel) in sample.pixels().enumerate() {
            let observed = hypothesis.observe(pixel.index);
            // Two misses prove nothing if the hypothesis has read a depth as background.
            let loses_depth = observed.is_background() && image.value(pixel.index).is_some_and(|v| v < image.greatest);
            let fits = !loses_depth && hypothesis.fits(pixel.index, &observed);

            let part = if tried < sample.wrong.len() { &mut wrong } else { &mut right };
            part.record(fits);
            if let Some(hit) = observed.hit {
                objects.entry(hit.object).or_default().record(fits);
            }
            if !fits {
                explains -= pixel.weight;
            }
            if wrong.misfits > most_misfits.min(EARLY_MISFITS + tried / 4) {
                return None;
            }
        }
        let demanded_fit = if hypothesis.fitted_numbers > FEW_NUMBERS { CONVINCING_FIT } else { LEAST_FIT };
        let least_fit = wrong.fitting_share().min(right.fitting_share());
        (least_fit >= demanded_fit && fits_smaller_objects(&hypothesis, objects)).then(|| Self {
            hypothesis,
            explains,
            least_fit: least_fit.min(explains),
        })
    }
}

/// A floor alone fits too many hypotheses, so most of what is not the largest object must fit too.
fn fits_smaller_objects(hypothesis: &Hypothesis, mut objects: BTreeMap<ObjectId, Tally>) -> bool {
    let Some((&largest, _)) = objects.iter().max_by_key(|(_, tally)| tally.total()) else { return false };
    objects.remove(&largest);
    let fits: usize = objects.values().map(|tally| tally.fits).sum();
    let misfits: usize = objects.values().map(|tally| tally.misfits).sum();

    let scene = hypothesis.query.scene;
    let has_more_than_background = scene.len() > scene.background().len();
    let sees_only_floor = fits == 0 && scene.is_background(largest.index()) && has_more_than_background;
    (fits > misfits || misfits <= STRAY_MISFITS) && !sees_only_floor
}
