//! Measurements as CSV.

use super::{Measure, Measurement, Reading};
use crate::world::World;

const HEADER: &str = "number,kind,value,unit,dx,dy,dz,from,to";
/// A part that is less than this share of the whole is the rounding of the file's f32.
const NEGLIGIBLE: f64 = 1e-7;

/// A row for each measurement, in the unit that is shown.
pub(crate) fn csv(world: &World) -> String {
    let rows = world
        .measurements
        .iter()
        .zip(1..)
        .map(|(measurement, number)| format!("{number},{}\r\n", row(world, measurement)));
    format!("{HEADER}\r\n{}", String::from_iter(rows))
}

fn row(world: &World, measurement: &Measurement) -> String {
    let units = world.units;
    let reading = world.reading(measurement).ok();
    let is_angle = measurement.measure == Measure::Angle;
    let value = reading.map(|reading| if is_angle { reading.value } else { units.converted(reading.value, 1) });
    let has_parts = !is_angle && measurement.measure != Measure::Diameter;
    let parts = reading.filter(|_| has_parts).map(|Reading { value, span: [from, to] }| {
        (to - from).map(|part| if part.abs() < NEGLIGIBLE * value { 0.0 } else { part })
    });

    let mut cells = vec![format!("{:?}", measurement.measure).to_lowercase(), number(value)];
    cells.push(if is_angle { "degrees" } else { units.symbol() }.into());
    cells.extend((0..3).map(|axis| number(parts.map(|parts| units.converted(parts[axis], 1)))));
    let name = |place: usize| measurement.anchors.get(place).map(|anchor| text(&world.items[anchor.object].name));
    cells.extend([0, 1].map(|place| name(place).unwrap_or_default()));
    cells.join(",")
}

/// To ten digits, which leaves out the noise of f64.
fn number(value: Option<f64>) -> String {
    let rounded = value.and_then(|value| format!("{value:.9e}").parse::<f64>().ok());
    rounded.map(|value| (value + 0.0).to_string()).unwrap_or_default()
}

/// A spreadsheet takes a cell that starts with a sign for a formula, and one that starts with a digit for a number or a
/// date, even in quotes. An apostrophe keeps it text.
fn text(name: &str) -> String {
    let mark = if name.starts_with(char::is_alphabetic) { "" } else { "'" };
    format!("\"{mark}{}\"", name.replace('"', "\"\""))
}
