//! raypick beside its peers. `docs/performance.md` describes each measure.

mod casters;
mod cursor;
mod embree;
mod files;
mod memory;
mod picks;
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
const OTHERS: [&str; 4] = ["cursor", "frames", "diagnosis", "files"];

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
    models.iter().try_for_each(|model| picks::run(model, &mut table))?;
    for name in known.filter(|name| parts.is_empty() || parts.contains(name)) {
        match name {
            "cursor" => cursor::run(&mut table).map_err(|error| error.to_string()),
            "frames" => program::frames(&program, folder.path(), &mut table),
            "diagnosis" => program::diagnosis(&program, folder.path(), &mut table),
            "files" => files::run(&program, folder.path(), &mut table),
            _ => picks::run(&Description::named(name, 1.0), &mut table),
        }?;
    }
    if table.is_json {
        println!("{}", json!({"rows": table.rows}));
    }
    Ok(())
}

fn main() -> ExitCode {
    run().map_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
