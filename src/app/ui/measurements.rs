//! The measure tool's card: what is measured, the results so far, and their unit.

use egui::{Button, ComboBox, Label, RichText, ScrollArea, Ui};

use super::{
    style::{AXIS_COLORS, AXIS_NAMES, CAUTION},
    text::{length, quantity},
};
use crate::{
    app::{Command, State, action::Action, printable},
    load::Unit,
    world::{Measure, Measurement, Reading, Units, World},
};

/// In points.
const WIDTH: f32 = 404.0;
const MOST_HEIGHT: f32 = 130.0;

pub(super) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.set_width(WIDTH);
    let world = &state.world;
    ScrollArea::vertical().max_height(MOST_HEIGHT).min_scrolled_height(MOST_HEIGHT).stick_to_bottom(true).show(
        ui,
        |ui| {
            for (number, measurement) in world.measurements.iter().enumerate() {
                row(ui, world, number, measurement, actions);
            }
        },
    );
    ui.horizontal(|ui| {
        let units = choose_units(ui, world.units);
        if units != world.units {
            actions.push(Command::Units(units).into());
        }
        for (name, help, action) in [
            ("Copy", "Ctrl+C: all of them, as CSV", Action::CopyMeasurements),
            ("Export", "Writes a CSV file beside the scene", Action::ExportMeasurements),
            ("Clear", "Removes them all; Ctrl+Z brings them back", Command::RemoveMeasurement(None).into()),
        ] {
            if ui.add_enabled(!world.measurements.is_empty(), Button::new(name)).on_hover_text(help).clicked() {
                actions.push(action);
            }
        }
    });
    // The card grows upwards, so only at its foot do these stay in place.
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for measure in Measure::ALL {
            let button = ui.add(Button::selectable(state.measure == measure, format!("{measure:?}")));
            if button.on_hover_text(help(measure)).clicked() {
                actions.push(Command::Measure(measure).into());
            }
        }
    });
}

fn help(measure: Measure) -> &'static str {
    match measure {
        Measure::Distance => "From point to point",
        Measure::Length => "Of a straight edge",
        Measure::Diameter => "Of a round edge, a cylinder or a sphere",
        Measure::Angle => "Between flat faces or straight edges",
        Measure::Wall => "Between parallel faces, edges or cylinders",
        Measure::Clearance => "The least distance between two parts",
    }
}

/// A measurement's value with its unit.
pub(super) fn in_words(measure: Measure, reading: &Reading, units: Units) -> String {
    match measure {
        Measure::Angle => format!("{:.2}°", reading.value),
        Measure::Diameter => format!("Ø {}", quantity(reading.value, 1, units)),
        _ => quantity(reading.value, 1, units),
    }
}

fn row(ui: &mut Ui, world: &World, number: usize, measurement: &Measurement, actions: &mut Vec<Action>) {
    let reading = world.reading(measurement);
    ui.horizontal(|ui| {
        if ui.add(Button::new("×").small()).on_hover_text("Remove it").clicked() {
            actions.push(Command::RemoveMeasurement(Some(number)).into());
        }
        ui.weak(format!("{} {:?}", number + 1, measurement.measure));
        match &reading {
            Ok(reading) => ui.colored_label(CAUTION, in_words(measurement.measure, reading, world.units)),
            Err(cause) => ui.weak(cause),
        };
        let mut names =
            Vec::from_iter(measurement.anchors.iter().map(|anchor| printable(&world.items[anchor.object].name)));
        names.dedup();
        ui.add(Label::new(RichText::new(names.join(" to ")).weak()).truncate());
    });
    if let (Measure::Distance, Ok(Reading { value, span: [from, to] })) = (measurement.measure, reading) {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent * 2.0);
            for axis in 0..3 {
                let [part, whole] = [(to - from)[axis], value].map(|length| world.units.converted(length, 1));
                ui.colored_label(AXIS_COLORS[axis], format!("{} {}  ", AXIS_NAMES[axis], length(part, whole)));
            }
        });
    }
}

/// Returns the units as the user wants them now.
fn choose_units(ui: &mut Ui, mut units: Units) -> Units {
    let list = |ui: &mut Ui, label: &str, help: &str, chosen: &mut Option<Unit>, current: Option<Unit>| {
        ui.weak(label).on_hover_text(help);
        ComboBox::from_id_salt(label).width(0.0).selected_text(current.map_or("none", Unit::symbol)).show_ui(
            ui,
            |ui| {
                Unit::ALL.into_iter().for_each(|unit| _ = ui.selectable_value(chosen, Some(unit), unit.symbol()));
            },
        );
    };
    let Units { own, shown } = units;
    list(ui, "File in", "What 1 stands for in the file's coordinates", &mut units.own, own);
    if own.is_some() {
        list(ui, "show", "The unit that results are converted to", &mut units.shown, shown.or(own));
    }
    units
}
