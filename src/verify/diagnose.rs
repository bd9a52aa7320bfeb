//! The search for the simplest set of mistakes that explains a depth image.

use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use super::{
    Comparison, DepthKind, Dispute, Finding, blame, fit,
    guess::{Explanation, Guess, Sample},
};

/// A guess that fits this share of every part of the sample ends the search.
const CONVINCING: f64 = 0.985;

/// The findings and the kind that they suppose. `comparison` is `None` if the claim makes no camera.
pub(super) fn diagnose(dispute: &Dispute, comparison: Option<&Comparison>) -> Option<(Vec<Finding>, DepthKind)> {
    if dispute.depths.is_uniform() {
        return None;
    }
    // A camera that sees none of the image's values tells no right pixel from a wrong one.
    let sample = Sample::new(dispute, comparison.filter(|comparison| !comparison.is_blank()));
    let bases = comparison.map_or(Vec::new(), |comparison| Guess::all(dispute, &comparison.view));
    let readable = || bases.par_iter().filter(|guess| guess.is_readable());
    let scored = |guess: Guess<'_>| Some((guess.score(&sample)?, guess.findings, guess.reading.kind));
    let matrices = || {
        let views =
            dispute.claim.corrections().into_iter().filter_map(|(claim, finding)| Some((claim.view().ok()?, finding)));
        let guesses = views
            .flat_map(|(view, finding)| Guess::all(dispute, &view).into_iter().map(move |g| g.and(finding.clone())));
        guesses.filter(Guess::is_readable).collect::<Vec<_>>().into_par_iter()
    };
    // From mistakes that have no number to fit to those that take a search.
    let stages: [&dyn Fn() -> Vec<Explanation>; 4] = [
        &|| readable().cloned().chain(readable().map(mirrored)).chain(matrices()).filter_map(scored).collect(),
        &|| bases.par_iter().flat_map_iter(|base| fit::values(base, &sample)).filter_map(scored).collect(),
        &|| {
            let blame = |base: &Guess| match base.findings.is_empty() {
                true => blame::object(base, &sample),
                false => blame::object(base, &Sample::left_by(base)?),
            };
            readable().filter_map(blame).collect()
        },
        &|| {
            readable()
                .flat_map(|base| [(base, false), (base, true)])
                .filter_map(|(base, zoom)| fit::lens(base, zoom, &sample))
                .filter_map(scored)
                .collect()
        },
    ];
    let blames = |findings: &[Finding]| findings.iter().any(|finding| finding.cause == "object");
    let wrong: f64 = sample.pixels[..sample.wrong].iter().map(|(_, weight)| weight).sum();
    let is_progress = |(score, findings, _): &Explanation| !findings.is_empty() && 1.0 - score.explains < wrong / 2.0;
    let mut accepted = Vec::new();
    for stage in stages {
        accepted.extend(stage().into_iter().filter(is_progress));
        let is_final = |(score, findings, _): &Explanation| score.least >= CONVINCING && !blames(findings);
        if accepted.iter().any(is_final) {
            break;
        }
    }
    // To blame an object is to leave its pixels unexplained, so that is the last resort.
    let rank = |(score, findings, _): &Explanation| {
        (score.least < CONVINCING, blames(findings), findings.len(), ((1.0 - score.least) * 200.0) as u32)
    };
    let (score, findings, kind) = accepted.into_iter().min_by_key(rank)?;
    Some((findings.into_iter().map(|finding| finding.explaining(score.explains)).collect(), kind))
}

fn mirrored<'a>(base: &Guess<'a>) -> Guess<'a> {
    let mirror = DAffine2::from_scale_angle_translation(DVec2::new(-1.0, 1.0), 0.0, base.view.extent() * DVec2::X);
    let message = "The image is mirrored left to right: reverse each row, or check the camera's handedness.";
    Guess { warp: mirror * base.warp, ..base.clone() }.and(Finding::new("flipped-x", message))
}
