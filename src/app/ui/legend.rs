//! The heat map's legend: the verdict, the four counts, a histogram of the errors, and the marked pixel's two answers.

use egui::{Align2, Color32, Pos2, Rect, RichText, TextStyle, Ui, Vec2};

use super::{
    inspector,
    style::{CAUTION, FAULT, LARGE, PASS},
    text::{ROW_HEIGHT, grouped, row, strip},
};
use crate::{
    app::{Command, State, action::Action, compare::Compare, dump::Account, layers, marks::color_of, verdict::Verdict},
    verify::{Class, DECADES, MISMATCH_SCALE, error_at_share},
};

const WIDTH: f32 = 290.0;
/// The height of the histogram's tallest bar, and of the lines of text above and below its bars, in points.
const TALLEST_BAR: f32 = 43.0;
const LABEL_HEIGHT: f32 = 13.0;
const BAR_COLOR: Color32 = Color32::from_rgb(120, 140, 175);

pub(super) fn show(ui: &mut Ui, compare: &Compare, state: &State, actions: &mut Vec<Action>) {
    let header = egui::CollapsingHeader::new(headline(compare, state).size(LARGE));
    header.id_salt("legend").default_open(true).show_unindented(ui, |ui| details(ui, compare, state, actions));
}

fn details(ui: &mut Ui, compare: &Compare, state: &State, actions: &mut Vec<Action>) {
    ui.set_width(WIDTH);
    let pinned_dump = compare.pinned_dump(state);
    let verdict = compare.verdict(state);
    match pinned_dump {
        Some(dump) => ui.weak(format!("Every pick against the dump, as {}", dump.account.report.kind())),
        None => ui.weak("Every pick against the GPU's depth buffer"),
    };
    if let Some(dump) = &compare.dump
        && pinned_dump.is_none()
        && ui.button("Back to the dump").clicked()
    {
        actions.push(Command::Pin(Box::new(dump.account.view.clone())).into());
    }
    let Some(verdict) = verdict else { return };
    let summary = &verdict.comparison.summary;
    ui.separator();
    for class in Class::ALL {
        let is_marked = verdict.comparison.is_fault(class) || (compare.marks_harmless && class != Class::Agree);
        count(ui, class, summary.counts[class], is_marked);
    }
    let mut marks_harmless = compare.marks_harmless;
    if verdict.harmless.is_some() && ui.checkbox(&mut marks_harmless, "Mark harmless edges and ties").changed() {
        actions.push(Action::SwitchHarmlessMarks);
    }
    remarks(ui, verdict);
    if let Some(dump) = pinned_dump {
        findings(ui, &dump.account, actions);
        wipe(ui, compare.shows_wipe, actions);
    }
    ui.collapsing("Relative error of t", |ui| {
        histogram(ui, &verdict.histogram);
        ui.weak(format!("{}.", summary.scope()));
    });
    ui.separator();
    match compare.marked {
        Some(place) if place < verdict.worst.len() => marked_pixel(ui, verdict, place, compare.source(state), state),
        _ => _ = ui.weak("W steps through the worst pixels"),
    }
}

fn headline(compare: &Compare, state: &State) -> RichText {
    let Some(verdict) = compare.verdict(state) else { return RichText::new("Comparing…").weak() };
    let account = compare.pinned_dump(state).map(|dump| &dump.account);
    match account.map(|account| (account.report.passed(), account)) {
        Some((true, account)) if account.is_corrected => return RichText::new("Passed once corrected").color(PASS),
        Some((true, _)) => return RichText::new("Passed").color(PASS),
        _ => {}
    }
    let summary = &verdict.comparison.summary;
    match summary.mismatches() {
        0 if summary.passed() => RichText::new("Passed").color(PASS),
        0 => RichText::new("No verdict").color(CAUTION),
        1 => RichText::new("Failed at 1 pixel").color(FAULT),
        count => RichText::new(format!("Failed at {} pixels", grouped(count))).color(FAULT),
    }
}

/// A class has a swatch while some pixels are marked in its colour.
fn count(ui: &mut Ui, class: Class, pixels: usize, is_marked: bool) {
    let meaning = match class {
        Class::Agree => "agree",
        Class::Edge => "on an edge, within rounding",
        Class::Tie => "tie, where two surfaces meet",
        Class::Mismatch | Class::Masked => class.name(),
    };
    let rect = strip(ui, ROW_HEIGHT);
    let swatch = Rect::from_min_size(rect.min, Vec2::splat(ROW_HEIGHT)).shrink(3.0);
    if is_marked && pixels > 0 {
        ui.painter().rect_filled(swatch, 2.0, color_of(class));
    }
    let font = TextStyle::Body.resolve(ui.style());
    let color = if pixels > 0 { ui.visuals().text_color() } else { ui.visuals().weak_text_color() };
    ui.painter().text(rect.left_center() + Vec2::X * 22.0, Align2::LEFT_CENTER, meaning, font.clone(), color);
    ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, grouped(pixels), font, color);
}

/// The bars' heights are logarithmic, so that one pixel shows beside a million.
fn histogram(ui: &mut Ui, bins: &[usize; DECADES]) {
    let rect = strip(ui, TALLEST_BAR + 2.0 * LABEL_HEIGHT + 1.0);
    let width = rect.width() / DECADES as f32;
    let base = rect.bottom() - LABEL_HEIGHT;
    let heights = bins.map(|count| (count as f32).ln_1p());
    let tallest = heights.into_iter().fold(1.0, f32::max);
    let label = |bottom: Pos2, text: String| {
        let font = TextStyle::Small.resolve(ui.style());
        ui.painter().text(bottom, Align2::CENTER_BOTTOM, text, font, ui.visuals().weak_text_color());
    };
    for (bin, &count) in bins.iter().enumerate() {
        let left = rect.left() + width * bin as f32;
        let top = base - 1.0 - TALLEST_BAR * heights[bin] / tallest;
        ui.painter().rect_filled(Rect::from_x_y_ranges(left + 1.0..=left + width - 1.0, top..=base), 0.0, BAR_COLOR);
        let short_count = if count >= 10_000 { format!("{}k", count / 1000) } else { count.to_string() };
        label(Pos2::new(left + width / 2.0, top), short_count);
        if bin > 0 {
            label(Pos2::new(left, rect.bottom()), format!("1e-{}", DECADES - bin));
        }
    }
}

/// Says what explains a failure, or weakens a pass.
fn remarks(ui: &mut Ui, verdict: &Verdict) {
    let summary = &verdict.comparison.summary;
    if !summary.passed() && summary.mismatches() == 0 {
        ui.colored_label(CAUTION, format!("There is no verdict, since {}.", summary.reason()));
    }
    if let Some(caveat) = summary.caveat() {
        ui.colored_label(CAUTION, format!("Note that {caveat}."));
    }
    /// Less than this would be shown as zero.
    const LEAST_PERCENT: f64 = 0.005;
    let percent = 100.0 * verdict.sphere_gap.share;
    if verdict.sphere_gap.pixels > 0 && percent >= LEAST_PERCENT {
        ui.colored_label(CAUTION, format!("Spheres are drawn up to {percent:.2}% of their radius too small."));
    }
}

fn findings(ui: &mut Ui, account: &Account, actions: &mut Vec<Action>) {
    let report = &account.report;
    if let Some(sensor) = &report.sensor {
        ui.label(format!("As a sensor's map, {}.", sensor.reason()));
    }
    for finding in report.diagnosis() {
        ui.colored_label(FAULT, finding.message());
    }
    if let Some(whereabouts) = &report.whereabouts {
        ui.colored_label(FAULT, format!("None of the usual mistakes explains it. {}", whereabouts.sentence()));
    }
    for note in report.notes() {
        ui.weak(note.message());
    }
    if account.is_corrected {
        if ui.button("Back to the files as they are").clicked() {
            actions.push(Action::CorrectDump(false));
        }
    } else if account.correction.is_some() {
        let name =
            if report.diagnosis().is_empty() { "Apply the fitted pose and scale" } else { "Apply the diagnosis" };
        if ui.button(name).on_hover_text("No file is changed. `verify --fit` writes the camera.").clicked() {
            actions.push(Action::CorrectDump(true));
        }
    }
}

/// The switch, and the scale of the signed error.
fn wipe(ui: &mut Ui, mut is_on: bool, actions: &mut Vec<Action>) {
    const STEPS: usize = 64;
    if ui.checkbox(&mut is_on, "Wipe between the depths").changed() {
        actions.push(Action::SwitchWipe);
    }
    if !is_on {
        return;
    }
    let (bar, labels) = strip(ui, 2.0 * LABEL_HEIGHT).split_top_bottom_at_fraction(0.5);
    let [least, greatest] = MISMATCH_SCALE;
    for step in 0..STEPS {
        let [from, to] = [step, step + 1].map(|step| egui::lerp(bar.x_range(), step as f32 / STEPS as f32));
        let signed_share = (2 * step + 1) as f64 / STEPS as f64 - 1.0;
        let error = error_at_share(signed_share.abs()).copysign(signed_share);
        ui.painter().rect_filled(Rect::from_x_y_ranges(from..=to, bar.y_range()), 0.0, layers::error_color(error));
    }
    let names = [
        (Align2::LEFT_CENTER, format!("{}% too near", 100.0 * greatest)),
        (Align2::CENTER_CENTER, format!("{}%", 100.0 * least)),
        (Align2::RIGHT_CENTER, format!("{}% too far", 100.0 * greatest)),
    ];
    for (place, name) in names {
        let font = TextStyle::Small.resolve(ui.style());
        ui.painter().text(place.pos_in_rect(&labels), place, name, font, ui.visuals().weak_text_color());
    }
}

/// `place` is the pixel's among the worst, and `source` names what the picks are compared with.
fn marked_pixel(ui: &mut Ui, verdict: &Verdict, place: usize, source: &str, state: &State) {
    let index = verdict.worst[place];
    let answers = verdict.answers(index);
    let pixel = verdict.comparison.view.centre_of(index);
    let heading = format!("{} of {}, at {}, {}", place + 1, verdict.worst.len(), pixel.x, pixel.y);
    row(ui, "Worst", &heading);
    row(ui, "Pick", &inspector::answer(&state.world, answers.picked));
    row(ui, source, &inspector::answer(&state.world, answers.drawn));
    inspector::difference(ui, answers);
}
