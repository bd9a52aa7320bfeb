//! What the window holds, and what each input does to it. There is no GPU or window code here.

mod command;
mod gesture;
mod history;

use std::time::{Duration, Instant};

pub(crate) use command::Command;
use gesture::Gesture;
use glam::{DVec2, DVec3};
use history::History;

use crate::{
    pick::{BoxMode, Hit, Snap, Trace, View},
    render::{Frame, Show, Spheres},
    world::{Camera, Selection, World},
};

/// How far a snap or a forgiving pick reaches, in pixels times the scale factor.
const REACH: f64 = 10.0;

/// Positions are physical pixels from the viewport's top left corner.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    Resize {
        size: [u32; 2],
        scale: f64,
    },
    /// `over_scene` is false where a panel is in the way.
    Move {
        to: DVec2,
        over_scene: bool,
    },
    Leave,
    Modifiers(Modifiers),
    /// With the time in seconds.
    Press(Button, f64),
    Release(Button),
    /// In notches, positive away from the user.
    Wheel(f64),
    Command(Command),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Modifiers {
    pub shift: bool,
    pub ctrl: bool,
    pub alt: bool,
}

/// What the left button does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tool {
    #[default]
    Pointer,
    Box,
    Lasso,
    Measure,
}

/// What lies under the cursor.
#[derive(Default)]
pub(crate) struct Hover {
    /// The centre of the cursor's pixel, while it is over the scene.
    pub pixel: Option<DVec2>,
    pub hit: Option<Hit>,
    pub through: Vec<Hit>,
    pub snap: Option<Snap>,
    pub trace: Trace,
    pub pick_time: Duration,
}

pub(crate) struct State {
    pub world: World,
    pub camera: Camera,
    /// Another renderer's view, which stands in for the camera until that moves.
    pub pinned: Option<View>,
    /// `None` while the viewport has no area.
    pub view: Option<View>,
    pub scale: f64,
    pub selection: Selection,
    pub hover: Hover,
    /// The object whose row in the list of parts is under the cursor.
    pub listed: Option<usize>,
    pub tool: Tool,
    pub box_mode: BoxMode,
    /// Whether a near miss counts as a hit.
    pub is_forgiving: bool,
    /// What the camera orbits, if that is not its target.
    pub pivot: Option<DVec3>,
    /// The ends of the measured line that are set.
    pub measured: Vec<DVec3>,
    pub spheres: Spheres,
    pub show: Show,
    pub shows_nodes: bool,
    pub history: History,
    /// The last thing that went well or badly, for the status line.
    pub notice: Option<Result<String, String>>,
    size: [u32; 2],
    cursor: Option<(DVec2, bool)>,
    modifiers: Modifiers,
    gesture: Option<Gesture>,
    /// When and where the last plain click began.
    last_click: Option<(f64, DVec2)>,
}

impl State {
    pub fn new(mut world: World, camera: Camera) -> Self {
        world.cull_bare_model_by_file();
        world.lay_floor(camera.up);
        Self {
            world,
            camera,
            pinned: None,
            view: None,
            scale: 1.0,
            selection: Selection::default(),
            hover: Hover::default(),
            listed: None,
            tool: Tool::default(),
            box_mode: BoxMode::default(),
            is_forgiving: false,
            pivot: None,
            measured: Vec::new(),
            spheres: Spheres::default(),
            show: Show::default(),
            shows_nodes: false,
            history: History::default(),
            notice: None,
            size: [0; 2],
            cursor: None,
            modifiers: Modifiers::default(),
            gesture: None,
            last_click: None,
        }
    }

    /// Takes another world, and keeps how things are shown. Returns the state before.
    pub fn open(&mut self, world: World) -> Self {
        let framed = || Camera::framing(world.framing_bounds(), self.camera.up, Default::default(), self.size);
        let camera = world.camera.unwrap_or_else(framed);
        let Self { size, scale, cursor, tool, box_mode, is_forgiving, spheres, show, .. } = *self;
        let mut next =
            Self { size, scale, cursor, tool, box_mode, is_forgiving, spheres, show, ..Self::new(world, camera) };
        next.refresh();
        std::mem::replace(self, next)
    }

    pub fn apply(&mut self, input: Input) {
        match input {
            Input::Resize { size, scale } if (size, scale) == (self.size, self.scale) => return,
            Input::Resize { size, scale } => (self.size, self.scale) = (size, scale),
            Input::Move { to, over_scene } => {
                self.cursor = Some((to, over_scene));
                self.drag(to);
            }
            Input::Leave => self.cursor = None,
            Input::Modifiers(modifiers) => return self.modifiers = modifiers,
            Input::Press(button, time) => self.press(button, time),
            Input::Release(button) => self.release(button),
            Input::Wheel(notches) => self.zoom(notches),
            Input::Command(command) => self.command(command),
        }
        self.refresh();
    }

    /// The hovered object. A plane is background, and so never one.
    pub fn hovered(&self) -> Option<usize> {
        let under_cursor = self.hover.hit.filter(|_| !self.is_dragging()).map(|hit| hit.object().index());
        under_cursor.or(self.listed).filter(|&index| !self.world.scene.is_background(index))
    }

    pub fn frame(&self, time: f64) -> Option<Frame<'_>> {
        Some(Frame {
            selection: Some(&self.selection),
            hovered: self.hovered(),
            cursor: self.hover.pixel,
            hit: self.hover.hit,
            time,
            scale: self.scale,
            spheres: self.spheres,
            show: self.show,
            ..Frame::new(&self.world, &self.camera, self.view.as_ref()?)
        })
    }

    pub fn title(&self) -> String {
        let indices = self.selection.indices();
        let name = indices.first().map(|&first| super::printable(&self.world.items[first].name));
        match (name, indices.len()) {
            (None, _) => "raypick".into(),
            (Some(name), 1) => format!("raypick: {name}"),
            (Some(name), count) => format!("raypick: {name} and {} more", count - 1),
        }
    }

    /// The two ends of the measured line. The second follows the cursor until it is set.
    pub fn measurement(&self) -> Option<[DVec3; 2]> {
        Some([*self.measured.first()?, self.measured.get(1).copied().or(self.hover.snap.map(|snap| snap.point))?])
    }

    /// Works out the view and the hover afresh, so that they follow whatever has moved.
    fn refresh(&mut self) {
        match self.pinned {
            Some(_) => self.world.hide_floor(),
            None => self.world.show_floor_to(self.camera.eye),
        }
        let scene = &self.world.scene;
        self.view = match &self.pinned {
            Some(view) => View::placed(view.world_from_view, view.clip_from_view, view.depth, self.size).ok(),
            None => self.camera.view_of(self.size, scene).ok(),
        };
        let pixel = self.cursor.filter(|&(_, over_scene)| over_scene).map(|(at, _)| at.floor() + 0.5);
        let within = |(view, pixel): &(&View, DVec2)| pixel.min_element() > 0.0 && pixel.cmplt(view.extent()).all();
        self.hover = self.view.as_ref().zip(pixel).filter(within).map_or_else(Hover::default, |(view, pixel)| {
            let (start, reach) = (Instant::now(), REACH * self.scale);
            let hit = scene.pick_near(view, pixel, if self.is_forgiving { reach } else { 0.0 });
            let (pick_time, ray) = (start.elapsed(), view.ray_through(pixel));
            let snap = (self.tool == Tool::Measure && !self.is_dragging()).then(|| scene.snap(view, pixel, reach));
            Hover {
                pixel: Some(pixel),
                hit,
                through: scene.cast_all(&ray),
                snap: snap.flatten(),
                trace: scene.trace(&ray),
                pick_time,
            }
        });
    }
}

#[cfg(test)]
mod tests;
