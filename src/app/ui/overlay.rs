//! The scene's picture, and the lines and marks over it. They are painted by egui, so ids and depth never see them.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2};
use glam::{DVec2, DVec3};

use super::{CAUTION, SELECTED, number};
use crate::{
    app::{App, State},
    pick::{SnapKind, View},
};

/// From the world to a view's place on screen.
pub(super) struct Projector<'a> {
    pub view: &'a View,
    pub rect: Rect,
}

impl Projector<'_> {
    fn pixel(&self, pixel: DVec2) -> Pos2 {
        let share = (pixel / self.view.extent()).as_vec2();
        self.rect.lerp_inside(Vec2::new(share.x, share.y))
    }

    pub fn point(&self, point: DVec3) -> Pos2 {
        self.pixel(self.view.pixel_of(self.view.clip(point)))
    }

    /// The part of a segment that is in view.
    fn segment(&self, from: DVec3, to: DVec3) -> Option<[Pos2; 2]> {
        let inside = self.view.frustum(DVec2::ZERO, self.view.extent()).clip(&[from, to]);
        let by_distance = |a: &&DVec3, b: &&DVec3| a.distance(from).total_cmp(&b.distance(from));
        Some([inside.iter().min_by(by_distance)?, inside.iter().max_by(by_distance)?].map(|&end| self.point(end)))
    }
}

pub(super) fn show(ui: &Ui, app: &App, rect: Rect) {
    let (state, painter) = (&app.state, ui.painter_at(rect));
    let Some(view) = &state.view else { return };
    let (projector, whole) = (Projector { view, rect }, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)));
    painter.image(app.canvases[0].1, rect, whole, Color32::WHITE);
    if let Some(verdict) = app.compare.verdict(state).filter(|_| app.compare.shows_heat_map) {
        painter.image(verdict.heat_map.id(), rect, whole, Color32::from_white_alpha(205));
        if let Some(&index) = app.compare.marked.and_then(|marked| verdict.worst.get(marked)) {
            let view = &verdict.comparison.view;
            crosshair(&painter, Projector { view, rect }.pixel(view.centre_of(index)), 9.0);
        }
    }
    for corners in state.hover.trace.nodes().iter().filter(|_| state.shows_nodes).take(500) {
        let edges = (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, corner | bit))).filter(|(a, b)| a != b);
        let lines = edges.filter_map(|(a, b)| projector.segment(corners[a].into(), corners[b].into()));
        lines.for_each(|line| {
            _ = painter.line_segment(line, Stroke::new(1.0, Color32::from_rgba_unmultiplied(170, 255, 170, 150)))
        });
    }
    if let Some(path) = state.region() {
        let mut points: Vec<_> = path.iter().map(|&pixel| projector.pixel(pixel)).collect();
        points.push(points[0]);
        painter.extend(Shape::dashed_line(&points, Stroke::new(1.5, SELECTED), 6.0, 4.0));
    }
    if let Some([pivot, _]) = state.pivot.and_then(|pivot| projector.segment(pivot, pivot)) {
        crosshair(&painter, pivot, 4.0);
    }
    measurement(ui, &painter, &projector, state);
}

fn crosshair(painter: &Painter, at: Pos2, radius: f32) {
    for stroke in [Stroke::new(3.5, Color32::from_black_alpha(160)), Stroke::new(1.5, Color32::WHITE)] {
        painter.circle_stroke(at, radius, stroke);
        for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            painter.line_segment([at + way * radius, at + way * 2.0 * radius], stroke);
        }
    }
}

fn measurement(ui: &Ui, painter: &Painter, projector: &Projector, state: &State) {
    let label = |at: Pos2, text: String| {
        let galley = painter.layout_no_wrap(text, egui::TextStyle::Body.resolve(ui.style()), Color32::WHITE);
        let rect = Align2::LEFT_BOTTOM.anchor_size(at + Vec2::new(10.0, -8.0), galley.size());
        painter.rect_filled(rect.expand(3.0), 3.0, Color32::from_black_alpha(200));
        painter.galley(rect.min, galley, Color32::WHITE);
    };
    if let Some([from, to]) = state.measurement() {
        // The three components, as steps along x, y and z.
        let steps = [from, from.with_x(to.x), to.with_z(from.z), to];
        let colors =
            [Color32::from_rgb(240, 110, 110), Color32::from_rgb(120, 220, 120), Color32::from_rgb(120, 160, 255)];
        for (step, color) in steps.windows(2).zip(colors) {
            projector
                .segment(step[0], step[1])
                .into_iter()
                .for_each(|line| painter.extend(Shape::dashed_line(&line, Stroke::new(1.2, color), 5.0, 4.0)));
        }
        if let Some(line) = projector.segment(from, to).filter(|_| from != to) {
            painter.line_segment(line, Stroke::new(4.0, Color32::from_black_alpha(140)));
            painter.line_segment(line, Stroke::new(2.0, CAUTION));
            label(line[0].lerp(line[1], 0.5), number(from.distance(to), from.distance(to)));
        }
    }
    for [end, _] in state.measured.iter().filter_map(|&end| projector.segment(end, end)) {
        painter.circle(end, 4.0, CAUTION, Stroke::new(1.0, Color32::BLACK));
    }
    if let Some(snap) = state.hover.snap {
        let at = projector.point(snap.point);
        painter.circle_stroke(
            at,
            if snap.kind() == SnapKind::Surface { 3.0 } else { 7.0 },
            Stroke::new(2.0, Color32::WHITE),
        );
        label(at, snap.kind().name().into());
    }
}
