//! How the window is divided. The panels' sizes are kept here and not by egui, so that the scene's place is known
//! before they are laid out.

use egui::{Context, Rect, Vec2};
use serde::{Deserialize, Serialize};

use super::tabs::Tab;
use crate::pick::View;

/// The heights of the two bars, in points.
pub(in crate::app) const TOOLBAR: f32 = 32.0;
pub(super) const STATUS: f32 = 24.0;
/// The widths of the side panel, in points.
const USUAL_SIDE: f32 = 320.0;
const LEAST_SIDE: f32 = 280.0;
const GREATEST_SIDE: f32 = 1600.0;
/// A side panel that is wider than usual leaves the scene at least this many points.
const LEAST_VIEWPORT: f32 = 200.0;
/// The size of the viewport, in points, if none is asked for or remembered.
const USUAL_VIEWPORT: Vec2 = Vec2::new(1280.0, 720.0);
/// The smallest window, in points, in which the toolbar and the side panel still fit.
pub(in crate::app) const LEAST_WINDOW: Vec2 = Vec2::new(820.0, 500.0);
/// A first window takes no more of the screen than this, which leaves room for its frame and the system's bars.
const SHARE_OF_SCREEN: f32 = 0.9;
/// For a system that does not tell the size of its screen, in pixels.
const LARGEST_SCREEN: [u32; 2] = [7680, 4320];

/// What the user has chosen. It is read from a file, so any number may be out of range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Layout {
    /// The window's size in points, when it is not maximised.
    pub window: Option<[u32; 2]>,
    pub is_maximized: bool,
    /// In points.
    pub side_width: u32,
    pub shows_side: bool,
    pub tab: Tab,
}

impl Default for Layout {
    fn default() -> Self {
        Self { window: None, is_maximized: false, side_width: USUAL_SIDE as u32, shows_side: true, tab: Tab::Ray }
    }
}

impl Layout {
    /// The size in pixels of the window around a viewport. With none given, it is the remembered or the usual one, as
    /// far as that fits the screen.
    pub fn window_size(&self, viewport: Option<[u32; 2]>, scale: f32, screen: Option<[u32; 2]>) -> [u32; 2] {
        let as_vector = |size: [u32; 2]| Vec2::from(size.map(|side| side as f32));
        let around = |viewport: Vec2| {
            let is_narrow = viewport.x < LEAST_VIEWPORT * scale;
            let side = if is_narrow { self.chosen_side().min(USUAL_SIDE) } else { self.chosen_side() };
            viewport + (Vec2::new(side, TOOLBAR) * scale).round() + (Vec2::Y * STATUS * scale).round()
        };
        let screen = as_vector(screen.unwrap_or(LARGEST_SCREEN));
        let size = match (viewport, self.window) {
            (Some(viewport), _) => around(as_vector(viewport)),
            (None, Some(remembered)) => (as_vector(remembered).max(LEAST_WINDOW) * scale).min(screen),
            (None, None) => around(USUAL_VIEWPORT * scale).min(screen * SHARE_OF_SCREEN),
        };
        [size.x, size.y].map(|side| side.round() as u32)
    }

    /// The side panel's width in this window, in points.
    pub(super) fn side(&self, ctx: &Context) -> f32 {
        self.chosen_side().min(widest_side(ctx))
    }

    /// Follows the side panel's edge to `x`. Well past its least width, the panel collapses, and opens again at its usual width.
    pub(super) fn drag_edge_to(&mut self, ctx: &Context, x: f32) {
        let width = ctx.viewport_rect().right() - x;
        self.shows_side = width > LEAST_SIDE / 2.0;
        let width = if self.shows_side { width.min(widest_side(ctx)).max(LEAST_SIDE) } else { USUAL_SIDE };
        self.side_width = width.round() as u32;
    }

    fn chosen_side(&self) -> f32 {
        if self.shows_side { (self.side_width as f32).clamp(LEAST_SIDE, GREATEST_SIDE) } else { 0.0 }
    }
}

fn widest_side(ctx: &Context) -> f32 {
    (ctx.viewport_rect().width() - LEAST_VIEWPORT).ceil().max(USUAL_SIDE)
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
    pub fn new(ctx: &Context, layout: &Layout, pinned: Option<&View>, max_side: u32) -> Self {
        let scale = ctx.pixels_per_point();
        let in_pixels = |points: Vec2| (points * scale).round();
        let top_left = in_pixels(Vec2::new(0.0, TOOLBAR));
        let bottom_right = in_pixels(ctx.viewport_rect().size()) - in_pixels(Vec2::new(layout.side(ctx), STATUS));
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
