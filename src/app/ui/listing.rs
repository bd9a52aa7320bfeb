//! The list that a right click opens: all that lies under the cursor, and what can be done with the selection.

use egui::{Area, Button, Context, Frame, Id, Order, Rect, ScrollArea, TextStyle};

use super::{menu, projector::Projector, text::shortened};
use crate::app::{Command, State, action::Action, printable, state::Listing};

/// In points.
const WIDTH: f32 = 230.0;
const MOST_HEIGHT: f32 = 220.0;

/// Returns the object whose row is under the cursor.
pub(super) fn show(ctx: &Context, viewport: Rect, state: &State, actions: &mut Vec<Action>) -> Option<usize> {
    let Listing { pixel, objects } = state.listing.as_ref()?;
    let corner = Projector { view: state.view.as_ref()?, rect: viewport }.pixel(*pixel);
    let area = Area::new(Id::unique("listing")).order(Order::Foreground).fixed_pos(corner).constrain_to(viewport);
    let mut hovered = None;
    area.fade_in(false).show(ctx, |ui| {
        Frame::menu(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            egui::containers::menu::menu_style(ui.style_mut());
            ui.weak(if objects.is_empty() { "Nothing lies under the cursor" } else { "Under the cursor" });
            let font = TextStyle::Button.resolve(ui.style());
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                ScrollArea::vertical().max_height(MOST_HEIGHT).min_scrolled_height(MOST_HEIGHT).show(ui, |ui| {
                    for &object in objects {
                        let name = shortened(ui, &printable(&state.world.items[object].name), &font, 0.9 * WIDTH);
                        let row = ui.add(Button::selectable(state.selection.indices().contains(&object), name));
                        hovered = hovered.or(row.hovered().then_some(object));
                        actions.extend(row.clicked().then(|| Command::Select(vec![object]).into()));
                    }
                });
                ui.separator();
                menu::revealing(ui, state, actions);
            });
        });
    });
    hovered
}
