//! A control for each field of the shaders' `Params`.

use egui::{Grid, Ui};

use crate::{
    app::Action,
    render::{Control, Renderer},
};

pub(super) fn show(ui: &mut Ui, renderer: &mut Renderer, has_folder: bool, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        if ui.button("Reset").clicked() {
            renderer.settings.reset();
        }
        let save = ui.add_enabled(has_folder, egui::Button::new("Save to params.json"));
        let save = save.on_disabled_hover_text("Run `raypick shaders export DIR`, and then `raypick --shaders DIR`");
        actions.extend(save.clicked().then_some(Action::SaveSettings));
    });
    ui.spacing_mut().slider_width = 105.0;
    Grid::new("parameters").max_col_width(170.0).show(ui, |ui| {
        for param in renderer.shaders.params() {
            let mut numbers = renderer.settings.get(param);
            ui.label(&param.name).on_hover_text(&param.help);
            if ui.vertical(|ui| control(ui, param.control, &mut numbers)).inner {
                renderer.settings.set(param, &numbers);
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
            let changed = ui.checkbox(&mut is_on, "").changed();
            numbers[0] = f64::from(u8::from(is_on));
            changed
        }
        Control::Color => {
            let mut bytes @ [r, g, b, _] =
                std::array::from_fn(|channel| numbers.get(channel).map_or(255, |&number| number as u8));
            let mut rgb = [r, g, b];
            let changed = if numbers.len() == 4 {
                ui.color_edit_button_srgba_unmultiplied(&mut bytes)
            } else {
                ui.color_edit_button_srgb(&mut rgb)
            };
            let chosen = if numbers.len() == 4 { &bytes[..] } else { &rgb };
            numbers.iter_mut().zip(chosen).for_each(|(number, &byte)| *number = byte.into());
            changed.changed()
        }
        Control::Slider { low, high, whole } => numbers.iter_mut().fold(false, |changed, number| {
            let slider = egui::Slider::new(number, low..=high);
            changed | ui.add(if whole { slider.integer() } else { slider }).changed()
        }),
    }
}
