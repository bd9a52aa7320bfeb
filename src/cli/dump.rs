//! `verify --depth`: one dump or many, to one verdict.

use rayon::prelude::*;

use super::{
    args::SceneArgs,
    failure::Failure,
    progress::with_progress,
    setup::{self, Setup},
    verdict::{FrameLine, Source, Verdict},
};
use crate::{
    app::log,
    foreign::{self, Checked, Manner, Pair, Request},
    verify::{Comparison, DepthKind, DepthReport, Finding, Statement, Summary},
};

/// Of many frames that fail, so many are diagnosed. They are spread evenly.
const MOST_DIAGNOSED: usize = 6;

pub(super) struct Verified {
    pub verdict: Verdict,
    /// The view that the heat map shows. A dump whose matrices make no camera has none.
    pub worst: Option<Comparison>,
    pub corrected: Option<Statement>,
}

pub(super) fn verify(setup: &Setup, scene: &SceneArgs, request: &Request, pairs: &[Pair]) -> Result<Verified, Failure> {
    let check = |pair: &Pair, skips_diagnosis: bool| {
        let own_camera = |size| setup::camera(scene, &setup.world, size);
        foreign::check(&setup.world, request, pair, own_camera, Manner { skips_diagnosis, correction: None })
    };
    if let [pair] = pairs {
        return Ok(of_one(request, pair, check(pair, false)?));
    }

    let mut reports = Vec::new();
    let mut worst: Option<(&Pair, Checked)> = None;
    with_progress("verifying", |progress| {
        for pair in pairs {
            progress.set("of the frames", reports.len() as f32 / pairs.len() as f32);
            let checked = check(pair, true)?;
            reports.push(checked.checked.report.clone());
            if worst.as_ref().is_none_or(|(_, worst)| badness(&checked.checked.report) > badness(&worst.checked.report))
            {
                worst = Some((pair, checked));
            }
        }
        Ok::<_, String>(())
    })?;
    let failed = Vec::from_iter(pairs.iter().zip(&mut reports).filter(|(_, report)| !report.passed()));
    let stride = failed.len().div_ceil(MOST_DIAGNOSED).max(1);
    let diagnosed = failed.into_par_iter().step_by(stride);
    diagnosed.try_for_each(|(pair, report)| check(pair, false).map(|checked| *report = checked.checked.report))?;

    let (worst_pair, worst) = worst.expect("a request has at least one dump");
    let mut verified = of_one(request, worst_pair, worst);
    add_frames(&mut verified.verdict, pairs, &reports);
    Ok(verified)
}

fn badness(report: &DepthReport) -> (bool, f64) {
    let median_error = report.sensor.as_ref().map(|sensor| sensor.median_error.unwrap_or(f64::INFINITY));
    (!report.passed(), median_error.unwrap_or(report.mismatch() as f64))
}

fn of_one(request: &Request, pair: &Pair, Checked { checked, channel }: Checked) -> Verified {
    let report = checked.report;
    if let Some(caveat) = report.caveat() {
        log(&format!("warning: {caveat}"));
    }
    let is_kind_stated =
        request.kind != DepthKind::Auto || pair.frame.as_ref().is_some_and(|frame| frame.extras.depth_kind.is_some());
    let file = request.depth.as_ref().unwrap_or(&pair.dump).display().to_string();
    let verdict = Verdict {
        passed: report.passed(),
        diagnosis: report.diagnosis().into(),
        notes: report.notes().into(),
        error: report.error(),
        sensor: report.sensor.clone(),
        whereabouts: report.whereabouts.clone(),
        ..Verdict::new(Source::Dump { file, channel, kind: report.kind(), is_kind_stated }, report.summary)
    };
    Verified { verdict, worst: checked.comparison, corrected: checked.corrected }
}

/// Makes the verdict on the worst frame that on all. Each cause is told once, by the first frame that has it.
fn add_frames(verdict: &mut Verdict, pairs: &[Pair], reports: &[DepthReport]) {
    let once_each = |findings: fn(&DepthReport) -> &[Finding]| {
        let mut all = Vec::new();
        for (pair, report) in pairs.iter().zip(reports) {
            all.extend(findings(report).iter().map(|finding| (pair, finding)));
        }
        let mut told: Vec<Finding> = Vec::new();
        for &(pair, finding) in &all {
            if !told.iter().any(|other| other.is_like(finding)) {
                let differs = all.iter().any(|(_, other)| other.is_like(finding) && other.details != finding.details);
                let remark = format!("These numbers are of {}, and other frames have others.", pair.dump.display());
                told.push(if differs { finding.clone().adding(&remark) } else { finding.clone() });
            }
        }
        told
    };
    verdict.diagnosis = once_each(DepthReport::diagnosis);
    verdict.notes = once_each(DepthReport::notes);
    verdict.whereabouts = reports.iter().find_map(|report| report.whereabouts.clone());
    verdict.views = pairs.len() as u32;
    verdict.summary = Summary::default();
    for (pair, report) in pairs.iter().zip(reports) {
        verdict.summary.add(&report.summary);
        verdict.frames.push(FrameLine {
            name: pair.frame.as_ref().map(|frame| frame.name.clone()).filter(|name| !name.is_empty()),
            file: pair.dump.display().to_string(),
            passed: report.passed(),
            counts: report.summary.counts,
            error: report.error(),
            causes: report.diagnosis().iter().map(|finding| finding.cause().into()).collect(),
        });
    }
}
