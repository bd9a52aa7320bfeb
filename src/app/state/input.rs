//! What the state is told, free of any window system.

use glam::{DVec2, DVec3};

use super::handles::Motion;
use crate::{
    pick::{BoxMode, Cull, View},
    render::Show,
    world::{MarkStyle, Measure, Pose, Units},
};

/// Positions are physical pixels from the viewport's top left corner.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    Resize {
        size: [u32; 2],
        scale: f64,
    },
    Move {
        to: DVec2,
        /// It is false where a panel is in the way.
        over_scene: bool,
    },
    /// The cursor has passed this place on its way to another. A drag follows it, but nothing is picked there.
    Pass(DVec2),
    Leave,
    /// The cursor is on this object's row in the list of parts, or on none.
    HoverRow(Option<usize>),
    Modifiers(Modifiers),
    Press {
        button: Button,
        /// In seconds.
        time: f64,
    },
    Release(Button),
    /// The wheel has turned by this many notches away from the user.
    Wheel(f64),
    /// Orbits as a drag by this many pixels would. It comes from fingers, or from a drag that a panel has taken.
    Orbit(DVec2),
    /// The same for a pan.
    Pan(DVec2),
    /// An animation has come to this, or has ended.
    Pose(Option<Pose>),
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
    Move,
    Box,
    Lasso,
    Measure,
    Section,
}

/// What keys and panels ask for.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Selects these objects as a click would, with the modifiers that are held.
    Select(Vec<usize>),
    /// Ends a drag, else a list or half a measurement, else a tool that works on the scene, else the selection.
    Escape,
    /// Chooses a tool, or the pointer if that one is chosen already.
    Tool(Tool),
    BoxMode(BoxMode),
    /// Switches whether a near miss counts as a hit.
    SwitchTolerance,
    /// Moves the selection about the middle of its handles, as one step of the history.
    Move(Motion),
    Hide,
    ShowAll,
    /// Hides these objects, or shows them.
    SetHidden(Vec<usize>, bool),
    /// Hides all but the selection.
    Isolate,
    SwitchXray,
    /// Moves each object out by this many times its distance from the middle.
    Explode(f64),
    /// Chooses what the measure tool measures.
    Measure(Measure),
    /// Removes the measurement with this number, or all.
    RemoveMeasurement(Option<usize>),
    Units(Units),
    Caps(bool),
    Undo,
    Redo,
    /// Puts back whatever is being dragged, as most other commands also do.
    CancelDrag,
    /// Fits the selection into the view, or with none everything.
    Frame,
    /// Looks from a side, which is given as if up were y.
    LookFrom(DVec3),
    SwitchLens,
    /// Switches the up axis between y and z.
    SwitchUp,
    SwitchSpheres,
    /// Switches whether the boxes that the ray entered are drawn.
    SwitchNodes,
    Show(Show),
    Cull(Cull),
    Marks(MarkStyle),
    /// Looks through one of the models' own cameras, and follows it until the user moves the view.
    Viewpoint(Option<usize>),
    Section(Option<[f64; 4]>),
    /// Looks through another renderer's view.
    Pin(Box<View>),
    DismissNotice,
}
