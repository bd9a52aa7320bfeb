//! What is under the cursor, by the CPU and by the GPU, and what is selected. Every row is always there, so that
//! nothing below them jumps.

use egui::{RichText, Ui};

use super::{FAULT, HOVERED, SELECTED, number, numbers, row};
use crate::{
    app::{App, compare::Answers, printable},
    pick::Hit,
    verify::Class,
    world::World,
};

const NONE: &str = "–";

pub(super) fn show(ui: &mut Ui, app: &App) {
    let (state, world) = (&app.state, &app.state.world);
    let hit = state.hover.hit;
    let field = |text: &dyn Fn(Hit) -> Option<String>| hit.and_then(text).unwrap_or(NONE.into());
    let name = hit.map(|hit| hit.object().index()).or(state.listed).map(|index| printable(&world.items[index].name));
    let color = if state.hovered().is_some() { HOVERED } else { ui.visuals().text_color() };
    row(ui, "Hovered", RichText::new(name.unwrap_or("nothing".into())).color(color).size(14.0));
    row(ui, "t", field(&|hit| Some(number(hit.t(), hit.t() / 100.0))));
    row(ui, "Point", field(&|hit| Some(numbers(&hit.point(), hit.t().min(state.camera.distance()) / 2.0))));
    row(ui, "Normal", field(&|hit| Some(numbers(&hit.normal(), 10.0))));
    let surface = hit.and_then(|hit| surface(world, hit));
    row(ui, "Triangle", surface.as_ref().map_or(NONE, |(triangle, _)| triangle));
    row(
        ui,
        "Material",
        surface.as_ref().map(|(_, material)| material.as_str()).filter(|name| !name.is_empty()).unwrap_or(NONE),
    );

    let (source, answers) = app.compare.under_cursor(state);
    row(ui, source, answers.map_or(NONE.into(), |answers| answer(world, answers.gpu)));
    row(ui, "Difference", answers.map_or(RichText::new(NONE), difference));
    ui.separator();
    let through = &state.hover.through;
    for (line, name) in ["Along ray", "", ""].into_iter().enumerate() {
        let more =
            if line == 2 && through.len() > 3 { format!("  (+{} in Parts)", through.len() - 3) } else { String::new() };
        let text = through.get(line).map(|hit| answer(world, (Some(hit.object().index()), hit.t())) + &more);
        row(ui, name, text.unwrap_or(if line == 0 { NONE.into() } else { String::new() }));
    }
    ui.separator();
    let selected = state.selection.indices();
    let names: Vec<_> = selected.iter().take(8).map(|&index| printable(&world.items[index].name)).collect();
    let text = match selected.len() {
        0 => RichText::new("nothing"),
        1 => RichText::new(&names[0]).color(SELECTED),
        count => RichText::new(format!("{count}: {}", names.join(", "))).color(SELECTED),
    };
    row(ui, "Selected", text.size(14.0));
    ui.add_space(6.0);
}

/// The triangle with its UV, and the material's name.
fn surface(world: &World, hit: Hit) -> Option<(String, String)> {
    let (crate::load::ModelMesh { shape, appearance: look }, triangle) =
        (&world.models[world.items[hit.object().index()].model?], hit.triangle()?);
    let uv = look
        .uv(shape.as_mesh()?.triangles[triangle], hit.barycentrics()?)
        .map(|uv| format!("    UV {}", numbers(&uv, 1.0)));
    Some((format!("{triangle}{}", uv.unwrap_or_default()), printable(&look.material(triangle).name)))
}

/// A distance and its object. The distance comes first, since a long name is cut short.
pub(super) fn answer(world: &World, (object, t): (Option<usize>, f64)) -> String {
    let name = object.and_then(|index| world.items.get(index)).map(|item| printable(&item.name));
    if t.is_finite() { format!("{}   {}", number(t, t / 100.0), name.unwrap_or_default()) } else { "nothing".into() }
}

pub(super) fn difference(Answers { cpu: (_, cpu), gpu: (_, gpu), class }: Answers) -> RichText {
    let amount = if cpu.is_finite() && gpu.is_finite() { format!("{:+.1e}   ", gpu - cpu) } else { String::new() };
    let is_beside = class == Class::Agree && cpu != gpu && (gpu - cpu).abs() > 1e-3 * cpu.min(gpu);
    let text = RichText::new(amount + class.name() + if is_beside { ", within rounding" } else { "" });
    if class == Class::Mismatch { text.color(FAULT) } else { text }
}
