//! What is under the cursor, by the CPU and by the GPU, and what is selected. Every row is always there, so that
//! nothing below them jumps.

use egui::{RichText, Ui};

use super::style::{FAULT, HOVERED, SELECTED, distance, numbers, row};
use crate::{
    app::{
        State,
        compare::Compare,
        printable,
        verdict::{Answers, Seen},
    },
    pick::Hit,
    verify::Class,
    world::World,
};

const NONE: &str = "–";
/// The size of the hovered and the selected name, in points.
const NAME_SIZE: f32 = 14.0;
const ROWS_ALONG_RAY: usize = 3;
/// More names than fit on a row.
const MAX_SELECTED_NAMES: usize = 8;
/// Two distances that agree and yet differ by more than this share get a word of explanation. That happens on a face
/// that is seen nearly edge on.
const NOTICEABLE_DIFFERENCE: f64 = 1e-3;

pub(super) fn show(ui: &mut Ui, state: &State, compare: &Compare) {
    show_hit(ui, state);
    let answers = compare.under_cursor(state);
    row(ui, compare.source(state), answers.map_or(NONE.into(), |answers| answer(&state.world, answers.drawn)));
    row(ui, "Difference", answers.map_or(RichText::new(NONE), difference));
    ui.separator();
    show_along_ray(ui, &state.world, &state.hover.through);
    ui.separator();
    show_selection(ui, state);
    ui.add_space(6.0);
}

fn show_hit(ui: &mut Ui, state: &State) {
    let world = &state.world;
    let hit = state.hover.hit;
    let object = hit.map(|hit| hit.object().index()).or(state.hovered_row);
    let name = object.map_or("nothing".into(), |index| printable(&world.items[index].name));
    let color = if state.hovered().is_some() { HOVERED } else { ui.visuals().text_color() };
    row(ui, "Hovered", RichText::new(name).color(color).size(NAME_SIZE));

    let mut field = |name: &str, text: Option<String>| row(ui, name, text.unwrap_or(NONE.into()));
    // A point is shown as finely as a pixel resolves it, and a normal to three decimals.
    field("t", hit.map(|hit| distance(hit.t())));
    field("Point", hit.map(|hit| numbers(&hit.point(), hit.t().min(state.camera.distance()) / 2.0)));
    field("Normal", hit.map(|hit| numbers(&hit.normal(), 10.0)));
    field("Triangle", hit.and_then(triangle));
    field("Material", hit.and_then(|hit| material(world, hit)));
}

/// The number of the triangle, with the texture coordinates if there are any.
fn triangle(hit: Hit) -> Option<String> {
    let uv = hit.uv().map(|uv| format!("    UV {}", numbers(&uv, 1.0)));
    Some(format!("{}{}", hit.triangle()?, uv.unwrap_or_default()))
}

fn material(world: &World, hit: Hit) -> Option<String> {
    let appearance = &world.models[world.items[hit.object().index()].model?].appearance;
    let name = &appearance.material(hit.triangle()?).name;
    (!name.is_empty()).then(|| printable(name))
}

fn show_along_ray(ui: &mut Ui, world: &World, hits: &[Hit]) {
    let mut lines = [const { String::new() }; ROWS_ALONG_RAY];
    lines[0] = NONE.into();
    for (line, hit) in lines.iter_mut().zip(hits) {
        *line = answer(world, Seen { object: Some(hit.object().index()), distance: hit.t() });
    }
    if hits.len() > ROWS_ALONG_RAY {
        lines[ROWS_ALONG_RAY - 1] += &format!("  (+{} in Parts)", hits.len() - ROWS_ALONG_RAY);
    }
    for (number, line) in lines.into_iter().enumerate() {
        row(ui, if number == 0 { "Along ray" } else { "" }, line);
    }
}

fn show_selection(ui: &mut Ui, state: &State) {
    let selected = state.selection.indices();
    let first_few = selected.iter().take(MAX_SELECTED_NAMES);
    let names = Vec::from_iter(first_few.map(|&index| printable(&state.world.items[index].name))).join(", ");
    let text = match selected.len() {
        0 => RichText::new("nothing"),
        1 => RichText::new(names).color(SELECTED),
        count => RichText::new(format!("{count}: {names}")).color(SELECTED),
    };
    row(ui, "Selected", text.size(NAME_SIZE));
}

/// A distance and its object. The distance comes first, since a long name is cut short.
pub(super) fn answer(world: &World, seen: Seen) -> String {
    if !seen.distance.is_finite() {
        return "nothing".into();
    }
    let name = seen.object.and_then(|index| world.items.get(index)).map(|item| printable(&item.name));
    format!("{}   {}", distance(seen.distance), name.unwrap_or_default())
}

pub(super) fn difference(Answers { picked, drawn, class }: Answers) -> RichText {
    let gap = drawn.distance - picked.distance;
    let mut text = if gap.is_finite() { format!("{gap:+.1e}   {}", class.name()) } else { class.name().into() };
    if class == Class::Agree && gap.abs() > NOTICEABLE_DIFFERENCE * picked.distance.min(drawn.distance) {
        text += ", within rounding";
    }
    if class == Class::Mismatch { RichText::new(text).color(FAULT) } else { RichText::new(text) }
}
