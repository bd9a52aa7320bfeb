//! The panels. They read the app, and what the user asks of it comes back as [`Action`]s.

mod bars;
mod inspector;
mod overlay;
mod overview;
mod parts;
mod questions;
mod shaders;
mod tabs;
mod verdict;

use egui::{Color32, Context, Frame, Panel, Pos2, Rect, Ui, Vec2};

use super::{Action, App, State};
use crate::{pick::View, world::Camera};

/// The panels have fixed sizes, so that the viewport is known before they are laid out.
pub(super) const TOOLBAR: f32 = 32.0;
const STATUS: f32 = 24.0;
const SIDE: f32 = 320.0;

const HOVERED: Color32 = Color32::from_rgb(255, 176, 96);
const SELECTED: Color32 = Color32::from_rgb(130, 215, 235);
const FAULT: Color32 = Color32::from_rgb(255, 128, 128);
const CAUTION: Color32 = Color32::from_rgb(240, 214, 120);

/// What the panels remember between frames.
pub(super) struct Panels {
    tab: tabs::Tab,
    parts: parts::List,
    /// The camera that looks from above, and its view.
    pub overview: Option<(Camera, View)>,
    /// The identity of the world whose warnings were dismissed.
    dismissed: u64,
}

impl Panels {
    pub fn new(has_dump: bool, has_shaders: bool) -> Self {
        let tab = if has_shaders && !has_dump { tabs::Tab::Shaders } else { tabs::Tab::Controls };
        Self { tab, parts: parts::List::default(), overview: None, dismissed: 0 }
    }
}

pub(super) fn context() -> Context {
    let ctx = Context::default();
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(|style| {
        style.visuals.panel_fill = Color32::from_rgb(27, 30, 37);
        style.visuals.window_fill = Color32::from_rgb(27, 30, 37);
        style.visuals.selection.bg_fill = Color32::from_rgb(52, 78, 110);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        style.visuals.weak_text_color = Some(Color32::from_rgb(140, 146, 158));
        // Nothing blinks or glides, so that an idle window draws nothing.
        style.visuals.text_cursor.blink = false;
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
    });
    ctx
}

/// The window in pixels around a viewport. With none given, it is 1280x720 points, or what fits the screen.
pub(super) fn window_size(viewport: Option<[u32; 2]>, scale: f32, screen: Option<[u32; 2]>) -> [u32; 2] {
    let panels = [(SIDE * scale).round(), (TOOLBAR * scale).round() + (STATUS * scale).round()];
    [0, 1].map(|axis| match viewport {
        Some(viewport) => viewport[axis] + panels[axis] as u32,
        None => {
            (([1280.0, 720.0][axis] * scale + panels[axis]) as u32).min(screen.map_or(u32::MAX, |screen| screen[axis]))
        }
    })
}

/// Where the scene is drawn, on whole pixels, and how many those are. A pinned view keeps its aspect.
pub(super) fn viewport(ctx: &Context, state: &State, max_side: u32) -> (Rect, [u32; 2]) {
    let (scale, window) = (ctx.pixels_per_point(), ctx.viewport_rect().size());
    let corner = (Vec2::new(0.0, TOOLBAR) * scale).round();
    let room = ((window * scale).round() - corner - (Vec2::new(SIDE, STATUS) * scale).round())
        .clamp(Vec2::ZERO, Vec2::splat(max_side as f32));
    let own = state.pinned.as_ref().map(|view| Vec2::new(view.size[0] as f32, view.size[1] as f32));
    let size = own.map_or(room, |own| (own * (room / own).min_elem()).round());
    let corner = corner + ((room - size) / 2.0).floor();
    (Rect::from_min_size((corner / scale).to_pos2(), size / scale), [size.x as u32, size.y as u32])
}

pub(super) fn show(ui: &mut Ui, app: &mut App, viewport: Rect) -> Vec<Action> {
    let actions = &mut Vec::new();
    let frame = |x: i8, y: i8| Frame::new().fill(ui.visuals().panel_fill).inner_margin(egui::Margin::symmetric(x, y));
    let (side, bar, status) = (frame(12, 10), frame(8, 5), frame(8, 3));
    overlay::show(ui, app, viewport);
    Panel::right("side").resizable(false).exact_size(SIDE).frame(side).show_separator_line(false).show(ui, |ui| {
        // A child takes no room of its own, so nothing that is too wide can push the other panels about.
        let ui = &mut ui.new_child(egui::UiBuilder::new());
        inspector::show(ui, app);
        overview::show(ui, app);
        tabs::show(ui, app, actions);
    });
    let bars =
        [Panel::top("tools").exact_size(TOOLBAR).frame(bar), Panel::bottom("status").exact_size(STATUS).frame(status)];
    let [top, bottom] = bars.map(|panel| panel.resizable(false).show_separator_line(false));
    top.show(ui, |ui| ui.horizontal_centered(|ui| bars::tools(ui, app, actions)));
    bottom.show(ui, |ui| ui.horizontal_centered(|ui| bars::status(ui, app)));
    bars::messages(ui.ctx(), app, viewport, actions);
    std::mem::take(actions)
}

/// One line of a table: a dim name, and a value that is cut short if it must be.
fn row(ui: &mut Ui, name: &str, value: impl Into<egui::WidgetText>) {
    const NAMES: f32 = 72.0;
    let (rect, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), 14.0), egui::Sense::hover());
    let font = egui::TextStyle::Body.resolve(ui.style());
    ui.painter().text(rect.left_center(), egui::Align2::LEFT_CENTER, name, font, ui.visuals().weak_text_color());
    let galley =
        value.into().into_galley(ui, Some(egui::TextWrapMode::Truncate), rect.width() - NAMES, egui::TextStyle::Body);
    ui.painter().galley(
        Pos2::new(rect.left() + NAMES, rect.center().y - galley.size().y / 2.0),
        galley,
        ui.visuals().text_color(),
    );
}

/// With enough decimals to show a hundred-thousandth of `scale`.
fn number(value: f64, scale: f64) -> String {
    let decimals = (4.0 - scale.abs().log10().floor()).clamp(0.0, 16.0) as usize;
    let text = format!("{value:.decimals$}");
    if text.bytes().all(|byte| b"-0.".contains(&byte)) { text.replace('-', "") } else { text }
}

fn numbers(values: &[f64], scale: f64) -> String {
    Vec::from_iter(values.iter().map(|&value| number(value, scale))).join(",  ")
}
