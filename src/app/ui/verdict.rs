//! The heat map's legend: the four counts, a histogram of the errors, and the marked pixel's two answers.

use egui::{Align2, Color32, Rect, RichText, Sense, Ui, Vec2};

use super::{CAUTION, FAULT, inspector, row};
use crate::{
    app::{Action, App, Command},
    verify::{Class, DECADES},
};

pub(super) fn show(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) {
    ui.set_width(290.0);
    let dump = app.compare.dump.as_ref().filter(|_| app.state.pinned.is_some());
    ui.strong(dump.map_or("Picks against the GPU".into(), |(_, report, _)| {
        format!("Picks against the dump, as {}", report.kind())
    }));
    if let Some((_, _, view)) = app.compare.dump.as_ref().filter(|_| dump.is_none()) {
        actions.extend(ui.button("Back to the dump").clicked().then(|| Command::Pin(Box::new(view.clone())).into()));
    }
    let Some(verdict) = app.compare.verdict(&app.state) else {
        ui.weak("Comparing…");
        return;
    };
    for class in Class::ALL {
        let ([r, g, b], count) = (class.color(), verdict.comparison.summary.counts[class]);
        let (rect, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 14.0), Sense::hover());
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().rect_filled(
            Rect::from_min_size(rect.min + Vec2::splat(1.0), Vec2::splat(12.0)),
            2.0,
            Color32::from_rgb(r, g, b),
        );
        ui.painter().text(
            rect.left_center() + Vec2::X * 20.0,
            Align2::LEFT_CENTER,
            class.name(),
            font.clone(),
            ui.visuals().text_color(),
        );
        ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, count, font, ui.visuals().text_color());
    }
    ui.weak("Relative error of t; brighter pixels have more");
    histogram(ui, &verdict.histogram);
    let summary = &verdict.comparison.summary;
    ui.weak(format!("{}.", summary.scope()));
    if summary.has_faults() && summary.mismatches() == 0 {
        ui.colored_label(CAUTION, format!("No verdict: {}.", summary.reason()));
    }
    if verdict.sphere_gap.pixels > 0 {
        let percent = 100.0 * verdict.sphere_gap.share;
        ui.colored_label(CAUTION, format!("Spheres are drawn up to {percent:.2}% of their radius too small."));
    }
    if let Some((_, report, _)) = dump.filter(|_| summary.mismatches() > 0 || !summary.shows_something) {
        report.diagnosis().iter().for_each(|finding| _ = ui.colored_label(FAULT, finding.message()));
        if report.diagnosis().is_empty() {
            ui.colored_label(FAULT, "It does not match, and none of the usual mistakes explains it.");
        }
    }
    ui.separator();
    let Some((rank, &index)) = app.compare.marked.and_then(|marked| Some((marked + 1, verdict.worst.get(marked)?)))
    else {
        ui.weak("W steps through the worst pixels");
        return;
    };
    let (answers, pixel) = (verdict.answers(index), verdict.comparison.view.centre_of(index));
    row(ui, "Worst", RichText::new(format!("{rank} of {}, at {}, {}", verdict.worst.len(), pixel.x, pixel.y)).strong());
    row(ui, "Pick", inspector::answer(&app.state.world, answers.cpu));
    row(ui, if dump.is_some() { "Dump" } else { "GPU" }, inspector::answer(&app.state.world, answers.gpu));
    row(ui, "Difference", inspector::difference(answers));
}

/// The bars' heights are logarithmic, so that one pixel shows beside a million.
fn histogram(ui: &mut Ui, bins: &[usize; DECADES]) {
    let (rect, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 70.0), Sense::hover());
    let (width, tallest) =
        (rect.width() / DECADES as f32, bins.iter().fold(1.0, |most: f32, &count| most.max((count as f32).ln_1p())));
    let (font, base, weak) =
        (egui::TextStyle::Small.resolve(ui.style()), rect.bottom() - 13.0, ui.visuals().weak_text_color());
    for (bin, &count) in bins.iter().enumerate() {
        let (left, top) = (rect.left() + width * bin as f32, base - 1.0 - 43.0 * (count as f32).ln_1p() / tallest);
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(left + 1.0..=left + width - 1.0, top..=base),
            0.0,
            Color32::from_rgb(120, 140, 175),
        );
        let short = if count >= 10_000 { format!("{}k", count / 1000) } else { count.to_string() };
        ui.painter().text([left + width / 2.0, top].into(), Align2::CENTER_BOTTOM, short, font.clone(), weak);
        if bin > 0 {
            ui.painter().text(
                [left, rect.bottom()].into(),
                Align2::CENTER_BOTTOM,
                format!("1e-{}", DECADES - bin),
                font.clone(),
                weak,
            );
        }
    }
}
