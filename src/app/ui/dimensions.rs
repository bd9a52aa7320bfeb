//! Measurements over the scene, and the marks of what the measure tool would take.

use std::f64::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};
use glam::DVec3;

use super::{
    measurements::in_words,
    projector::{Projector, label, label_clear_of},
    style::{AXIS_COLORS, CAUTION},
};
use crate::{
    app::State,
    pick::SnapKind,
    world::{Feature, Measure, Measurement, World},
};

const CIRCLE_SIDES: u32 = 72;
/// In points.
const MARKER: f32 = 6.0;
/// The patch that marks a face has this share of the view's height for its radius.
const FACE_PATCH: f64 = 0.025;

pub(super) fn show(painter: &Painter, projector: &Projector, state: &State) {
    let world = &state.world;
    let drawing = Drawing { painter, projector, world, patch: FACE_PATCH * state.camera.height() };
    let is_seen = |measurement: &Measurement| measurement.anchors.iter().all(|anchor| !world.is_hidden(anchor.object));
    let mut labels = Vec::new();
    for (measurement, number) in world.measurements.iter().zip(1..).filter(|(measurement, _)| is_seen(measurement)) {
        labels.extend(
            drawing.measurement(measurement, CAUTION).map(|(place, value)| (place, format!("{number}:  {value}"))),
        );
    }
    if let Some(first) = &state.first_anchor {
        drawing.feature(world.feature_of(first), CAUTION);
    }
    let in_hand = state.measurement_in_hand();
    labels.extend(in_hand.and_then(|measurement| drawing.measurement(&measurement, Color32::WHITE)));
    if let Some(target) = state.hover.target {
        match target.snap {
            Some(kind) => snap_marker(painter, projector.point(target.feature.middle()), kind),
            None => drawing.feature(target.feature, Color32::WHITE),
        }
    }
    let mut taken = Vec::new();
    for (place, text) in labels {
        taken.push(label_clear_of(painter, place, text, &taken));
    }
}

struct Drawing<'a> {
    painter: &'a Painter,
    projector: &'a Projector<'a>,
    world: &'a World,
    /// The radius of a face's patch, in world units.
    patch: f64,
}

impl Drawing<'_> {
    /// Returns the place and the text of its label, which is to lie over all lines.
    fn measurement(&self, measurement: &Measurement, color: Color32) -> Option<(Pos2, String)> {
        let (reading, [from, to]) = (self.world.reading(measurement).ok()?, self.world.span_of(measurement)?);
        // A wall's line is short, and would be lost among the edges and circles that it lies between.
        let features = match measurement.measure {
            Measure::Wall => [from, to].map(|end| Feature::Point(end.into())).into(),
            _ => Vec::from_iter(measurement.anchors.iter().map(|anchor| self.world.feature_of(anchor))),
        };
        features.into_iter().for_each(|feature| self.feature(feature, color));
        if measurement.measure == Measure::Distance {
            let corners = [from, from.with_x(to.x), to.with_z(from.z), to];
            corners.array_windows().zip(AXIS_COLORS).for_each(|(&[start, end], color)| self.dashes(start, end, color));
        }
        if measurement.measure == Measure::Angle {
            self.dashes(from, to, color)
        } else {
            self.line(&[from, to], color)
        }
        let [start, end] = self.projector.segment(from, to)?;
        Some((start.lerp(end, 0.5), in_words(measurement.measure, &reading, self.world.units)))
    }

    fn feature(&self, feature: Feature, color: Color32) {
        let middle = feature.middle();
        let (u, v) = feature.direction().normalize_or(DVec3::Z).any_orthonormal_pair();
        let ring = |radius: f64, sides: u32| {
            let angles = (0..=sides).map(|step| TAU * f64::from(step) / f64::from(sides));
            Vec::from_iter(angles.map(|angle| middle + (u * angle.cos() + v * angle.sin()) * radius))
        };
        match feature {
            Feature::Point(_) => {}
            Feature::Edge(ends) => return self.line(&ends.map(DVec3::from), color),
            Feature::Face(_) => self.line(&ring(self.patch, 4), color),
            Feature::Circle(_) => self.line(&ring(feature.radius(), CIRCLE_SIDES), color),
        }
        if let Some(place) = self.projector.point_in_view(middle) {
            self.painter.circle(place, 3.0, color, Stroke::new(1.0, Color32::BLACK));
        }
    }

    fn line(&self, points: &[DVec3], color: Color32) {
        let segments =
            Vec::from_iter(points.array_windows().filter_map(|&[from, to]| self.projector.segment(from, to)));
        for stroke in [Stroke::new(4.0, Color32::from_black_alpha(140)), Stroke::new(2.0, color)] {
            segments.iter().for_each(|&segment| _ = self.painter.line_segment(segment, stroke));
        }
    }

    fn dashes(&self, from: DVec3, to: DVec3, color: Color32) {
        if let Some(line) = self.projector.segment(from, to) {
            self.painter.extend(Shape::dashed_line(&line, Stroke::new(1.2, color), 5.0, 4.0));
        }
    }
}

/// The shapes are those of drafting programs: a square, a triangle, a circle and a cross. Its name stands below it.
fn snap_marker(painter: &Painter, at: Pos2, kind: SnapKind) {
    let corner = |x: f32, y: f32| at + Vec2::new(x, y) * MARKER;
    for stroke in [Stroke::new(4.0, Color32::from_black_alpha(160)), Stroke::new(2.0, Color32::WHITE)] {
        painter.add(match kind {
            SnapKind::Vertex => Shape::rect_stroke(
                Rect::from_min_max(corner(-1.0, -1.0), corner(1.0, 1.0)),
                0.0,
                stroke,
                StrokeKind::Middle,
            ),
            SnapKind::Midpoint => {
                Shape::closed_line(vec![corner(0.0, -1.3), corner(1.2, 0.8), corner(-1.2, 0.8)], stroke)
            }
            SnapKind::Centre => Shape::circle_stroke(at, 1.2 * MARKER, stroke),
            SnapKind::Edge => Shape::Vec(Vec::from(
                [1.0, -1.0].map(|y| Shape::line_segment([corner(-1.0, -y), corner(1.0, y)], stroke)),
            )),
            SnapKind::Surface => Shape::circle_stroke(at, 0.3 * MARKER, stroke),
        });
    }
    label(painter, corner(0.0, 6.0), kind.name().into());
}
