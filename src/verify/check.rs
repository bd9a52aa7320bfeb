//! The check of another renderer's depth image: read it, compare it with the picks, and diagnose a failure.

use std::iter::repeat_n;

use super::{
    class::{Class, Counts},
    comparison::Comparison,
    diagnose::{
        Compared, Hypothesis, SensorReport, best_reading, diagnose, multisampling, quantisation_note,
        with_shown_allowances,
    },
    drawn::Drawn,
    dump::{DepthKind, StatedDump, Statement},
    finding::Finding,
    numbers::{median, scattered},
    report::DepthReport,
    statistics::DepthError,
    summary::Summary,
    whereabouts::Whereabouts,
};
use crate::pick::{Error, PickImage};

/// How many pixels are looked at to learn how coarse a typical value is.
const SPREAD_SAMPLE: usize = 4096;

/// What is asked of a depth image.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    /// If there is one, only the median error is judged, against this.
    pub sensor_bound: Option<f64>,
    pub skips_diagnosis: bool,
}

pub(crate) struct CheckedDump {
    pub report: DepthReport,
    /// There is none if the stated matrices make no camera.
    pub comparison: Option<Comparison>,
    /// What should have been stated: as the diagnosis has it, or as a sensor's map fits best, or as it passed.
    pub corrected: Option<Statement>,
}

/// Matrices that make no camera are an error, unless a known mistake explains them.
pub(crate) fn check_dump(dump: StatedDump, demand: Demand) -> Result<CheckedDump, Error> {
    let mut stated = dump.stated.clone();
    stated.kind = stated.camera.own_kind(stated.kind);
    let dump = &StatedDump { stated: &stated, ..dump };
    let compared = compare_dump(dump, demand.sensor_bound.is_some());
    let mut report = compared.as_ref().map_or_else(|| report_of_no_camera(dump), report_of);
    let mut corrected = compared.as_ref().filter(|_| report.passed()).map(|compared| compared.reading.statement());
    if let (Some(Compared { reading, comparison }), Some(bound)) = (&compared, demand.sensor_bound) {
        let (sensor, fitted) = SensorReport::of(reading, comparison, report.error, bound);
        report.sensor = Some(sensor);
        corrected = fitted;
    }

    let is_wrong = !report.passed() && (report.summary.mismatches() > 0 || !report.summary.shows_something);
    if is_wrong && (compared.is_none() || !demand.skips_diagnosis) {
        if let Some(explanation) = diagnose(dump, compared.as_ref()) {
            let hypothesis = explanation.hypothesis;
            report.kind = if stated.kind == DepthKind::Auto { hypothesis.encoding.kind } else { stated.kind };
            report.notes = notes(&hypothesis, explanation.explains);
            corrected = Some(hypothesis.statement());
            report.diagnosis = hypothesis.findings.into_iter().map(|it| it.explaining(explanation.explains)).collect();
        } else if let Some(compared) = &compared {
            if report.sensor.is_none() {
                report.whereabouts = Whereabouts::of(&compared.comparison, dump.name_of);
            }
        } else {
            stated.camera.view()?;
        }
    }
    Ok(CheckedDump { report, comparison: compared.map(|compared| compared.comparison), corrected })
}

/// It is `None` if the matrices make no camera. Multisampling is allowed for where it mends most, but not in a sensor.
pub(super) fn compare_dump<'a>(dump: &'a StatedDump<'a>, is_sensor: bool) -> Option<Compared<'a>> {
    let (reading, picks) = best_reading(dump, is_sensor)?;
    let at_centres = compare(reading, picks);
    let mismatches = |compared: &Compared| compared.comparison.summary.mismatches();
    if !is_sensor
        && mismatches(&at_centres) > 0
        && let Some(reading) = multisampling::likely(&at_centres.reading, &at_centres.comparison)
    {
        let picks = reading.optics.picks(&reading.query);
        let multisampled = compare(with_shown_allowances(reading, &picks), picks);
        if 2 * mismatches(&multisampled) < mismatches(&at_centres) {
            return Some(multisampled);
        }
    }
    Some(at_centres)
}

fn compare(reading: Hypothesis, picks: PickImage) -> Compared {
    let comparison = Comparison::new(&reading.query, &reading.optics, picks, |index, ray| reading.drawn(index, ray));
    Compared { reading, comparison }
}

fn notes(reading: &Hypothesis, explains: f64) -> Vec<Finding> {
    let notes = multisampling::note(reading).into_iter().chain(quantisation_note(reading));
    notes.map(|note| note.explaining(explains)).collect()
}

fn report_of(Compared { reading, comparison }: &Compared) -> DepthReport {
    let summary = comparison.summary.clone();
    let matching = 1.0 - summary.mismatches() as f64 / summary.counts.total().max(1) as f64;
    DepthReport {
        spread: typical_spread(reading),
        error: DepthError::of(comparison),
        notes: notes(reading, matching),
        ..DepthReport::new(summary, reading.encoding.kind)
    }
}

fn report_of_no_camera(dump: &StatedDump) -> DepthReport {
    let counts = Counts::of(repeat_n(Class::Mismatch, dump.image.len()));
    DepthReport::new(Summary { counts, shows_something: true, ..Summary::default() }, dump.stated.kind)
}

/// By what share a typical surface of the image could be nearer than its value says.
fn typical_spread(reading: &Hypothesis) -> f64 {
    let spread_at = |index: usize| match reading.drawn(index, &reading.optics.ray(index)) {
        Drawn::Surface(surface) => Some((1.0 - surface.range.near / surface.distance).abs()),
        _ => None,
    };
    median(scattered(reading.dump.image.len(), SPREAD_SAMPLE).filter_map(spread_at)).unwrap_or(0.0)
}
