//! The Stats tab: what the last pick and the last frame have cost.

use std::time::Duration;

use egui::Ui;

use super::text::{counted, grouped, row};
use crate::{
    app::{Command, State, action::Action},
    render::PassTimes,
};

pub(in crate::app) struct Statistics<'a> {
    /// The time that the last frame took over its input and its panels.
    pub frame_time: Duration,
    pub draws: usize,
    pub adapter: &'a str,
    pub pass_times: &'a PassTimes,
}

pub(super) fn show(ui: &mut Ui, statistics: &Statistics, state: &State, actions: &mut Vec<Action>) {
    let hover = &state.hover;
    row(ui, "Objects", &grouped(state.world.items.len()));
    if hover.pixel.is_some() {
        row(ui, "Pick", &format!("{:.1} µs", hover.pick_time.as_secs_f64() * 1e6));
        let [nodes, primitives] = [hover.trace.nodes().len(), hover.trace.primitives()];
        row(ui, "Visited", &format!("{}, {}", counted(nodes, "node"), counted(primitives, "primitive")));
    }
    row(ui, "Panels", &format!("{:.1} ms on the CPU", statistics.frame_time.as_secs_f64() * 1e3));
    row(ui, "Draw calls", &grouped(statistics.draws));
    ui.separator();
    for (pass, time) in statistics.pass_times {
        row(ui, pass, &format!("{:.2} ms on the GPU", time.as_secs_f64() * 1e3));
    }
    ui.weak(statistics.adapter);
    if statistics.pass_times.is_empty() {
        ui.weak("This adapter gives no GPU times.");
    }
    let mut shows_nodes = state.shows_nodes;
    if ui.checkbox(&mut shows_nodes, "Draw the boxes that the ray entered").changed() {
        actions.push(Command::SwitchNodes.into());
    }
}
