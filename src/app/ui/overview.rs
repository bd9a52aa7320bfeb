//! The scene from above, with the camera, its field of view and the current ray. The scene is a cached picture,
//! and only the lines over it follow the mouse.

use egui::{Color32, Painter, Shape, Stroke, TextureId, Ui, Vec2};
use glam::{DVec2, DVec3};

use super::{
    overlay::Projector,
    style::{HOVERED, image},
    text::strip,
};
use crate::{
    app::{State, state::Hover},
    pick::{Bounds, View},
    world::{Camera, Lens},
};

/// Its height in points. In a low window it shrinks to leave room for the tabs, and at last it goes.
const HEIGHT: f32 = 190.0;
const LEAST_HEIGHT: f32 = 60.0;
const ROOM_FOR_TABS: f32 = 170.0;
/// The view is this many times as large as what it must show, which leaves room for the steps below.
const MARGIN: f64 = 1.25;
/// The view grows by this factor at a time, and moves by this share of its height.
const ZOOM_STEP: f64 = 1.25;
const PAN_STEP: f64 = 1.0 / 8.0;
/// The field of view and the ray are drawn this many times as long as the view is high, and so run off it.
const LINE_LENGTH: f64 = 3.0;

pub(in crate::app) struct FromAbove {
    pub camera: Camera,
    pub view: View,
}

/// Shows `bounds` and the eye. Returns the view that `texture` is to be drawn from.
pub(super) fn show(ui: &mut Ui, texture: TextureId, state: &State, bounds: Bounds) -> Option<FromAbove> {
    let height = HEIGHT.min(ui.available_height() - ROOM_FOR_TABS);
    if height < LEAST_HEIGHT {
        return None;
    }
    let rect = strip(ui, height);
    let pixels = (rect.size() * ui.pixels_per_point()).round();
    let above = FromAbove::new(bounds, &state.camera, [pixels.x as u32, pixels.y as u32])?;
    let view = state.view.as_ref()?;

    let painter = ui.painter_at(rect);
    let projector = Projector { view: &above.view, rect };
    let reach = LINE_LENGTH * above.camera.height();
    image(&painter, texture, rect);
    field_of_view(&painter, &projector, view, reach);
    cursor_ray(&painter, &projector, view, &state.hover, reach);
    painter.circle(projector.point(view.eye()), 4.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
    let font = egui::TextStyle::Small.resolve(ui.style());
    let corner = rect.left_top() + Vec2::new(6.0, 4.0);
    painter.text(corner, egui::Align2::LEFT_TOP, "From above", font, Color32::from_gray(220));
    Some(above)
}

fn field_of_view(painter: &Painter, projector: &Projector, view: &View, reach: f64) {
    let [left, right] = [0.0, 1.0].map(|x| view.ray_through(view.extent() * DVec2::new(x, 0.5)));
    let wedge = [left.at(reach), left.origin, right.origin, right.at(reach)].map(|corner| projector.point(corner));
    let mut fill = egui::Mesh::default();
    wedge.iter().for_each(|&corner| fill.colored_vertex(corner, Color32::from_white_alpha(18)));
    fill.indices = vec![0, 1, 2, 0, 2, 3];
    painter.add(fill);
    painter.add(Shape::line(wedge.into(), Stroke::new(1.0, Color32::from_white_alpha(130))));
}

fn cursor_ray(painter: &Painter, projector: &Projector, view: &View, hover: &Hover, reach: f64) {
    let Some(pixel) = hover.pixel else { return };
    let ray = view.ray_through(pixel);
    let end = projector.point(ray.at(hover.hit.map_or(reach, |hit| hit.t().min(reach))));
    painter.line_segment([projector.point(ray.origin), end], Stroke::new(1.5, HOVERED));
    if hover.hit.is_some() {
        painter.circle(end, 3.0, HOVERED, Stroke::new(1.0, Color32::BLACK));
    }
}

impl FromAbove {
    /// A view of `bounds` and of the user's eye. It moves in steps, so that orbiting seldom has it drawn again.
    fn new(bounds: Bounds, user: &Camera, size: [u32; 2]) -> Option<Self> {
        let bounds =
            if bounds.is_empty() { Bounds::around(user.target, DVec3::splat(user.distance())) } else { bounds };
        let centre = bounds.centre();
        let mut camera = Camera { eye: centre + DVec3::Z * 2.0 * bounds.half().length(), target: centre, ..*user };
        camera.look_from(DVec3::Y);

        let axes = camera.axes();
        let points = bounds.corners().into_iter().chain([user.eye]);
        let on_screen = Bounds::of(points.map(|point| axes.transpose_mul_vec3(point - centre).with_z(0.0)));
        let aspect = f64::from(size[0]) / f64::from(size[1]);
        let least_height = 2.0 * MARGIN * on_screen.half().y.max(on_screen.half().x / aspect);
        let height = ZOOM_STEP.powf(least_height.log(ZOOM_STEP).ceil());
        let step = height * PAN_STEP;
        let shift = axes * (on_screen.centre() / step).round() * step;

        camera.eye += shift;
        camera.target += shift;
        camera.lens = Lens::Ortho(height);
        Some(Self { view: camera.view(size, bounds).ok()?, camera })
    }
}
