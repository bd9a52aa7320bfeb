//! The border of a wipe between two pictures, with a handle to drag it by.

use egui::{Align2, Color32, CursorIcon, Pos2, Rect, Sense, Stroke, StrokeKind, TextStyle, TextureId, Ui, Vec2};

use super::style::image;

/// In points.
const HANDLE: Vec2 = Vec2::new(14.0, 44.0);
const GAP: f32 = 8.0;
const PLATE: Color32 = Color32::from_black_alpha(170);

/// Draws the border at this share of the viewport's width, and returns the share that it is being dragged to. The
/// handles of several borders stand one below the other, by their `number`.
pub(super) fn handle(ui: &Ui, viewport: Rect, number: usize, share: f32) -> Option<f32> {
    let x = egui::lerp(viewport.x_range(), share);
    ui.painter_at(viewport).vline(x, viewport.y_range(), Stroke::new(1.0, Color32::WHITE));
    let middle = Pos2::new(x, viewport.top() + (1.5 + number as f32) * HANDLE.y + GAP);
    let area = egui::Area::new(egui::Id::unique(("wipe", number))).pivot(Align2::CENTER_CENTER).fixed_pos(middle);
    let shown = area.constrain_to(viewport).fade_in(false).show(ui.ctx(), |ui| {
        let (rect, response) = ui.allocate_exact_size(HANDLE, Sense::DRAG);
        ui.painter().rect(rect, HANDLE.x / 2.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK), StrokeKind::Inside);
        response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos()
    });
    shown.inner.map(|cursor| ((cursor.x - viewport.left()) / viewport.width()).clamp(0.0, 1.0))
}

/// Shows the part of a picture of the viewport that lies between two shares of its width, with its name.
pub(super) fn band(ui: &Ui, viewport: Rect, [left, right]: [f32; 2], picture: TextureId, name: &str) {
    let [left, right] = [left, right].map(|share| egui::lerp(viewport.x_range(), share));
    let band = Rect::from_x_y_ranges(left..=right, viewport.y_range());
    let painter = ui.painter_at(band);
    image(&painter, picture, viewport);
    let name = painter.layout_no_wrap(name.into(), TextStyle::Body.resolve(ui.style()), Color32::WHITE);
    let plate = Rect::from_min_size(band.min + Vec2::splat(GAP), name.size());
    painter.rect_filled(plate.expand(3.0), 3.0, PLATE);
    painter.galley(plate.min, name, Color32::WHITE);
}
