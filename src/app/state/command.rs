//! What each command does.

use glam::DVec3;

use super::{Command, Notice, State, Tool};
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
        let had_listing = self.listing.take().is_some();
        match command {
            Command::Select(objects) => self.choose(objects),
            Command::Escape if was_dragging || had_listing => {}
            Command::Escape => self.escape(),
            Command::Tool(tool) => self.take_tool(tool),
            Command::BoxMode(mode) => self.box_mode = mode,
            Command::SwitchTolerance => self.is_tolerant = !self.is_tolerant,
            Command::Move(motion) => self.move_selection(motion),
            Command::Hide => {
                self.set_sight(self.selection.indices().iter().copied().collect(), Vec::new());
                self.selection.set([]);
            }
            Command::ShowAll => {
                self.world.set_xray(None);
                self.set_sight(Vec::new(), (0..self.world.items.len()).collect());
            }
            Command::SetHidden(objects, true) => self.set_sight(objects, Vec::new()),
            Command::SetHidden(objects, false) => self.set_sight(Vec::new(), objects),
            Command::Isolate => self.isolate(),
            Command::SwitchXray => self.switch_xray(),
            Command::Explode(amount) => self.explode(amount),
            Command::Measure(measure) => {
                self.measure = measure;
                self.first_anchor = None;
            }
            Command::RemoveMeasurement(Some(number)) => self.edit_measurements(|all| drop(all.remove(number))),
            Command::RemoveMeasurement(None) => self.edit_measurements(Vec::clear),
            Command::Units(units) => self.world.units = units,
            Command::Caps(has_caps) => {
                self.world.set_caps(has_caps);
                self.has_chosen_caps = true;
            }
            Command::Undo if self.first_anchor.is_some() => self.first_anchor = None,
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
            Command::Section(plane) => self.set_section(plane),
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

    /// Objects are moved only when they are assembled.
    fn explode(&mut self, amount: f64) {
        if self.tool == Tool::Move {
            self.tool = Tool::Pointer;
        }
        self.world.explode(amount);
        self.world.turn_floor(self.camera.up);
    }

    fn escape(&mut self) {
        if self.first_anchor.take().is_some() {
            return;
        }
        if !matches!(self.tool, Tool::Move | Tool::Measure | Tool::Section) {
            self.selection.set([]);
        }
        self.tool = Tool::Pointer;
        self.notice = None;
    }

    fn take_tool(&mut self, tool: Tool) {
        self.tool = if self.tool == tool { Tool::Pointer } else { tool };
        self.first_anchor = None;
        match self.tool {
            Tool::Move => self.world.rest(),
            Tool::Section if self.world.scene.section.is_none() => self.begin_section(),
            _ => {}
        }
    }

    pub(super) fn selected_or_all_bounds(&self) -> Bounds {
        let each = self.selection.indices().iter().map(|&index| self.world.framing_bounds_of(index));
        let selected = each.fold(Bounds::EMPTY, Bounds::union);
        if selected.is_empty() { self.world.framing_bounds() } else { selected }
    }

    fn frame_selection(&mut self) {
        let bounds = self.selected_or_all_bounds();
        let size = self.size;
        self.steer().frame(bounds, size);
        self.pivot = None;
    }

    fn switch_up(&mut self) {
        let up = if self.camera.up.normalize() == DVec3::Z { DVec3::Y } else { DVec3::Z };
        *self.steer() = Camera::framing(self.world.framing_bounds(), up, self.camera.lens, self.size);
        self.world.turn_floor(up);
    }
}
