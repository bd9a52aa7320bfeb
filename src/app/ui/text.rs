//! Rows of text that fit their panel, and the ways in which numbers are written.

use egui::{Align2, Color32, Context, FontId, Rect, Sense, TextStyle, Ui, Vec2, text::LayoutJob};

use super::style::LARGE;
use crate::world::Units;

/// The heights of a heading and of a table's row, and the width of a table's column of names, in points.
pub(super) const HEADING_HEIGHT: f32 = 30.0;
pub(super) const ROW_HEIGHT: f32 = 17.0;
pub(super) const NAME_WIDTH: f32 = 82.0;
/// Text that is too wide shrinks, but to no less than this size.
const LEAST_SIZE: f32 = 11.0;
/// Two lines hold a little less than twice what one does, since a line ends at a whole letter.
const ROOM_IN_TWO_LINES: f32 = 1.9;
/// More letters than the widest panel could show.
const MOST_LETTERS: usize = 1000;

/// Takes the whole width of the panel, to paint in.
pub(super) fn strip(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_exact_size(Vec2::new(ui.available_width(), height), Sense::hover()).0
}

/// A name set large, or if it is long, small and on two lines.
pub(super) fn heading(ui: &mut Ui, text: &str, color: Color32) {
    let rect = strip(ui, HEADING_HEIGHT);
    let font = font_that_fits(ui, text, LARGE, rect.width());
    let text = shortened(ui, text, &font, ROOM_IN_TWO_LINES * rect.width());
    let mut job = LayoutJob::simple(text, font, color, rect.width());
    job.wrap.break_anywhere = true;
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect).min, galley, color);
}

/// One line of a table: a dim name, and a value.
pub(super) fn row(ui: &mut Ui, name: &str, value: &str) {
    tinted_row(ui, name, value, ui.visuals().text_color());
}

pub(super) fn tinted_row(ui: &mut Ui, name: &str, value: &str, color: Color32) {
    let rect = strip(ui, ROW_HEIGHT);
    let usual_font = TextStyle::Body.resolve(ui.style());
    let room = rect.width() - NAME_WIDTH;
    let font = font_that_fits(ui, value, usual_font.size, room);
    let value = shortened(ui, value, &font, room);
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, usual_font, ui.visuals().weak_text_color());
    ui.painter().text(rect.left_center() + Vec2::X * NAME_WIDTH, Align2::LEFT_CENTER, value, font, color);
}

pub(super) fn width_of(ui: &Ui, text: &str, font: &FontId) -> f32 {
    ui.painter().layout_no_wrap(text.into(), font.clone(), Color32::PLACEHOLDER).size().x
}

/// The largest font up to `size` in which `text` fits `room`, or else the smallest that can still be read.
pub(super) fn font_that_fits(ui: &Ui, text: &str, size: f32, room: f32) -> FontId {
    let mut font = FontId::proportional(size);
    while font.size > LEAST_SIZE && width_of(ui, text, &font) > room {
        font.size -= 1.0;
    }
    font
}

/// `text`, without as much of its middle as does not fit `room`. Long names mostly differ at their ends.
pub(super) fn shortened(ui: &Ui, text: &str, font: &FontId, room: f32) -> String {
    if width_of(ui, text, font) <= room {
        return text.into();
    }
    let letters = Vec::from_iter(text.chars());
    let with_ends_of = |count: usize| {
        String::from_iter(letters[..count].iter().chain(&['…']).chain(&letters[letters.len() - count..]))
    };
    let counts = Vec::from_iter(1..letters.len().min(MOST_LETTERS) / 2);
    with_ends_of(counts.partition_point(|&count| width_of(ui, &with_ends_of(count), font) <= room))
}

/// `text` with its keys named as this system's keyboards name them.
pub(super) fn with_local_keys(ctx: &Context, text: &str) -> String {
    if ctx.os().is_mac() {
        text.replace("Ctrl+", "Cmd+").replace("Ctrl ", "Cmd ").replace("Alt+", "Option+")
    } else {
        text.into()
    }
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

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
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

/// A length, an area or a volume to five digits, with its unit if that is known. `power` is 1, 2 or 3.
pub(super) fn quantity(value: f64, power: i32, units: Units) -> String {
    let value = units.converted(value, power);
    let digits = if value == 0.0 { "0".into() } else { length(value, value) };
    match units.symbol() {
        "" => digits,
        symbol => format!("{digits} {symbol}{}", ["", "²", "³"][power as usize - 1]),
    }
}
