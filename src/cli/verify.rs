//! `verify`: the picks against our GPU's depth buffer, or against another renderer's dump.

use std::{io::Write, process::ExitCode};

use super::{
    args::VerifyArgs,
    dump::{self, Verified},
    failure::Failure,
    json, legend,
    output::{Guard, Json, Output},
    progress::with_progress,
    setup::{self, Setup},
    verdict::{FailedView, Source, Verdict},
};
use crate::{
    app::log,
    foreign::{self, Request},
    load::Progress,
    pick::View,
    render::{Canvas, Frame, Renderer, Spheres},
    verify::{Comparison, DepthError, SphereGap, Summary},
};

pub(super) fn run(args: &VerifyArgs, out: &mut dyn Write) -> Result<ExitCode, Failure> {
    let setup = Setup::with_dump(&args.scene, &args.dump)?;
    let request = setup::request(&args.scene, &args.dump);
    let pairs = request.depth.as_deref().map(|depth| foreign::pairs(&request, depth)).transpose()?.unwrap_or_default();
    if !pairs.is_empty() && args.views > 1 {
        return Err("a dump is one view, so --views cannot go with --depth".into());
    }
    if pairs.len() > 1 && args.fit.is_some() {
        return Err("--fit writes one camera, so choose one dump or one --frame".into());
    }
    let guard = Guard::new(&setup.world, &args.scene).reading(&request.other_files());
    let mut guard = guard.reading(pairs.iter().map(|pair| &pair.dump)).printing();
    let heat_map = args.heatmap.as_deref().map(|path| guard.picture(path)).transpose()?;
    let fit = args.fit.as_deref().map(|path| guard.json(path)).transpose()?;

    let verified = match pairs.is_empty() {
        true => verify_frames(&setup, args, &request)?,
        false => dump::verify(&setup, &args.scene, &request, &pairs)?,
    };
    match (heat_map, &verified.worst) {
        (Some(heat_map), Some(worst)) => {
            let picture = legend::with_heat_map(worst);
            heat_map.write(&picture, picture.dimensions().into())?;
        }
        (Some(_), None) => log("warning: there is no heat map, since the matrices make no camera"),
        (None, _) => {}
    }
    fit.map(|fit| write_camera(&fit, &setup, &request, &verified)).transpose()?;
    let verdict = verified.verdict;
    let text = if args.json { json::line(&verdict.json()) } else { verdict.table() };
    // The exit status gives the verdict even if nobody reads the text.
    match out.write_all(text.as_bytes()).map_err(Failure::from) {
        Ok(()) | Err(Failure::ClosedPipe) => Ok(if verdict.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
        Err(failure) => Err(failure),
    }
}

fn write_camera(file: &Output<Json>, setup: &Setup, request: &Request, verified: &Verified) -> Result<(), Failure> {
    let Some(corrected) = &verified.corrected else {
        log("warning: --fit writes no camera, since none explains the dump");
        return Ok(());
    };
    if verified.verdict.diagnosis.iter().any(|finding| finding.cause() == "object") {
        log("warning: no camera mends an object, so the dump will still fail with the one that is written");
    }
    let flags = request.flags_over_keys();
    if !flags.is_empty() {
        log(&format!("note: the camera that is written states all of this, so leave out {} with it", flags.join(", ")));
    }
    Ok(file.write(&foreign::camera_file_of(corrected, setup.world.cull))?)
}

fn verify_frames(setup: &Setup, args: &VerifyArgs, request: &Request) -> Result<Verified, Failure> {
    let first_view = match &args.dump.camera {
        Some(path) => setup.file_view(request, path)?,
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
    let source = Source::Gpu { adapter: renderer.gpu.name.clone(), reads_depth_buffer: !renderer.gpu.is_opengl };
    let verdict = Verdict {
        views: args.views,
        failed_views: tally.failed_views,
        diagnosis,
        error: tally.worst.as_ref().and_then(DepthError::of),
        ..Verdict::new(source, tally.summary)
    };
    Ok(Verified { verdict, worst: tally.worst, corrected: None })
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
        renderer.look.shaders.check()?;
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
