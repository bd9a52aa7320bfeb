//! From egui's events to [`Action`]s. The window's events all pass through egui first, which knows what covers what.

use egui::{Context, Event, Key, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, Vec2};
use glam::{DVec2, DVec3};

use super::{
    action::Action,
    state::{Button, Command, Input, Modifiers, Tool},
};

/// Points are f32, so a whole pixel may have come out a hair short. This much is added, in pixels.
const ROUNDING: f64 = 2e-3;
/// A touchpad scrolls by points. This many count as one notch of a wheel.
const POINTS_PER_NOTCH: f64 = 50.0;
/// A notch zooms by about a tenth, so this makes the picture follow the fingers of a pinch.
const NOTCHES_PER_E_FOLD: f64 = 10.0;
/// The keys that act again while they are held: the worst pixel, undo and redo.
const REPEATING: [Key; 3] = [Key::W, Key::Z, Key::Y];
const UNDO_AND_REDO: [Key; 2] = [Key::Z, Key::Y];
/// With Ctrl these mean nothing to a text field, and so act while one has the focus: open and save.
const NOT_FOR_TEXT: [Key; 2] = [Key::O, Key::S];
const DIGITS: [Key; 4] = [Key::Num1, Key::Num3, Key::Num5, Key::Num7];

/// A part of the sheet of keys. Each row has what is pressed, and what that does.
pub(super) struct Controls {
    pub topic: &'static str,
    pub rows: &'static [(&'static str, &'static str)],
}

/// What the window lists, beside [`key`], which it must match.
pub(super) const CONTROLS: [Controls; 5] = [
    Controls {
        topic: "Look",
        rows: &[
            ("Drag", "Orbit"),
            ("Shift+drag", "Pan, as the middle button does"),
            ("Wheel, pinch", "Zoom to the cursor"),
            ("Two fingers", "Orbit (macOS, Wayland), or zoom"),
            ("Double click", "Orbit about that point"),
            ("F", "Frame the selection, or all"),
            ("1, 3, 7", "Front, side, top"),
            ("5", "Orthographic or perspective"),
            ("U", "Y or Z up"),
        ],
    },
    Controls {
        topic: "Check",
        rows: &[
            ("V", "Heat map: picks against the GPU"),
            ("W, Shift+W", "Next, previous worst pixel"),
            ("S", "Exact or faceted spheres"),
        ],
    },
    Controls { topic: "Window", rows: &[("N", "Side panel"), ("?, F1", "This sheet")] },
    Controls {
        topic: "Select",
        rows: &[
            ("Click", "Select; Shift adds, Ctrl toggles"),
            ("Right click", "List all under the cursor"),
            ("Alt+click", "Select the one behind"),
            ("B, L", "Box, lasso"),
            ("T", "Forgive near misses"),
            ("Esc", "Cancel, or clear the selection"),
        ],
    },
    Controls {
        topic: "Edit",
        rows: &[
            ("G", "Move and turn; Ctrl in steps"),
            ("H, Shift+H", "Hide the selection, show all"),
            ("I, X", "Isolate it, X-ray the rest"),
            ("M, C", "Measure, cut a section"),
            ("Ctrl+C", "Copy the measurements"),
            ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
            ("Ctrl+O, Ctrl+S", "Open, save"),
        ],
    },
];

/// Cuts a frame's input after each change of a button and each press of a key, for egui to take in turn.
///
/// egui looks only at where the cursor ends up. Of the events that pile up behind a slow frame, it would lose any
/// click that the cursor has since moved on from, and the keys that followed would miss the field that it focused.
pub(super) fn one_click_at_a_time(mut input: RawInput) -> Vec<RawInput> {
    let events = std::mem::take(&mut input.events);
    if events.is_empty() {
        return vec![input];
    }
    let is_click = |event: &Event| matches!(event, Event::PointerButton { .. } | Event::Key { pressed: true, .. });
    events.split_inclusive(is_click).map(|events| RawInput { events: events.to_vec(), ..input.clone() }).collect()
}

/// Which keys a text field or a menu takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Typing {
    No,
    /// A field has the focus, but nothing in it could be undone.
    Untouched,
    Yes,
}

impl Typing {
    fn takes(self, key: Key, modifiers: egui::Modifiers) -> bool {
        let is_command = |keys: [Key; 2]| modifiers.command && keys.contains(&key);
        match self {
            Self::No => false,
            Self::Untouched => !is_command(NOT_FOR_TEXT) && !is_command(UNDO_AND_REDO),
            Self::Yes => !is_command(NOT_FOR_TEXT),
        }
    }
}

/// The actions that this frame's events ask for. `viewport` is where the scene is drawn.
pub(super) fn actions(ctx: &Context, viewport: Rect, typing: Typing) -> Vec<Action> {
    let events = ctx.input(|input| input.events.clone());
    let mut actions = Vec::new();
    for (number, event) in events.iter().enumerate() {
        match *event {
            Event::Copy if typing == Typing::No => actions.push(Action::CopyMeasurements),
            Event::Key { key: symbol, physical_key, pressed: true, repeat, modifiers } => {
                let pressed = meant_key(symbol, physical_key);
                if !typing.takes(pressed, modifiers) && (!repeat || REPEATING.contains(&pressed)) {
                    actions.extend(key(pressed, modifiers));
                }
            }
            // Moves pile up behind a slow frame. If each were picked, the next frame would be slower still.
            Event::PointerMoved(place) if moves_again(&events[number + 1..]) => {
                actions.push(Action::Input(Input::Pass(pixel_at(ctx, viewport, place))));
            }
            _ => actions.extend(mouse(ctx, viewport, event).into_iter().map(Action::Input)),
        }
    }
    actions.extend(touches(ctx, viewport).into_iter().map(Action::Input));
    actions
}

/// Whether the cursor moves on before anything is done at its place.
fn moves_again(later: &[Event]) -> bool {
    // The mouse's raw motion is reported between the cursor's moves.
    let next = later.iter().find(|event| !matches!(event, Event::MouseMoved(_)));
    matches!(next, Some(Event::PointerMoved(_)))
}

fn mouse(ctx: &Context, viewport: Rect, event: &Event) -> Vec<Input> {
    match *event {
        Event::PointerMoved(place) => vec![moved(ctx, viewport, place)],
        Event::PointerGone => vec![Input::Leave],
        Event::ModifiersChanged(keys) => vec![held(keys)],
        Event::PointerButton { pos, button, pressed, modifiers } => {
            let button = match button {
                PointerButton::Primary => Button::Left,
                PointerButton::Middle => Button::Middle,
                PointerButton::Secondary => Button::Right,
                _ => return Vec::new(),
            };
            let time = ctx.input(|input| input.time);
            let change = if pressed { Input::Press { button, time } } else { Input::Release(button) };
            vec![held(modifiers), moved(ctx, viewport, pos), change]
        }
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } => {
            let is_over_scene = ctx.pointer_latest_pos().is_some_and(|place| is_over_scene(ctx, viewport, place));
            Vec::from_iter(is_over_scene.then(|| swipe(ctx, delta, modifiers)))
        }
        Event::MouseWheel { delta, .. } => vec![Input::Wheel(delta.y.into())],
        Event::Zoom(factor) => vec![pinch(factor)],
        _ => Vec::new(),
    }
}

/// Two fingers on a touchpad do what a drag does. With Ctrl they zoom, since not every system reports a pinch.
fn swipe(ctx: &Context, delta: Vec2, keys: egui::Modifiers) -> Input {
    if keys.ctrl || keys.command {
        Input::Wheel(f64::from(delta.y) / POINTS_PER_NOTCH)
    } else if keys.shift {
        Input::Pan(in_pixels(ctx, delta))
    } else {
        Input::Orbit(in_pixels(ctx, delta))
    }
}

fn pinch(factor: f32) -> Input {
    Input::Wheel(NOTCHES_PER_E_FOLD * f64::from(factor).ln())
}

/// Two fingers on a screen pinch and pan. The first of them also counts as the mouse, whose drag is called off.
fn touches(ctx: &Context, viewport: Rect) -> Vec<Input> {
    let Some(touch) = ctx.multi_touch().filter(|touch| viewport.contains(touch.start_pos)) else { return Vec::new() };
    vec![
        Input::Command(Command::CancelDrag),
        pinch(touch.zoom_delta),
        Input::Pan(in_pixels(ctx, touch.translation_delta)),
    ]
}

fn moved(ctx: &Context, viewport: Rect, place: Pos2) -> Input {
    Input::Move { to: pixel_at(ctx, viewport, place), over_scene: is_over_scene(ctx, viewport, place) }
}

fn is_over_scene(ctx: &Context, viewport: Rect, place: Pos2) -> bool {
    let is_uncovered = ctx.layer_id_at(place).is_none_or(|layer| layer.order == egui::Order::Background);
    viewport.contains(place) && is_uncovered && !ctx.egui_is_using_pointer()
}

fn pixel_at(ctx: &Context, viewport: Rect, place: Pos2) -> DVec2 {
    in_pixels(ctx, place - viewport.min) + ROUNDING
}

pub(super) fn in_pixels(ctx: &Context, points: Vec2) -> DVec2 {
    let pixels = points * ctx.pixels_per_point();
    DVec2::new(pixels.x.into(), pixels.y.into())
}

fn held(keys: egui::Modifiers) -> Input {
    Input::Modifiers(Modifiers { shift: keys.shift, ctrl: keys.command, alt: keys.alt })
}

/// Letters go by their symbol, and digits by their place, where layouts such as the French have other symbols.
fn meant_key(symbol: Key, place: Option<Key>) -> Key {
    place.filter(|place| DIGITS.contains(place) && symbol != Key::Questionmark).unwrap_or(symbol)
}

fn key(key: Key, keys: egui::Modifiers) -> Option<Action> {
    if keys.command {
        return match key {
            Key::O => Some(Action::Browse),
            Key::S => Some(Action::Save),
            Key::Z if !keys.shift => Some(Command::Undo.into()),
            Key::Z | Key::Y => Some(Command::Redo.into()),
            _ => None,
        };
    }
    let command = match key {
        Key::Questionmark | Key::F1 => return Some(Action::ShowKeys),
        Key::N => return Some(Action::SwitchSidePanel),
        Key::V => return Some(Action::SwitchHeatMap),
        Key::W if keys.shift => return Some(Action::PreviousWorstPixel),
        Key::W => return Some(Action::NextWorstPixel),
        Key::Escape => Command::Escape,
        Key::F => Command::Frame,
        Key::H if keys.shift => Command::ShowAll,
        Key::H => Command::Hide,
        Key::G => Command::Tool(Tool::Move),
        Key::B => Command::Tool(Tool::Box),
        Key::L => Command::Tool(Tool::Lasso),
        Key::M => Command::Tool(Tool::Measure),
        Key::C => Command::Tool(Tool::Section),
        Key::I => Command::Isolate,
        Key::X => Command::SwitchXray,
        Key::T => Command::SwitchTolerance,
        Key::Num1 => Command::LookFrom(DVec3::Z),
        Key::Num3 => Command::LookFrom(DVec3::X),
        Key::Num7 => Command::LookFrom(DVec3::Y),
        Key::Num5 => Command::SwitchLens,
        Key::U => Command::SwitchUp,
        Key::S => Command::SwitchSpheres,
        _ => return None,
    };
    Some(command.into())
}
