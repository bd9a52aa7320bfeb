//! A control for each field of the shaders' `Params`.

use egui::{Button, CollapsingHeader, ComboBox, FontId, Label, RichText, Slider, Ui, Vec2};

use super::text::{shortened, width_of};
use crate::render::{Control, Param, Settings};

/// The most of the panel's width that the names take.
const SHARE_FOR_NAMES: f32 = 0.4;
/// The room for a slider's number, and that for the button that resets a field, in points.
const NUMBER_WIDTH: f32 = 58.0;
const RESET_WIDTH: f32 = 18.0;
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// How a row is divided.
struct Columns {
    font: FontId,
    name_width: f32,
}

pub(super) fn show(ui: &mut Ui, params: &[Param], settings: &mut Settings) {
    let font = egui::TextStyle::Body.resolve(ui.style());
    let longest_name = params.iter().map(|param| width_of(ui, &param.name, &font)).fold(0.0, f32::max);
    let columns = Columns { name_width: longest_name.min(SHARE_FOR_NAMES * ui.available_width()), font };
    for group in params.chunk_by(|a, b| a.group == b.group) {
        let mut fields = |ui: &mut Ui| {
            for param in group {
                ui.push_id(&param.name, |ui| columns.field(ui, param, settings));
            }
        };
        match &group[0].group {
            Some(heading) => {
                let header = CollapsingHeader::new(RichText::new(heading).strong()).id_salt(&group[0].name);
                header.default_open(true).show_unindented(ui, fields);
            }
            None => fields(ui),
        }
    }
}

impl Columns {
    /// A vector's name has a row to itself, and each of its sliders a row with a label.
    fn field(&self, ui: &mut Ui, param: &Param, settings: &mut Settings) {
        let mut numbers = settings.get(param);
        let is_vector = matches!(param.control, Control::Slider { .. }) && numbers.len() > 1;
        let mut has_changed = false;
        let is_reset = self.row(ui, &param.name, param, numbers != param.default, |ui| {
            has_changed = !is_vector && control(ui, param, &mut numbers);
        });
        for (place, number) in numbers.iter_mut().enumerate().filter(|_| is_vector) {
            let label = param.labels.get(place).map_or(COMPONENTS[place], String::as_str);
            self.row(ui, &format!("    {label}"), param, false, |ui| {
                has_changed |= control(ui, param, std::slice::from_mut(number));
            });
        }
        if is_reset {
            settings.reset_one(param);
        } else if has_changed {
            settings.set(param, &numbers);
        }
    }

    /// Returns whether the user asks for the default.
    fn row(&self, ui: &mut Ui, name: &str, param: &Param, can_reset: bool, control: impl FnOnce(&mut Ui)) -> bool {
        let row = ui.horizontal(|ui| {
            let name = Label::new(shortened(ui, name, &self.font, self.name_width)).extend();
            cell(ui, self.name_width).add(name).on_hover_text(format!("{}\n{}", param.name, param.help).trim());
            control(&mut cell(ui, ui.available_width() - RESET_WIDTH));
            can_reset && ui.add(Button::new("×").frame(false)).on_hover_text("Back to the default").clicked()
        });
        row.inner
    }
}

/// Takes just this much of a row, whatever is then put in it.
fn cell(ui: &mut Ui, width: f32) -> Ui {
    let (_, rect) = ui.allocate_space(Vec2::new(width, ui.spacing().interact_size.y));
    ui.new_child(egui::UiBuilder::new().max_rect(rect))
}

/// Returns whether the user changed `numbers`.
fn control(ui: &mut Ui, param: &Param, numbers: &mut [f64]) -> bool {
    match param.control {
        Control::Checkbox => {
            let mut is_on = numbers[0] != 0.0;
            let response = ui.checkbox(&mut is_on, "");
            numbers[0] = f64::from(is_on);
            response.changed()
        }
        Control::Choice => {
            let mut place = numbers[0] as usize;
            let list = ComboBox::from_id_salt("choice").width(ui.available_width()).truncate();
            let response = list.show_index(ui, &mut place, param.labels.len(), |place| &param.labels[place]);
            numbers[0] = place as f64;
            response.changed()
        }
        Control::Color => color(ui, numbers),
        Control::Slider { low, high, whole, is_logarithmic } => {
            ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH;
            // Merely showing a value must not round it.
            let slider = Slider::new(&mut numbers[0], low..=high).clamping(egui::SliderClamping::Edits);
            let slider = slider.logarithmic(is_logarithmic);
            ui.add(if whole { slider.integer() } else { slider }).changed()
        }
    }
}

/// `channels` are sRGB bytes, with alpha or without.
fn color(ui: &mut Ui, channels: &mut [f64]) -> bool {
    let mut bytes: Vec<u8> = channels.iter().map(|&channel| channel as u8).collect();
    let response = if let Some(rgba) = bytes.first_chunk_mut() {
        ui.color_edit_button_srgba_unmultiplied(rgba)
    } else {
        ui.color_edit_button_srgb(bytes.first_chunk_mut().expect("a colour has at least three channels"))
    };
    for (channel, byte) in channels.iter_mut().zip(bytes) {
        *channel = byte.into();
    }
    response.changed()
}
