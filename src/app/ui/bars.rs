//! The toolbar and the status line.

use std::time::Duration;

use egui::{Button, Label, RichText, Ui};

use crate::{
    app::{
        Command, State,
        action::Action,
        state::{Notice, Tool},
    },
    load::Progress,
    pick::BoxMode,
};

/// How often the bar of a load is drawn again.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
/// The Save button has room for its star, so that the others do not move when that appears.
const SAVE_WIDTH: f32 = 56.0;

pub(super) fn tools(ui: &mut Ui, state: &State, shows_heat_map: bool, actions: &mut Vec<Action>) {
    let mut add = |ui: &mut Ui, button: Button, help: &str, action: Action| {
        if ui.add(button).on_hover_text(help).clicked() {
            actions.push(action);
        }
    };
    add(ui, Button::new("Open…"), "Ctrl+O, or drop files on the window", Action::Browse);
    let save = if state.history.has_unsaved_moves() { "Save *" } else { "Save" };
    add(ui, Button::new(save).min_size([SAVE_WIDTH, 0.0].into()), "Ctrl+S saves a scene file", Action::Save);
    ui.separator();
    for (tool, name, key) in [
        (Tool::Pointer, "Select", "Esc"),
        (Tool::Move, "Move", "G"),
        (Tool::Box, "Box", "B"),
        (Tool::Lasso, "Lasso", "L"),
        (Tool::Measure, "Measure", "M"),
    ] {
        add(ui, Button::selectable(state.tool == tool, name), key, Command::Tool(tool).into());
    }
    if state.tool == Tool::Box {
        ui.separator();
        for (mode, name, help) in [
            (BoxMode::Visible, "visible", "What is seen in the box"),
            (BoxMode::Crossing, "crossing", "What reaches into the box, hidden or not"),
            (BoxMode::Inside, "inside", "What lies wholly in the box"),
        ] {
            add(ui, Button::selectable(state.box_mode == mode, name), help, Command::BoxMode(mode).into());
        }
    }
    ui.separator();
    let help = "T: a near miss counts, so that thin things can be clicked";
    add(ui, Button::selectable(state.is_tolerant, "Tolerance"), help, Command::SwitchTolerance.into());
    let help = "V: every pick against the depth buffer";
    add(ui, Button::selectable(shows_heat_map, "Heat map"), help, Action::SwitchHeatMap);
}

pub(super) fn status(ui: &mut Ui, state: &State, loading: Option<&Progress>) {
    if let Some(progress) = loading {
        let (stage, share) = progress.get();
        ui.add(egui::ProgressBar::new(share).desired_width(160.0).desired_height(8.0));
        ui.label(format!("Loading: {stage}"));
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
        return;
    }
    if let Some(Notice::Success(notice)) = &state.notice {
        ui.add(Label::new(notice).truncate());
    }
    ui.add(Label::new(RichText::new(state.hint()).weak()).truncate());
}
