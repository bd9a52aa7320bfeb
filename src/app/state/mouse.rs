//! What the mouse does: clicks, drags and the wheel.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{
    Button, Listing, Modifiers, State, Tool,
    gesture::{Drag, Gesture, Press, Region},
};

/// A press that has never strayed further than this, in pixels times the scale factor, is a click.
const WOBBLE: f64 = 4.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.35;
/// A drag across a thousand pixels orbits about once.
const RADIANS_PER_PIXEL: f64 = 0.006;
/// Each notch of the wheel leaves this share of the distance.
const ZOOM_PER_NOTCH: f64 = 0.9;
/// One event zooms by no more than this, however hard a touchpad is flung.
const MOST_NOTCHES: f64 = 20.0;
/// The wheel does not zoom towards background that lies further off than this many times the camera's target.
const FURTHEST_BACKGROUND: f64 = 4.0;

impl State {
    /// What the mouse will do now.
    pub fn hint(&self) -> &'static str {
        match (self.drag(), self.tool) {
            (Some(Drag::Orbit), _) => "Orbiting",
            (Some(Drag::Pan), _) => "Panning",
            (Some(Drag::Grab(_)), _) => "Hold Ctrl for whole steps. Esc cancels",
            (Some(Drag::Plane(_)), _) => "Sliding the section plane. Esc cancels",
            (Some(Drag::Region(_)), _) => "Release to select. Shift adds, Ctrl toggles, Esc cancels",
            (_, Tool::Box) => "Drag a box to select. Shift adds, Ctrl toggles, the right button orbits",
            (_, Tool::Lasso) => "Draw around what to select. Shift adds, Ctrl toggles, the right button orbits",
            (_, Tool::Measure) => self.measuring_hint(),
            (_, Tool::Section) => "Drag the arrow to slide the plane, or click a face to lay the plane on it",
            (_, Tool::Move) if self.selection_centre.is_none() => "Click what you want to move",
            (_, Tool::Move) => "Drag an arrow or a square to move, or an arc to turn. Esc puts the tool away",
            _ if self.hovered().is_some_and(|index| self.selection.indices().contains(&index)) => {
                "G moves the selection, F frames it, H hides it, I isolates it, X sees through the rest"
            }
            _ if self.hovered().is_some() => {
                "Click to select. Shift adds, Ctrl toggles, a right click lists what is behind"
            }
            _ => "Drag to orbit, Shift+drag to pan, scroll to zoom",
        }
    }

    pub(super) fn press(&mut self, button: Button, time: f64) {
        // A release can be lost while another window has the mouse.
        if self.gesture.as_ref().is_some_and(|gesture| gesture.press.button == button) {
            self.cancel_gesture();
        }
        if self.gesture.is_some() {
            return;
        }
        let Some(pixel) = self.hover.pixel else { return };
        // A click beside the list only closes it.
        if self.listing.take().is_some() && button == Button::Left {
            return;
        }
        let drag = match button {
            Button::Middle => Drag::Pan,
            Button::Left if matches!(self.tool, Tool::Box | Tool::Lasso) => {
                let before = self.selection.indices().clone();
                Drag::Region(Region { before, outline: vec![pixel], is_previewed: true })
            }
            Button::Left if let Some(grab) = self.grab() => Drag::Grab(Box::new(grab)),
            Button::Left if let Some(handle) = self.hovered_plane_handle() => Drag::Plane(Box::new(handle.clone())),
            _ if self.modifiers.shift => Drag::Pan,
            _ => Drag::Orbit,
        };
        self.gesture = Some(Gesture { press: Press { button, time, pixel }, reached: None, drag });
        self.notice = None;
    }

    /// Carries on any drag, or starts one if a press has strayed too far for a click.
    pub(super) fn drag_to(&mut self, cursor: DVec2) {
        let to = cursor.floor() + 0.5;
        let wobble = WOBBLE * self.scale;
        let is_drag = |gesture: &mut Gesture| gesture.reached.is_some() || gesture.press.pixel.distance(to) > wobble;
        let Some(mut gesture) = self.gesture.take_if(is_drag) else { return };
        let start = gesture.press.pixel;
        let step = to - gesture.reached.unwrap_or(start);
        match &mut gesture.drag {
            Drag::Orbit => self.orbit(step),
            Drag::Pan => self.pan(step),
            Drag::Grab(grab) => self.drag_handle(grab, start, to),
            Drag::Plane(handle) => self.set_section(Some(handle.dragged(to - start).into())),
            Drag::Region(region) => {
                match self.tool {
                    Tool::Lasso => region.outline.push(to),
                    _ => region.outline = vec![start, to.with_y(start.y), to, to.with_x(start.x)],
                }
                region.is_previewed &= gesture.reached == Some(to);
            }
        }
        gesture.reached = Some(to);
        self.gesture = Some(gesture);
    }

    pub(super) fn orbit(&mut self, step: DVec2) {
        let pivot = self.pivot.unwrap_or(self.camera.target);
        let turn = step * RADIANS_PER_PIXEL / self.scale;
        self.steer().orbit(pivot, turn);
    }

    pub(super) fn pan(&mut self, step: DVec2) {
        let share_of_height = step / f64::from(self.size[1].max(1));
        self.steer().pan(share_of_height);
    }

    /// Selects what the region holds so far. It is the one costly step of a drag, so a frame takes it once.
    pub fn preview_region(&mut self) {
        let Some(Gesture { drag: Drag::Region(region), .. }) = &mut self.gesture else { return };
        let Some(view) = &self.view else { return };
        if region.is_previewed {
            return;
        }
        region.is_previewed = true;
        let found = match (self.tool, &region.outline[..]) {
            (Tool::Box, [first, _, opposite, _]) => self.world.query().in_box(view, [*first, *opposite], self.box_mode),
            _ => self.world.query().in_lasso(view, &region.outline),
        };
        let found = found.unwrap_or_default().into_iter().map(|id| id.index()).collect();
        self.selection.set(combine(&region.before, found, self.modifiers));
    }

    pub(super) fn release(&mut self, button: Button) {
        self.preview_region();
        let Some(gesture) = self.gesture.take_if(|gesture| gesture.press.button == button) else { return };
        let is_click = gesture.reached.is_none();
        match (button, gesture.drag) {
            (Button::Left, _) if is_click => self.click(gesture.press),
            (Button::Right, _) if is_click => {
                self.listing = Some(Listing { pixel: gesture.press.pixel, objects: self.objects_under_cursor() });
            }
            (_, Drag::Grab(grab)) => self.record_move(grab.objects),
            _ => {}
        }
    }

    /// Puts back what a drag has changed, and returns whether there was one.
    pub(super) fn cancel_gesture(&mut self) -> bool {
        let Some(Gesture { drag, reached: Some(_), .. }) = self.gesture.take() else { return false };
        match drag {
            Drag::Grab(grab) => grab.objects.iter().for_each(|held| drop(self.world.place(held.index, held.from))),
            Drag::Region(region) => self.selection.set(region.before),
            Drag::Plane(handle) => self.set_section(Some(handle.dragged(DVec2::ZERO).into())),
            Drag::Orbit | Drag::Pan => {}
        }
        true
    }

    fn click(&mut self, press: Press) {
        if self.hovered_handle.is_some() || self.hovered_plane_handle().is_some() {
            return;
        }
        if self.tool == Tool::Measure {
            self.click_to_measure();
        } else if self.tool == Tool::Section {
            self.lay_section_on_face();
        } else if self.modifiers.alt {
            self.select_behind();
        } else {
            if self.is_second_click(press) && !self.modifiers.ctrl {
                self.set_pivot();
            }
            self.last_click = Some(press);
            self.choose(self.hovered());
        }
    }

    /// Selects the object on the cursor's ray that lies behind the last selected one, or else the nearest.
    fn select_behind(&mut self) {
        let objects = self.objects_under_cursor();
        let last_selected = objects.iter().rposition(|index| self.selection.indices().contains(index));
        let behind = last_selected.and_then(|place| objects.get(place + 1));
        if let Some(&next) = behind.or(objects.first()) {
            self.choose(Some(next));
        }
    }

    fn is_second_click(&self, press: Press) -> bool {
        self.last_click.is_some_and(|first| {
            press.time - first.time < DOUBLE_CLICK_SECONDS && press.pixel.distance(first.pixel) <= WOBBLE * self.scale
        })
    }

    fn set_pivot(&mut self) {
        self.pivot = self.hover.hit.map(|hit| hit.point);
        if let Some(pivot) = self.pivot {
            self.camera.focus(pivot);
            self.framed = None;
        }
    }

    /// Selects objects or nothing, as the modifiers say. Background counts as nothing.
    pub(super) fn choose(&mut self, indices: impl IntoIterator<Item = usize>) {
        let chosen = indices.into_iter().filter(|&index| !self.world.scene.is_background(index)).collect();
        self.selection.set(combine(self.selection.indices(), chosen, self.modifiers));
    }

    /// Zooms towards the point under the cursor, or where there is none nearby, one as far away as the target.
    pub(super) fn zoom(&mut self, notches: f64) {
        let (Some(view), Some(pixel)) = (&self.view, self.hover.pixel) else { return };
        let distance = self.camera.distance();
        let centre = match self.hover.hit {
            Some(hit) if self.hovered().is_some() || hit.t < FURTHEST_BACKGROUND * distance => hit.point,
            _ => view.ray_through(pixel).at(distance),
        };
        self.steer().zoom(centre, ZOOM_PER_NOTCH.powf(notches.clamp(-MOST_NOTCHES, MOST_NOTCHES)));
    }
}

/// The selection after `chosen` was picked: Ctrl toggles, Shift adds, and neither replaces.
fn combine(before: &BTreeSet<usize>, chosen: BTreeSet<usize>, held: Modifiers) -> BTreeSet<usize> {
    match held {
        Modifiers { ctrl: true, .. } => before ^ &chosen,
        Modifiers { shift: true, .. } => before | &chosen,
        _ => chosen,
    }
}
