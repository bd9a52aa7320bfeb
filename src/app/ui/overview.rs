//! The scene from above, with the camera, its field of view and the current ray. The scene is a cached picture,
//! and only the lines over it follow the mouse.

use egui::{Color32, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2};
use glam::{DVec2, DVec3};

use super::{HOVERED, overlay::Projector};
use crate::{
    app::{App, State},
    pick::{Bounds, View},
    world::{Camera, Lens},
};

const HEIGHT: f32 = 190.0;

pub(super) fn show(ui: &mut Ui, app: &mut App) {
    // In a low window it gives way to the tabs.
    let height = HEIGHT.min(ui.available_height() - 170.0);
    if height < 60.0 {
        return app.panels.overview = None;
    }
    let (rect, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), height), Sense::hover());
    let (state, pixels) = (&app.state, (rect.size() * ui.pixels_per_point()).round());
    app.panels.overview = from_above(state, [pixels.x as u32, pixels.y as u32]);
    let (Some((camera, above)), Some(view)) = (&app.panels.overview, &state.view) else { return };
    let painter = ui.painter_at(rect);
    painter.image(app.canvases[1].1, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);

    let (projector, reach) = (Projector { view: above, rect }, 3.0 * camera.height());
    let [left, right] = [0.0, 1.0].map(|x| view.ray_through(view.extent() * DVec2::new(x, 0.5)));
    let wedge = [left.origin, left.at(reach), right.at(reach), right.origin].map(|corner| projector.point(corner));
    let mut fill = egui::Mesh::default();
    wedge.iter().for_each(|&corner| fill.colored_vertex(corner, Color32::from_white_alpha(18)));
    fill.indices = vec![0, 1, 2, 0, 2, 3];
    painter.add(fill);
    painter.add(Shape::line(
        vec![wedge[1], wedge[0], wedge[3], wedge[2]],
        Stroke::new(1.0, Color32::from_white_alpha(130)),
    ));
    if let Some(ray) = state.hover.pixel.map(|pixel| view.ray_through(pixel)) {
        let end = projector.point(ray.at(state.hover.hit.map_or(reach, |hit| hit.t().min(reach))));
        painter.line_segment([projector.point(ray.origin), end], Stroke::new(1.5, HOVERED));
        state.hover.hit.iter().for_each(|_| _ = painter.circle(end, 3.0, HOVERED, Stroke::new(1.0, Color32::BLACK)));
    }
    painter.circle(projector.point(view.eye()), 4.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
    let font = egui::TextStyle::Small.resolve(ui.style());
    painter.text(
        rect.left_top() + Vec2::new(6.0, 4.0),
        egui::Align2::LEFT_TOP,
        "From above",
        font,
        Color32::from_gray(220),
    );
}

/// A view of the objects and the eye. It moves in steps, so that orbiting seldom has it drawn again.
fn from_above(state: &State, size: [u32; 2]) -> Option<(Camera, View)> {
    let (own, scene) = (&state.camera, state.world.scene.loose_bounds());
    let scene = if scene.is_empty() { Bounds::around(own.target, DVec3::splat(own.distance())) } else { scene };
    let mut camera =
        Camera { eye: scene.centre() + DVec3::Z * 2.0 * scene.half().length(), target: scene.centre(), ..*own };
    camera.look_from(DVec3::Y);
    let axes = camera.axes();
    let points = scene.corners().into_iter().chain([own.eye]);
    let seen = Bounds::of(points.map(|point| axes.transpose_mul_vec3(point - scene.centre()).with_z(0.0)));
    let needed = 2.5 * seen.half().y.max(seen.half().x * f64::from(size[1]) / f64::from(size[0]));
    let height = 1.25_f64.powf(needed.log(1.25).ceil());
    let shift = axes * (seen.centre() / (height / 8.0)).round() * (height / 8.0);
    let camera = Camera { eye: camera.eye + shift, target: camera.target + shift, lens: Lens::Ortho(height), ..camera };
    Some((camera, camera.view(size, scene).ok()?))
}
