//! The diagnosis that one object is at fault, and not the camera: it is missing, moved or too coarse.

use std::collections::BTreeMap;

use super::{
    explanation::Explanation,
    hypothesis::{Hypothesis, Observation},
    sample::{Sample, SampledPixel},
};
use crate::{
    pick::{Bounds, Object, ObjectId},
    verify::{
        drawn::Pick,
        facets::depth_within_sphere,
        finding::{Detail, Finding},
        numbers::rounded,
    },
};

pub(super) const CAUSE: &str = "object";

/// An object that is not in its place lets the image see past it, so such a pixel counts as this many others.
const SEEN_PAST_VOTES: usize = 21;
/// Fewer wrong pixels than this make no case against an object.
pub(super) const LEAST_PIXELS: usize = 8;
/// Fewer right pixels than this, on other objects, do not show that the camera is right.
const LEAST_CONFIRMING_PIXELS: usize = 24;
/// One wrong pixel in so many may be left without an account.
const STRAY_RARITY: usize = 50;
/// A moved object may seem this much larger than its bounds, since it may have been turned.
const TURNING_ROOM: f64 = 1.25;
/// How many of an object's pixels must be wrong for each that is right: few if the image sees past it, and
/// otherwise nearly all, since a nearer surface may well be another object's.
const WRONG_RATIO_IF_SEEN_PAST: f64 = 0.1;
const WRONG_RATIO_OTHERWISE: f64 = 9.0;
/// The share of its wrong pixels that must show what lies behind it, for an object to be missing.
const MISSING_SHARE: f64 = 0.95;
/// The share of its wrong pixels that must be off like their neighbours, for the error not to be noise.
const SMOOTH_SHARE: f64 = 0.6;
/// A sphere is too coarse if this share of its wrong pixels lie within it or see past it, and this share within.
const COARSE_SHARE: f64 = 0.98;
const COARSE_INSIDE_SHARE: f64 = 0.7;
/// No tessellation that anyone draws lies further within a sphere than this share of its radius.
const LARGEST_GAP: f64 = 0.25;

/// A pixel of the sample, as the hypothesis has it.
struct Evidence {
    pixel: SampledPixel,
    observed: Observation,
}

impl Evidence {
    fn object(&self) -> Option<ObjectId> {
        self.observed.hit.map(|hit| hit.object)
    }

    /// Whether the image has something further than the pick, or nothing.
    fn sees_past(&self) -> bool {
        self.observed.hit.is_some_and(|hit| self.observed.drawn.distance() > hit.t)
    }
}

/// The sample's pixels, sorted by what they say about one object.
struct Case<'a> {
    hypothesis: &'a Hypothesis<'a>,
    suspect: ObjectId,
    object: &'a Object,
    /// The wrong pixels that pick the suspect.
    on_suspect: Vec<Evidence>,
    /// The other wrong pixels that have a surface in front of their pick: the suspect may have moved there.
    covered: Vec<Evidence>,
    /// The remaining wrong pixels, which the suspect cannot account for.
    strays: Vec<Evidence>,
    right: Vec<Evidence>,
}

/// Names an object if all that `hypothesis` leaves wrong lies on it, or where it could have been moved to.
pub(super) fn explanation<'a>(hypothesis: &Hypothesis<'a>, sample: &Sample) -> Option<Explanation<'a>> {
    let case = Case::new(hypothesis, sample).filter(Case::is_confined_to_suspect)?;
    let name = (hypothesis.dump.name_of)(case.suspect.index());
    let finding = Finding::new(CAUSE, format!("{name:?} {}", case.fault()?)).with("name", Detail::Text(name));
    Some(Explanation {
        hypothesis: hypothesis.clone().supposing(finding),
        explains: 1.0 - weight(&case.strays),
        least_fit: 1.0 - case.strays.len() as f64 / sample.wrong.len().max(case.wrong_count()) as f64,
    })
}

impl<'a> Case<'a> {
    fn new(hypothesis: &'a Hypothesis, sample: &Sample) -> Option<Self> {
        let evidence = sample.pixels().map(|pixel| Evidence { pixel, observed: hypothesis.observe(pixel.index) });
        let (right, wrong): (Vec<_>, Vec<_>) = evidence.partition(|it| hypothesis.fits(it.pixel.index, &it.observed));
        let suspect = most_suspect(&wrong)?;
        let (on_suspect, elsewhere): (Vec<_>, Vec<_>) = wrong.into_iter().partition(|it| it.object() == Some(suspect));
        let (strays, covered) = elsewhere.into_iter().partition(|it| it.sees_past() || it.observed.is_background());
        let object = hypothesis.query.scene.object(suspect).ok()?;
        Some(Self { hypothesis, suspect, object, on_suspect, covered, strays, right })
    }

    fn wrong_count(&self) -> usize {
        self.on_suspect.len() + self.covered.len() + self.strays.len()
    }

    fn are_few(&self, pixels: &[Evidence]) -> bool {
        pixels.len() * STRAY_RARITY <= self.wrong_count()
    }

    fn is_confined_to_suspect(&self) -> bool {
        let new_place = Bounds::of(self.covered.iter().map(|it| it.observed.drawn_point()));
        let room = TURNING_ROOM * self.object.loose_bounds().half().length();
        let fits_new_place = self.covered.is_empty() || new_place.half().length() <= room;

        let is_seen_past = self.on_suspect.iter().any(Evidence::sees_past);
        let least_ratio = if is_seen_past { WRONG_RATIO_IF_SEEN_PAST } else { WRONG_RATIO_OTHERWISE };
        let right_on_suspect = weight(self.right.iter().filter(|it| it.object() == Some(self.suspect)));
        let is_wrong_enough = weight(&self.on_suspect) >= least_ratio * right_on_suspect;

        self.on_suspect.len() >= LEAST_PIXELS && self.are_few(&self.strays) && fits_new_place && is_wrong_enough
    }

    /// Whether the other objects are mostly where they should be.
    fn camera_is_right(&self) -> bool {
        let is_on_other = |it: &&Evidence| it.object().is_some_and(|object| object != self.suspect);
        let right: Vec<&Evidence> = self.right.iter().filter(is_on_other).collect();
        let wrong = self.covered.iter().chain(&self.strays).filter(is_on_other);
        right.len() >= LEAST_CONFIRMING_PIXELS && weight(right) > weight(wrong)
    }

    /// What is wrong with the suspect, as the end of a sentence.
    fn fault(&self) -> Option<String> {
        let is_missing = self.share(|it| self.shows_what_is_behind(it)) > MISSING_SHARE && self.are_few(&self.covered);
        if is_missing && self.camera_is_right() {
            return Some("is missing from the image: draw it, or leave it out of the scene (--hide).".into());
        }
        if self.share(|it| self.is_off_like_neighbour(it)) < SMOOTH_SHARE {
            return None;
        }
        if self.is_coarse_sphere() {
            let gap = self.on_suspect.iter().filter_map(|it| self.gap(it)).fold(0.0, f64::max);
            let percent = rounded(100.0 * gap, 2);
            return Some(format!(
                "is drawn too coarsely or too small, up to {percent}% of its radius inside: give it more triangles."
            ));
        }
        let moved = "is moved or has other geometry in the image: check its transform and its level of detail.";
        self.camera_is_right().then(|| moved.into())
    }

    /// The share of the suspect's wrong pixels that pass `test`.
    fn share(&self, test: impl Fn(&Evidence) -> bool) -> f64 {
        self.on_suspect.iter().filter(|it| test(it)).count() as f64 / self.on_suspect.len() as f64
    }

    fn shows_what_is_behind(&self, evidence: &Evidence) -> bool {
        let behind = self.hypothesis.query.nearest_where(&evidence.observed.ray, |id| id != self.suspect);
        evidence.observed.drawn.is(behind.map(Pick::from))
    }

    /// Noise differs from one pixel to the next, and a surface in the wrong place does not.
    fn is_off_like_neighbour(&self, evidence: &Evidence) -> bool {
        let error = |observed: Observation| Some(observed.drawn.distance() - observed.hit?.t);
        let neighbour = self.hypothesis.observe(evidence.pixel.index.saturating_sub(1));
        let (Some(own), Some(next)) = (error(evidence.observed), error(neighbour)) else { return false };
        own == next || (own - next).abs() < own.abs() / 2.0
    }

    fn is_coarse_sphere(&self) -> bool {
        self.covered.is_empty()
            && self.share(|it| self.gap(it).is_some() || self.shows_what_is_behind(it)) > COARSE_SHARE
            && self.share(|it| self.gap(it).is_some_and(|gap| gap > 0.0)) > COARSE_INSIDE_SHARE
    }

    /// How far within the suspect the drawn point lies, if that is a sphere and facets could account for it.
    fn gap(&self, evidence: &Evidence) -> Option<f64> {
        depth_within_sphere(self.object, evidence.observed.drawn_point()).filter(|gap| (0.0..LARGEST_GAP).contains(gap))
    }
}

fn most_suspect(wrong: &[Evidence]) -> Option<ObjectId> {
    let mut votes = BTreeMap::<ObjectId, usize>::new();
    for evidence in wrong {
        if let Some(object) = evidence.object() {
            *votes.entry(object).or_default() += if evidence.sees_past() { SEEN_PAST_VOTES } else { 1 };
        }
    }
    votes.into_iter().max_by_key(|&(_, votes)| votes).map(|(object, _)| object)
}

/// The share of the image that some pixels stand for.
fn weight<'a>(pixels: impl IntoIterator<Item = &'a Evidence>) -> f64 {
    pixels.into_iter().map(|evidence| evidence.pixel.weight).sum()
}
