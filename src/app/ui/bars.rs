//! The toolbar, the status line, and the messages that lie over the scene.

use std::time::Duration;

use egui::{Align2, Context, Label, Rect, RichText, Ui};

use super::{CAUTION, FAULT, number, questions};
use crate::{
    app::{Action, App, Command, state::Tool},
    pick::BoxMode,
};

pub(super) fn tools(ui: &mut Ui, app: &mut App, actions: &mut Vec<Action>) {
    let state = &mut app.state;
    let save = if state.history.has_unsaved_moves() { "Save *" } else { "Save" };
    actions.extend(
        ui.button("Open…").on_hover_text("Ctrl+O, or drop files on the window").clicked().then_some(Action::Browse),
    );
    actions.extend(
        ui.add(egui::Button::new(save).min_size([56.0, 0.0].into()))
            .on_hover_text("Ctrl+S saves a scene file")
            .clicked()
            .then_some(Action::Save),
    );
    ui.separator();
    let mut switch = |ui: &mut Ui, is_on: bool, name: &str, help: &str, action: Action| {
        actions.extend(ui.selectable_label(is_on, name).on_hover_text(help).clicked().then_some(action));
    };
    let tools = [
        (Tool::Pointer, "Select", "Esc"),
        (Tool::Box, "Box", "B"),
        (Tool::Lasso, "Lasso", "L"),
        (Tool::Measure, "Measure", "M"),
    ];
    for (tool, name, key) in tools {
        switch(ui, state.tool == tool, name, key, Command::Tool(tool).into());
    }
    if state.tool == Tool::Box {
        ui.separator();
        let modes = [
            (BoxMode::Visible, "visible", "What is seen in the box"),
            (BoxMode::Crossing, "crossing", "What reaches into the box, hidden or not"),
            (BoxMode::Inside, "inside", "What lies wholly in the box"),
        ];
        for (mode, name, help) in modes {
            ui.selectable_value(&mut state.box_mode, mode, name).on_hover_text(help);
        }
    }
    ui.separator();
    switch(
        ui,
        state.is_forgiving,
        "Tolerance",
        "T: a near miss counts, so that thin things can be clicked",
        Command::Forgive.into(),
    );
    switch(ui, app.compare.shows_heat_map, "Heat map", "V: every pick against the depth buffer", Action::HeatMap);
}

pub(super) fn status(ui: &mut Ui, app: &App) {
    if app.loading.is_running() {
        let (stage, share) = app.progress.get();
        ui.add(egui::ProgressBar::new(share).desired_width(160.0).desired_height(8.0));
        ui.label(format!("Loading: {stage}"));
        return ui.ctx().request_repaint_after(Duration::from_millis(150));
    }
    if let Some(Ok(notice)) = &app.state.notice {
        ui.add(Label::new(notice).truncate());
    }
    ui.add(Label::new(RichText::new(app.state.hint()).weak()).truncate());
}

pub(super) fn messages(ctx: &Context, app: &mut App, viewport: Rect, actions: &mut Vec<Action>) {
    let card = |id: &'static str, align: Align2, add: &mut dyn FnMut(&mut Ui)| {
        let area = egui::Area::new(egui::Id::unique(id))
            .pivot(align)
            .fixed_pos(align.pos_in_rect(&viewport.shrink(10.0)))
            .constrain_to(viewport);
        area.fade_in(false).show(ctx, |ui| {
            ui.set_max_width((viewport.width() - 40.0).clamp(40.0, 760.0));
            egui::Frame::popup(ui.style()).shadow(egui::Shadow::NONE).inner_margin(8).show(ui, add);
        });
    };
    let (shader_error, world) = (app.tuning.as_ref().and_then(|tuning| tuning.error.as_ref()), &app.state.world);
    let warnings = if app.panels.dismissed == world.identity { &[][..] } else { &world.warnings };
    let failure = app.state.notice.clone().and_then(Result::err);
    let unkept = app.recovery.failure();
    let has_caution = app.compare.warning.is_some() || unkept.is_some() || !warnings.is_empty();
    if shader_error.is_some() || failure.is_some() || has_caution {
        card("messages", Align2::LEFT_TOP, &mut |ui| {
            shader_error.iter().for_each(|error| _ = ui.label(RichText::new(*error).monospace().color(FAULT)));
            failure.iter().for_each(|failure| _ = ui.colored_label(FAULT, failure));
            app.compare
                .warning
                .iter()
                .for_each(|warning| _ = ui.colored_label(CAUTION, format!("Warning: {warning}. V shows where.")));
            unkept.iter().for_each(|unkept| _ = ui.colored_label(CAUTION, unkept));
            warnings.iter().take(4).for_each(|warning| _ = ui.colored_label(CAUTION, warning));
            if warnings.len() > 4 {
                ui.weak(format!("and {} more, in the terminal", warnings.len() - 4));
            }
            if (failure.is_some() || !warnings.is_empty()) && ui.button("Dismiss").clicked() {
                (app.state.notice, app.panels.dismissed) = (None, world.identity);
                ctx.request_repaint();
            }
        });
    }
    if app.compare.shows_heat_map {
        card("verdict", Align2::LEFT_BOTTOM, &mut |ui| super::verdict::show(ui, app, actions));
    }
    if let Some([from, to]) = app.state.measurement().filter(|_| app.state.measured.len() == 2) {
        card("measurement", Align2::RIGHT_BOTTOM, &mut |ui| {
            let length = from.distance(to);
            let [x, y, z] = (to - from).to_array().map(|part| number(part, length.max(1e-12)));
            ui.strong(format!("Length {}", number(length, length.max(1e-12))));
            ui.label(format!("x {x}    y {y}    z {z}"));
            actions.extend(ui.button("Copy").clicked().then_some(Action::Copy));
        });
    }
    if !app.recovery.offers.is_empty() {
        card("offers", Align2::CENTER_BOTTOM, &mut |ui| questions::offer(ui, &app.recovery.offers, actions));
    }
    if let Some(question) = &app.question {
        actions.extend(questions::ask(ctx, question).map(Action::Answer));
    }
}
