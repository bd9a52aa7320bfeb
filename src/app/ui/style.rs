//! The colours, rows and numbers that the panels share.

use egui::{Align2, Color32, Context, FontId, Painter, Pos2, Rect, Sense, TextStyle, TextureId, Ui, Vec2};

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

/// The size of the text that is read first, in points.
pub(super) const LARGE: f32 = 19.0;
/// The height of a table's row, and the width of its column of names, in points.
pub(super) const ROW_HEIGHT: f32 = 14.0;
const NAME_WIDTH: f32 = 72.0;

pub(in crate::app) fn context() -> Context {
    let ctx = Context::default();
    ctx.set_theme(egui::Theme::Dark);
    // Events get the time of their frame, so a slow one makes any click seem long.
    ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    ctx.all_styles_mut(|style| {
        style.visuals.panel_fill = PANEL;
        style.visuals.window_fill = PANEL;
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

/// Takes the whole width of the panel, to paint in.
pub(super) fn strip(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_exact_size(Vec2::new(ui.available_width(), height), Sense::hover()).0
}

/// One line of a table: a dim name, and a value that is cut short if it must be.
pub(super) fn row(ui: &mut Ui, name: &str, value: impl Into<egui::WidgetText>) {
    let rect = strip(ui, ROW_HEIGHT);
    let font = TextStyle::Body.resolve(ui.style());
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, font, ui.visuals().weak_text_color());
    let width = rect.width() - NAME_WIDTH;
    let galley = value.into().into_galley(ui, Some(egui::TextWrapMode::Truncate), width, TextStyle::Body);
    let corner = Pos2::new(rect.left() + NAME_WIDTH, rect.center().y - galley.size().y / 2.0);
    ui.painter().galley(corner, galley, ui.visuals().text_color());
}

pub(super) fn text_width(ui: &Ui, text: &str, font: &FontId) -> f32 {
    ui.painter().layout_no_wrap(text.into(), font.clone(), Color32::PLACEHOLDER).size().x
}

/// Paints the whole of a texture.
pub(super) fn image(painter: &Painter, texture: TextureId, rect: Rect) {
    painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
}

/// `value` with as many decimals as give five digits to a number of the size `scale`.
pub(super) fn number(value: f64, scale: f64) -> String {
    let decimals = (4.0 - scale.abs().log10().floor()).clamp(0.0, 16.0) as usize;
    let text = format!("{value:.decimals$}");
    let is_zero = text.bytes().all(|byte| b"-0.".contains(&byte));
    if is_zero { text.replace('-', "") } else { text }
}

pub(super) fn numbers(values: &[f64], scale: f64) -> String {
    Vec::from_iter(values.iter().map(|&value| number(value, scale))).join(",  ")
}

/// A count with commas between its thousands.
pub(super) fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// A distance along a ray, to the seven digits that the GPU's answer has.
pub(super) fn distance(t: f64) -> String {
    number(t, t / 100.0)
}

/// A measured length, or a part of one, to five digits of that length.
pub(super) fn length(value: f64, whole: f64) -> String {
    /// A length of zero is shown as if it were this.
    const SHORTEST: f64 = 1e-12;
    number(value, whole.max(SHORTEST))
}
