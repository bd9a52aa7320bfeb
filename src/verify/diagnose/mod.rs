//! The search for the simplest set of mistakes that explains a depth image. It takes three steps.
//!
//! 1. `conventions.rs` lists the mistakes that have no number, and `likeness.rs` keeps the likely sets of them.
//! 2. For each set, `simplest.rs` adds the kind of value and the fewest mistakes with numbers.
//! 3. What is then still wrong may be culling, a plane, an outline or one object.

mod adjustment;
mod causes;
mod clipping;
mod conventions;
mod explanation;
mod fit;
mod hypothesis;
mod likeness;
pub(super) mod multisampling;
mod object;
mod outline;
mod reading;
mod sample;
mod sensor;
mod simplest;

use adjustment::Group;
use explanation::{CONVINCING_FIT, Explanation};
pub(super) use hypothesis::Hypothesis;
use likeness::Probe;
use rayon::prelude::*;
pub(super) use reading::{best_reading, quantisation_note, with_shown_allowances};
use sample::Sample;
pub(crate) use sensor::SensorReport;
#[cfg(feature = "app")]
pub(crate) use sensor::USUAL_SENSOR_BOUND;

use super::{comparison::Comparison, dump::StatedDump};

/// Fits that differ by less than this are equally good, and then the earlier explanation is the simpler one.
const FIT_STEP: f64 = 0.005;
/// The sets of conventions are sifted twice: on so many pixels, and keeping so many.
const FIRST_SIFTING: [usize; 2] = [48, 96];
const SECOND_SIFTING: [usize; 2] = [384, 8];
/// What each mistake adds to a set's unlikeness, so that the simpler of two like sets comes first.
const COST_OF_MISTAKE: f64 = 0.03;

/// The image as it was read for the comparison.
pub(super) struct Compared<'a> {
    pub reading: Hypothesis<'a>,
    pub comparison: Comparison,
}

/// `compared` is `None` if the stated matrices make no camera.
pub(super) fn diagnose<'a>(dump: &'a StatedDump<'a>, compared: Option<&Compared<'a>>) -> Option<Explanation<'a>> {
    // An image with one value fits too many mistakes to point to any.
    if dump.image.is_uniform() {
        return None;
    }
    // A camera that sees none of the image's values tells no right pixel from a wrong one.
    let compared = compared.filter(|compared| compared.comparison.summary.shows_something);
    let sample = Sample::new(dump.image, compared.map(|compared| &compared.comparison));
    let pixels = simplest::Pixels::new(dump.image, &sample);
    let is_progress = |it: &Explanation| !it.hypothesis.findings.is_empty() && halves_the_fault(it, &sample);

    let is_mostly_right = sample.wrong_share() < 0.5;
    let as_read = compared.filter(|_| is_mostly_right).and_then(|compared| with_leftovers(&compared.reading, &sample));
    let mut best = as_read.filter(is_progress);
    for camera in likely_cameras(dump) {
        let settled = best.as_ref().filter(|best| is_convincing(best) && !names_object(best));
        if settled.is_some_and(|best| best.hypothesis.findings.len() <= camera.findings.len().max(1)) {
            continue;
        }
        let Some(hypothesis) = simplest::hypothesis(&camera, &pixels) else { continue };
        let further = Sample::left_by(&hypothesis).and_then(|left| with_leftovers(&hypothesis, &left));
        let found = further.or_else(|| Explanation::of(hypothesis, &sample)).filter(is_progress);
        best = best.into_iter().chain(found).min_by_key(rank);
    }
    best
}

/// To name an object is to leave its pixels unexplained, so that is the last resort.
fn rank(explanation: &Explanation) -> impl Ord + use<> {
    let misfit = ((1.0 - explanation.least_fit) / FIT_STEP) as u32;
    (!is_convincing(explanation), names_object(explanation), explanation.hypothesis.findings.len(), misfit)
}

fn halves_the_fault(explanation: &Explanation, sample: &Sample) -> bool {
    1.0 - explanation.explains < sample.wrong_share() / 2.0
}

fn is_convincing(explanation: &Explanation) -> bool {
    explanation.least_fit >= CONVINCING_FIT
}

fn names_object(explanation: &Explanation) -> bool {
    supposes(&explanation.hypothesis, object::CAUSE)
}

fn supposes(hypothesis: &Hypothesis, cause: &str) -> bool {
    hypothesis.findings.iter().any(|finding| finding.cause() == cause)
}

/// The sets of conventions under which the camera sees about what the image shows, the likeliest first.
fn likely_cameras<'a>(dump: &'a StatedDump<'a>) -> Vec<Hypothesis<'a>> {
    // The camera as stated, either way up, is always kept. A far start may have hidden how like the image it is.
    let is_plain = |camera: &Hypothesis| camera.findings.iter().all(|finding| finding.cause() == "flipped-y");
    let sifted = |cameras: Vec<Hypothesis<'a>>, [pixels, kept]: [usize; 2]| {
        let probe = Probe::new(dump.image, pixels);
        let score = |camera: &Hypothesis| probe.unlikeness(camera) + COST_OF_MISTAKE * camera.findings.len() as f64;
        let mut scored: Vec<_> = cameras.into_par_iter().map(|camera| (score(&camera), camera)).collect();
        scored.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ranked = scored.into_iter().map(|(_, camera)| camera).enumerate();
        Vec::from_iter(ranked.filter(|(rank, camera)| *rank < kept || is_plain(camera)).map(|(_, camera)| camera))
    };
    let mut cameras = sifted(conventions::hypotheses(dump), FIRST_SIFTING);
    // Culling changes little in most scenes, and is then left to the last step.
    let probe = Probe::new(dump.image, FIRST_SIFTING[0]);
    let if_likelier = |camera: &Hypothesis<'a>| {
        Some(conventions::other_culling(camera))
            .filter(|culled| probe.unlikeness(culled) + COST_OF_MISTAKE < probe.unlikeness(camera))
    };
    cameras.extend(Vec::from_iter(cameras.iter().filter_map(if_likelier)));
    sifted(cameras, SECOND_SIFTING)
}

/// Explains the few pixels that `base` leaves wrong, which are those of `left`, by further mistakes.
fn with_leftovers<'a>(base: &Hypothesis<'a>, left: &Sample) -> Option<Explanation<'a>> {
    if left.wrong.len() < object::LEAST_PIXELS {
        return None;
    }
    let explained =
        |hypothesis: Hypothesis<'a>| Explanation::of(hypothesis, left).filter(|it| halves_the_fault(it, left));
    if !supposes(base, conventions::CULLING) {
        let culled = conventions::other_culling(base);
        let [wrong, right] =
            [&left.wrong, &left.right].map(|part| Vec::from_iter(part.iter().map(|pixel| pixel.index)));
        let mends_some = wrong.len() - culled.misfits(&wrong) >= object::LEAST_PIXELS;
        if mends_some && culled.misfits(&right) == 0 {
            let further = Sample::left_by(&culled).and_then(|left| with_leftovers(&culled, &left));
            return further.or_else(|| explained(culled));
        }
    }
    let clipped = clipping::with_unstated_plane(base, left).into_iter().filter_map(explained);
    let best = clipped.chain(object::explanation(base, left)).min_by_key(rank);
    if best.as_ref().is_some_and(|best| is_convincing(best) && !names_object(best)) {
        return best;
    }
    let by_outline = [Group::Shift, Group::Zoom]
        .into_par_iter()
        .filter_map(|group| explained(outline::searched(base, group, left)?));
    best.into_iter().chain(by_outline.collect::<Vec<_>>()).min_by_key(rank)
}
