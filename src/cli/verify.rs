//! `verify`: the picks against our GPU's depth buffer, or against another renderer's dump.

use std::{io::Write, path::Path, process::ExitCode};

use super::{
    args::VerifyArgs,
    dump::{self, CheckedFile},
    failure::Failure,
    json,
    output::Guard,
    progress::with_progress,
    setup::{self, Setup},
    verdict::{FailedView, Source, Verdict},
};
use crate::{
    app::log,
    load::Progress,
    pick::View,
    render::{Canvas, Frame, Renderer, Spheres},
    verify::{CheckedDump, Comparison, DepthKind, SphereGap, Summary},
};

struct Verified {
    verdict: Verdict,
    /// The view that the heat map shows. A dump whose matrices make no camera has none.
    worst: Option<Comparison>,
}

pub(super) fn run(args: &VerifyArgs, out: &mut dyn Write) -> Result<ExitCode, Failure> {
    let setup = Setup::with_dump(&args.scene, &args.dump)?;
    let dump_files = args.dump.depth.iter().chain(&args.dump.camera);
    let mut guard = Guard::new(&setup.world, &args.scene).reading(dump_files).printing();
    let heat_map = args.heatmap.as_deref().map(|path| guard.picture(path)).transpose()?;
    let Verified { verdict, worst } = match &args.dump.depth {
        Some(path) => verify_dump(&setup, args, path)?,
        None => verify_frames(&setup, args)?,
    };
    match (heat_map, worst) {
        (Some(heat_map), Some(worst)) => heat_map.write(&worst.heat_map(), worst.view.size)?,
        (Some(_), None) => log("warning: there is no heat map, since the matrices make no camera"),
        (None, _) => {}
    }
    let text = if args.json { json::line(&verdict.json()) } else { verdict.table() };
    // The exit status gives the verdict even if nobody reads the text.
    match out.write_all(text.as_bytes()).map_err(Failure::from) {
        Ok(()) | Err(Failure::ClosedPipe) => {
            Ok(if verdict.summary.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
        }
        Err(failure) => Err(failure),
    }
}

fn verify_dump(setup: &Setup, args: &VerifyArgs, path: &Path) -> Result<Verified, Failure> {
    if args.views > 1 {
        return Err("a dump is one view, so --views cannot go with --depth".into());
    }
    let CheckedFile { checked, channel } = dump::check(setup, &args.scene, &args.dump, path)?;
    let CheckedDump { report, comparison } = checked;
    if let Some(caveat) = report.caveat() {
        log(&format!("warning: {caveat}"));
    }
    let source = Source::Dump {
        file: path.display().to_string(),
        channel,
        kind: report.kind(),
        is_kind_stated: args.dump.depth_kind != DepthKind::Auto,
    };
    let diagnosis = report.diagnosis().to_vec();
    let verdict = Verdict { source, summary: report.summary, views: 1, failed_views: Vec::new(), diagnosis };
    Ok(Verified { verdict, worst: comparison })
}

fn verify_frames(setup: &Setup, args: &VerifyArgs) -> Result<Verified, Failure> {
    let first_view = match &args.dump.camera {
        Some(path) => setup.file_view(path, args.scene.size)?,
        None => setup.view()?,
    };
    let mut renderer = setup::renderer(&args.scene, first_view.size)?;
    let tally =
        with_progress("verifying", |progress| compare_views(setup, args, &first_view, &mut renderer, progress))?;
    if let Some(caveat) = tally.summary.caveat() {
        log(&format!("warning: {caveat}"));
    }

    let mut diagnosis = Vec::new();
    if args.scene.spheres == Spheres::Faceted {
        diagnosis.extend(tally.sphere_gap.finding(tally.summary.mismatches()));
    }
    let verdict = Verdict {
        source: Source::Gpu { adapter: renderer.gpu.name.clone(), reads_depth_buffer: !renderer.gpu.is_opengl },
        summary: tally.summary,
        views: args.views,
        failed_views: tally.failed_views,
        diagnosis,
    };
    Ok(Verified { verdict, worst: tally.worst })
}

/// Draws the first view and then the seeded ones, and compares each with the picks.
fn compare_views(
    setup: &Setup,
    args: &VerifyArgs,
    first_view: &View,
    renderer: &mut Renderer,
    progress: &Progress,
) -> Result<Tally, Failure> {
    let world = &setup.world;
    let bounds = world.framing_bounds();
    let gpu = renderer.gpu.clone();
    let mut canvas = Canvas::new(&gpu);
    let mut tally = Tally::default();
    for seed in 0..args.views {
        progress.set("of the views", seed as f32 / args.views as f32);
        let is_first = seed == 0;
        let camera = if is_first { setup.camera } else { setup.camera.seeded(bounds, seed.into()) };
        let view = if is_first { first_view.clone() } else { camera.view_of(first_view.size, &world.scene)? };
        renderer.draw(&mut canvas, &Frame { spheres: args.scene.spheres, ..Frame::new(world, &camera, &view) });
        let capture = canvas.read(&gpu, None).wait(&gpu).map_err(Failure::Device)?;
        let comparison = Comparison::of_frame(&world.query(), &view, &capture.ids, &capture.distances);
        tally.sphere_gap.add(SphereGap::of(&world.scene, &comparison, &capture.ids));
        tally.add(seed + 1, comparison);
    }
    Ok(tally)
}

/// What the views so far have shown.
#[derive(Default)]
struct Tally {
    summary: Summary,
    failed_views: Vec<FailedView>,
    sphere_gap: SphereGap,
    worst: Option<Comparison>,
}

impl Tally {
    /// `number` counts the views from 1.
    fn add(&mut self, number: u32, comparison: Comparison) {
        self.summary.add(&comparison.summary);
        if comparison.summary.has_faults() {
            self.failed_views.push(FailedView { number, counts: comparison.summary.counts });
        }
        let badness = |comparison: &Comparison| (comparison.summary.mismatches(), comparison.summary.edge_blocks);
        if self.worst.as_ref().is_none_or(|worst| badness(&comparison) > badness(worst)) {
            self.worst = Some(comparison);
        }
    }
}
