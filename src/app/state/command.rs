//! What each command does.

use glam::DVec3;

use super::{Command, Notice, State, Tool, history::Edit};
use crate::{
    pick::Bounds,
    render::Spheres,
    world::{Camera, Pose},
};

impl State {
    pub(super) fn command(&mut self, command: Command) {
        let lets_drag_go_on =
            matches!(command, Command::SwitchTolerance | Command::SwitchSpheres | Command::Section(_));
        let was_dragging = !lets_drag_go_on && self.cancel_gesture();
        match command {
            Command::Select(index) => self.choose(Some(index)),
            Command::Escape if was_dragging => {}
            Command::Escape => self.escape(),
            Command::Tool(tool) => self.take_tool(tool),
            Command::BoxMode(mode) => self.box_mode = mode,
            Command::SwitchTolerance => self.is_tolerant = !self.is_tolerant,
            Command::Move(motion) => {
                self.world.rest();
                self.move_selection(motion);
            }
            Command::Hide => {
                self.set_hidden(self.selection.indices().iter().copied().collect(), true);
                self.selection.set([]);
            }
            Command::ShowAll => self.set_hidden((0..self.world.items.len()).collect(), false),
            Command::Undo => self.history.undo(&mut self.world),
            Command::Redo => self.history.redo(&mut self.world),
            Command::CancelDrag => {}
            Command::Frame => self.frame_selection(),
            Command::LookFrom(side) => self.steer().look_from(side),
            Command::SwitchLens => self.steer().switch_lens(),
            Command::SwitchUp => self.switch_up(),
            Command::SwitchSpheres => {
                self.spheres = if self.spheres == Spheres::Exact { Spheres::Faceted } else { Spheres::Exact }
            }
            Command::SwitchNodes => self.shows_nodes = !self.shows_nodes,
            Command::Show(show) => self.show = show,
            Command::Cull(cull) => self.world.set_cull(cull),
            Command::Marks(style) => self.world.set_marks(style),
            Command::Viewpoint(viewpoint) => {
                self.steer();
                self.viewpoint = viewpoint;
                self.pivot = None;
                self.follow_viewpoint();
            }
            Command::Section(plane) => {
                self.notice = self.world.set_section(plane).err().map(|error| Notice::Failure(error.to_string()))
            }
            Command::Pin(view) => {
                *self.steer() = Camera::like(&view, self.camera.up, self.world.framing_bounds().centre());
                self.pinned = Some(*view);
            }
            Command::DismissNotice => self.notice = None,
        }
    }

    /// Objects are moved only at rest, so a pose puts the move tool away.
    pub(super) fn pose(&mut self, pose: Option<Pose>) {
        if pose.is_some() && self.tool == Tool::Move {
            self.cancel_gesture();
            self.tool = Tool::Pointer;
        }
        if let Err(cause) = self.world.set_pose(pose) {
            self.world.rest();
            self.notice = Some(Notice::Failure(cause));
        }
        self.follow_viewpoint();
    }

    fn follow_viewpoint(&mut self) {
        match self.viewpoint.map(|viewpoint| self.world.camera_at(viewpoint)) {
            Some(Ok(camera)) => self.camera = camera,
            Some(Err(cause)) => {
                self.viewpoint = None;
                self.notice = Some(Notice::Failure(cause));
            }
            None => {}
        }
    }

    fn escape(&mut self) {
        if !self.measured.is_empty() {
            self.measured.clear();
            return;
        }
        if self.tool != Tool::Move {
            self.selection.set([]);
        }
        self.tool = Tool::Pointer;
        self.notice = None;
    }

    fn take_tool(&mut self, tool: Tool) {
        self.tool = if self.tool == tool { Tool::Pointer } else { tool };
        if self.tool == Tool::Move {
            self.world.rest();
        }
        // A finished measurement stays on screen, but half of one does not.
        if self.measured.len() == 1 {
            self.measured.clear();
        }
    }

    fn frame_selection(&mut self) {
        let each = self.selection.indices().iter().map(|&index| self.world.framing_bounds_of(index));
        let selected = each.fold(Bounds::EMPTY, Bounds::union);
        let bounds = if selected.is_empty() { self.world.framing_bounds() } else { selected };
        let size = self.size;
        self.steer().frame(bounds, size);
        self.pivot = None;
    }

    fn switch_up(&mut self) {
        let up = if self.camera.up.normalize() == DVec3::Z { DVec3::Y } else { DVec3::Z };
        *self.steer() = Camera::framing(self.world.framing_bounds(), up, self.camera.lens, self.size);
        self.world.turn_floor(up);
    }

    fn set_hidden(&mut self, mut objects: Vec<usize>, hidden: bool) {
        objects.retain(|&index| self.world.scene.is_hidden(index) != hidden && !self.world.is_floor(index));
        if !objects.is_empty() {
            let edit = Edit::SetHidden { objects, hidden };
            edit.apply(&mut self.world);
            self.history.record(edit);
        }
    }
}
