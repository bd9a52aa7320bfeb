//! The colours and sizes that the panels share.

use egui::{Color32, Context, Painter, Pos2, Rect, TextureId, Vec2};

pub(super) const HOVERED: Color32 = Color32::from_rgb(255, 176, 96);
pub(super) const SELECTED: Color32 = Color32::from_rgb(130, 215, 235);
pub(super) const FAULT: Color32 = Color32::from_rgb(255, 128, 128);
pub(super) const PASS: Color32 = Color32::from_rgb(125, 215, 160);
pub(super) const CAUTION: Color32 = Color32::from_rgb(240, 214, 120);
/// The colours and the names of x, y and z.
pub(super) const AXIS_COLORS: [Color32; 3] =
    [Color32::from_rgb(245, 100, 110), Color32::from_rgb(130, 210, 90), Color32::from_rgb(100, 160, 255)];
pub(super) const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];
const PANEL: Color32 = Color32::from_rgb(27, 30, 37);
const BORDER: Color32 = Color32::from_rgb(52, 57, 68);
const BUTTON: Color32 = Color32::from_rgb(50, 55, 66);
const LIT_BUTTON: Color32 = Color32::from_rgb(68, 75, 90);

/// The size of the text that is read first, in points.
pub(super) const LARGE: f32 = 19.0;

pub(in crate::app) fn context() -> Context {
    let ctx = Context::default();
    ctx.set_theme(egui::Theme::Dark);
    // Events get the time of their frame, so a slow one makes any click seem long.
    ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    ctx.all_styles_mut(|style| {
        style.visuals.panel_fill = PANEL;
        style.visuals.window_fill = PANEL;
        style.visuals.selection.bg_fill = Color32::from_rgb(52, 78, 110);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(220);
        style.visuals.weak_text_color = Some(Color32::from_rgb(150, 157, 170));
        style.visuals.window_stroke.color = BORDER;
        style.visuals.widgets.noninteractive.bg_stroke.color = BORDER;
        style.visuals.extreme_bg_color = Color32::from_rgb(15, 17, 22);
        style.visuals.selection.stroke.color = Color32::WHITE;
        style.visuals.slider_trailing_fill = true;
        let widgets = &mut style.visuals.widgets;
        widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        for (widget, fill) in
            [(&mut widgets.inactive, BUTTON), (&mut widgets.hovered, LIT_BUTTON), (&mut widgets.open, LIT_BUTTON)]
        {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
        }
        style.spacing.button_padding = Vec2::new(7.0, 3.0);
        style.spacing.item_spacing = Vec2::new(5.0, 4.0);
        // Nothing blinks or glides, so that an idle window draws nothing.
        style.visuals.text_cursor.blink = false;
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
    });
    ctx
}

/// Paints the whole of a texture.
pub(super) fn image(painter: &Painter, texture: TextureId, rect: Rect) {
    painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
}

/// One of several buttons, of which one is chosen.
pub(super) fn choice(ui: &mut egui::Ui, is_chosen: bool, name: &str) -> egui::Response {
    ui.add(egui::Button::new(name).selected(is_chosen).wrap_mode(egui::TextWrapMode::Extend))
}

/// A checkbox that only shows a value, which a command then changes.
pub(super) fn checkbox(ui: &mut egui::Ui, mut is_on: bool, name: &str) -> egui::Response {
    ui.checkbox(&mut is_on, name)
}
