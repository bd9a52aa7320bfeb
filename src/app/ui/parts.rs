//! The searchable list of objects. It scrolls by whole rows and paints only those in sight, since egui's own
//! scrolling counts in f32 points, which a million rows outgrow.

use egui::{Color32, Rect, Sense, Ui, Vec2};
use rayon::prelude::*;

use super::{
    style::{HOVERED, SELECTED},
    text::{grouped, shortened},
};
use crate::{
    app::{Command, State, action::Action, printable},
    render::Latest,
};

/// The height of a row, the width of the scroll bar and the least height of its thumb, in points.
const ROW: f32 = 18.0;
const BAR: f32 = 10.0;
const LEAST_THUMB: f32 = 20.0;
/// The room that the search leaves for "On the ray", and that a name leaves at each end of its row, in points.
const ROOM_FOR_SWITCH: f32 = 104.0;
const INDENT: f32 = 4.0;

#[derive(Default)]
pub(super) struct List {
    search: String,
    /// Whether it lists the objects along the ray instead, nearest first.
    shows_ray: bool,
    /// The object of each row.
    rows: Vec<usize>,
    listed: Latest<Listing>,
    /// The first row in sight. Its fraction is what the wheel has turned towards the next.
    top: f64,
    /// The revision of the selection that was last scrolled to.
    followed: Latest<u64>,
}

/// What decides the rows.
#[derive(PartialEq)]
struct Listing {
    /// The identity of the world.
    world: u64,
    search: String,
    shows_ray: bool,
}

impl List {
    /// Returns the object whose row is under the cursor.
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<usize> {
        ui.horizontal(|ui| {
            let width = ui.available_width() - ROOM_FOR_SWITCH;
            let search = egui::TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(width);
            ui.add_enabled(!self.shows_ray, search);
            ui.checkbox(&mut self.shows_ray, "On the ray").on_hover_text("All along the ray, nearest first");
            self.update_rows(state);
        });
        ui.weak(format!("{} of {}", grouped(self.rows.len()), grouped(state.world.items.len())));
        let size = (ui.available_size() - Vec2::Y * 4.0).max(Vec2::splat(ROW));
        let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
        let (table, bar) = whole.split_left_right_at_x(whole.right() - BAR);
        let in_sight = f64::from(whole.height() / ROW).floor();
        if self.followed.update(state.selection.revision()) && !ui.rect_contains_pointer(whole) {
            self.scroll_to_selection(state, in_sight);
        }
        self.scroll(ui, in_sight, whole, bar);

        let response = ui.interact(table, ui.scope_id().with("rows"), Sense::click());
        let mut hovered = None;
        for (line, &object) in self.rows.iter().skip(self.top as usize).take(in_sight as usize).enumerate() {
            let rect =
                Rect::from_min_size(table.min + Vec2::Y * ROW * line as f32, Vec2::new(table.width() - 2.0, ROW));
            paint_row(ui, rect, state, object);
            if response.hover_pos().is_some_and(|cursor| rect.contains(cursor)) {
                hovered.get_or_insert(object);
            }
        }
        if let Some(object) = hovered
            && response.clicked()
        {
            actions.push(Command::Select(object).into());
        }
        if response.double_clicked() {
            actions.push(Command::Frame.into());
        }
        hovered
    }

    fn update_rows(&mut self, state: &State) {
        let items = &state.world.items;
        let search = self.search.to_lowercase();
        let listing = Listing { world: state.world.identity, search: search.clone(), shows_ray: self.shows_ray };
        if self.listed.update(listing) {
            let is_match = |&index: &usize| search.is_empty() || items[index].name.to_lowercase().contains(&search);
            self.rows = (0..items.len()).into_par_iter().filter(is_match).collect();
            self.top = 0.0;
        }
        // The last ray's objects stay while the cursor comes over to the list.
        if self.shows_ray && state.hover.pixel.is_some() {
            self.rows = state.hover.through.iter().map(|hit| hit.object().index()).collect();
        }
    }

    /// Brings the first selected object to the middle, unless it is in sight.
    fn scroll_to_selection(&mut self, state: &State, in_sight: f64) {
        let Some(first) = state.selection.indices().first() else { return };
        let Some(row) = self.rows.iter().position(|object| object == first) else { return };
        if !(self.top..self.top + in_sight).contains(&(row as f64)) {
            self.top = row as f64 - (in_sight / 2.0).floor();
        }
    }

    /// Follows the wheel over `whole` and drags on `bar`, and paints the bar's thumb.
    fn scroll(&mut self, ui: &Ui, in_sight: f64, whole: Rect, bar: Rect) {
        let count = self.rows.len() as f64;
        let last_top = (count - in_sight).max(0.0);
        let thumb = (bar.height() * (in_sight / count.max(1.0)) as f32).max(LEAST_THUMB);
        let travel = bar.height() - thumb;
        if let Some(cursor) = ui.interact(bar, ui.scope_id().with("bar"), Sense::drag()).interact_pointer_pos() {
            self.top = last_top * f64::from((cursor.y - bar.top() - thumb / 2.0) / travel.max(1.0));
        } else if ui.rect_contains_pointer(whole) {
            self.top -= f64::from(ui.input(|input| input.smooth_scroll_delta().y) / ROW);
        }
        self.top = self.top.clamp(0.0, last_top);
        if last_top > 0.0 {
            let corner = bar.min + Vec2::Y * travel * (self.top / last_top) as f32;
            let rect = Rect::from_min_size(corner, Vec2::new(BAR, thumb)).shrink(2.0);
            ui.painter().rect_filled(rect, 3.0, Color32::from_gray(110));
        }
    }
}

fn paint_row(ui: &Ui, rect: Rect, state: &State, object: usize) {
    let highlight = if state.selection.indices().contains(&object) {
        Some(SELECTED)
    } else {
        (state.hovered() == Some(object)).then_some(HOVERED)
    };
    if let Some(color) = highlight {
        ui.painter().rect_filled(rect, 2.0, color.gamma_multiply(0.15));
    }
    let mut name = printable(&state.world.items[object].name);
    let mut color = ui.visuals().text_color();
    if state.world.scene.is_hidden(object) {
        name += "  (hidden)";
        color = ui.visuals().weak_text_color();
    }
    let font = egui::TextStyle::Body.resolve(ui.style());
    let start = rect.left_center() + Vec2::X * INDENT;
    let name = shortened(ui, &name, &font, rect.width() - 2.0 * INDENT);
    ui.painter_at(rect).text(start, egui::Align2::LEFT_CENTER, name, font, highlight.unwrap_or(color));
}
