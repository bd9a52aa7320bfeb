//! The move tool's card, in which a place, a shift or a turn is typed.

use egui::{
    Align2, Grid, Key, TextEdit, TextStyle, Ui,
    text::{CCursor, CCursorRange},
};
use glam::DVec3;

use super::{
    style::{AXIS_COLORS, AXIS_NAMES, FAULT},
    text::{number, width_of},
};
use crate::app::{Command, State, action::Action, state::Motion};

/// The least width of a field, and the room beside its text, in points.
const FIELD_WIDTH: f32 = 62.0;
const FIELD_ROOM: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Centre,
    Shift,
    Turn,
}

#[derive(Default)]
pub(in crate::app) struct MoveCard {
    draft: Option<Draft>,
    /// Whether one of its fields had the focus in the last frame.
    pub(super) has_focus: bool,
}

/// What has been typed into a field, until that loses the focus.
struct Draft {
    row: Row,
    axis: usize,
    text: String,
    /// The revision of the selection that it is meant for.
    selection: u64,
}

impl MoveCard {
    pub fn has_untouched_focus(&self) -> bool {
        self.has_focus && self.draft.is_none()
    }

    /// The move that has been typed and not yet entered.
    pub fn finish_typing(&mut self, state: &State) -> Option<Action> {
        let Draft { row, axis, text, .. } = self.draft.take()?;
        Some(Command::Move(motion(row, axis, parse(&text)?, state.selection_centre?)).into())
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &State, centre: DVec3, actions: &mut Vec<Action>) {
        self.draft.take_if(|draft| draft.selection != state.selection.revision());
        let coordinates = centre.to_array().map(|coordinate| number(coordinate, state.camera.height()));
        let font = TextStyle::Body.resolve(ui.style());
        let width = coordinates.iter().map(|text| width_of(ui, text, &font) + FIELD_ROOM).fold(FIELD_WIDTH, f32::max);
        Grid::new("move").spacing([6.0, 4.0]).show(ui, |ui| {
            ui.strong("Move");
            for (name, color) in AXIS_NAMES.into_iter().zip(AXIS_COLORS) {
                ui.add_sized([width, font.size], egui::Label::new(egui::RichText::new(name).color(color)));
            }
            ui.end_row();
            for (row, name) in [(Row::Centre, "Centre"), (Row::Shift, "Shift by"), (Row::Turn, "Turn by °")] {
                ui.weak(name);
                for (axis, coordinate) in coordinates.iter().enumerate() {
                    let text = if row == Row::Centre { coordinate.clone() } else { "0".into() };
                    let field = Draft { row, axis, text, selection: state.selection.revision() };
                    if let Some(value) = self.edit(ui, field, width) {
                        actions.push(Command::Move(motion(row, axis, value, centre)).into());
                    }
                }
                ui.end_row();
            }
        });
    }

    /// Shows a field with its own text, or the draft if that is its. Returns a number once it has been entered.
    fn edit(&mut self, ui: &mut Ui, untouched: Draft, width: f32) -> Option<f64> {
        let own_draft = self.draft.take_if(|draft| draft.row == untouched.row && draft.axis == untouched.axis);
        let was_changed = own_draft.is_some();
        let mut draft = own_draft.unwrap_or(untouched);
        let color = parse(&draft.text).is_none().then_some(FAULT);
        let editor = TextEdit::singleline(&mut draft.text).text_color_opt(color).align(Align2::CENTER_CENTER);
        let response = ui.add_sized([width, ui.spacing().interact_size.y], editor);
        let is_changed = was_changed || response.changed();
        self.has_focus |= response.has_focus();
        if response.has_focus() && !is_changed {
            select_all(ui, response.id, &draft.text);
        }
        if response.has_focus() && is_changed {
            self.draft = Some(draft);
            return None;
        }
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        parse(&draft.text).filter(|_| is_changed && !is_cancelled)
    }
}

/// So that what is typed replaces the field's text.
fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    let mut editor = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    editor.cursor.set_char_range(Some(CCursorRange::two(CCursor::default(), CCursor::new(text.chars().count()))));
    editor.store(ui.ctx(), field);
}

/// The numeric keypads of many layouts have a comma for the decimal point.
fn parse(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

fn motion(row: Row, axis: usize, value: f64, centre: DVec3) -> Motion {
    match row {
        Row::Centre => Motion::Shift(DVec3::AXES[axis] * (value - centre[axis])),
        Row::Shift => Motion::Shift(DVec3::AXES[axis] * value),
        Row::Turn => Motion::Turn { axis, degrees: value },
    }
}
