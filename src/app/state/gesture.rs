//! What the mouse does between a press and its release.

use std::collections::BTreeSet;

use glam::{DAffine3, DVec2, DVec3};

use super::{Button, State, Tool, history::Edit};

/// A press that has never strayed further than this, in pixels times the scale factor, is a click.
const WOBBLE: f64 = 4.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.35;
/// The sine of five degrees.
const EDGE_ON: f64 = 0.087;
const RADIANS_PER_PIXEL: f64 = 0.006;

pub(super) struct Gesture {
    button: Button,
    time: f64,
    start: DVec2,
    /// Where the drag has acted up to, or `None` while this may still be a click.
    reached: Option<DVec2>,
    drag: Drag,
}

enum Drag {
    Orbit,
    Pan,
    Slide {
        grabbed: DVec3,
        /// Whether the level plane is seen too nearly edge on to aim at.
        is_edge_on: bool,
        shift: DVec3,
        from: Vec<(usize, DAffine3)>,
    },
    /// `shown` is the cursor's position when the selection was last previewed.
    Region {
        before: BTreeSet<usize>,
        path: Vec<DVec2>,
        shown: Option<DVec2>,
    },
}

impl State {
    pub fn is_dragging(&self) -> bool {
        self.gesture.as_ref().is_some_and(|gesture| gesture.reached.is_some())
    }

    /// The outline of the box or the lasso that is being drawn.
    pub fn region(&self) -> Option<&[DVec2]> {
        match &self.gesture {
            Some(Gesture { drag: Drag::Region { path, .. }, reached: Some(_), .. }) => Some(path),
            _ => None,
        }
    }

    /// What the mouse will do now.
    pub fn hint(&self) -> &'static str {
        let dragging = self.gesture.as_ref().filter(|_| self.is_dragging()).map(|gesture| &gesture.drag);
        match (dragging, self.tool) {
            (Some(Drag::Orbit), _) => "Orbiting",
            (Some(Drag::Pan), _) => "Panning",
            (Some(Drag::Slide { .. }), _) => "Moving level with the floor. Hold Shift for up and down; Esc cancels",
            (Some(Drag::Region { .. }), _) => "Release to select. Shift adds, Ctrl toggles, Esc cancels",
            (_, Tool::Box) => "Drag a box to select. Shift adds, Ctrl toggles, the right button orbits",
            (_, Tool::Lasso) => "Draw around what to select. Shift adds, Ctrl toggles, the right button orbits",
            (_, Tool::Measure) if self.measured.len() == 1 => "Click the second point. It snaps to vertices and edges",
            (_, Tool::Measure) => "Click the first point to measure from. It snaps to vertices and edges",
            _ if self.grabbable().is_some() => "Drag to move the selection. Alt+click selects what is behind",
            _ if self.hovered().is_some() => "Click to select. Shift adds, Ctrl toggles, a double click sets the pivot",
            _ => "Drag to orbit. The wheel zooms, the middle button pans, a click clears the selection",
        }
    }

    /// The point under the cursor, if it lies on a selected object.
    fn grabbable(&self) -> Option<DVec3> {
        self.hovered().filter(|index| self.selection.indices().contains(index)).and(self.hover.hit).map(|hit| hit.point)
    }

    pub(super) fn press(&mut self, button: Button, time: f64) {
        // A release can be lost while another window has the mouse.
        if self.gesture.as_ref().is_some_and(|gesture| gesture.button == button) {
            self.cancel_gesture();
        }
        let Some(start) = self.hover.pixel.filter(|_| self.gesture.is_none()) else { return };
        let selected = self.selection.indices();
        let drag = match (button, self.tool, self.grabbable()) {
            (Button::Middle, ..) => Drag::Pan,
            (Button::Left, Tool::Box | Tool::Lasso, _) => {
                Drag::Region { before: selected.clone(), path: vec![start], shown: None }
            }
            (Button::Left, Tool::Pointer, Some(grabbed)) => {
                let movable =
                    selected.iter().filter(|&&index| self.world.can_move(index) && !self.world.scene.is_hidden(index));
                let from = movable.map(|&index| (index, self.world.object(index).world_from_object())).collect();
                let rise = self
                    .view
                    .as_ref()
                    .map_or(0.0, |view| view.ray_through(start).direction.dot(self.camera.up.normalize()));
                Drag::Slide { grabbed, is_edge_on: rise.abs() < EDGE_ON, shift: DVec3::ZERO, from }
            }
            _ => Drag::Orbit,
        };
        (self.gesture, self.notice) = (Some(Gesture { button, time, start, reached: None, drag }), None);
    }

    pub(super) fn drag(&mut self, to: DVec2) {
        let (to, wobble) = (to.floor() + 0.5, WOBBLE * self.scale);
        let Some(mut gesture) =
            self.gesture.take_if(|gesture| gesture.reached.is_some() || gesture.start.distance(to) > wobble)
        else {
            return;
        };
        let step = to - gesture.reached.replace(to).unwrap_or(gesture.start);
        match &mut gesture.drag {
            Drag::Orbit => {
                let (pivot, turn) = (self.pivot.unwrap_or(self.camera.target), step * RADIANS_PER_PIXEL / self.scale);
                self.steer().orbit(pivot, turn);
            }
            Drag::Pan => {
                let share = step / f64::from(self.size[1].max(1));
                self.steer().pan(share);
            }
            Drag::Slide { grabbed, is_edge_on, shift, from } => {
                *shift += self.slide(*grabbed + *shift, to, *is_edge_on).unwrap_or_default();
                for &(index, place) in from.iter() {
                    // An object at the limit of the world's size stays where it is.
                    drop(self.world.place(index, DAffine3::from_translation(*shift) * place));
                }
            }
            Drag::Region { path, .. } if self.tool == Tool::Lasso => path.push(to),
            Drag::Region { path, .. } => {
                *path = vec![gesture.start, to.with_y(gesture.start.y), to, to.with_x(gesture.start.x)]
            }
        }
        self.gesture = Some(gesture);
    }

    /// The step that takes `point` under `pixel`: level with the floor, or with Shift straight up or down.
    fn slide(&self, point: DVec3, pixel: DVec2, is_edge_on: bool) -> Option<DVec3> {
        let (view, up) = (self.view.as_ref()?, self.camera.up.normalize());
        let ray = view.ray_through(pixel);
        // Seen edge on, a level plane has no point under the cursor, and the object follows it sideways.
        let is_level = !(self.modifiers.shift || is_edge_on);
        let normal = if is_level { up } else { view.forward().reject_from_normalized(up).try_normalize()? };
        let t = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
        let step = ray.at(t) - point;
        let step =
            if self.modifiers.shift { step.project_onto_normalized(up) } else { step.reject_from_normalized(up) };
        (t > 0.0 && t < 50.0 * self.camera.distance().max(point.distance(ray.origin).min(self.camera.height())))
            .then_some(step)
    }

    /// Selects what the region holds so far. It is the one costly step of a drag, so a frame takes it once.
    pub fn preview_region(&mut self) {
        let Some(Gesture { drag: Drag::Region { before, path, shown }, reached, .. }) = &mut self.gesture else {
            return;
        };
        let Some(view) = self.view.as_ref().filter(|_| std::mem::replace(shown, *reached) != *reached) else { return };
        let found = match (self.tool, &path[..]) {
            (Tool::Box, [first, _, opposite, _]) => {
                self.world.scene.select_box(view, [*first, *opposite], self.box_mode)
            }
            _ => self.world.scene.select_lasso(view, path),
        };
        let found = found.unwrap_or_default().into_iter().map(|id| id.index()).collect();
        self.selection.set(self.modifiers.combine(before, found));
    }

    pub(super) fn release(&mut self, button: Button) {
        self.preview_region();
        match self.gesture.take_if(|gesture| gesture.button == button) {
            Some(Gesture { button: Button::Left, reached: None, time, start, .. }) => self.click(time, start),
            Some(Gesture { drag: Drag::Slide { shift, from, .. }, .. }) if shift != DVec3::ZERO && !from.is_empty() => {
                let places =
                    |(index, before): (usize, _)| (index, [before, self.world.object(index).world_from_object()]);
                self.history.record(Edit::Move(from.into_iter().map(places).collect()));
            }
            _ => {}
        }
    }

    /// Puts back what a drag has changed, and returns whether there was one.
    pub(super) fn cancel_gesture(&mut self) -> bool {
        let Some(Gesture { drag, reached: Some(_), .. }) = self.gesture.take() else { return false };
        match drag {
            Drag::Slide { from, .. } => {
                from.into_iter().for_each(|(index, place)| drop(self.world.place(index, place)))
            }
            Drag::Region { before, .. } => self.selection.set(before),
            Drag::Orbit | Drag::Pan => {}
        }
        true
    }

    fn click(&mut self, time: f64, at: DVec2) {
        if self.tool == Tool::Measure {
            if let Some(snap) = self.hover.snap {
                self.measured.truncate(self.measured.len() % 2);
                self.measured.push(snap.point);
            }
        } else if self.modifiers.alt {
            let objects = self.hover.through.iter().map(|hit| hit.object().index());
            let objects: Vec<_> = objects.filter(|&index| !self.world.scene.is_background(index)).collect();
            let next =
                objects.iter().rposition(|index| self.selection.indices().contains(index)).map_or(0, |at| at + 1);
            self.choose(objects.get(next).or(objects.first()).copied());
        } else {
            let is_near = |(then, there): (f64, DVec2)| {
                time - then < DOUBLE_CLICK_SECONDS && there.distance(at) <= WOBBLE * self.scale
            };
            if self.last_click.replace((time, at)).is_some_and(is_near) && !self.modifiers.ctrl {
                self.pivot = self.hover.hit.map(|hit| hit.point);
                self.pivot.iter().for_each(|&pivot| self.camera.focus(pivot));
            }
            self.choose(self.hovered());
        }
    }

    pub(super) fn choose(&mut self, index: Option<usize>) {
        let chosen = index.into_iter().filter(|&index| !self.world.scene.is_background(index)).collect();
        self.selection.set(self.modifiers.combine(self.selection.indices(), chosen));
    }

    /// Towards the point under the cursor, or where there is none nearby, the one as far away as the target.
    pub(super) fn zoom(&mut self, notches: f64) {
        let Some((view, pixel)) = self.view.as_ref().zip(self.hover.pixel) else { return };
        let hit = self.hover.hit.filter(|hit| self.hovered().is_some() || hit.t < 4.0 * self.camera.distance());
        let centre = hit.map_or(view.ray_through(pixel).at(self.camera.distance()), |hit| hit.point);
        self.steer().zoom(centre, 0.9_f64.powf(notches.clamp(-20.0, 20.0)));
    }
}

impl super::Modifiers {
    fn combine(self, before: &BTreeSet<usize>, chosen: BTreeSet<usize>) -> BTreeSet<usize> {
        match self {
            Self { ctrl: true, .. } => before ^ &chosen,
            Self { shift: true, .. } => before | &chosen,
            _ => chosen,
        }
    }
}
