//! The Shaders tab: where the shaders come from, the tools for looking into them, and their parameters.

use std::path::{Path, PathBuf};

use egui::{Button, ComboBox, DragValue, Label, TextEdit, Ui};

use super::{controls, timeline};
use crate::{
    app::{
        action::{Action, ShaderAction},
        builder::Origin,
        clock::Clock,
        inspecting::Inspecting,
        printable,
        tuning::{Tuning, has_shaders},
    },
    render::{EXAMPLES, Latest, Live, Settings, Shaders},
};

/// The folder that is offered for an export, in the working directory.
const USUAL_FOLDER: &str = "raypick-shaders";
const NEEDS_FOLDER: &str = "Export the shaders first: values are saved beside them";
/// The lists of looks and of presets show this much before they scroll.
const LIST_HEIGHT: f32 = 400.0;

/// What the tab shows, and may change.
pub(in crate::app) struct Workbench<'a> {
    pub shaders: &'a Shaders,
    pub settings: &'a mut Settings,
    pub tuning: &'a Tuning,
    pub clock: &'a mut Clock,
    pub inspecting: &'a mut Inspecting,
    /// The picture of the look that is pinned, if one is.
    pub pinned: Option<egui::TextureId>,
}

/// What has been typed into the tab.
#[derive(Default)]
pub(super) struct ShadersTab {
    folder: String,
    /// The look that was shown when a folder was last suggested.
    folder_is_for: Latest<Origin>,
    preset: String,
}

impl ShadersTab {
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench, actions: &mut Vec<Action>) {
        let mut asked = Vec::new();
        ui.horizontal(|ui| {
            asked.extend(pin(ui, bench.pinned.is_some()));
            asked.extend(looks(ui, bench.tuning).map(ShaderAction::Choose));
        });
        asked.extend(self.export(ui, &bench.tuning.builder.origin));
        if bench.shaders.uses(Live::Time) {
            let span = bench.clock.span();
            ui.horizontal(|ui| timeline::time(ui, bench.clock, span));
        }
        if bench.shaders.calls_inspect() {
            asked.extend(inspection(ui, bench.inspecting));
        }
        ui.separator();
        asked.extend(self.values(ui, bench.settings, bench.tuning.folder.is_some()));
        controls::show(ui, bench.shaders.params(), bench.settings);
        actions.extend(asked.into_iter().map(Action::Shaders));
    }

    /// The row stays while a folder is watched, so that a double click lands on nothing else.
    fn export(&mut self, ui: &mut Ui, origin: &Origin) -> Option<ShaderAction> {
        if self.folder_is_for.update(origin.clone()) {
            self.folder = if let Origin::Folder(path) = origin { path.display().to_string() } else { unused_folder() };
        }
        let path = PathBuf::from(&self.folder);
        let is_watched = matches!(origin, Origin::Folder(watched) if *watched == path);
        let (name, help) = match is_watched || has_shaders(&path) {
            true => ("Watch", "Draw with the shaders that this folder has, and reload them as they are saved"),
            false => ("Export and watch", "Write the shaders into this folder, and reload them as they are saved"),
        };
        let is_clicked = ui.horizontal(|ui| {
            let button = ui.add_enabled(!is_watched && !self.folder.trim().is_empty(), Button::new(name));
            ui.add(TextEdit::singleline(&mut self.folder).hint_text("Folder").desired_width(f32::INFINITY));
            button.on_hover_text(help).on_disabled_hover_text("Type the name of another folder").clicked()
        });
        is_clicked.inner.then_some(ShaderAction::Watch(path))
    }

    /// What concerns all values at once.
    fn values(&mut self, ui: &mut Ui, settings: &mut Settings, can_save: bool) -> Option<ShaderAction> {
        let mut action = None;
        ui.horizontal(|ui| {
            if ui.button("Reset all").clicked() {
                settings.reset();
            }
            let save = ui.add_enabled(can_save, Button::new("Save to params.json"));
            if save.on_disabled_hover_text(NEEDS_FOLDER).clicked() {
                action = Some(ShaderAction::SaveSettings);
            }
        });
        if !can_save {
            return action;
        }
        ui.horizontal(|ui| {
            action = presets(ui, settings).or(action.take());
            let name = self.preset.trim().to_owned();
            let is_taken = settings.preset_names().contains(&name);
            let add = ui.add_enabled(!name.is_empty(), Button::new(if is_taken { "Replace" } else { "Add" }));
            let field = ui.add(TextEdit::singleline(&mut self.preset).hint_text("Name").desired_width(f32::INFINITY));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            let add = add.on_hover_text("Saves these values as a preset").on_disabled_hover_text("Type a name for it");
            if (add.clicked() || is_entered) && !name.is_empty() {
                action = Some(ShaderAction::AddPreset(name));
                self.preset.clear();
            }
        });
        action
    }
}

fn unused_folder() -> String {
    let numbered = (2..).map(|number| format!("{USUAL_FOLDER}-{number}"));
    std::iter::once(USUAL_FOLDER.into()).chain(numbered).find(|name| !Path::new(name).exists()).unwrap_or_default()
}

fn pin(ui: &mut Ui, is_pinned: bool) -> Option<ShaderAction> {
    let help = "Keeps this look on the left of a wipe, to compare later ones with";
    let is_clicked =
        ui.add(Button::selectable(is_pinned, "Pin").frame_when_inactive(true)).on_hover_text(help).clicked();
    is_clicked.then_some(if is_pinned { ShaderAction::Unpin } else { ShaderAction::Pin })
}

fn name_of(origin: &Origin) -> String {
    match origin {
        Origin::BuiltIn => "Built-in look".into(),
        Origin::Example(example) => format!("Example: {}", example.name),
        Origin::Folder(path) => {
            format!("Watching {}", printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()))
        }
    }
}

/// Returns the look that the user has just chosen.
fn looks(ui: &mut Ui, tuning: &Tuning) -> Option<Origin> {
    let folder = tuning.folder.as_ref().map(|folder| Origin::Folder(folder.path.clone()));
    let origins = folder.into_iter().chain([Origin::BuiltIn]).chain(EXAMPLES.iter().map(Origin::Example));
    let mut chosen = tuning.builder.origin.clone();
    let list = ComboBox::from_id_salt("looks").width(ui.available_width()).height(LIST_HEIGHT).truncate();
    let list = list.selected_text(name_of(&chosen)).show_ui(ui, |ui| {
        for origin in origins {
            let name = name_of(&origin);
            ui.selectable_value(&mut chosen, origin, name);
        }
    });
    if let Origin::Folder(path) = &chosen {
        list.response.on_hover_text(std::path::absolute(path).as_ref().unwrap_or(path).display().to_string());
    }
    (chosen != tuning.builder.origin).then_some(chosen)
}

fn presets(ui: &mut Ui, settings: &mut Settings) -> Option<ShaderAction> {
    let current = settings.current_preset().map(String::from);
    let mut action = None;
    let list = ComboBox::from_id_salt("presets").height(LIST_HEIGHT).truncate();
    let width = ui.spacing().combo_width;
    ui.allocate_ui(egui::vec2(width, ui.available_height()), |ui| {
        list.selected_text(current.as_deref().map_or("Presets".into(), printable)).show_ui(ui, |ui| {
            let names = settings.preset_names();
            if names.is_empty() {
                ui.weak("None yet: type a name, and add it");
            }
            for name in names {
                ui.horizontal(|ui| {
                    if ui.selectable_label(current.as_ref() == Some(&name), printable(&name)).clicked() {
                        // It is in the list, so it is there.
                        drop(settings.apply_preset(&name));
                    }
                    if current.as_ref() == Some(&name) && ui.small_button("Delete").clicked() {
                        action = Some(ShaderAction::RemovePreset(name));
                    }
                });
            }
        });
    });
    action
}

fn inspection(ui: &mut Ui, inspecting: &mut Inspecting) -> Option<ShaderAction> {
    /// A drag of this many points changes an end of the range by all of it.
    const POINTS_PER_RANGE: f32 = 200.0;
    ui.checkbox(&mut inspecting.shows_colors, "Show inspect() as colour");
    if !inspecting.shows_colors {
        return None;
    }
    let fits = ui.horizontal(|ui| {
        let [low, high] = &mut inspecting.range;
        let speed = ((*high - *low).abs() / POINTS_PER_RANGE).max(f32::MIN_POSITIVE);
        for (name, end) in [("Black", low), ("White", high)] {
            ui.weak(name);
            ui.add(DragValue::new(end).speed(speed).max_decimals(4));
        }
        ui.button("Fit").on_hover_text("From the least value in the picture to the greatest").clicked()
    });
    ui.add(Label::new(egui::RichText::new("NaN has magenta stripes, infinity cyan ones").weak()).wrap());
    fits.inner.then_some(ShaderAction::FitInspectedRange)
}
