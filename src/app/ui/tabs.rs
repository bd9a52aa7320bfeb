//! The tabs of the side panel.

use egui::{Button, Ui, Vec2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tab {
    Ray,
    Parts,
    View,
    Shaders,
    Stats,
}

pub(super) fn bar(ui: &mut Ui, chosen: &mut Tab) {
    ui.separator();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        for tab in [Tab::Ray, Tab::Parts, Tab::View, Tab::Shaders, Tab::Stats] {
            if ui.add(Button::selectable(*chosen == tab, format!("{tab:?}"))).clicked() {
                *chosen = tab;
            }
        }
    });
    ui.add_space(2.0);
}
