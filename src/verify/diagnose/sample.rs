//! The pixels on which hypotheses are tried.

use super::hypothesis::Hypothesis;
use crate::verify::{
    class::Class,
    comparison::Comparison,
    dump::DepthImage,
    numbers::{neighbours, scattered},
};

/// Neighbouring pixels whose distances differ by more than this factor lie on an outline.
const OUTLINE_JUMP: f64 = 1.1;
/// How many pixels are looked at to find those that a hypothesis leaves wrong.
const SURVEY_SIZE: usize = 1 << 14;
/// That survey ends early once the wrong pixels outnumber the right ones by this many.
const HOPELESS_LEAD: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct SampledPixel {
    pub index: usize,
    /// The share of the image that it stands for.
    pub weight: f64,
}

pub(super) struct Sample {
    pub wrong: Vec<SampledPixel>,
    /// Those on outlines come first, since on a flat face only they limit a shift.
    pub right: Vec<SampledPixel>,
}

#[derive(Clone, Copy)]
enum Stratum {
    Wrong,
    Outline,
    Surface,
    Background,
}

impl Stratum {
    /// As many wrong pixels as right ones, so that a small fault is not drowned by a large floor or sky.
    fn sample_size(self) -> usize {
        match self {
            Self::Wrong => 512,
            Self::Outline => 64,
            Self::Surface => 320,
            Self::Background => 128,
        }
    }

    /// With no comparison, every surface of the image counts as wrong.
    fn of(image: &DepthImage, comparison: Option<&Comparison>, index: usize) -> Self {
        match comparison {
            None if image.surface_value(index).is_some() => Self::Wrong,
            None => Self::Background,
            Some(comparison) => match comparison.classes[index] {
                Class::Mismatch => Self::Wrong,
                Class::Agree if is_on_outline(comparison, index) => Self::Outline,
                _ if comparison.drawn[index].is_finite() => Self::Surface,
                _ => Self::Background,
            },
        }
    }
}

impl Sample {
    pub fn new(image: &DepthImage, comparison: Option<&Comparison>) -> Self {
        let mut strata = [const { Vec::new() }; 4];
        for index in (0..image.len()).filter(|&index| !image.is_masked(index)) {
            strata[Stratum::of(image, comparison, index) as usize].push(index as u32);
        }
        let draw_from = |stratum: Stratum| {
            let members = &strata[stratum as usize];
            let count = stratum.sample_size().min(members.len());
            let weight = members.len() as f64 / count as f64 / image.len() as f64;
            scattered(members.len(), count).map(move |place| SampledPixel { index: members[place] as usize, weight })
        };
        Self {
            wrong: draw_from(Stratum::Wrong).collect(),
            right: [Stratum::Outline, Stratum::Surface, Stratum::Background].into_iter().flat_map(draw_from).collect(),
        }
    }

    /// A sample of what `hypothesis` leaves wrong and right, if that is less than half wrong.
    pub fn left_by(hypothesis: &Hypothesis) -> Option<Self> {
        let pixel_count = hypothesis.dump.image.len();
        let weight = 1.0 / pixel_count.min(SURVEY_SIZE) as f64;
        let mut sample = Self { wrong: Vec::new(), right: Vec::new() };
        for index in scattered(pixel_count, SURVEY_SIZE) {
            let fits = hypothesis.fits(index, &hypothesis.observe(index));
            let part = if fits { &mut sample.right } else { &mut sample.wrong };
            part.push(SampledPixel { index, weight });
            if sample.wrong.len() > sample.right.len() + HOPELESS_LEAD {
                return None;
            }
        }
        sample.right.sort_by_key(|pixel| !is_beside_background(hypothesis, pixel.index));
        Some(sample)
    }

    /// The wrong pixels, and then the right ones.
    pub fn pixels(&self) -> impl Iterator<Item = SampledPixel> {
        self.wrong.iter().chain(&self.right).copied()
    }

    /// The share of the image that is wrong.
    pub fn wrong_share(&self) -> f64 {
        self.wrong.iter().map(|pixel| pixel.weight).sum()
    }
}

/// Whether the image has both a surface and background at a pixel and its neighbours.
fn is_beside_background(hypothesis: &Hypothesis, index: usize) -> bool {
    let image = hypothesis.dump.image;
    let has_surface = |index: usize| image.surface_value(index).is_some();
    neighbours(index, hypothesis.optics.view.size).any(|other| has_surface(other) != has_surface(index))
}

fn is_on_outline(comparison: &Comparison, index: usize) -> bool {
    let own = comparison.drawn[index];
    let mut distances = neighbours(index, comparison.view.size).map(|other| comparison.drawn[other]);
    distances.any(|other| other.abs().max(own.abs()) > OUTLINE_JUMP * other.abs().min(own.abs()))
}
