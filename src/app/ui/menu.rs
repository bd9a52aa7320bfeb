//! The File and Edit menus.

use std::path::PathBuf;

use egui::{Button, TextStyle, Ui};

use super::text::{shortened, with_local_keys};
use crate::app::{Command, State, action::Action, printable};

/// The most that the name of a recent file and that of its folder each take, in points.
const NAME_WIDTH: f32 = 220.0;
const LEAST_WIDTH: f32 = 190.0;

/// Each of `recent` is the files that were opened together.
pub(super) fn show(ui: &mut Ui, state: &State, recent: &[Vec<PathBuf>], actions: &mut Vec<Action>) {
    ui.menu_button("File", |ui| {
        ui.set_min_width(LEAST_WIDTH);
        item(ui, "Open…", "Ctrl+O", Some(Action::Browse), actions);
        item(ui, "Save the scene", "Ctrl+S", Some(Action::Save), actions);
        if !recent.is_empty() {
            ui.separator();
            ui.weak("Recent");
            recent.iter().for_each(|files| recent_item(ui, files, actions));
        }
        ui.separator();
        item(ui, "Quit", "", Some(Action::Close), actions);
    });
    ui.menu_button("Edit", |ui| {
        ui.set_min_width(LEAST_WIDTH);
        item(ui, "Undo", "Ctrl+Z", state.history.can_undo().then(|| Command::Undo.into()), actions);
        item(ui, "Redo", "Ctrl+Y", state.history.can_redo().then(|| Command::Redo.into()), actions);
        ui.separator();
        revealing(ui, state, actions);
    });
}

pub(super) fn revealing(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let has_selection = !state.selection.indices().is_empty();
    item(ui, "Hide the selection", "H", has_selection.then(|| Command::Hide.into()), actions);
    item(ui, "Isolate the selection", "I", has_selection.then(|| Command::Isolate.into()), actions);
    let xray = if state.world.has_xray() { "End the X-ray" } else { "X-ray the rest" };
    item(ui, xray, "X", Some(Command::SwitchXray.into()), actions);
    item(ui, "Show all", "Shift+H", Some(Command::ShowAll.into()), actions);
}

/// It is greyed out if it has no action.
fn item(ui: &mut Ui, name: &str, keys: &str, action: Option<Action>, actions: &mut Vec<Action>) {
    let button = Button::new(name).shortcut_text(with_local_keys(ui.ctx(), keys));
    if ui.add_enabled(action.is_some(), button).clicked() {
        actions.extend(action);
    }
}

fn recent_item(ui: &mut Ui, files: &[PathBuf], actions: &mut Vec<Action>) {
    let Some((first, others)) = files.split_first() else { return };
    let font = TextStyle::Button.resolve(ui.style());
    let fitted = |text: String| shortened(ui, &printable(&text), &font, NAME_WIDTH);
    let mut name = fitted(first.file_name().unwrap_or_default().display().to_string());
    if !others.is_empty() {
        name += &format!(" and {} more", others.len());
    }
    let folder = fitted(first.parent().unwrap_or(first).display().to_string());
    if ui.add(Button::new(name).shortcut_text(folder).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
        actions.push(Action::Open(files.into()));
    }
}
