//! The Ray tab: the scene from above, with the way from the eye through the cursor's pixel to its hit, and the same
//! in numbers. The scene is a cached picture, and only the lines over it follow the mouse.

use std::cell::RefCell;

use egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, TextStyle, TextureId, Ui, Vec2};
use glam::{DVec2, DVec3};

use super::{
    inspector::answer,
    projector::Projector,
    style::{HOVERED, image},
    text::{ROW_HEIGHT, numbers, row, strip},
};
use crate::{
    app::{State, state::Hover, verdict::Seen},
    pick::{Bounds, View},
    world::{Camera, Lens},
};

/// In a low window the numbers go first, so that the picture keeps this height in points. Below the least it goes too.
const USEFUL_HEIGHT: f32 = 150.0;
const LEAST_HEIGHT: f32 = 60.0;
/// The picture is at most this many times as high as it is wide.
const TALLEST_SHAPE: f32 = 1.25;
const ROWS_ALONG_RAY: usize = 3;
/// Those, and the rows of the pixel and the direction.
const ROWS: usize = ROWS_ALONG_RAY + 2;
/// The view is this many times as large as what it must show, which leaves room for labels and for the steps below.
const MARGIN: f64 = 1.15;
/// The view grows by this factor at a time, and moves by this share of its height.
const ZOOM_STEP: f64 = 1.1;
const PAN_STEP: f64 = 1.0 / 32.0;
/// An eye that is more than this many radii from the scene is left out, or the scene would be a speck.
const FURTHEST_EYE: f64 = 3.2;
/// Of a larger scene, only as much is shown as lies within this many times the user's view of its target.
const SURROUNDINGS: f64 = 1.2;
/// The screen stands at this share of the way from the eye, or from where that is left out, to the target.
const SCREEN_PLACE: f64 = 0.28;
/// The field of view and the ray are drawn this many times as long as the view is high, and so run off it.
const LINE_LENGTH: f64 = 3.0;
/// Labels keep this many points from what they name, and from the border.
const LABEL_GAP: f32 = 8.0;
const PLATE_MARGIN: Vec2 = Vec2::new(3.0, 1.0);
const FAINT: Color32 = Color32::from_rgba_premultiplied(110, 110, 110, 110);

pub(in crate::app) struct FromAbove {
    pub camera: Camera,
    pub view: View,
    /// How far the user's eye is from the part of the scene that is shown, at most.
    furthest_eye: f64,
}

/// Shows the scene within `bounds`. Returns the view that `texture` is to be drawn from, which was `before` last time.
pub(super) fn show(
    ui: &mut Ui,
    texture: TextureId,
    state: &State,
    bounds: Bounds,
    before: Option<FromAbove>,
) -> Option<FromAbove> {
    let view = state.view.as_ref()?;
    let room = ui.available_size();
    let height_over_rows = room.y - ROWS as f32 * ROW_HEIGHT - ui.spacing().item_spacing.y;
    let shows_rows = height_over_rows >= USEFUL_HEIGHT;
    let height = (TALLEST_SHAPE * room.x).min(if shows_rows { height_over_rows } else { room.y }).floor();
    if height < LEAST_HEIGHT {
        return None;
    }
    let rect = egui::emath::GuiRounding::round_to_pixels(strip(ui, height), ui.pixels_per_point());
    let pixels = (rect.size() * ui.pixels_per_point()).round();
    let size = [pixels.x as u32, pixels.y as u32];
    // The picture holds still during a drag, whose frames are costly enough.
    let held = before.filter(|before| state.is_dragging() && before.view.size == size);
    let above = held.or_else(|| FromAbove::new(bounds, &state.camera, size))?;

    let painter = ui.painter_at(rect);
    image(&painter, texture, rect);
    let distance = state.camera.distance();
    let diagram = Diagram {
        painter: &painter,
        projector: Projector { view: &above.view, rect },
        view,
        plates: RefCell::default(),
        screen_depth: distance - (1.0 - SCREEN_PLACE) * distance.min(above.furthest_eye),
        reach: distance + LINE_LENGTH * above.camera.height(),
    };
    diagram.label(rect.left_top(), "From above", Color32::WHITE, Align2::LEFT_TOP);
    diagram.field_of_view();
    diagram.mark(view.eye(), "eye", Color32::WHITE, Align2::RIGHT_CENTER);
    diagram.cursor_ray(&state.hover);
    if shows_rows {
        show_numbers(ui, state, view);
    }
    Some(above)
}

fn show_numbers(ui: &mut Ui, state: &State, view: &View) {
    /// A direction is shown to three decimals.
    const DIRECTION_SCALE: f64 = 10.0;
    let Some(pixel) = state.hover.pixel else {
        ui.weak(
            "A pick casts a ray from the eye through the cursor's pixel on the screen. What it meets first is the hit.",
        );
        return;
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    row(ui, "Pixel", &format!("{},  {}", pixel.x, pixel.y));
    row(ui, "Direction", &numbers(&view.ray_through(pixel).direction.to_array(), DIRECTION_SCALE));
    let hits = &state.hover.through;
    let listed = if hits.len() > ROWS_ALONG_RAY { ROWS_ALONG_RAY - 1 } else { hits.len() };
    for (number, hit) in hits[..listed].iter().enumerate() {
        let seen = Seen { object: Some(hit.object().index()), distance: hit.t() };
        row(ui, if number == 0 { "Along it" } else { "" }, &answer(&state.world, seen));
    }
    if listed < hits.len() {
        row(ui, "", &format!("and {} more, listed in Parts", hits.len() - listed));
    }
}

/// Draws the user's view, as it is seen from above.
struct Diagram<'a> {
    painter: &'a Painter,
    projector: Projector<'a>,
    view: &'a View,
    /// Where labels have been put so far.
    plates: RefCell<Vec<egui::Rect>>,
    /// How far in front of the eye the screen is drawn.
    screen_depth: f64,
    /// How long a ray is drawn that hits nothing.
    reach: f64,
}

impl Diagram<'_> {
    /// Where a pixel lies on the screen that stands in front of the eye.
    fn on_screen(&self, pixel: DVec2) -> DVec3 {
        let ray = self.view.ray_through(pixel);
        let forward = self.view.forward();
        ray.at((self.screen_depth - (ray.origin - self.view.eye()).dot(forward)) / ray.direction.dot(forward))
    }

    fn field_of_view(&self) {
        let faint = Stroke::new(1.0, FAINT);
        for side in [0.0, 1.0] {
            let ray = self.view.ray_through(self.view.extent() * DVec2::new(side, 0.5));
            self.painter.line_segment([ray.origin, ray.at(self.reach)].map(|end| self.projector.point(end)), faint);
        }
        let pixels = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|share| share * self.view.extent());
        let corners = pixels.map(|pixel| self.projector.point(self.on_screen(pixel)));
        let mut screen = egui::Mesh::default();
        corners.iter().for_each(|&corner| screen.colored_vertex(corner, Color32::from_white_alpha(36)));
        screen.indices = vec![0, 1, 2, 0, 2, 3];
        self.painter.add(screen);
        for (corner, next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.painter.line_segment([*corner, *next], Stroke::new(1.2, Color32::WHITE));
        }
        let leftmost = corners.into_iter().min_by(|one, other| one.x.total_cmp(&other.x)).unwrap_or_default();
        self.label(leftmost, "screen", Color32::WHITE, Align2::RIGHT_CENTER);
    }

    fn cursor_ray(&self, hover: &Hover) {
        let Some(pixel) = hover.pixel else { return };
        let ray = self.view.ray_through(pixel);
        let hit = hover.hit.filter(|hit| hit.t() < self.reach);
        let line = [ray.origin, ray.at(hit.map_or(self.reach, |hit| hit.t()))].map(|end| self.projector.point(end));
        self.painter.line_segment(line, Stroke::new(4.0, Color32::from_black_alpha(120)));
        self.painter.line_segment(line, Stroke::new(2.0, HOVERED));
        self.mark(self.on_screen(pixel), "pixel", HOVERED, Align2::LEFT_CENTER);
        if let Some(hit) = hit {
            self.mark(hit.point, "hit", HOVERED, Align2::LEFT_CENTER);
        }
    }

    fn mark(&self, point: DVec3, name: &str, color: Color32, anchor: Align2) {
        let place = self.projector.point(point);
        if self.projector.rect.contains(place) {
            self.painter.circle(place, 4.0, color, Stroke::new(1.0, Color32::BLACK));
            self.label(place, name, color, anchor);
        }
    }

    /// `anchor` is the side of the label that faces `place`. It stays within the picture, and off earlier labels.
    fn label(&self, place: Pos2, text: &str, color: Color32, anchor: Align2) {
        let font = TextStyle::Body.resolve(&self.painter.ctx().global_style());
        let galley = self.painter.layout_no_wrap(text.into(), font, color);
        let wanted = anchor.anchor_size(place - anchor.to_sign() * LABEL_GAP, galley.size());
        let room = self.projector.rect.shrink(LABEL_GAP / 2.0);
        let plate_at = |rows_down: f32| {
            let corner = wanted.min + Vec2::Y * rows_down * (galley.size().y + 2.0 * PLATE_MARGIN.y + 1.0);
            egui::Rect::from_min_size(corner.min(room.max - galley.size()).max(room.min), galley.size())
                .expand2(PLATE_MARGIN)
        };
        let mut plates = self.plates.borrow_mut();
        let is_free = |plate: &egui::Rect| !plates.iter().any(|other| other.intersects(*plate));
        let plate = [0.0, -1.0, 1.0, -2.0, 2.0].map(plate_at).into_iter().find(is_free).unwrap_or(plate_at(0.0));
        plates.push(plate);
        self.painter.add(Shape::rect_filled(plate, 3.0, Color32::from_black_alpha(150)));
        self.painter.galley(plate.min + PLATE_MARGIN, galley, color);
    }
}

impl FromAbove {
    /// A view of the scene and of the user's eye. It moves in steps, so that it is seldom drawn again.
    fn new(scene: Bounds, user: &Camera, size: [u32; 2]) -> Option<Self> {
        let surroundings = Bounds::around(user.target, DVec3::splat(SURROUNDINGS * user.distance().max(user.height())));
        let scene = if scene.is_empty() { surroundings } else { scene };
        let nearby = Bounds { min: scene.min.max(surroundings.min), max: scene.max.min(surroundings.max) };
        let shown = if nearby.min.cmple(nearby.max).all() { nearby } else { scene };
        let furthest_eye = FURTHEST_EYE * shown.half().length();
        let eye = shown.centre() + (user.eye - shown.centre()).clamp_length_max(furthest_eye);

        let centre = scene.centre();
        let mut camera = Camera { eye: centre + DVec3::Z * 2.0 * scene.half().length(), target: centre, ..*user };
        camera.look_from(DVec3::Y);
        let axes = camera.axes();
        let points = shown.corners().into_iter().chain([eye]);
        let on_screen = Bounds::of(points.map(|point| axes.transpose_mul_vec3(point - centre).with_z(0.0)));
        let aspect = f64::from(size[0]) / f64::from(size[1]);
        let least_height = 2.0 * MARGIN * on_screen.half().y.max(on_screen.half().x / aspect);
        let height = ZOOM_STEP.powf(least_height.log(ZOOM_STEP).ceil());
        let step = height * PAN_STEP;
        let shift = axes * (on_screen.centre() / step).round() * step;

        camera.eye += shift;
        camera.target += shift;
        camera.lens = Lens::Ortho(height);
        Some(Self { view: camera.view(size, scene).ok()?, camera, furthest_eye })
    }
}
