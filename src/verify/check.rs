//! The check of another renderer's depth image: read it, compare it with the picks, and diagnose a failure.

use std::iter::repeat_n;

use super::{
    class::{Class, Counts},
    comparison::Comparison,
    diagnose::{Diagnosis, best_encoding, diagnose},
    drawn::Drawn,
    dump::{DepthImage, DepthKind, Encoding, StatedDump},
    numbers::{median, scattered},
    report::DepthReport,
    summary::Summary,
};
use crate::pick::{Error, View};

/// How many pixels are looked at to learn how coarse a typical value is.
const SPREAD_SAMPLE: usize = 4096;

pub(crate) struct CheckedDump {
    pub report: DepthReport,
    /// There is none if the stated matrices make no camera.
    pub comparison: Option<Comparison>,
}

/// Matrices that make no camera are an error, unless a known mistake explains them.
pub(crate) fn check_dump(mut dump: StatedDump) -> Result<CheckedDump, Error> {
    if dump.kind == DepthKind::Buffer && dump.camera.is_reversed() {
        dump.kind = DepthKind::Reversed;
    }
    let view = match dump.camera.view() {
        Ok(view) => view,
        Err(error) => {
            let Diagnosis { findings, kind } = diagnose(&dump, None).ok_or(error)?;
            let counts = Counts::of(repeat_n(Class::Mismatch, dump.image.len()));
            let summary = Summary { counts, shows_something: true, ..Summary::default() };
            let report = DepthReport { summary, spread: 0.0, kind, diagnosis: findings, heat_map: None };
            return Ok(CheckedDump { report, comparison: None });
        }
    };
    let Compared { comparison, encoding } = compare_dump(&dump, &view);
    let summary = comparison.summary.clone();
    let is_wrong = summary.mismatches() > 0 || !summary.shows_something;
    let diagnosis = if is_wrong { diagnose(&dump, Some(&comparison)) } else { None };
    let kind = match &diagnosis {
        Some(diagnosis) if dump.kind == DepthKind::Auto => diagnosis.kind,
        _ => encoding.kind,
    };
    let report = DepthReport {
        summary,
        spread: typical_spread(dump.image, encoding, &view),
        kind,
        diagnosis: diagnosis.map_or(Vec::new(), |diagnosis| diagnosis.findings),
        heat_map: None,
    };
    Ok(CheckedDump { report, comparison: Some(comparison) })
}

pub(super) struct Compared {
    pub comparison: Comparison,
    /// How the values were read for it.
    encoding: Encoding,
}

pub(super) fn compare_dump(dump: &StatedDump, view: &View) -> Compared {
    let picks = dump.query.image(view);
    let encoding = best_encoding(dump, view, &picks);
    let comparison = Comparison::new(dump.query, view, picks, |index, ray| encoding.read(dump.image, view, index, ray));
    Compared { comparison, encoding }
}

/// By what share a typical surface of the image could be nearer than its value says.
fn typical_spread(image: &DepthImage, encoding: Encoding, view: &View) -> f64 {
    let spread_at = |index: usize| match encoding.read(image, view, index, &view.ray_through(view.centre_of(index))) {
        Drawn::Surface(surface) => Some((1.0 - surface.range.near / surface.distance).abs()),
        _ => None,
    };
    median(scattered(view.pixel_count(), SPREAD_SAMPLE).filter_map(spread_at)).unwrap_or(0.0)
}
