//! The lines and marks over the scene. They are painted by egui, so ids and depth never see them.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2};
use glam::DVec3;

use super::{
    dimensions,
    projector::{Projector, label},
    section,
    style::{HOVERED, SELECTED, image},
    text::width_of,
};
use crate::app::{State, compare::Compare, inspecting::Inspecting};

/// The scene is dimmed under marks, so that they show on an object of their own colour.
const UNDER_MARKS: Color32 = Color32::from_black_alpha(140);
/// More of the tree's boxes than this would only hide the scene.
const MAX_NODES: usize = 500;

/// A label keeps this far from the top and the right of the viewport, in points.
const LABEL_ROOM: f32 = 28.0;

pub(super) fn show(ui: &Ui, rect: Rect, state: &State, compare: &Compare) {
    let Some(view) = &state.view else { return };
    let painter = &ui.painter_at(rect);
    let projector = &Projector { view, rect };
    if compare.shows_heat_map
        && let Some(verdict) = compare.verdict(state)
    {
        let harmless = verdict.harmless.as_ref().filter(|_| compare.marks_harmless);
        if verdict.faults.is_some() || harmless.is_some() {
            painter.rect_filled(rect, 0.0, UNDER_MARKS);
        }
        for marks in verdict.faults.iter().chain(harmless) {
            image(painter, marks.id(), rect);
        }
        if let Some(&index) = compare.marked.and_then(|marked| verdict.worst.get(marked)) {
            let view = &verdict.comparison.view;
            crosshair(painter, Projector { view, rect }.pixel(view.centre_of(index)), 9.0);
        }
    }
    if state.shows_nodes {
        for corners in state.hover.trace.nodes().iter().take(MAX_NODES) {
            node(painter, projector, corners.map(DVec3::from));
        }
    }
    if let Some(outline) = state.region() {
        let closed: Vec<_> = outline.iter().chain(outline.first()).map(|&pixel| projector.pixel(pixel)).collect();
        painter.extend(Shape::dashed_line(&closed, Stroke::new(1.5, SELECTED), 6.0, 4.0));
    }
    if let Some(place) = state.hovered_point().and_then(|point| projector.point_in_view(point)) {
        let radius = state.world.marks.sizes.point as f32 + 2.0;
        painter.circle_stroke(place, radius, Stroke::new(4.0, Color32::BLACK));
        painter.circle_stroke(place, radius, Stroke::new(2.0, HOVERED));
    }
    if let Some(pivot) = state.pivot.and_then(|pivot| projector.point_in_view(pivot)) {
        crosshair(painter, pivot, 4.0);
    }
    dimensions::show(painter, projector, state);
    section::paint_handle(painter, projector, state);
}

/// Shows beside the cursor what the shaders gave to `inspect` there.
pub(super) fn inspected(ui: &Ui, rect: Rect, state: &State, inspecting: &Inspecting) {
    let (Some(view), Some(pixel)) = (&state.view, state.hover.pixel) else { return };
    let Some(numbers) = inspecting.numbers_at(pixel).filter(|numbers| !numbers.is_empty()) else { return };
    let text = format!("inspect  {}", Vec::from_iter(numbers.iter().map(|number| format!("{number:?}"))).join("   "));
    let width = width_of(ui, &text, &egui::TextStyle::Body.resolve(ui.style()));
    let room = Rect::from_min_max(rect.min + Vec2::Y * LABEL_ROOM, rect.max - Vec2::X * (width + LABEL_ROOM));
    let place = Projector { view, rect }.pixel(pixel).min(room.max).max(room.min);
    label(&ui.painter_at(rect), place, text);
}

/// Draws the edges of a box. Bits 0, 1 and 2 of a corner's number choose its side in x, y and z.
fn node(painter: &Painter, projector: &Projector, corners: [DVec3; 8]) {
    let stroke = Stroke::new(1.0, Color32::from_rgba_unmultiplied(170, 255, 170, 150));
    for axis_bit in [1, 2, 4] {
        for low in (0..8).filter(|corner| corner & axis_bit == 0) {
            if let Some(edge) = projector.segment(corners[low], corners[low | axis_bit]) {
                painter.line_segment(edge, stroke);
            }
        }
    }
}

fn crosshair(painter: &Painter, at: Pos2, radius: f32) {
    for stroke in [Stroke::new(3.5, Color32::from_black_alpha(160)), Stroke::new(1.5, Color32::WHITE)] {
        painter.circle_stroke(at, radius, stroke);
        for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            painter.line_segment([at + way * radius, at + way * 2.0 * radius], stroke);
        }
    }
}
