//! Shows a dump's three layers side by side, with handles to wipe between them and a magnifier at the cursor.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2};
use glam::{DVec2, IVec2};

use super::{
    border,
    projector::Projector,
    style::{FAULT, HOVERED},
    text::distance,
};
use crate::{
    app::{State, compare::ShownDump, layers::Layer},
    verify::Class,
};

/// In points.
const CELL: Vec2 = Vec2::new(64.0, 34.0);
const CELL_TEXT: f32 = 11.0;
const CAPTION_HEIGHT: f32 = 20.0;
/// The magnifier keeps this far from the cursor.
const CLEARANCE: f32 = 22.0;
/// It shows this many pixels to each side of the cursor's.
const REACH: i32 = 2;

pub(super) struct Wipe {
    /// Where the second and the third layer start, as shares of the width.
    borders: [f32; 2],
}

impl Default for Wipe {
    fn default() -> Self {
        Self { borders: [0.4, 0.6] }
    }
}

impl Wipe {
    pub fn show(&mut self, ui: &Ui, viewport: Rect, dump: &ShownDump, state: &State) {
        let [first, second] = self.borders;
        for (layer, span) in Layer::ALL.into_iter().zip([[0.0, first], [first, second], [second, 1.0]]) {
            border::band(ui, viewport, span, dump.layers.textures[layer as usize].id(), layer.name());
        }
        // Each border pushes the other along.
        if let Some(share) = border::handle(ui, viewport, 0, first) {
            self.borders = [share, second.max(share)];
        }
        if let Some(share) = border::handle(ui, viewport, 1, second) {
            self.borders = [first.min(share), share];
        }
        let [first, second] = [first, second].map(|share| egui::lerp(viewport.x_range(), share));
        if let (Some(pixel), Some(view)) = (state.hover.pixel, &state.view) {
            let cursor = Projector { view, rect: viewport }.pixel(pixel);
            let layer = Layer::ALL[usize::from(cursor.x >= first) + usize::from(cursor.x >= second)];
            let in_dump = pixel / view.extent() * dump.verdict.comparison.view.extent();
            let on_top =
                ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("magnifier")));
            magnifier(&on_top, place_beside(cursor, viewport), dump, layer, in_dump);
        }
    }
}

/// The magnifier's place: above the cursor and to its right, or where else there is room.
fn place_beside(cursor: Pos2, viewport: Rect) -> Rect {
    let size = CELL * (2 * REACH + 1) as f32 + Vec2::Y * CAPTION_HEIGHT;
    let fits_right = cursor.x + CLEARANCE + size.x <= viewport.right();
    let fits_above = cursor.y - CLEARANCE - size.y >= viewport.top();
    let left = if fits_right { cursor.x + CLEARANCE } else { (cursor.x - CLEARANCE - size.x).max(viewport.left()) };
    let top = if fits_above { cursor.y - CLEARANCE - size.y } else { cursor.y + CLEARANCE };
    Rect::from_min_size(Pos2::new(left, top), size)
}

/// Each pixel has the colour of `layer`, and both distances.
fn magnifier(painter: &Painter, rect: Rect, dump: &ShownDump, layer: Layer, place: DVec2) {
    let comparison = &dump.verdict.comparison;
    let size = comparison.view.extent().as_ivec2();
    let middle = place.floor().as_ivec2();
    let font = FontId::proportional(CELL_TEXT);
    painter.rect_filled(rect.expand(2.0), 3.0, Color32::BLACK);
    let caption = format!("Pixel {}, {}: their distance over ours", middle.x, middle.y);
    painter.text(
        rect.center_bottom() - Vec2::Y * CAPTION_HEIGHT / 2.0,
        Align2::CENTER_CENTER,
        caption,
        font.clone(),
        Color32::WHITE,
    );
    for offset in (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| IVec2::new(x, y))) {
        let pixel = middle + offset;
        if pixel.min_element() < 0 || pixel.cmpge(size).any() {
            continue;
        }
        let index = pixel.y as usize * size.x as usize + pixel.x as usize;
        let corner = rect.min + CELL * Vec2::new((offset.x + REACH) as f32, (offset.y + REACH) as f32);
        let cell = Rect::from_min_size(corner, CELL).shrink(0.5);
        let fill = dump.layers.color(comparison, layer, index);
        painter.rect_filled(cell, 0.0, fill);
        let answers = dump.verdict.answers(index);
        let [theirs, ours] = [answers.drawn, answers.picked]
            .map(|seen| if seen.distance.is_finite() { distance(seen.distance) } else { "none".into() });
        let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
        painter.text(cell.center(), Align2::CENTER_BOTTOM, theirs, font.clone(), ink);
        painter.text(cell.center(), Align2::CENTER_TOP, ours, font.clone(), ink);
        if offset == IVec2::ZERO || answers.class == Class::Mismatch {
            let stroke = if offset == IVec2::ZERO { Stroke::new(2.0, HOVERED) } else { Stroke::new(1.0, FAULT) };
            painter.rect_stroke(cell, 0.0, stroke, StrokeKind::Inside);
        }
    }
}
