//! What the Shaders tab asks of the window, beside the values that it edits itself.

use super::{action::ShaderAction, application::App, question::Question, stage::Stage, state::Notice};
use crate::render::{Look, Settings};

impl App {
    pub(super) fn act_on_shaders(&mut self, action: ShaderAction) {
        let gpu = &self.renderer.gpu;
        match action {
            ShaderAction::Choose(origin) => self.tuning.choose(origin, &self.renderer, &self.ctx),
            ShaderAction::Watch(path) => {
                let shown_path = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
                self.state.notice = Some(match self.tuning.watch(path, &mut self.renderer, &self.ctx) {
                    Ok(()) => Notice::Success(format!("Edit and save the files in {}", shown_path.display())),
                    Err(error) => Notice::Failure(error.to_string()),
                });
            }
            ShaderAction::Pin => {
                let look = &self.renderer.look;
                let pinned = Look::new(gpu, look.shaders.clone(), look.settings.clone());
                self.pinned = Some(Stage::new(&self.renderer, self.painter.new_picture(gpu), Some(pinned)));
            }
            ShaderAction::Unpin => {
                if let Some(pinned) = self.pinned.take() {
                    self.painter.free(pinned.picture);
                }
            }
            ShaderAction::FitInspectedRange => self.inspecting.fit_range(gpu, &self.stage.full),
            ShaderAction::AddPreset(name) => match self.renderer.look.settings.add_preset(&name) {
                Ok(()) => self.save_presets(),
                Err(cause) => self.state.notice = Some(Notice::Failure(cause)),
            },
            ShaderAction::RemovePreset(name) => {
                self.renderer.look.settings.remove_preset(&name);
                self.save_presets();
            }
            ShaderAction::SaveSettings => self.save_settings(),
        }
    }

    /// The file keeps its own values, so that trying a variant does not replace the saved look.
    fn save_presets(&mut self) {
        let folder = self.tuning.folder.as_ref().filter(|folder| !folder.settings_have_changed());
        match folder.and_then(|folder| Settings::open(&folder.path).ok()) {
            Some(saved) => self.write_settings(&self.renderer.look.settings.with_values_of(saved)),
            None => self.save_settings(),
        }
    }

    fn save_settings(&mut self) {
        match &self.tuning.folder {
            Some(folder) if folder.settings_have_changed() => {
                self.question = Some(Question::Settings { file: folder.settings_file() });
            }
            _ => self.write_settings(&self.renderer.look.settings.clone()),
        }
    }
}
