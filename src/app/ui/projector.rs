//! From the world to the screen, for what egui paints over the scene.

use egui::{Align2, Color32, Painter, Pos2, Rect, Vec2};
use glam::{DVec2, DVec3};

use crate::pick::View;

/// Takes points from the world to a view's place on screen.
pub(super) struct Projector<'a> {
    pub view: &'a View,
    pub rect: Rect,
}

impl Projector<'_> {
    pub fn pixel(&self, pixel: DVec2) -> Pos2 {
        let share = (pixel / self.view.extent()).as_vec2();
        self.rect.lerp_inside(Vec2::new(share.x, share.y))
    }

    pub fn point(&self, point: DVec3) -> Pos2 {
        self.pixel(self.view.pixel_of(self.view.clip(point)))
    }

    /// The part of a segment that is in view.
    pub fn segment(&self, from: DVec3, to: DVec3) -> Option<[Pos2; 2]> {
        let inside = self.view.frustum(DVec2::ZERO, self.view.extent()).clip(&[from, to]);
        let by_distance = |a: &&DVec3, b: &&DVec3| a.distance(from).total_cmp(&b.distance(from));
        let first = inside.iter().min_by(by_distance)?;
        let last = inside.iter().max_by(by_distance)?;
        Some([self.point(*first), self.point(*last)])
    }

    pub fn point_in_view(&self, point: DVec3) -> Option<Pos2> {
        self.segment(point, point).map(|[place, _]| place)
    }
}

/// Draws text on a dark plate, above and to the right of `place`.
pub(super) fn label(painter: &Painter, place: Pos2, text: String) {
    label_clear_of(painter, place, text, &[]);
}

/// It moves down until it lies on none of the `earlier` labels, and returns where it is.
pub(super) fn label_clear_of(painter: &Painter, place: Pos2, text: String, earlier: &[Rect]) -> Rect {
    const MARGIN: f32 = 3.0;
    let font = egui::TextStyle::Body.resolve(&painter.ctx().global_style());
    let galley = painter.layout_no_wrap(text, font, Color32::WHITE);
    let mut rect = Align2::LEFT_BOTTOM.anchor_size(place + Vec2::new(10.0, -8.0), galley.size()).expand(MARGIN);
    for _ in earlier {
        let Some(other) = earlier.iter().find(|other| other.intersects(rect)) else { break };
        rect = rect.translate(Vec2::Y * (other.bottom() + 1.0 - rect.top()));
    }
    painter.rect_filled(rect, MARGIN, Color32::from_black_alpha(200));
    painter.galley(rect.shrink(MARGIN).min, galley, Color32::WHITE);
    rect
}
