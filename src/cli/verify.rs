//! `verify`: the picks against our GPU's depth buffer, or against another renderer's dump.

use std::{io::Write, path::Path, process::ExitCode};

use serde_json::{Value, json};

use super::{
    Failure, Outcome,
    args::{DumpArgs, SceneArgs, VerifyArgs},
    output::Guard,
    setup::{self, Setup},
};
use crate::{
    app::{log, printable},
    load::{
        camera::CameraFile,
        depth::{Dump, Storage},
    },
    render::{Canvas, Frame, Spheres},
    verify::{Claim, Class, Comparison, DepthKind, DepthReport, Depths, Detail, Dispute, Finding, sphere_gap},
};

struct Summary {
    passed: bool,
    adapter: String,
    /// Where the depths came from.
    source: String,
    kind: Option<DepthKind>,
    /// The channel of the dump that was read.
    channel: Option<String>,
    /// Each view's counts, and whether it passed.
    views: Vec<([usize; 4], bool)>,
    is_blank: bool,
    diagnosis: Vec<Finding>,
    worst: Option<Comparison>,
}

pub(super) fn run(args: &VerifyArgs, out: &mut dyn Write) -> Outcome {
    let setup = Setup::with_dump(&args.scene, &args.dump)?;
    let dump_files = args.dump.depth.iter().chain(&args.dump.camera);
    let mut guard = Guard::new(&setup.world, &args.scene).reading(dump_files).printing();
    let heat_map = args.heatmap.as_deref().map(|path| guard.picture(path)).transpose()?;
    let summary = match &args.dump.depth {
        Some(_) if args.views > 1 => return Err("a dump is one view, so --views cannot go with --depth".into()),
        Some(path) => {
            let (report, worst, channel) = compare_dump(&setup, &args.scene, &args.dump, path)?;
            report.caveat().iter().for_each(|caveat| log(&format!("warning: {caveat}")));
            let how = if args.dump.depth_kind == DepthKind::Auto { ", the kind that fits best" } else { "" };
            let which = channel.as_ref().map(|name| format!(", channel {name}")).unwrap_or_default();
            Summary {
                passed: report.passed(),
                adapter: "none".into(),
                source: format!("{}{which}, read as {}{how}", path.display(), report.kind()),
                channel,
                kind: Some(report.kind()),
                views: vec![(report.counts, report.passed())],
                is_blank: report.is_blank,
                diagnosis: report.diagnosis().into(),
                worst,
            }
        }
        None => compare_frames(&setup, args)?,
    };
    if args.heatmap.is_some() && summary.worst.is_none() {
        log("warning: there is no heat map, since the matrices make no camera");
    }
    if let (Some(heat_map), Some(worst)) = (heat_map, &summary.worst) {
        heat_map.write(&worst.heat_map(), worst.view.size)?;
    }
    let text = if args.json { super::json::line(&summary.json()) } else { summary.table() };
    match out.write_all(text.as_bytes()).map_err(Failure::from) {
        Ok(()) | Err(Failure::ClosedPipe) => Ok(ExitCode::from(u8::from(!summary.passed))),
        Err(failure) => Err(failure),
    }
}

pub(super) fn compare_dump(
    setup: &Setup,
    scene: &SceneArgs,
    args: &DumpArgs,
    path: &Path,
) -> Result<(DepthReport, Option<Comparison>, Option<String>), Failure> {
    let file = args.camera.as_deref().map(CameraFile::open).transpose()?;
    let size = file.as_ref().and_then(|file| file.pinhole_size).or(scene.size);
    let Dump { values, size, storage, channel } = Dump::open(path, size, args.depth_channel.as_deref())?;
    let claim = match &file {
        Some(file) => setup::claim(file, size),
        None => {
            Claim::of(&setup::camera(scene, &setup.world, size).view(size, setup.world.scene.loose_bounds())?, false)
        }
    };
    let claim = Claim { planes: [args.near, args.far], ..claim };
    if matches!(args.depth_kind, DepthKind::Buffer | DepthKind::Reversed) && !claim.knows_planes() {
        return Err(format!(
            "--depth-kind {} needs the planes: give --near and --far, or a camera's projection",
            args.depth_kind
        )
        .into());
    }
    if let Ok(own) = (Claim { planes: [None; 2], ..claim.clone() }).view() {
        let [near, far] = [0, 1].map(|end| claim.planes[end].unwrap_or(own.planes()[end]));
        if near >= far || !near.is_finite() || if own.is_perspective() { near <= 0.0 } else { !far.is_finite() } {
            return Err(format!(
                "a near plane at {near} and a far one at {far} make no view; check --near, --far and \"clip_depth\""
            )
            .into());
        }
    }
    let depths = Depths::new(values, storage == Storage::Whole, storage == Storage::Half, &claim);
    let name = |index: usize| setup.world.items[index].name.clone();
    let dispute = Dispute {
        scene: &setup.world.scene,
        claim: &claim,
        depths: &depths,
        kind: args.depth_kind,
        scale: args.depth_scale,
        name: &name,
    };
    let (report, comparison) =
        dispute.settle().map_err(|error| format!("{}: {error}", args.camera.as_deref().unwrap_or(path).display()))?;
    Ok((report, comparison, channel))
}

fn compare_frames(setup: &Setup, args: &VerifyArgs) -> Result<Summary, Failure> {
    let (world, bounds) = (&setup.world, setup.world.scene.loose_bounds());
    let first =
        args.dump.camera.as_deref().map_or_else(|| Ok(setup.view()?), |path| setup.file_view(path, args.scene.size))?;
    let mut renderer = setup::renderer(&args.scene, first.size)?;
    let (gpu, mut canvas) = (renderer.gpu.clone(), Canvas::new(&renderer.gpu));
    let (mut views, mut worst, mut is_blank, mut gap, mut on_spheres) =
        (Vec::new(), None::<Comparison>, true, 0.0_f64, 0);
    for number in 0..args.views {
        let camera = if number == 0 { setup.camera } else { setup.camera.seeded(bounds, number.into()) };
        let view = if number == 0 { first.clone() } else { camera.view(first.size, bounds)? };
        renderer.draw(&mut canvas, &Frame { spheres: args.scene.spheres, ..Frame::new(world, &camera, &view) });
        let capture = canvas.read(&gpu, None).wait(&gpu).map_err(Failure::Device)?;
        let comparison = Comparison::of_frame(&world.scene, &view, &capture.ids, &capture.distances);
        let (own_gap, pixels) = sphere_gap(&world.scene, &comparison, &capture.ids);
        (gap, on_spheres, is_blank) = (gap.max(own_gap), on_spheres + pixels, is_blank && comparison.is_blank());
        views.push((comparison.counts, comparison.passed()));
        let badness = |comparison: &Comparison| (comparison.counts[Class::Mismatch as usize], !comparison.passed());
        if worst.as_ref().is_none_or(|worst| badness(&comparison) > badness(worst)) {
            worst = Some(comparison);
        }
    }
    let mismatches: usize = views.iter().map(|(counts, _)| counts[Class::Mismatch as usize]).sum();
    let faceted = (args.scene.spheres == Spheres::Faceted && on_spheres > 0).then(|| {
        let message = format!(
            "Faceted spheres leave a gap of up to {:.2}% of the radius: draw them with --spheres exact.",
            100.0 * gap
        );
        Finding::new("object", message)
            .with("gap", Detail::Number(gap))
            .explaining(on_spheres as f64 / mismatches as f64)
    });
    let source = if gpu.is_opengl {
        "the depth written beside each id; this back end cannot read its depth buffer"
    } else {
        "the depth buffer"
    };
    let passed = views.iter().all(|(_, passed)| *passed) && !is_blank;
    Ok(Summary {
        passed,
        adapter: gpu.name,
        source: source.into(),
        kind: None,
        channel: None,
        views,
        is_blank,
        diagnosis: Vec::from_iter(faceted),
        worst,
    })
}

impl Summary {
    fn totals(&self) -> [usize; 4] {
        Class::ALL.map(|class| self.views.iter().map(|(counts, _)| counts[class as usize]).sum())
    }

    fn verdict(&self) -> String {
        let mismatches = self.totals()[Class::Mismatch as usize];
        match () {
            () if self.passed => "passed: every pick is what is drawn".into(),
            () if self.is_blank && mismatches == 0 && !self.diagnosis.is_empty() => {
                "FAILED: no depth lies within the camera's planes".into()
            }
            () if self.is_blank && mismatches == 0 => "FAILED: neither side sees anything, which proves nothing".into(),
            () if mismatches == 0 => "FAILED: more pixels lie on edges than rounding accounts for".into(),
            () => format!("FAILED: {mismatches} pixels are not what the picks say"),
        }
    }

    fn json(&self) -> Value {
        let finding = |finding: &Finding| {
            let mut json =
                json!({"cause": finding.cause(), "explains": finding.explains(), "message": finding.message()});
            for (key, detail) in &finding.details {
                json[key] = match detail {
                    Detail::Number(number) => json!(number),
                    Detail::Pair(pair) => json!(pair),
                    Detail::Text(text) => json!(text),
                };
            }
            json
        };
        let totals @ [agree, edge, tie, mismatch] = self.totals();
        json!({
            "passed": self.passed, "adapter": self.adapter, "views": self.views.len(), "pixels": totals.iter().sum::<usize>(),
            "agree": agree, "edge": edge, "tie": tie, "mismatch": mismatch,
            "diagnosis": Vec::from_iter(self.diagnosis.iter().map(finding)),
            "depth_source": self.source, "depth_channel": self.channel, "depth_kind": self.kind.map(|kind| kind.to_string()), "verdict": self.verdict(),
        })
    }

    fn table(&self) -> String {
        let row = |name: &str, counts: [usize; 4]| {
            let cells = [counts.iter().sum()].into_iter().chain(counts).map(|count: usize| format!("{count:>11}"));
            format!("{name:5}{}", cells.collect::<String>())
        };
        let mut lines = Vec::from_iter(self.kind.is_none().then(|| format!("adapter  {}", self.adapter)));
        lines.push(format!("depth    {}", self.source));
        lines.push(format!(
            "view {:>11}{}",
            "pixels",
            Class::ALL.map(|class| format!("{:>11}", class.name())).concat()
        ));
        // Of many views only those that failed are listed, which keeps the table short.
        let listed = self.views.iter().zip(1..).filter(|((_, passed), _)| self.views.len() > 1 && !passed).take(20);
        lines.extend(listed.map(|((counts, _), number): (_, u32)| row(&number.to_string(), *counts)));
        lines.push(row(
            &if self.views.len() > 1 { format!("1-{}", self.views.len()) } else { "1".into() },
            self.totals(),
        ));
        lines.push(self.verdict());
        let findings = self.diagnosis.iter();
        lines.extend(
            findings.map(|f| {
                format!("{}: {} (explains {:.1}% of the pixels)", f.cause(), f.message(), 100.0 * f.explains())
            }),
        );
        if self.kind.is_some() && !self.passed && self.diagnosis.is_empty() && !self.is_blank {
            lines.push("None of the usual mistakes explains it. --heatmap shows where the pixels differ.".into());
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}
