//! The cards that lie over the scene, and that of messages.

use egui::{Align2, Context, Rect, Ui};

use super::{
    fault_in_code,
    style::{CAUTION, FAULT},
};
use crate::{
    app::{Command, State, action::Action, state::Notice},
    render::ShaderError,
};

/// A card's distance from the viewport's border, and the most that it may be wide, in points.
const GAP: f32 = 10.0;
const MAX_WIDTH: f32 = 760.0;
/// A file's further warnings are only in the terminal.
const MAX_WARNINGS: usize = 4;

/// Shows a card at a corner or a side of the viewport. Each place holds one card.
pub(super) fn card(ctx: &Context, viewport: Rect, place: Align2, content: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(place))
        .pivot(place)
        .fixed_pos(place.pos_in_rect(&viewport.shrink(GAP)))
        .constrain_to(viewport)
        .fade_in(false);
    area.show(ctx, |ui| {
        let gaps_and_margins = 4.0 * GAP;
        ui.set_max_width((viewport.width() - gaps_and_margins).clamp(gaps_and_margins, MAX_WIDTH));
        egui::Frame::popup(ui.style()).shadow(egui::Shadow::NONE).inner_margin(8).show(ui, content);
    });
}

/// What is wrong just now. None of it can be dismissed, since it goes when its cause does.
pub(in crate::app) struct Faults<'a> {
    pub shader_error: Option<&'a ShaderError>,
    /// How the shaders part the picture from the picks.
    pub mismatch: Option<&'a str>,
    /// Why no copy of the unsaved work could be kept.
    pub backup_failure: Option<String>,
}

impl Faults<'_> {
    fn any(&self) -> bool {
        self.shader_error.is_some() || self.mismatch.is_some() || self.backup_failure.is_some()
    }

    fn show(&self, ui: &mut Ui, shows_heat_map: bool, actions: &mut Vec<Action>) {
        if let Some(error) = self.shader_error {
            fault_in_code::show(ui, error);
        }
        if let Some(mismatch) = self.mismatch {
            ui.colored_label(CAUTION, format!("Warning: {mismatch}."));
            if ui.button(if shows_heat_map { "Hide the heat map" } else { "Show where" }).clicked() {
                actions.push(Action::SwitchHeatMap);
            }
        }
        if let Some(failure) = &self.backup_failure {
            ui.colored_label(CAUTION, failure);
        }
    }
}

/// The card of errors and warnings.
#[derive(Default)]
pub(super) struct Messages {
    /// The identity of the world whose warnings were dismissed.
    dismissed: Option<u64>,
}

impl Messages {
    pub fn show(
        &mut self,
        ctx: &Context,
        viewport: Rect,
        faults: &Faults,
        state: &State,
        shows_heat_map: bool,
        actions: &mut Vec<Action>,
    ) {
        let world = &state.world;
        let warnings = if self.dismissed == Some(world.identity) { &[][..] } else { &world.warnings };
        let failure = if let Some(Notice::Failure(failure)) = &state.notice { Some(failure) } else { None };
        let can_dismiss = failure.is_some() || !warnings.is_empty();
        if !can_dismiss && !faults.any() {
            return;
        }
        card(ctx, viewport, Align2::LEFT_TOP, |ui| {
            faults.show(ui, shows_heat_map, actions);
            if let Some(failure) = failure {
                ui.colored_label(FAULT, failure);
            }
            for warning in warnings.iter().take(MAX_WARNINGS) {
                ui.colored_label(CAUTION, warning);
            }
            if warnings.len() > MAX_WARNINGS {
                ui.weak(format!("and {} more, in the terminal", warnings.len() - MAX_WARNINGS));
            }
            if can_dismiss && ui.button("Dismiss").clicked() {
                self.dismissed = Some(world.identity);
                actions.push(Command::DismissNotice.into());
            }
        });
    }
}
