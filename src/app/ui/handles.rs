//! Paints the move tool's handles over the scene.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Ui};
use glam::DVec2;

use super::{
    projector::{Projector, label},
    style::{AXIS_COLORS, AXIS_NAMES},
    text::number,
};
use crate::app::{
    State,
    state::{Handle, Handles, Motion},
};

/// In points.
const LINE_WIDTH: f32 = 2.5;
const HEAD_LENGTH: f32 = 15.0;
const HEAD_HALF_WIDTH: f32 = 6.0;
const CENTRE_RADIUS: f32 = 3.5;
/// A dark rim keeps a handle clear of an object of its own colour.
const RIM: Stroke = Stroke { width: 1.0, color: Color32::from_black_alpha(170) };
const SQUARE_OPACITY: f32 = 0.55;
/// How much white is mixed into the handle under the cursor.
const HIGHLIGHT: f32 = 0.65;

pub(super) fn show(ui: &Ui, rect: Rect, state: &State) {
    let (Some(handles), Some(view)) = (&state.handles, &state.view) else { return };
    let painter = &ui.painter_at(rect);
    let projector = Projector { view, rect };
    let on_screen = |pixels: Vec<DVec2>| Vec::from_iter(pixels.into_iter().map(|pixel| projector.pixel(pixel)));
    let centre = projector.point(handles.centre);
    if let Some((handle, motion)) = state.dragged_handle() {
        let outline = if let Handle::Arc(axis) = handle { handles.circle(axis) } else { handles.outline(handle) };
        paint(painter, handle, on_screen(outline), AXIS_COLORS[handle.axis()]);
        label(painter, centre, in_words(handles, handle, motion));
    } else {
        for handle in handles.usable() {
            let whiteness = if state.hovered_handle == Some(handle) { HIGHLIGHT } else { 0.0 };
            let color = AXIS_COLORS[handle.axis()].lerp_to_gamma(Color32::WHITE, whiteness);
            paint(painter, handle, on_screen(handles.outline(handle)), color);
        }
    }
    painter.circle(centre, CENTRE_RADIUS, Color32::WHITE, RIM);
}

fn paint(painter: &Painter, handle: Handle, outline: Vec<Pos2>, color: Color32) {
    match handle {
        Handle::Arrow(_) => arrow(painter, [outline[0], outline[1]], color),
        Handle::Square(_) => {
            painter.add(Shape::convex_polygon(outline.clone(), color.gamma_multiply(SQUARE_OPACITY), Stroke::NONE));
            painter.add(Shape::closed_line(outline.clone(), Stroke::new(3.0 * RIM.width, RIM.color)));
            painter.add(Shape::closed_line(outline, Stroke::new(RIM.width, color)));
        }
        Handle::Arc(_) => line(painter, outline, color),
    }
}

pub(super) fn arrow(painter: &Painter, [start, end]: [Pos2; 2], color: Color32) {
    let along = (end - start).normalized();
    let tip = end + along * HEAD_LENGTH / 3.0;
    let neck = tip - along * HEAD_LENGTH;
    let across = along.rot90() * HEAD_HALF_WIDTH;
    line(painter, vec![start, neck], color);
    painter.add(Shape::convex_polygon(vec![tip, neck - across, neck + across], color, RIM));
}

fn line(painter: &Painter, points: Vec<Pos2>, color: Color32) {
    painter.add(Shape::line(points.clone(), Stroke::new(LINE_WIDTH + 2.0 * RIM.width, RIM.color)));
    painter.add(Shape::line(points, Stroke::new(LINE_WIDTH, color)));
}

fn in_words(handles: &Handles, handle: Handle, motion: Motion) -> String {
    match motion {
        Motion::Turn { axis, degrees } => format!("{degrees:.1}° about {}", AXIS_NAMES[axis]),
        Motion::Shift(shift) => {
            let is_free =
                |&axis: &usize| if let Handle::Arrow(own) = handle { axis == own } else { axis != handle.axis() };
            let part = |axis: usize| format!("{} {}", AXIS_NAMES[axis], number(shift[axis], 10.0 * handles.length));
            Vec::from_iter((0..3).filter(is_free).map(part)).join("    ")
        }
    }
}
