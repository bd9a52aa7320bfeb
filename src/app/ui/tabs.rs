//! The tabs at the foot of the side panel, and the first of them, which lists the controls.

use egui::{Grid, Ui};

use super::text::ROW_HEIGHT;
use crate::app::events::CONTROLS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) enum Tab {
    Controls,
    Parts,
    View,
    Shaders,
    Stats,
}

pub(super) fn bar(ui: &mut Ui, chosen: &mut Tab) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        for tab in [Tab::Controls, Tab::Parts, Tab::View, Tab::Shaders, Tab::Stats] {
            ui.selectable_value(chosen, tab, format!("{tab:?}"));
        }
    });
    ui.separator();
}

pub(super) fn controls(ui: &mut Ui) {
    Grid::new("controls").spacing([10.0, 1.0]).min_row_height(ROW_HEIGHT).show(ui, |ui| {
        for (keys, effect) in CONTROLS {
            ui.weak(keys);
            ui.label(effect);
            ui.end_row();
        }
    });
}
