//! The sheet that lists the mouse's gestures and the keys.

use egui::{Context, Grid, Key, RichText, ScrollArea, Ui};

use super::{
    style::{HOVERED, LARGE},
    text::{ROW_HEIGHT, with_local_keys},
};
use crate::app::events::{CONTROLS, Controls};

/// In points.
const KEYS_WIDTH: f32 = 128.0;
const COLUMN_WIDTH: f32 = 360.0;
const TITLE_GAP: f32 = 24.0;
const MARGIN: f32 = 18.0;
/// The sheet scrolls where it would leave less of the window than this.
const ROOM_AROUND: f32 = 130.0;

/// Returns whether it stays open.
pub(super) fn show(ctx: &Context) -> bool {
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(MARGIN);
    let modal = egui::Modal::new(egui::Id::unique("keys")).frame(frame).show(ctx, |ui| {
        let room = ctx.viewport_rect().size() - egui::vec2(3.0 * MARGIN, ROOM_AROUND);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Mouse and keys").size(LARGE));
            ui.add_space(TITLE_GAP);
            if ui.button("Close (Esc)").clicked() {
                ui.close();
            }
        });
        let columns = if room.x < 2.0 * COLUMN_WIDTH { 1 } else { 2 };
        ui.set_width(columns as f32 * COLUMN_WIDTH);
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.columns(columns, |columns| {
                let topics = CONTROLS.chunks(CONTROLS.len().div_ceil(columns.len()));
                for (ui, topics) in columns.iter_mut().zip(topics) {
                    topics.iter().for_each(|controls| group(ui, controls));
                }
            });
        });
    });
    let is_switched = ctx.input(|input| input.key_pressed(Key::Questionmark) || input.key_pressed(Key::F1));
    !modal.should_close() && !is_switched
}

fn group(ui: &mut Ui, controls: &Controls) {
    ui.add_space(10.0);
    ui.colored_label(HOVERED, controls.topic);
    Grid::new(controls.topic).spacing([8.0, 2.0]).min_row_height(ROW_HEIGHT).min_col_width(KEYS_WIDTH).show(ui, |ui| {
        for (keys, effect) in controls.rows {
            ui.strong(with_local_keys(ui.ctx(), keys));
            ui.weak(with_local_keys(ui.ctx(), effect));
            ui.end_row();
        }
    });
}
