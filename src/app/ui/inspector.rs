//! What is under the cursor: its name, `t` and point set large, and beneath them the GPU's answer and the details.
//!
//! Rows come and go, but the inspector keeps its height, so that nothing below it jumps.

use egui::{Align2, Color32, Ui, UiBuilder, Vec2};

use super::{
    style::{AXIS_COLORS, AXIS_NAMES, FAULT, HOVERED, LARGE, PASS, SELECTED},
    text::{self, NAME_WIDTH, ROW_HEIGHT, distance, grouped, heading, number, numbers, row, strip, tinted_row},
};
use crate::{
    app::{
        State,
        compare::Compare,
        printable,
        verdict::{Answers, Seen},
    },
    pick::{Bounds, Hit, Primitive},
    verify::Class,
    world::{World, format_color},
};

/// In points.
const LARGE_ROW_HEIGHT: f32 = 22.0;
const GAP: f32 = 6.0;
/// Those of `t`, x, y and z.
const LARGE_ROWS: f32 = 4.0;
/// Those of the GPU, the difference and the normal, and then those of a model's triangle and material.
const SMALL_ROWS: f32 = 3.0;
const MODEL_ROWS: f32 = 2.0;
/// A point has its index and its colour in place of the normal and the triangle, and then at most so many attributes.
const MOST_ATTRIBUTES: usize = 6;
/// Two distances that agree and yet differ by more than this share get a word of explanation. That happens on a face
/// that is seen nearly edge on.
const NOTICEABLE_DIFFERENCE: f64 = 1e-3;

/// What is said of the whole scene while the cursor is on none of it.
pub(super) struct Census {
    pub bounds: Bounds,
    pub triangles: usize,
    pub segments: usize,
    pub points: usize,
    /// The most attributes that any cloud has.
    attributes: usize,
}

impl Census {
    pub const EMPTY: Self = Self { bounds: Bounds::EMPTY, triangles: 0, segments: 0, points: 0, attributes: 0 };

    pub fn of(world: &World) -> Self {
        Self {
            bounds: world.framing_bounds(),
            triangles: world.count(Primitive::Surface),
            segments: world.count(Primitive::Line),
            points: world.count(Primitive::Point),
            attributes: world.models.iter().map(|model| model.appearance.attributes.len()).max().unwrap_or(0),
        }
    }
}

pub(super) fn show(ui: &mut Ui, state: &State, compare: &Compare, census: &Census) {
    let model_rows = MODEL_ROWS.max(1.0 + census.attributes.min(MOST_ATTRIBUTES) as f32);
    let small_rows = SMALL_ROWS + if state.world.models.is_empty() { 0.0 } else { model_rows };
    let rect = strip(ui, text::HEADING_HEIGHT + LARGE_ROWS * LARGE_ROW_HEIGHT + GAP + small_rows * ROW_HEIGHT);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
    ui.spacing_mut().item_spacing.y = 0.0;
    if let Some(hit) = state.hover.hit {
        show_hit(ui, state, hit);
        ui.add_space(GAP);
        show_comparison(ui, state, compare);
        show_details(ui, &state.world, hit);
    } else if let Some(index) = state.hovered_row {
        heading(ui, &printable(&state.world.items[index].name), HOVERED);
        show_size(ui, state.world.object(index).loose_bounds());
    } else {
        show_scene(ui, &state.world, census);
        if compare.under_cursor(state).is_some_and(|answers| answers.class != Class::Agree) {
            show_comparison(ui, state, compare);
        }
    }
}

fn show_hit(ui: &mut Ui, state: &State, hit: Hit) {
    let index = hit.object().index();
    let color = if state.selection.indices().contains(&index) {
        SELECTED
    } else if state.hovered().is_some() {
        HOVERED
    } else {
        ui.visuals().text_color()
    };
    heading(ui, &printable(state.world.name(hit.object())), color);

    // A point is shown as finely as a pixel resolves it.
    let mut resolution = hit.t().min(state.camera.distance()) / 2.0;
    if hit.primitive() == Primitive::Point {
        // That of a cloud is exact, and is shown to a thousandth at least.
        resolution = resolution.min(10.0);
    }
    let coordinates = hit.point().map(|coordinate| number(coordinate, resolution));
    large_numbers(ui, "Distance", &[("t", ui.visuals().weak_text_color(), distance(hit.t()))]);
    large_numbers(ui, "Point", &[0, 1, 2].map(|axis| (AXIS_NAMES[axis], AXIS_COLORS[axis], coordinates[axis].clone())));
}

/// A row for each number, with its letter in a colour. They end in line, and share the size at which the longest fits.
fn large_numbers(ui: &mut Ui, name: &str, numbers: &[(&str, Color32, String)]) {
    let longest = numbers.iter().map(|(.., text)| text.as_str()).max_by_key(|text| text.len()).unwrap_or_default();
    let font = text::font_that_fits(ui, longest, LARGE, ui.available_width() - NAME_WIDTH);
    let width = numbers.iter().map(|(.., text)| text::width_of(ui, text, &font)).fold(0.0, f32::max);
    let small_font = egui::TextStyle::Body.resolve(ui.style());
    for (line, (letter, color, text)) in numbers.iter().enumerate() {
        let start = strip(ui, LARGE_ROW_HEIGHT).left_center();
        let painter = ui.painter();
        if line == 0 {
            painter.text(start, Align2::LEFT_CENTER, name, small_font.clone(), ui.visuals().weak_text_color());
        }
        painter.text(
            start + Vec2::X * (NAME_WIDTH - 2.0 * GAP),
            Align2::CENTER_CENTER,
            letter,
            small_font.clone(),
            *color,
        );
        painter.text(start + Vec2::X * (NAME_WIDTH + width), Align2::RIGHT_CENTER, text, font.clone(), Color32::WHITE);
    }
}

fn show_comparison(ui: &mut Ui, state: &State, compare: &Compare) {
    let source = compare.source(state);
    let Some(answers) = compare.under_cursor(state) else {
        // The rows are kept for the moment that the answer takes.
        let dim = ui.visuals().weak_text_color();
        tinted_row(ui, source, "…", dim);
        return tinted_row(ui, "Difference", "…", dim);
    };
    let other_object = answers.drawn.object.filter(|_| answers.drawn.object != answers.picked.object);
    row(ui, source, &answer(&state.world, Seen { object: other_object, ..answers.drawn }));
    difference(ui, answers);
}

fn show_details(ui: &mut Ui, world: &World, hit: Hit) {
    /// A normal is shown to three decimals.
    const NORMAL_SCALE: f64 = 10.0;
    match (hit.primitive(), hit.index()) {
        (Primitive::Point, Some(point)) => return show_point(ui, world, hit, point),
        (Primitive::Line, Some(segment)) => row(ui, "Segment", &segment.to_string()),
        _ => row(ui, "Normal", &numbers(&hit.normal(), NORMAL_SCALE)),
    }
    if let Some(triangle) = hit.triangle() {
        let uv = hit.uv().map(|uv| format!("    UV {}", numbers(&uv, 1.0)));
        row(ui, "Triangle", &format!("{triangle}{}", uv.unwrap_or_default()));
    }
    if let Some(material) = material(world, hit) {
        row(ui, "Material", &material);
    }
}

fn show_point(ui: &mut Ui, world: &World, hit: Hit, point: usize) {
    let Some(model) = world.model_of(hit.object().index()) else { return };
    row(ui, "Index", &point.to_string());
    if let Some([red, green, blue]) = model.appearance.color(point) {
        row(ui, "Colour", &format!("{}    {red}, {green}, {blue}", format_color(&[red, green, blue])));
    }
    for (name, value) in model.appearance.attributes_of(point).take(MOST_ATTRIBUTES) {
        // A file's f32 would show the digits that it gains as an f64.
        let value = if f64::from(value as f32) == value { (value as f32).to_string() } else { value.to_string() };
        row(ui, "", &format!("{}   {value}", printable(name)));
    }
}

fn material(world: &World, hit: Hit) -> Option<String> {
    let name = &world.model_of(hit.object().index())?.appearance.material(hit.index()?).name;
    (!name.is_empty()).then(|| printable(name))
}

fn show_scene(ui: &mut Ui, world: &World, census: &Census) {
    heading(ui, &printable(&world.origin().label()), ui.visuals().text_color());
    row(ui, "Objects", &grouped(world.items.len()));
    for (name, count) in [("Triangles", census.triangles), ("Segments", census.segments), ("Points", census.points)] {
        if count > 0 {
            row(ui, name, &grouped(count));
        }
    }
    show_size(ui, census.bounds);
    ui.add_space(2.0 * GAP);
    ui.weak("Point at an object to read its name, its distance t along the ray, and the point that is hit.");
    ui.add_space(GAP);
}

fn show_size(ui: &mut Ui, bounds: Bounds) {
    if !bounds.is_empty() {
        let size = 2.0 * bounds.half();
        // Three digits, since the bounds of what is turned are not tight.
        let sides = size.to_array().map(|side| number(side, 100.0 * size.max_element()));
        row(ui, "Bounds", &sides.join(" × "));
    }
}

/// A distance and its object. The distance comes first, since a long name is shortened.
pub(super) fn answer(world: &World, seen: Seen) -> String {
    if !seen.distance.is_finite() {
        return "nothing".into();
    }
    let name = seen.object.and_then(|index| world.items.get(index)).map(|item| printable(&item.name));
    format!("{}   {}", distance(seen.distance), name.unwrap_or_default())
}

pub(super) fn difference(ui: &mut Ui, Answers { picked, drawn, class }: Answers) {
    let gap = drawn.distance - picked.distance;
    let mut text = if gap.is_finite() { format!("{gap:+.1e}   {}", class.name()) } else { class.name().into() };
    if class == Class::Agree && gap.abs() > NOTICEABLE_DIFFERENCE * picked.distance.min(drawn.distance) {
        text += ", within rounding";
    }
    let color = match class {
        Class::Agree => PASS,
        Class::Edge | Class::Tie | Class::Masked => ui.visuals().text_color(),
        Class::Mismatch => FAULT,
    };
    tinted_row(ui, "Difference", &text, color);
}
