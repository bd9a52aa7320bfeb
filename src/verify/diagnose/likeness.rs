//! Whether a camera sees roughly what the image shows, whatever its values mean. Every kind of depth keeps the order of
//! the surfaces or reverses it, so only that order and the outline are compared.

use super::hypothesis::Hypothesis;
use crate::verify::{
    dump::{DepthImage, cosine},
    numbers::{scattered, scattered_among},
};

/// How many pixels are searched for surfaces and for background.
const SURVEY_SIZE: usize = 1 << 15;
/// There is one pixel of background for so many with a surface.
const SURFACES_PER_BACKGROUND: usize = 3;
/// A depth is wholly out of order if it is off by this share of the depths' spread.
const OUT_OF_ORDER: f64 = 0.2;

/// Some pixels of an image.
pub(super) struct Probe {
    /// From the least value to the greatest.
    pub surfaces: Vec<usize>,
    background: Vec<usize>,
    may_be_reversed: bool,
}

impl Probe {
    pub fn new(image: &DepthImage, count: usize) -> Self {
        let judged = scattered(image.len(), SURVEY_SIZE).filter(|&index| !image.is_masked(index));
        let (surfaces, background): (Vec<_>, Vec<_>) = judged.partition(|&index| image.surface_value(index).is_some());
        let mut surfaces = scattered_among(&surfaces, count);
        surfaces.sort_by(|&a, &b| image.stored(a).total_cmp(&image.stored(b)));
        let background = scattered_among(&background, count / SURFACES_PER_BACKGROUND);
        Self { surfaces, background, may_be_reversed: image.buffer_scale().is_some() }
    }

    /// From 0, if the camera sees just what the image shows, to 1.
    pub fn unlikeness(&self, hypothesis: &Hypothesis) -> f64 {
        let Hypothesis { optics, query, .. } = hypothesis;
        let mut distances = Vec::new();
        let mut depths = Vec::new();
        for &index in &self.surfaces {
            if let Some(hit) = optics.pick(query, index) {
                distances.push(hit.t);
                depths.push(hit.t * cosine(&optics.view, &optics.ray(index)));
            }
        }
        let mut disorder = disorder_of(&distances).min(disorder_of(&depths));
        if self.may_be_reversed {
            depths.reverse();
            disorder = disorder.min(disorder_of(&depths));
        }
        // A far plane may have cut off an endless floor.
        let sees_object = |&&index: &&usize| {
            optics.pick(query, index).is_some_and(|hit| !query.scene.is_background(hit.object.index()))
        };
        let off_outline = self.surfaces.len() - distances.len() + self.background.iter().filter(sees_object).count();
        (disorder + off_outline as f64) / (self.surfaces.len() + self.background.len()).max(1) as f64
    }
}

/// About how many of the depths are not where they would be, had they been sorted.
fn disorder_of(depths: &[f64]) -> f64 {
    let mut sorted = depths.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let Some(&typical) = sorted.get(sorted.len() / 2) else { return 0.0 };
    let spread = sorted[sorted.len() * 9 / 10] - sorted[sorted.len() / 10];
    // A floor that runs to the horizon has a vast spread, and a wall has none.
    let allowed = OUT_OF_ORDER * spread.min(typical.abs()).max(1e-3 * typical.abs());
    depths.iter().zip(sorted).map(|(depth, due)| ((depth - due).abs() / allowed).min(1.0)).sum()
}
