//! What the window holds, and what each input does to it. There is no GPU or window code here.
//!
//! Start at `apply.rs`, which hands each input to `mouse.rs` or `command.rs`.

mod apply;
mod command;
mod gesture;
mod handles;
mod history;
mod hover;
mod input;
mod measuring;
mod mouse;
mod moving;
mod plane_handle;
mod revealing;
mod sectioning;
mod target;

use gesture::{Drag, Gesture, Press};
use glam::{DVec2, DVec3};
pub(crate) use handles::{Handle, Handles, Motion};
use history::History;
use hover::Aim;
pub(crate) use hover::{Hover, Listing};
pub(crate) use input::{Button, Command, Input, Modifiers, Tool};
use plane_handle::PlaneHandle;

use super::printable;
use crate::{
    pick::{Bounds, BoxMode, Primitive, View},
    render::{Frame, Latest, Show, Spheres},
    world::{Anchor, Camera, Measure, Selection, World},
};

/// How far a snap or a tolerant pick reaches, in pixels times the scale factor.
const REACH: f64 = 10.0;

/// How the last thing that the user asked for has gone.
pub(crate) enum Notice {
    Success(String),
    Failure(String),
}

pub(crate) struct State {
    pub world: World,
    pub camera: Camera,
    /// Another renderer's view, which stands in for the camera until that moves.
    pub pinned: Option<View>,
    /// The model's own camera that the camera follows, until the user moves it.
    pub viewpoint: Option<usize>,
    /// It is `None` while the viewport has no area.
    pub view: Option<View>,
    /// The window's scale factor.
    pub scale: f64,
    pub selection: Selection,
    pub hover: Hover,
    /// The object whose row in the list of parts is under the cursor.
    pub hovered_row: Option<usize>,
    pub tool: Tool,
    /// The middle of what the move tool would move, while that tool is in hand.
    pub selection_centre: Option<DVec3>,
    pub handles: Option<Handles>,
    pub hovered_handle: Option<Handle>,
    pub box_mode: BoxMode,
    /// Whether a near miss counts as a hit.
    pub is_tolerant: bool,
    /// What the camera orbits, if that is not its target.
    pub pivot: Option<DVec3>,
    /// What the measure tool measures, and the first of two features once that has been clicked.
    pub measure: Measure,
    pub first_anchor: Option<Anchor>,
    /// The section's handle, while the section tool is in hand.
    pub plane_handle: Option<PlaneHandle>,
    /// The list that a right click has opened.
    pub listing: Option<Listing>,
    pub spheres: Spheres,
    pub show: Show,
    /// Whether the boxes that the ray entered are drawn.
    pub shows_nodes: bool,
    pub history: History,
    pub notice: Option<Notice>,
    /// What the camera keeps in view as the viewport changes, until the user first moves it.
    framed: Option<Bounds>,
    /// The size of the viewport.
    size: [u32; 2],
    /// The cursor's position, unless it has left the window or is over a panel.
    cursor: Option<DVec2>,
    /// What `hover` was worked out for.
    aim: Latest<Option<Aim>>,
    /// What `selection_centre` was worked out for.
    centred: Latest<Centred>,
    has_chosen_caps: bool,
    modifiers: Modifiers,
    gesture: Option<Gesture>,
    /// The press of the last plain click, which may be the first of a double one.
    last_click: Option<Press>,
}

#[derive(PartialEq)]
struct Centred {
    /// The revisions of the world and of the selection.
    world: u64,
    selection: u64,
    tool: Tool,
}

impl State {
    pub fn new(mut world: World, camera: Camera) -> Self {
        world.cull_bare_model_by_file();
        world.lay_floor(camera.up);
        Self {
            world,
            camera,
            pinned: None,
            viewpoint: None,
            view: None,
            scale: 1.0,
            selection: Selection::default(),
            hover: Hover::default(),
            hovered_row: None,
            tool: Tool::default(),
            selection_centre: None,
            handles: None,
            hovered_handle: None,
            box_mode: BoxMode::default(),
            is_tolerant: false,
            pivot: None,
            measure: Measure::default(),
            first_anchor: None,
            plane_handle: None,
            listing: None,
            has_chosen_caps: false,
            spheres: Spheres::default(),
            show: Show::default(),
            shows_nodes: false,
            history: History::default(),
            notice: None,
            framed: None,
            size: [0; 2],
            cursor: None,
            aim: Latest::default(),
            centred: Latest::default(),
            modifiers: Modifiers::default(),
            gesture: None,
            last_click: None,
        }
    }

    /// Takes another world, and keeps how things are shown. Returns the state before.
    pub fn open(&mut self, world: World) -> Self {
        let framed = world.camera.is_none().then(|| world.framing_bounds());
        let up = match (world.is_z_up(), self.world.is_z_up()) {
            (true, _) => DVec3::Z,
            (false, true) => DVec3::Y,
            (false, false) => self.camera.up,
        };
        let framing = || Camera::framing(framed.unwrap_or(Bounds::EMPTY), up, Default::default(), self.size);
        let camera = world.camera.unwrap_or_else(framing);
        let mut next = Self {
            framed,
            size: self.size,
            scale: self.scale,
            cursor: self.cursor,
            tool: self.tool,
            box_mode: self.box_mode,
            is_tolerant: self.is_tolerant,
            spheres: self.spheres,
            show: self.show,
            ..Self::new(world, camera)
        };
        next.refresh();
        std::mem::replace(self, next)
    }

    /// For a camera that was framed before the size of the viewport was known.
    pub fn keep_framed(&mut self) {
        self.framed = Some(self.world.framing_bounds());
    }

    /// The hovered object, which is never background.
    pub fn hovered(&self) -> Option<usize> {
        let is_busy = self.is_dragging() || self.hovered_handle.is_some();
        let under_cursor = self.hover.hit.filter(|_| !is_busy).map(|hit| hit.object().index());
        self.hovered_row.or(under_cursor).filter(|&index| !self.world.scene.is_background(index))
    }

    /// The point of a cloud that is under the cursor. It is marked in place of the cloud, whose outline would fill every gap.
    pub fn hovered_point(&self) -> Option<DVec3> {
        let hit = self.hover.hit.filter(|hit| self.hovered() == Some(hit.object().index()))?;
        (hit.primitive() == Primitive::Point).then_some(hit.point)
    }

    pub fn is_dragging(&self) -> bool {
        self.drag().is_some()
    }

    /// The outline of the box or the lasso that is being drawn.
    pub fn region(&self) -> Option<&[DVec2]> {
        if let Drag::Region(region) = self.drag()? { Some(&region.outline) } else { None }
    }

    /// What the mouse is doing, once it has gone too far for a click.
    fn drag(&self) -> Option<&Drag> {
        self.gesture.as_ref().filter(|gesture| gesture.reached.is_some()).map(|gesture| &gesture.drag)
    }

    /// What the renderer is to draw, unless the viewport has no area.
    pub fn frame(&self, time: f64) -> Option<Frame<'_>> {
        Some(Frame {
            selection: Some(&self.selection),
            hovered: self.hovered().filter(|_| self.hovered_point().is_none()),
            cursor: self.hover.pixel,
            hit: self.hover.hit,
            time,
            scale: self.scale,
            spheres: self.spheres,
            show: self.show,
            ..Frame::new(&self.world, &self.camera, self.view.as_ref()?)
        })
    }

    /// The selection, the file, and a star if there are unsaved moves.
    pub fn title(&self) -> String {
        let mut title = String::from("raypick");
        if let Some(selection) = self.selection_in_words() {
            title += &format!(": {selection}");
        }
        if !self.world.files.is_empty() {
            title += &format!(" - {}", printable(&self.world.origin().label()));
        }
        if self.history.has_unsaved_moves() {
            title += " *";
        }
        title
    }

    pub fn selection_in_words(&self) -> Option<String> {
        let indices = self.selection.indices();
        let name = printable(&self.world.items[*indices.first()?].name);
        Some(match indices.len() - 1 {
            0 => name,
            others => format!("{name} and {others} more"),
        })
    }

    /// The section's handle, if the cursor is on it.
    pub fn hovered_plane_handle(&self) -> Option<&PlaneHandle> {
        self.plane_handle
            .as_ref()
            .filter(|handle| self.hover.pixel.is_some_and(|pixel| handle.is_at(pixel, self.scale)))
    }

    /// The camera, to be moved. That ends a pinned view.
    fn steer(&mut self) -> &mut Camera {
        self.pinned = None;
        if let Some(viewpoint) = self.viewpoint.take() {
            self.camera = self.world.stood_upright(viewpoint, self.camera);
        }
        self.listing = None;
        self.framed = None;
        &mut self.camera
    }

    /// Brings the view and the hover up to date with whatever has moved.
    fn refresh(&mut self) {
        self.world.set_pixel_scale(self.scale);
        self.keep_selection_solid();
        if !self.is_dragging() {
            self.world.update_clearances();
        }
        self.view = match &self.pinned {
            Some(view) => {
                self.world.hide_floor();
                View::placed(view.world_from_view, view.clip_from_view, view.depth, self.size).ok()
            }
            None => {
                self.world.show_floor_to(self.camera.eye);
                self.camera.view_of(self.size, &self.world.scene).ok()
            }
        };
        let aim = self.aim();
        if self.aim.update(aim.clone()) {
            self.hover = aim.map(|aim| Hover::new(&self.world, &aim)).unwrap_or_default();
        }
        self.refresh_handles();
        self.plane_handle = if self.tool == Tool::Section { self.find_plane_handle() } else { None };
    }

    fn refresh_handles(&mut self) {
        let centred = Centred { world: self.world.revision, selection: self.selection.revision(), tool: self.tool };
        if let Some(Drag::Grab(grab)) = self.drag() {
            // The middle of several objects' bounds would wander as they turn.
            let centre = grab.handles.centre;
            self.selection_centre = Some(grab.motion.about(centre).transform_point3(centre));
        } else if self.centred.update(centred) {
            self.selection_centre = if self.tool == Tool::Move { self.centre_of_movable() } else { None };
        }
        self.handles = self.selection_centre.and_then(|centre| Handles::new(centre, self.view.as_ref()?, self.scale));
        let pixel = self.hover.pixel.filter(|_| !self.is_dragging());
        self.hovered_handle = pixel.and_then(|pixel| self.handles.as_ref()?.at(pixel));
    }

    /// The selected objects that can be moved.
    fn movable(&self) -> impl Iterator<Item = usize> {
        let selected = self.selection.indices().iter().copied();
        selected.filter(|&index| self.world.can_move(index) && !self.world.scene.is_hidden(index))
    }

    fn centre_of_movable(&self) -> Option<DVec3> {
        let bounds = match Vec::from_iter(self.movable())[..] {
            // One mesh may hold both a survey and a marker far from it.
            [only] => self.world.framing_bounds_of(only),
            ref all => {
                all.iter().map(|&index| self.world.object(index).loose_bounds()).fold(Bounds::EMPTY, Bounds::union)
            }
        };
        (!bounds.is_empty()).then(|| bounds.centre())
    }

    /// What the cursor points at, if it is over the scene.
    fn aim(&self) -> Option<Aim> {
        let view = self.view.clone()?;
        let pixel = self.cursor?.floor() + 0.5;
        let is_in_view = pixel.min_element() > 0.0 && pixel.cmplt(view.extent()).all();
        // A search around the cursor costs far more than a pick, and a drag has no use for it.
        let reach = (!self.is_dragging()).then_some(REACH * self.scale);
        is_in_view.then_some(Aim {
            world: self.world.revision,
            view,
            pixel,
            tolerance: reach.filter(|_| self.is_tolerant),
            measuring: reach.filter(|_| self.tool == Tool::Measure).map(|reach| (self.measure, reach)),
        })
    }
}

#[cfg(test)]
mod tests;
