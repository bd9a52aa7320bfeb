//! The tabs at the foot of the side panel.

use clap::ValueEnum;
use egui::{Grid, Ui};
use glam::DVec3;

use super::{parts, row, shaders};
use crate::{
    app::{Action, App, Command, State, events::CONTROLS},
    render::{Show, Spheres},
    world::Lens,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tab {
    Controls,
    Parts,
    View,
    Shaders,
    Stats,
}

pub(super) fn show(ui: &mut Ui, app: &mut App, actions: &mut Vec<Action>) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        for tab in [Tab::Controls, Tab::Parts, Tab::View, Tab::Shaders, Tab::Stats] {
            ui.selectable_value(&mut app.panels.tab, tab, format!("{tab:?}"));
        }
    });
    ui.separator();
    let listed =
        (app.panels.tab == Tab::Parts).then(|| parts::show(ui, &mut app.panels.parts, &app.state, actions)).flatten();
    if crate::render::replace(&mut app.state.listed, listed) {
        ui.ctx().request_repaint();
    }
    egui::ScrollArea::vertical().id_salt(app.panels.tab as u8).auto_shrink([false, true]).show(ui, |ui| {
        match app.panels.tab {
            Tab::Controls => controls(ui),
            Tab::Parts => {}
            Tab::View => view(ui, &mut app.state, actions),
            Tab::Shaders => shaders::show(ui, &mut app.renderer, app.tuning.is_some(), actions),
            Tab::Stats => statistics(ui, app),
        }
    });
}

fn controls(ui: &mut Ui) {
    Grid::new("controls").spacing([10.0, 1.0]).min_row_height(14.0).show(ui, |ui| {
        for (keys, effect) in CONTROLS {
            ui.weak(keys);
            ui.label(effect);
            ui.end_row();
        }
    });
}

fn view(ui: &mut Ui, state: &mut State, actions: &mut Vec<Action>) {
    let mut ask = |is_asked: bool, command: Command| actions.extend(is_asked.then(|| command.into()));
    ui.horizontal(|ui| {
        for (name, side) in [("Front", DVec3::Z), ("Side", DVec3::X), ("Top", DVec3::Y)] {
            ask(ui.button(name).clicked(), Command::Look(side));
        }
        ask(ui.button("Frame").clicked(), Command::Frame);
    });
    ask(ui.checkbox(&mut matches!(state.camera.lens, Lens::Ortho(_)), "Orthographic").changed(), Command::SwitchLens);
    ask(ui.checkbox(&mut (state.camera.up.normalize() == DVec3::Z), "Z is up").changed(), Command::SwitchUp);
    ask(
        ui.checkbox(&mut (state.spheres == Spheres::Faceted), "Faceted spheres (320 triangles)").changed(),
        Command::SwitchSpheres,
    );
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        for &show in Show::value_variants() {
            ui.selectable_value(&mut state.show, show, format!("{show:?}"));
        }
    });
    ui.separator();
    if let Some(plane) = section(ui, state) {
        ask(true, Command::Section(plane));
    }
}

/// The new section plane, if the user has changed it.
fn section(ui: &mut Ui, state: &State) -> Option<Option<[f64; 4]>> {
    let (bounds, was) = (state.world.scene.loose_bounds(), state.world.scene.section);
    let (centre, half) =
        if bounds.is_empty() { (state.camera.target, DVec3::ONE) } else { (bounds.centre(), bounds.half()) };
    let mut plane = was;
    ui.horizontal(|ui| {
        ui.label("Section");
        if ui.selectable_label(plane.is_none(), "Off").clicked() {
            plane = None;
        }
        for (name, axis) in ["X", "Y", "Z"].into_iter().zip(DVec3::AXES) {
            if ui
                .selectable_label(plane.is_some_and(|plane| plane.truncate().normalize().abs() == axis), name)
                .clicked()
            {
                plane = Some((-axis).extend(axis.dot(centre)));
            }
        }
        if ui.add_enabled(plane.is_some(), egui::Button::new("Flip")).clicked() {
            plane = plane.map(|plane| -plane);
        }
    });
    if let Some(plane) = &mut plane {
        // The slider runs along the normal's positive sense, so that on an axis it reads as a coordinate.
        let along = plane.truncate().normalize() * plane.truncate().element_sum().signum();
        let (slope, middle, reach) = (plane.truncate().dot(along), centre.dot(along), half.dot(along.abs()));
        let mut place = -plane.w / slope;
        ui.spacing_mut().slider_width = 200.0;
        let slider =
            egui::Slider::new(&mut place, middle - reach..=middle + reach).clamping(egui::SliderClamping::Edits);
        if ui.add(slider.smart_aim(false)).changed() {
            plane.w = -place * slope;
        }
    }
    (plane != was).then(|| plane.map(Into::into))
}

fn statistics(ui: &mut Ui, app: &mut App) {
    let (world, hover) = (&app.state.world, &app.state.hover);
    row(ui, "Objects", world.items.len().to_string());
    row(ui, "Pick", format!("{:.1} µs", hover.pick_time.as_secs_f64() * 1e6));
    row(ui, "Visited", format!("{} nodes, {} primitives", hover.trace.nodes().len(), hover.trace.primitives()));
    row(ui, "Frame", format!("{:.1} ms on the CPU", app.frame_time.as_secs_f64() * 1e3));
    row(ui, "Draw calls", app.canvases[0].0.draws.to_string());
    row(ui, "Adapter", app.renderer.gpu.name.as_str());
    let times = app.canvases[0].0.pass_times(&app.renderer.gpu);
    times.iter().for_each(|(pass, time)| row(ui, &format!("  {pass}"), format!("{time:.2} ms on the GPU")));
    if times.is_empty() {
        ui.weak("This adapter gives no GPU times.");
    }
    ui.checkbox(&mut app.state.shows_nodes, "Draw the boxes that the ray entered");
}
