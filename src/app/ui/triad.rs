//! The world's axes in a corner of the scene. A click on an end looks from that side, and a drag orbits.

use egui::{Align2, Color32, Context, FontId, Painter, Pos2, Rect, Sense, Stroke, Vec2};
use glam::{DMat3, DVec3};

use super::style::{AXIS_COLORS, AXIS_NAMES};
use crate::{
    app::{Command, Input, action::Action, events::in_pixels},
    world::Camera,
};

/// In points.
const ARM: f32 = 31.0;
const BALL: f32 = 9.0;
const RADIUS: f32 = ARM + BALL + 2.0;
const GAP: f32 = 8.0;
const LETTER_SIZE: f32 = 12.0;
/// An end that points at the viewer by more than this cosine is the side that is looked from.
const FACING: f64 = 0.9999;
const BACKDROP: Color32 = Color32::from_black_alpha(70);
const INK: Color32 = Color32::from_gray(15);

/// One of the six ends of the axes.
struct End {
    axis: usize,
    sign: f64,
    /// Its direction as the camera sees it: right, up and back.
    seen: DVec3,
}

pub(super) fn show(ctx: &Context, viewport: Rect, camera: &Camera, actions: &mut Vec<Action>) {
    let has_room = viewport.size().min_elem() > 4.0 * RADIUS;
    if !has_room || camera.check().is_err() {
        return;
    }
    let corner = viewport.right_top() + Vec2::new(-GAP - 2.0 * RADIUS, GAP);
    egui::Area::new(egui::Id::unique("triad")).fixed_pos(corner).fade_in(false).show(ctx, |ui| {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(2.0 * RADIUS), Sense::CLICK | Sense::DRAG);
        let ends = ends_from_far_to_near(camera.axes());
        let cursor = response.hover_pos().filter(|_| !response.dragged());
        let hovered = cursor.and_then(|cursor| ends.iter().rposition(|end| end.place(rect).distance(cursor) <= BALL));
        if response.hovered() || response.dragged() {
            ui.painter().circle_filled(rect.center(), RADIUS, BACKDROP);
        }
        for (number, end) in ends.iter().enumerate() {
            end.paint(ui.painter(), rect, hovered == Some(number));
        }
        if response.dragged() {
            actions.push(Action::Input(Input::Orbit(in_pixels(ctx, response.drag_delta()))));
        } else if let Some(end) = hovered.map(|number| &ends[number]).filter(|_| response.clicked()) {
            // The end that is looked from hides its opposite, which the click then stands for.
            let sign = if end.seen.z > FACING { -end.sign } else { end.sign };
            actions.push(Command::LookFrom(camera.as_if_y_were_up(DVec3::AXES[end.axis] * sign)).into());
        }
    });
}

fn ends_from_far_to_near(camera_axes: DMat3) -> Vec<End> {
    let end =
        |axis: usize, sign: f64| End { axis, sign, seen: camera_axes.transpose_mul_vec3(DVec3::AXES[axis] * sign) };
    let mut ends = Vec::from_iter((0..3).flat_map(|axis| [end(axis, -1.0), end(axis, 1.0)]));
    ends.sort_by(|one, other| one.seen.z.total_cmp(&other.seen.z));
    ends
}

impl End {
    fn place(&self, rect: Rect) -> Pos2 {
        rect.center() + ARM * Vec2::new(self.seen.x as f32, -self.seen.y as f32)
    }

    /// A positive end is a ball on an arm. A negative one is a ring, and is named only when that matters.
    fn paint(&self, painter: &Painter, rect: Rect, is_hovered: bool) {
        let place = self.place(rect);
        let color = AXIS_COLORS[self.axis];
        let rim = Stroke::new(1.5, if is_hovered { Color32::WHITE } else { color });
        let letter = AXIS_NAMES[self.axis].to_uppercase();
        let font = FontId::proportional(LETTER_SIZE);
        if self.sign > 0.0 {
            painter.line_segment([rect.center(), place], Stroke::new(2.0, color));
            painter.circle(place, BALL - rim.width, color, rim);
            painter.text(place, Align2::CENTER_CENTER, letter, font, INK);
        } else {
            painter.circle(place, BALL - rim.width, color.lerp_to_gamma(INK, 0.7), rim);
            if is_hovered || self.seen.z > FACING {
                painter.text(place, Align2::CENTER_CENTER, format!("-{letter}"), font, Color32::WHITE);
            }
        }
    }
}
