//! The Shaders tab: a control for each field of the shaders' `Params`.

use egui::{Grid, Slider, Ui};

use super::text::{shortened, width_of};
use crate::{
    app::action::Action,
    render::{Control, Param, Settings},
};

/// The most of the panel's width that the names take.
const SHARE_FOR_NAMES: f32 = 0.5;
/// The room beside a slider for its number, in points.
const NUMBER_WIDTH: f32 = 66.0;

pub(in crate::app) struct Tunables<'a> {
    pub params: &'a [Param],
    pub settings: &'a mut Settings,
    /// Whether there is a folder of shaders to save the settings in.
    pub can_save: bool,
}

pub(super) fn show(ui: &mut Ui, tunables: &mut Tunables, actions: &mut Vec<Action>) {
    let Tunables { params, settings, can_save } = tunables;
    ui.horizontal(|ui| {
        if ui.button("Reset").clicked() {
            settings.reset();
        }
        let save = ui.add_enabled(*can_save, egui::Button::new("Save to params.json"));
        let save = save.on_disabled_hover_text("Run `raypick shaders export DIR`, and then `raypick --shaders DIR`");
        if save.clicked() {
            actions.push(Action::SaveSettings);
        }
    });
    let font = egui::TextStyle::Body.resolve(ui.style());
    let longest_name = params.iter().map(|param| width_of(ui, &param.name, &font)).fold(0.0, f32::max);
    let name_width = longest_name.min(SHARE_FOR_NAMES * ui.available_width());
    ui.spacing_mut().slider_width = ui.available_width() - name_width - NUMBER_WIDTH;
    Grid::new("parameters").show(ui, |ui| {
        for param in *params {
            let mut numbers = settings.get(param);
            let name = egui::Label::new(shortened(ui, &param.name, &font, name_width)).extend();
            // A name stands beside the first of its sliders.
            ui.vertical(|ui| ui.add(name).on_hover_text(&param.help));
            if ui.vertical(|ui| control(ui, param.control, &mut numbers)).inner {
                settings.set(param, &numbers);
            }
            ui.end_row();
        }
    });
}

/// Returns whether the user changed `numbers`.
fn control(ui: &mut Ui, control: Control, numbers: &mut [f64]) -> bool {
    match control {
        Control::Checkbox => {
            let mut is_on = numbers[0] != 0.0;
            let response = ui.checkbox(&mut is_on, "");
            numbers[0] = f64::from(is_on);
            response.changed()
        }
        Control::Color => color(ui, numbers),
        Control::Slider { low, high, whole } => {
            let mut has_changed = false;
            for number in numbers {
                let slider = Slider::new(number, low..=high);
                has_changed |= ui.add(if whole { slider.integer() } else { slider }).changed();
            }
            has_changed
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
