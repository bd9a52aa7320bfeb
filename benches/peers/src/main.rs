//! raypick beside its peers. `docs/performance.md` describes each measure.

mod agreement;
mod builds;
mod casters;
mod cursor;
mod edits;
mod embree;
mod files;
mod memory;
mod picks;
mod points;
mod program;
mod scenes;
mod solids;

use std::{
    process::{Command, ExitCode},
    time::Instant,
};

use casters::Caster;
use scenes::Description;
use serde_json::{Value, json};

const SCENES: [&str; 5] = ["demo", "spheres", "mixed", "mesh", "instances"];
/// The measures whose ratios to Embree also have a mean over those scenes.
const AVERAGED: [&str; 5] = ["nearest", "any", "batch", "image", "closest"];
const OTHERS: [&str; 6] = ["refit", "cursor", "points", "frames", "diagnosis", "files"];

/// Prints each row as it comes, and keeps it for the JSON.
struct Table {
    rows: Vec<Value>,
    is_json: bool,
}

impl Table {
    /// raypick's value, and then those that Embree, parry3d and obvhs have.
    fn peers(&mut self, measure: &str, scene: &str, unit: &str, values: &[f64]) {
        let peers = ["embree", "parry3d", "obvhs"].into_iter().zip(values[1..].iter().copied());
        self.add([measure, scene, unit], values[0], &Vec::from_iter(peers.filter(|(_, value)| !value.is_nan())));
    }

    fn versus(&mut self, measure: &str, scene: &str, unit: &str, own: f64, what: &str, other: f64) {
        self.add([measure, scene, unit], own, &[(what, other)]);
    }

    /// Adds the geometric means of each measure that every scene has.
    fn means(&mut self) {
        for measure in AVERAGED {
            let row_of = |scene: &str| self.rows.iter().find(|row| row["measure"] == measure && row["scene"] == scene);
            let mean = |library: &str| {
                let logarithms = SCENES.into_iter().map(|scene| Some(row_of(scene)?[library].as_f64()?.ln()));
                Some((logarithms.sum::<Option<f64>>()? / SCENES.len() as f64).exp())
            };
            if let Some((own, embree)) = mean("raypick").zip(mean("embree")) {
                self.peers(measure, "mean", "", &[own, embree]);
            }
        }
    }

    fn add(&mut self, [measure, scene, unit]: [&str; 3], own: f64, others: &[(&str, f64)]) {
        let mut row = json!({"measure": measure, "scene": scene, "unit": unit, "raypick": own, "embree": null, "parry3d": null, "obvhs": null});
        let mut line = format!("{measure:16}{scene:15}{own:10.2} {unit:8}");
        for &(name, value) in others {
            row[name] = json!(value);
            line += &format!("  {:6.3} x {name} ({value:.2})", own / value);
        }
        if self.is_json {
            eprintln!("{line}")
        } else {
            println!("{line}")
        }
        self.rows.push(row);
    }
}

fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// The least result of each contestant. They take turns, so that a busy moment of the machine spoils no ratio.
fn fastest<const N: usize>(rounds: usize, mut run: impl FnMut(usize) -> f64) -> [f64; N] {
    (0..rounds).fold([f64::INFINITY; N], |best, _| std::array::from_fn(|which| best[which].min(run(which))))
}

fn output(command: &mut Command) -> Result<Vec<u8>, String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)))
    }
}

fn measure(scene: &Description, table: &mut Table) -> Result<(), String> {
    picks::run(scene, table)?;
    builds::run(scene, table);
    if scene.name == "mixed" { edits::moves(scene, table) } else { Ok(()) }
}

fn run() -> Result<(), String> {
    let (flags, names): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|arg| arg.starts_with('-'));
    if flags.iter().any(|flag| flag != "--json") {
        return Err(format!(
            "usage: scripts/bench [--json] [{} | {} | MODEL]...",
            SCENES.join(" | "),
            OTHERS.join(" | ")
        ));
    }
    let known = SCENES.into_iter().chain(OTHERS);
    let (parts, models): (Vec<&str>, Vec<&str>) =
        names.iter().map(String::as_str).partition(|name| known.clone().any(|own| own == *name));
    let models = models.into_iter().map(Description::of_model).collect::<Result<Vec<_>, _>>()?;
    let program = std::env::var("RAYPICK").unwrap_or("raypick".into());
    let (folder, mut table) = (
        tempfile::tempdir().map_err(|error| error.to_string())?,
        Table { rows: Vec::new(), is_json: !flags.is_empty() },
    );
    models.iter().try_for_each(|model| measure(model, &mut table))?;
    for name in known.filter(|name| parts.is_empty() || parts.contains(name)) {
        match name {
            "cursor" => cursor::run(&mut table).map_err(|error| error.to_string()),
            "points" => points::run(folder.path(), &mut table).map_err(|error| error.to_string()),
            "frames" => program::frames(&program, folder.path(), &mut table),
            "diagnosis" => program::diagnosis(&program, folder.path(), &mut table),
            "files" => files::run(&program, folder.path(), &mut table),
            "refit" => edits::refit(&mut table),
            _ => measure(&Description::named(name, 1.0), &mut table),
        }?;
    }
    table.means();
    if table.is_json {
        println!("{}", json!({"rows": table.rows}));
    }
    Ok(())
}

fn main() -> ExitCode {
    run().map_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
