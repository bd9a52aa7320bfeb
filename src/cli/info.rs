//! `info`: a scene's objects, triangles, bounds and animations.

use std::io::{self, Write};

use serde::Serialize;

use super::{args::InfoArgs, failure::Failure, json, numbers::listed, setup::Setup};
use crate::app::printable;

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
        triangles: world.triangles(),
        bounds: (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()]),
        names: world.items.iter().map(|item| item.name.as_str()).collect(),
        warnings: &world.warnings,
        animations: world
            .animations
            .clips
            .iter()
            .map(|clip| Animation { name: &clip.name, seconds: clip.seconds })
            .collect(),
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
        match self.bounds {
            Some([least, greatest]) => writeln!(out, "bounds     {} to {}", listed(least), listed(greatest))?,
            None => writeln!(out, "bounds     none")?,
        }
        for (number, Animation { name, seconds }) in self.animations.iter().enumerate() {
            writeln!(out, "animation  {number}  {} s  {}", listed([*seconds]), printable(name))?;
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
