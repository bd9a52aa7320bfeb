//! `verify`: the picks against our GPU's depth buffer, or against another renderer's dump.

use std::{io::Write, path::Path, process::ExitCode};

use super::{
    Failure, Outcome,
    args::VerifyArgs,
    dump::{self, CheckedFile},
    json,
    output::Guard,
    setup::{self, Setup},
    verdict::{FailedView, Source, Verdict},
};
use crate::{
    app::log,
    render::{Canvas, Frame, Spheres},
    verify::{CheckedDump, Comparison, DepthKind, SphereGap, Summary},
};

struct Verified {
    verdict: Verdict,
    /// The view that the heat map shows. A dump whose matrices make no camera has none.
    worst: Option<Comparison>,
}

pub(super) fn run(args: &VerifyArgs, out: &mut dyn Write) -> Outcome {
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
    match out.write_all(text.as_bytes()).map_err(Failure::from) {
        Ok(()) | Err(Failure::ClosedPipe) => Ok(ExitCode::from(u8::from(!verdict.summary.passed()))),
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
    let world = &setup.world;
    let first_view = match &args.dump.camera {
        Some(path) => setup.file_view(path, args.scene.size)?,
        None => setup.view()?,
    };
    let mut renderer = setup::renderer(&args.scene, first_view.size)?;
    let gpu = renderer.gpu.clone();
    let mut canvas = Canvas::new(&gpu);

    let mut summary = Summary::default();
    let mut failed_views = Vec::new();
    let mut sphere_gap = SphereGap::default();
    let mut worst: Option<Comparison> = None;
    for seed in 0..args.views {
        let camera =
            if seed == 0 { setup.camera } else { setup.camera.seeded(world.scene.loose_bounds(), seed.into()) };
        let view = if seed == 0 { first_view.clone() } else { camera.view_of(first_view.size, &world.scene)? };
        renderer.draw(&mut canvas, &Frame { spheres: args.scene.spheres, ..Frame::new(world, &camera, &view) });
        let capture = canvas.read(&gpu, None).wait(&gpu).map_err(Failure::Device)?;
        let comparison = Comparison::of_frame(&world.scene, &view, &capture.ids, &capture.distances);

        summary.add(&comparison.summary);
        sphere_gap.add(SphereGap::of(&world.scene, &comparison, &capture.ids));
        if comparison.summary.has_faults() {
            failed_views.push(FailedView { number: seed + 1, counts: comparison.summary.counts });
        }
        let badness = |comparison: &Comparison| (comparison.summary.mismatches(), comparison.summary.edge_blocks);
        if worst.as_ref().is_none_or(|worst| badness(&comparison) > badness(worst)) {
            worst = Some(comparison);
        }
    }
    if let Some(caveat) = summary.caveat() {
        log(&format!("warning: {caveat}"));
    }
    let facets = sphere_gap.finding(summary.mismatches()).filter(|_| args.scene.spheres == Spheres::Faceted);
    let source = Source::Gpu { reads_depth_buffer: !gpu.is_opengl, adapter: gpu.name };
    let verdict = Verdict { source, summary, views: args.views, failed_views, diagnosis: Vec::from_iter(facets) };
    Ok(Verified { verdict, worst })
}
