//! A shader's error: its cause, and its line with a caret under the fault.

use egui::{Align2, RichText, TextStyle, Ui};

use super::{
    style::FAULT,
    text::{strip, width_of},
};
use crate::{
    app::printable,
    render::{Excerpt, ShaderError},
};

/// The caret stands within this share of the card's width. A longer line is shown from further on.
const SHARE_BEFORE_CARET: f32 = 0.7;

/// The line never wraps, since that would part the caret from its column.
pub(super) fn show(ui: &mut Ui, error: &ShaderError) {
    ui.label(RichText::new(&error.headline).monospace().color(FAULT));
    let Some(Excerpt { before, after }) = &error.excerpt else { return };
    let font = TextStyle::Monospace.resolve(ui.style());
    let rect = strip(ui, 2.0 * ui.text_style_height(&TextStyle::Monospace));
    let before = printable(before.trim_start());
    let indent = width_of(ui, &before, &font).min(SHARE_BEFORE_CARET * rect.width());
    let fault = rect.left_center() + egui::Vec2::X * indent;
    let painter = ui.painter_at(rect);
    painter.text(fault, Align2::RIGHT_BOTTOM, before, font.clone(), ui.visuals().text_color());
    painter.text(fault, Align2::LEFT_BOTTOM, printable(after), font.clone(), ui.visuals().text_color());
    painter.text(fault, Align2::LEFT_TOP, "^", font, FAULT);
}
