//! The section: its controls, which the View tab and the section tool's card both have, and its handle in the scene.

use egui::{Color32, Painter, Slider, SliderClamping, Stroke, Ui};
use glam::{DVec3, DVec4};

use super::{
    handles,
    projector::Projector,
    style::{SELECTED, checkbox, choice},
};
use crate::{
    app::{Command, State, action::Action},
    pick::{Bounds, Cull, edges},
};

/// The room beside a slider for its number, in points.
const NUMBER_WIDTH: f32 = 96.0;

/// The plane can be moved through `bounds`.
pub(super) fn controls(ui: &mut Ui, state: &State, bounds: Bounds, actions: &mut Vec<Action>) {
    let plane = choose_plane(ui, state, bounds);
    if plane != state.world.scene.section {
        actions.push(Command::Section(plane.map(Into::into)).into());
    }
    if plane.is_some() {
        let has_caps = state.world.has_caps();
        if checkbox(ui, has_caps, "Caps on closed parts").clicked() {
            actions.push(Command::Caps(!has_caps).into());
        }
        if !has_caps && state.world.cull != Cull::None {
            ui.weak("Cull nothing to see the insides of what is cut open.");
        }
    }
}

pub(super) fn paint_handle(painter: &Painter, projector: &Projector, state: &State) {
    let Some(handle) = &state.plane_handle else { return };
    for side in edges(&handle.frame).filter_map(|(from, to)| projector.segment(from, to)) {
        painter.line_segment(side, Stroke::new(1.5, SELECTED));
    }
    let color = if state.hovered_plane_handle().is_some() { Color32::WHITE } else { SELECTED };
    let arrow = handle.arrow.map(|pixel| projector.pixel(pixel));
    handles::arrow(painter, arrow, color);
    painter.circle(arrow[0], 6.0, color, Stroke::new(1.0, Color32::BLACK));
}

/// Returns the section plane as the user wants it now.
fn choose_plane(ui: &mut Ui, state: &State, objects: Bounds) -> Option<DVec4> {
    let bounds = if objects.is_empty() { Bounds::around(state.camera.target, DVec3::ONE) } else { objects };
    let mut plane = state.world.scene.section;
    ui.horizontal(|ui| {
        if choice(ui, plane.is_none(), "Off").clicked() {
            plane = None;
        }
        for (name, axis) in ["X", "Y", "Z"].into_iter().zip(DVec3::AXES) {
            let is_across_axis = plane.is_some_and(|plane| plane.truncate().normalize().abs() == axis);
            if choice(ui, is_across_axis, name).clicked() {
                plane = Some((-axis).extend(axis.dot(bounds.centre())));
            }
        }
        if ui.add_enabled(plane.is_some(), egui::Button::new("Flip")).clicked() {
            plane = plane.map(|plane| -plane);
        }
    });
    if let Some(plane) = &mut plane {
        slide_through(ui, plane, bounds);
    }
    plane
}

/// A slider that moves `plane` through `bounds`. It runs along the normal's positive sense, so that on an axis it
/// reads as a coordinate.
fn slide_through(ui: &mut Ui, plane: &mut DVec4, bounds: Bounds) {
    let normal = plane.truncate();
    let along = normal.normalize() * normal.element_sum().signum();
    let middle = bounds.centre().dot(along);
    let reach = bounds.half().dot(along.abs());
    let mut place = -plane.w / normal.dot(along);
    ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH;
    let slider = Slider::new(&mut place, middle - reach..=middle + reach).clamping(SliderClamping::Edits);
    if ui.add(slider.smart_aim(false)).changed() {
        plane.w = -place * normal.dot(along);
    }
}
