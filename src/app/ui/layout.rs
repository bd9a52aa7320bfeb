//! Where the scene is drawn. The panels have fixed sizes, so that this is known before they are laid out.

use egui::{Context, Rect, Vec2};

use crate::pick::View;

/// The heights of the two bars and the width of the side panel, in points.
pub(in crate::app) const TOOLBAR: f32 = 32.0;
pub(super) const STATUS: f32 = 24.0;
pub(super) const SIDE: f32 = 320.0;
/// The size of the viewport, in points, if none is asked for.
const USUAL_VIEWPORT: [f32; 2] = [1280.0, 720.0];

/// The size in pixels of the window around a viewport. With none given, it is the usual one, or what fits the screen.
pub(in crate::app) fn window_size(viewport: Option<[u32; 2]>, scale: f32, screen: Option<[u32; 2]>) -> [u32; 2] {
    let in_pixels = |points: f32| (points * scale).round() as u32;
    let panels = [in_pixels(SIDE), in_pixels(TOOLBAR) + in_pixels(STATUS)];
    let screen = screen.unwrap_or([u32::MAX; 2]);
    [0, 1].map(|axis| match viewport {
        Some(viewport) => viewport[axis] + panels[axis],
        None => (in_pixels(USUAL_VIEWPORT[axis]) + panels[axis]).min(screen[axis]),
    })
}

/// The scene's place in the window, which lies on whole pixels.
pub(in crate::app) struct Viewport {
    /// In points.
    pub rect: Rect,
    /// In pixels.
    pub size: [u32; 2],
}

impl Viewport {
    /// A `pinned` view keeps its aspect, in the middle of the room that the panels leave.
    pub fn new(ctx: &Context, pinned: Option<&View>, max_side: u32) -> Self {
        let scale = ctx.pixels_per_point();
        let in_pixels = |points: Vec2| (points * scale).round();
        let top_left = in_pixels(Vec2::new(0.0, TOOLBAR));
        let bottom_right = in_pixels(ctx.viewport_rect().size()) - in_pixels(Vec2::new(SIDE, STATUS));
        let room = (bottom_right - top_left).clamp(Vec2::ZERO, Vec2::splat(max_side as f32));
        let size = match pinned {
            Some(view) => {
                let own = Vec2::from(view.size.map(|side| side as f32));
                (own * (room / own).min_elem()).round()
            }
            None => room,
        };
        let corner = top_left + ((room - size) / 2.0).floor();
        Self {
            rect: Rect::from_min_size((corner / scale).to_pos2(), size / scale),
            size: [size.x as u32, size.y as u32],
        }
    }
}
