//! The one way in which input changes the state.

use super::{Input, State};

impl State {
    pub fn apply(&mut self, input: Input) {
        match input {
            // Every frame reports the size.
            Input::Resize { size, scale } if size == self.size && scale == self.scale => return,
            Input::Resize { size, scale } => {
                self.size = size;
                self.scale = scale;
                if let Some(bounds) = self.framed {
                    self.camera.frame(bounds, size);
                }
            }
            Input::Move { to, over_scene } => {
                self.cursor = over_scene.then_some(to);
                self.drag_to(to);
            }
            Input::Pass(place) => {
                self.drag_to(place);
                return;
            }
            Input::Leave => self.cursor = None,
            Input::HoverRow(object) => self.hovered_row = object,
            Input::Modifiers(modifiers) => self.modifiers = modifiers,
            Input::Press { button, time } => self.press(button, time),
            Input::Release(button) => self.release(button),
            Input::Wheel(notches) => self.zoom(notches),
            Input::Orbit(step) => self.orbit(step),
            Input::Pan(step) => self.pan(step),
            Input::Pose(pose) => self.pose(pose),
            Input::Command(command) => self.command(command),
        }
        self.refresh();
    }
}
