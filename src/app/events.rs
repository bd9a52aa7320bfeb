//! From egui's events to [`Action`]s. The window's events all pass through egui first, which knows what covers what.

use egui::{Context, Event, Key, MouseWheelUnit, PointerButton, Pos2, Rect};
use glam::{DVec2, DVec3};

use super::{
    Action,
    state::{Button, Command, Input, Modifiers, Tool},
};

/// What the window lists, beside [`key`], which it must match.
pub(super) const CONTROLS: [(&str, &str); 20] = [
    ("Click", "select; Shift adds, Ctrl toggles"),
    ("Alt+click", "select the one behind"),
    ("Drag, right drag", "orbit"),
    ("Wheel", "zoom to the cursor"),
    ("Middle drag", "pan"),
    ("Double click", "orbit about that point"),
    ("Drag a selection", "move it; Shift: up and down"),
    ("F, Esc", "frame, clear the selection"),
    ("H, Shift+H", "hide it, show all"),
    ("B, L, M", "box, lasso, measure"),
    ("T", "forgive near misses"),
    ("1, 3, 7", "front, side, top"),
    ("5", "orthographic or perspective"),
    ("U", "y or z up"),
    ("V", "heat map: picks against the GPU"),
    ("W, Shift+W", "next, previous worst pixel"),
    ("S", "exact or faceted spheres"),
    ("Ctrl+Z, Ctrl+Y", "undo, redo"),
    ("Ctrl+O, Ctrl+S", "open, save"),
    ("Ctrl+C", "copy the measurement"),
];

/// `viewport` is where the scene is drawn.
pub(super) fn actions(ctx: &Context, viewport: Rect, is_typing: bool) -> Vec<Action> {
    let (events, time) = ctx.input(|input| (input.events.clone(), input.time));
    let moved = |to: Pos2| {
        let is_uncovered = ctx.layer_id_at(to).is_none_or(|layer| layer.order == egui::Order::Background);
        let over_scene = viewport.contains(to) && is_uncovered && !ctx.egui_is_using_pointer();
        // Points are f32, so a whole pixel may have come out a hair short.
        let pixel = (to - viewport.min) * ctx.pixels_per_point();
        Input::Move { to: DVec2::new(pixel.x.into(), pixel.y.into()) + 2e-3, over_scene }
    };
    let held =
        |keys: egui::Modifiers| Input::Modifiers(Modifiers { shift: keys.shift, ctrl: keys.command, alt: keys.alt });
    let mut actions = Vec::new();
    for event in events {
        let inputs = match event {
            Event::PointerMoved(to) => vec![moved(to)],
            Event::PointerGone => vec![Input::Leave],
            Event::ModifiersChanged(keys) => vec![held(keys)],
            Event::PointerButton { pos, button, pressed, modifiers } => {
                let button = match button {
                    PointerButton::Primary => Button::Left,
                    PointerButton::Middle => Button::Middle,
                    PointerButton::Secondary => Button::Right,
                    _ => continue,
                };
                vec![
                    held(modifiers),
                    moved(pos),
                    if pressed { Input::Press(button, time) } else { Input::Release(button) },
                ]
            }
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                vec![Input::Wheel(f64::from(delta.y) / 50.0)]
            }
            Event::MouseWheel { delta, .. } => vec![Input::Wheel(delta.y.into())],
            Event::Zoom(factor) => vec![Input::Wheel(10.0 * f64::from(factor).ln())],
            Event::Copy if !is_typing => {
                actions.push(Action::Copy);
                continue;
            }
            Event::Key { key: pressed, pressed: true, repeat, modifiers, .. } if !is_typing => {
                actions
                    .extend(key(pressed, modifiers).filter(|_| !repeat || [Key::W, Key::Z, Key::Y].contains(&pressed)));
                continue;
            }
            _ => continue,
        };
        actions.extend(inputs.into_iter().map(Action::Input));
    }
    actions
}

fn key(key: Key, keys: egui::Modifiers) -> Option<Action> {
    let command = match (key, keys.command, keys.shift) {
        (Key::O, true, _) => return Some(Action::Browse),
        (Key::S, true, _) => return Some(Action::Save),
        (Key::V, false, _) => return Some(Action::HeatMap),
        (Key::W, false, back) => return Some(Action::Worst { back }),
        (Key::Z, true, false) => Command::Undo,
        (Key::Z, true, true) | (Key::Y, true, _) => Command::Redo,
        (_, true, _) => return None,
        (Key::Escape, ..) => Command::Escape,
        (Key::F, ..) => Command::Frame,
        (Key::H, _, false) => Command::Hide,
        (Key::H, _, true) => Command::ShowAll,
        (Key::B, ..) => Command::Tool(Tool::Box),
        (Key::L, ..) => Command::Tool(Tool::Lasso),
        (Key::M, ..) => Command::Tool(Tool::Measure),
        (Key::T, ..) => Command::Forgive,
        (Key::Num1, ..) => Command::Look(DVec3::Z),
        (Key::Num3, ..) => Command::Look(DVec3::X),
        (Key::Num7, ..) => Command::Look(DVec3::Y),
        (Key::Num5, ..) => Command::SwitchLens,
        (Key::U, ..) => Command::SwitchUp,
        (Key::S, ..) => Command::SwitchSpheres,
        _ => return None,
    };
    Some(command.into())
}
