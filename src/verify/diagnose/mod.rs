//! The search for the simplest set of mistakes that explains a depth image. Each family of causes has a file.

mod explanation;
mod hypothesis;
mod lens;
mod matrices;
mod object;
mod reading;
mod sample;
mod values;

use explanation::Explanation;
use hypothesis::Hypothesis;
use rayon::prelude::*;
pub(super) use reading::best_encoding;
use sample::Sample;

use super::{
    comparison::Comparison,
    dump::{DepthKind, StatedDump},
    finding::Finding,
};

/// An explanation that fits this share of every part of the sample ends the search.
const CONVINCING_FIT: f64 = 0.985;
/// Fits that differ by less than this are equally good, and then the earlier explanation is the simpler one.
const FIT_STEP: f64 = 0.005;

pub(super) struct Diagnosis {
    pub findings: Vec<Finding>,
    /// The kind that the findings take the values for.
    pub kind: DepthKind,
}

/// `comparison` is `None` if the stated matrices make no camera.
pub(super) fn diagnose(dump: &StatedDump, comparison: Option<&Comparison>) -> Option<Diagnosis> {
    // An image with one value fits too many mistakes to point to any.
    if dump.image.is_uniform() {
        return None;
    }
    let mut search = Search {
        dump,
        // A camera that sees none of the image's values tells no right pixel from a wrong one.
        sample: Sample::new(dump.image, comparison.filter(|comparison| comparison.summary.shows_something)),
        readings: comparison.map_or(Vec::new(), |comparison| Hypothesis::plain_readings(dump, &comparison.view)),
    };
    // If the image fits as it is, the readings are more lenient than the comparison was, and would fit any mistake.
    let unchanged = search.readable().filter(|reading| reading.findings.is_empty()).cloned();
    if !search.sample.wrong.is_empty() && !search.explanations(unchanged).is_empty() {
        search.readings = search.readings.into_iter().map(Hypothesis::strict).collect();
    }
    let halves_the_fault = |explanation: &Explanation| 1.0 - explanation.explains < search.sample.wrong_share() / 2.0;

    // From mistakes that have no number to fit to those that take a search.
    let mut accepted = Vec::new();
    for stage in [Search::conventions, Search::values, Search::objects, Search::lenses] {
        accepted.extend(stage(&search).into_iter().filter(|it| !it.findings.is_empty() && halves_the_fault(it)));
        if accepted.iter().any(|it| is_convincing(it) && !names_object(it)) {
            break;
        }
    }
    // To name an object is to leave its pixels unexplained, so that is the last resort.
    let best = accepted.into_iter().min_by_key(|it| {
        let misfit = ((1.0 - it.least_fit) / FIT_STEP) as u32;
        (!is_convincing(it), names_object(it), it.findings.len(), misfit)
    })?;
    let findings = best.findings.into_iter().map(|finding| finding.explaining(best.explains)).collect();
    Some(Diagnosis { findings, kind: best.kind })
}

fn is_convincing(explanation: &Explanation) -> bool {
    explanation.least_fit >= CONVINCING_FIT
}

fn names_object(explanation: &Explanation) -> bool {
    explanation.findings.iter().any(|finding| finding.cause() == object::CAUSE)
}

struct Search<'a> {
    dump: &'a StatedDump<'a>,
    sample: Sample,
    /// What every other mistake is tried on top of.
    readings: Vec<Hypothesis<'a>>,
}

impl<'a> Search<'a> {
    /// The order of rows and columns, the kind of value, and the matrices.
    fn conventions(&self) -> Vec<Explanation> {
        let plain = self.readable().cloned();
        let mirrored = self.readable().map(Hypothesis::mirrored);
        self.explanations(plain.chain(mirrored).chain(matrices::hypotheses(self.dump)))
    }

    fn values(&self) -> Vec<Explanation> {
        self.explanations(self.readings.par_iter().flat_map_iter(|base| values::hypotheses(base, &self.sample)))
    }

    fn objects(&self) -> Vec<Explanation> {
        let explanation = |base: &Hypothesis| match base.findings.is_empty() {
            true => object::explanation(base, &self.sample),
            false => object::explanation(base, &Sample::left_by(base)?),
        };
        self.readable().filter_map(explanation).collect()
    }

    fn lenses(&self) -> Vec<Explanation> {
        let fitted = |base: &Hypothesis<'a>| {
            let (shifted, zoomed) =
                rayon::join(|| lens::shifted(base, &self.sample), || lens::zoomed(base, &self.sample));
            shifted.into_iter().chain(zoomed)
        };
        self.explanations(self.readable().flat_map_iter(fitted))
    }

    fn readable(&self) -> impl ParallelIterator<Item = &Hypothesis<'a>> {
        self.readings.par_iter().filter(|reading| reading.is_readable())
    }

    fn explanations(&self, hypotheses: impl ParallelIterator<Item = Hypothesis<'a>>) -> Vec<Explanation> {
        hypotheses.filter_map(|hypothesis| Explanation::of(hypothesis, &self.sample)).collect()
    }
}
