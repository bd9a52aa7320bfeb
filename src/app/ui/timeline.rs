//! The choice of an animation, and the time.

use egui::{Button, ComboBox, Slider, Ui};

use crate::{
    app::{action::Action, clock::Clock, printable},
    world::Animations,
};

const AT_REST: &str = "At rest";
/// In points: the list of animations, the whole timeline, and the room beside the slider for its number.
const LIST_WIDTH: f32 = 170.0;
const MOST_WIDTH: f32 = 560.0;
const TIME_WIDTH: f32 = 66.0;

pub(super) fn show(ui: &mut Ui, animations: &Animations, clock: &mut Clock, actions: &mut Vec<Action>) {
    let current = animations.pose().map(|pose| pose.clip);
    let name_of = |clip: Option<usize>| match clip {
        None => AT_REST.into(),
        Some(clip) if animations.clips[clip].name.is_empty() => format!("Animation {clip}"),
        Some(clip) => printable(&animations.clips[clip].name),
    };
    ui.set_max_width(ui.available_width().min(MOST_WIDTH));
    ui.horizontal(|ui| {
        let mut chosen = current;
        ui.allocate_ui(egui::vec2(LIST_WIDTH, ui.available_height()), |ui| {
            let list = ComboBox::from_id_salt("animations").width(LIST_WIDTH).truncate();
            list.selected_text(name_of(current)).show_ui(ui, |ui| {
                for clip in [None].into_iter().chain((0..animations.clips.len()).map(Some)) {
                    ui.selectable_value(&mut chosen, clip, name_of(clip));
                }
            });
        });
        if chosen != current {
            actions.push(Action::Play(chosen));
        }
        match current {
            Some(clip) => time(ui, clock, animations.clips[clip].seconds),
            None if ui.button("Play").clicked() => actions.push(Action::Play(Some(0))),
            None => {}
        }
    });
}

/// A button that pauses the clock, and a slider that sets it from zero to `span`.
pub(super) fn time(ui: &mut Ui, clock: &mut Clock, span: f64) {
    let pause = Button::selectable(clock.is_paused, "Pause").frame_when_inactive(true);
    clock.is_paused ^= ui.add(pause).on_hover_text("Stops the animation, and the `time` that shaders read").clicked();
    ui.spacing_mut().slider_width = ui.available_width() - TIME_WIDTH;
    let slider = Slider::new(&mut clock.time, 0.0..=span).clamping(egui::SliderClamping::Never);
    let slider = slider.smart_aim(false).custom_formatter(|seconds, _| format!("{seconds:.2}")).suffix(" s");
    let response = ui.add(slider);
    clock.is_paused |= response.changed() || response.dragged();
}
