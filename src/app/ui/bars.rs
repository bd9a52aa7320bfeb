//! The toolbar and the status line.

use std::time::Duration;

use egui::{Align, Button, Label, Layout, RichText, TextStyle, Ui};

use super::{
    style::{CAUTION, HOVERED, SELECTED},
    text::{distance, shortened, with_local_keys},
};
use crate::{
    app::{
        Command, State,
        action::Action,
        printable,
        state::{Notice, Tool},
    },
    load::Progress,
    pick::BoxMode,
};

/// How often the bar of a load is drawn again.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
/// The selection's name takes no more of the status line than this share.
const SHARE_FOR_SELECTION: f32 = 0.35;

pub(super) fn tools(ui: &mut Ui, state: &State, shows_heat_map: bool, actions: &mut Vec<Action>) {
    let mut add = |ui: &mut Ui, button: Button, help: &str, action: Action| {
        if ui.add(button).on_hover_text(help).clicked() {
            actions.push(action);
        }
    };
    ui.separator();
    for (tool, name, key) in [
        (Tool::Pointer, "Select", "Esc"),
        (Tool::Move, "Move", "G"),
        (Tool::Box, "Box", "B"),
        (Tool::Lasso, "Lasso", "L"),
        (Tool::Measure, "Measure", "M"),
        (Tool::Section, "Section", "C"),
    ] {
        add(ui, Button::selectable(state.tool == tool, name), key, Command::Tool(tool).into());
    }
    ui.separator();
    let help = "T: a near miss counts, so that thin things can be clicked";
    add(ui, Button::selectable(state.is_tolerant, "Tolerance"), help, Command::SwitchTolerance.into());
    let help = "V: every pick against the depth buffer";
    add(ui, Button::selectable(shows_heat_map, "Heat map"), help, Action::SwitchHeatMap);
}

/// The box tool's choices, for its card.
pub(super) fn box_modes(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        for (mode, name, help) in [
            (BoxMode::Visible, "Visible", "What is seen in the box"),
            (BoxMode::Crossing, "Crossing", "What reaches into the box, hidden or not"),
            (BoxMode::Inside, "Inside", "What lies wholly in the box"),
        ] {
            if ui.add(Button::selectable(state.box_mode == mode, name)).on_hover_text(help).clicked() {
                actions.push(Command::BoxMode(mode).into());
            }
        }
    });
}

/// The buttons at the toolbar's right end.
pub(super) fn switches(ui: &mut Ui, shows_side: bool, actions: &mut Vec<Action>) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if ui.add(Button::selectable(shows_side, "Panel")).on_hover_text("N: the side panel").clicked() {
            actions.push(Action::SwitchSidePanel);
        }
        if ui.add(Button::selectable(false, "?")).on_hover_text("The mouse and the keys").clicked() {
            actions.push(Action::ShowKeys);
        }
    });
}

/// What the mouse will do on the left, and the selection on the right. With no side panel the hit is here too.
pub(super) fn status(ui: &mut Ui, state: &State, loading: Option<&Progress>, work: Option<&str>, shows_side: bool) {
    let font = TextStyle::Body.resolve(ui.style());
    let room = SHARE_FOR_SELECTION * ui.available_width();
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if let Some(selection) = state.selection_in_words() {
            ui.colored_label(SELECTED, shortened(ui, &selection, &font, room));
            ui.weak("Selected");
        }
        if let Some(hit) = state.hover.hit.filter(|_| !shows_side) {
            let text = format!("{}   t {}  ", printable(state.world.name(hit.object())), distance(hit.t()));
            ui.colored_label(HOVERED, shortened(ui, &text, &font, room));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| match (loading, work) {
            (Some(progress), _) => show_progress(ui, progress),
            (None, Some(work)) => _ = ui.colored_label(CAUTION, work),
            (None, None) => show_hint(ui, state),
        });
    });
}

fn show_progress(ui: &mut Ui, progress: &Progress) {
    let (stage, share) = progress.get();
    ui.add(egui::ProgressBar::new(share).desired_width(160.0).desired_height(8.0));
    ui.label(format!("Loading: {stage}"));
    ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
}

fn show_hint(ui: &mut Ui, state: &State) {
    let text = match &state.notice {
        Some(Notice::Success(notice)) => RichText::new(with_local_keys(ui.ctx(), notice)),
        _ => RichText::new(with_local_keys(ui.ctx(), state.hint())).weak(),
    };
    ui.add(Label::new(text).truncate());
}
