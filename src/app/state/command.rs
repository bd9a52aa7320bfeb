//! What keys and panels ask for.

use glam::DVec3;

use super::{State, Tool, history::Edit};
use crate::{
    pick::{Bounds, View},
    render::Spheres,
    world::Camera,
};

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// As a click on this object would, with the modifiers that are held.
    Select(usize),
    /// Ends a drag, else the measurement, else the selection.
    Escape,
    /// Chooses a tool, or the pointer if that one is chosen already.
    Tool(Tool),
    Forgive,
    Hide,
    ShowAll,
    Undo,
    Redo,
    /// Puts back whatever is being dragged, as most other commands also do.
    CancelDrag,
    Frame,
    /// From a side, given as if up were y.
    Look(DVec3),
    SwitchLens,
    /// Between y and z.
    SwitchUp,
    SwitchSpheres,
    Section(Option<[f64; 4]>),
    Pin(Box<View>),
}

impl State {
    pub(super) fn command(&mut self, command: Command) {
        let changes_nothing_dragged =
            matches!(command, Command::Forgive | Command::SwitchSpheres | Command::Section(_));
        let was_dragging = !changes_nothing_dragged && self.cancel_gesture();
        match command {
            Command::Select(index) => self.choose(Some(index)),
            Command::Escape if was_dragging => {}
            Command::Escape if !self.measured.is_empty() => self.measured.clear(),
            Command::Escape => {
                self.selection.set([]);
                (self.tool, self.notice) = (Tool::Pointer, None);
            }
            Command::Tool(tool) => {
                self.tool = if self.tool == tool { Tool::Pointer } else { tool };
                self.measured.truncate(if self.measured.len() == 2 { 2 } else { 0 });
            }
            Command::Forgive => self.is_forgiving ^= true,
            Command::Hide => {
                self.set_hidden(self.selection.indices().iter().copied().collect(), true);
                self.selection.set([]);
            }
            Command::ShowAll => self.set_hidden((0..self.world.items.len()).collect(), false),
            Command::Undo => self.history.step(&mut self.world, false),
            Command::Redo => self.history.step(&mut self.world, true),
            Command::CancelDrag => {}
            Command::Frame => {
                let selected = self.selection.indices().iter().map(|&index| self.world.object(index).loose_bounds());
                let bounds = Some(selected.fold(Bounds::EMPTY, Bounds::union)).filter(|bounds| !bounds.is_empty());
                let (bounds, size) = (bounds.unwrap_or(self.world.scene.loose_bounds()), self.size);
                self.steer().frame(bounds, size);
                self.pivot = None;
            }
            Command::Look(side) => self.steer().look_from(side),
            Command::SwitchLens => self.steer().switch_lens(),
            Command::SwitchUp => {
                let up = if self.camera.up.normalize() == DVec3::Z { DVec3::Y } else { DVec3::Z };
                *self.steer() = Camera::framing(self.world.scene.loose_bounds(), up, self.camera.lens, self.size);
                self.world.turn_floor(up);
            }
            Command::SwitchSpheres => {
                self.spheres = if self.spheres == Spheres::Exact { Spheres::Faceted } else { Spheres::Exact }
            }
            Command::Section(plane) => {
                self.notice = self.world.set_section(plane).err().map(|error| Err(error.to_string()))
            }
            Command::Pin(view) => {
                self.camera = Camera::like(&view, self.camera.up, self.world.scene.loose_bounds().centre());
                self.pinned = Some(*view);
            }
        }
    }

    /// The camera, to be moved. That ends a pinned view.
    pub(super) fn steer(&mut self) -> &mut Camera {
        self.pinned = None;
        &mut self.camera
    }

    fn set_hidden(&mut self, mut indices: Vec<usize>, hidden: bool) {
        indices.retain(|&index| self.world.scene.is_hidden(index) != hidden && !self.world.is_floor(index));
        if !indices.is_empty() {
            let edit = Edit::Hide(indices, hidden);
            edit.apply(&mut self.world, true);
            self.history.record(edit);
        }
    }
}
