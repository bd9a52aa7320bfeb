//! `info`: a scene's objects, primitives, bounds, animations and cameras.

use std::io::{self, Write};

use serde::Serialize;

use super::{args::InfoArgs, failure::Failure, json, numbers::listed, setup::Setup};
use crate::{app::printable, pick::Primitive};

/// So many names fill a terminal.
const MOST_LISTED_NAMES: usize = 40;

#[derive(Serialize)]
struct Info<'a> {
    objects: usize,
    triangles: usize,
    /// The least corner and the greatest.
    bounds: Option<[[f64; 3]; 2]>,
    names: Vec<&'a str>,
    warnings: &'a [String],
    animations: Vec<Animation<'a>>,
    points: usize,
    /// It counts segments.
    lines: usize,
    cameras: Vec<&'a str>,
}

#[derive(Serialize)]
struct Animation<'a> {
    name: &'a str,
    seconds: f64,
}

pub(super) fn run(args: &InfoArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let world = Setup::new(&args.scene)?.world;
    let bounds = world.bounds();
    let info = Info {
        objects: world.items.len(),
        triangles: world.count(Primitive::Surface),
        bounds: (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()]),
        names: world.items.iter().map(|item| item.name.as_str()).collect(),
        warnings: &world.warnings,
        animations: world
            .animations
            .clips
            .iter()
            .map(|clip| Animation { name: &clip.name, seconds: clip.seconds })
            .collect(),
        points: world.count(Primitive::Point),
        lines: world.count(Primitive::Line),
        cameras: world.viewpoints.iter().map(|viewpoint| viewpoint.name()).collect(),
    };
    if args.json {
        write!(out, "{}", json::line(&info))?;
    } else {
        info.print(out)?;
    }
    Ok(())
}

impl Info<'_> {
    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "objects    {}", self.objects)?;
        writeln!(out, "triangles  {}", self.triangles)?;
        for (name, count) in [("lines", self.lines), ("points", self.points)].into_iter().filter(|it| it.1 > 0) {
            writeln!(out, "{name:11}{count}")?;
        }
        match self.bounds {
            Some([least, greatest]) => writeln!(out, "bounds     {} to {}", listed(least), listed(greatest))?,
            None => writeln!(out, "bounds     none")?,
        }
        for (number, Animation { name, seconds }) in self.animations.iter().enumerate() {
            writeln!(out, "animation  {number}  {} s  {}", listed([*seconds]), printable(name))?;
        }
        for (number, name) in self.cameras.iter().enumerate() {
            writeln!(out, "camera     {number}  {}", printable(name))?;
        }
        for name in self.names.iter().take(MOST_LISTED_NAMES) {
            writeln!(out, "  {}", printable(name))?;
        }
        if self.names.len() > MOST_LISTED_NAMES {
            writeln!(out, "  and {} more; --json lists them all", self.names.len() - MOST_LISTED_NAMES)?;
        }
        Ok(())
    }
}
