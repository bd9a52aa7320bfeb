//! One row of the tree of parts: a triangle that folds it, its name, and an eye.

use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, TextStyle, Ui, Vec2};

use super::{
    style::{HOVERED, SELECTED},
    text::shortened,
};
use crate::app::printable;

/// The height of a row, which is also the width of its eye, and how far each level is set in, in points.
pub(super) const ROW: f32 = 18.0;
const INDENT: f32 = 12.0;
/// Deeper rows are set in no further, so that their names have room.
const MOST_LEVELS: usize = 10;

pub(super) struct Look<'a> {
    pub name: &'a str,
    pub depth: usize,
    /// It is `None` for a row with none below it.
    pub is_folded: Option<bool>,
    pub is_seen: bool,
    pub is_ghost: bool,
    pub is_selected: bool,
    pub is_hovered: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zone {
    Fold,
    Name,
    Eye,
}

/// Returns the part of the row that the cursor is on.
pub(super) fn show(ui: &Ui, rect: Rect, look: &Look, cursor: Option<Pos2>) -> Option<Zone> {
    let (rest, eye) = rect.split_left_right_at_x(rect.right() - ROW);
    let (fold, name) = rest.split_left_right_at_x(rect.left() + INDENT * (look.depth.min(MOST_LEVELS) + 1) as f32);
    let zone = cursor.filter(|&cursor| rect.contains(cursor)).map(|cursor| match cursor {
        _ if eye.contains(cursor) => Zone::Eye,
        _ if fold.contains(cursor) && look.is_folded.is_some() => Zone::Fold,
        _ => Zone::Name,
    });

    let painter = ui.painter_at(rect);
    let highlight =
        if look.is_selected { Some(SELECTED) } else { (look.is_hovered || zone.is_some()).then_some(HOVERED) };
    if let Some(color) = highlight {
        painter.rect_filled(rect, 2.0, color.gamma_multiply(0.15));
    }
    let dim = ui.visuals().weak_text_color();
    let color = if look.is_seen && !look.is_ghost { ui.visuals().text_color() } else { dim.gamma_multiply(0.8) };
    let font = TextStyle::Body.resolve(ui.style());
    let text = shortened(ui, &printable(look.name), &font, name.width() - 2.0);
    painter.text(name.left_center(), Align2::LEFT_CENTER, text, font, highlight.unwrap_or(color));
    if let Some(is_folded) = look.is_folded {
        let corners = [Vec2::new(-2.0, -3.5), Vec2::new(3.0, 0.0), Vec2::new(-2.0, 3.5)];
        let middle = fold.right_center() - Vec2::X * INDENT / 2.0;
        let turned = corners.map(|corner| middle + if is_folded { corner } else { -corner.rot90() });
        painter.add(Shape::convex_polygon(turned.into(), dim, Stroke::NONE));
    }
    painter.extend(eye_shapes(eye.center(), look.is_seen, if zone == Some(Zone::Eye) { Color32::WHITE } else { dim }));
    zone
}

/// A shut eye has only its lower lid.
fn eye_shapes(middle: Pos2, is_open: bool, color: Color32) -> Vec<Shape> {
    let lid = |bulge: f32| {
        let across = (-4..=4).map(|step| step as f32 / 4.0);
        Shape::line(
            across.map(|x| middle + Vec2::new(6.5 * x, bulge * (1.0 - x * x))).collect(),
            Stroke::new(1.1, color),
        )
    };
    if is_open { vec![lid(4.0), lid(-4.0), Shape::circle_filled(middle, 2.0, color)] } else { vec![lid(3.0)] }
}
