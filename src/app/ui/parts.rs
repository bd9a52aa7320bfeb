//! The searchable list of objects. It scrolls by whole rows and paints only those in sight, since egui's own
//! scrolling counts in f32 points, which a million rows outgrow.

use egui::{Color32, Rect, Sense, Ui, Vec2};
use rayon::prelude::*;

use super::{HOVERED, SELECTED};
use crate::{
    app::{Action, Command, State, printable},
    render::replace,
};

const ROW: f32 = 18.0;
const BAR: f32 = 10.0;

#[derive(Default)]
pub(super) struct List {
    search: String,
    /// Whether it lists the objects along the ray instead, nearest first.
    shows_ray: bool,
    /// The objects whose names hold the search, and the world and the search that they are of.
    matches: Vec<usize>,
    searched: (u64, String),
    /// The first row in sight.
    top: f64,
    /// The revision of the selection that was last scrolled to.
    followed: u64,
}

/// Returns the object whose row is under the cursor.
pub(super) fn show(ui: &mut Ui, list: &mut List, state: &State, actions: &mut Vec<Action>) -> Option<usize> {
    let items = &state.world.items;
    ui.horizontal(|ui| {
        ui.add_enabled(
            !list.shows_ray,
            egui::TextEdit::singleline(&mut list.search).hint_text("Search").desired_width(95.0),
        );
        let toggled = ui
            .toggle_value(&mut list.shows_ray, "On the ray")
            .on_hover_text("All along the ray, nearest first")
            .changed();
        if replace(&mut list.searched, (state.world.identity, list.search.to_lowercase())) || toggled {
            let is_match =
                |&index: &usize| list.search.is_empty() || items[index].name.to_lowercase().contains(&list.searched.1);
            (list.matches, list.top) = ((0..items.len()).into_par_iter().filter(is_match).collect(), 0.0);
        }
        if list.shows_ray && state.hover.pixel.is_some() {
            list.matches = state.hover.through.iter().map(|hit| hit.object().index()).collect();
        }
        ui.weak(format!("{} of {}", list.matches.len(), items.len()));
    });
    let (rect, _) = ui.allocate_exact_size((ui.available_size() - Vec2::Y * 4.0).max(Vec2::splat(ROW)), Sense::hover());
    let (rows, bar) = rect.split_left_right_at_x(rect.right() - BAR);
    let (in_sight, selected) = (f64::from(rect.height() / ROW).floor(), state.selection.indices());
    if replace(&mut list.followed, state.selection.revision()) && !ui.rect_contains_pointer(rect) {
        let row = selected
            .first()
            .and_then(|first| list.matches.iter().position(|index| index == first))
            .map(|row| row as f64);
        list.top = row
            .filter(|row| !(list.top..list.top + in_sight).contains(row))
            .map_or(list.top, |row| row - (in_sight / 2.0).floor());
    }
    scroll(ui, &mut list.top, [in_sight, list.matches.len() as f64], rect, bar);

    let response = ui.interact(rows, ui.scope_id().with("rows"), Sense::click());
    let mut listed = None;
    for (line, &index) in list.matches.iter().skip(list.top as usize).take(in_sight as usize).enumerate() {
        let row = Rect::from_min_size(rows.min + Vec2::Y * ROW * line as f32, Vec2::new(rows.width() - 2.0, ROW));
        listed = listed.or(response.hover_pos().filter(|&cursor| row.contains(cursor)).map(|_| index));
        let color = match () {
            () if selected.contains(&index) => SELECTED,
            () if state.hovered() == Some(index) => HOVERED,
            () if state.world.scene.is_hidden(index) => ui.visuals().weak_text_color(),
            () => ui.visuals().text_color(),
        };
        if [SELECTED, HOVERED].contains(&color) {
            ui.painter().rect_filled(row, 2.0, color.gamma_multiply(0.15));
        }
        let name = printable(&items[index].name) + if state.world.scene.is_hidden(index) { "  (hidden)" } else { "" };
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter_at(row).text(row.left_center() + Vec2::X * 4.0, egui::Align2::LEFT_CENTER, name, font, color);
    }
    actions.extend(listed.filter(|_| response.clicked()).map(|index| Command::Select(index).into()));
    actions.extend(response.double_clicked().then(|| Command::Frame.into()));
    listed
}

fn scroll(ui: &Ui, top: &mut f64, [in_sight, count]: [f64; 2], rect: Rect, bar: Rect) {
    let last = (count - in_sight).max(0.0);
    let thumb = (bar.height() * (in_sight / count.max(1.0)) as f32).max(20.0);
    if let Some(cursor) = ui.interact(bar, ui.scope_id().with("bar"), Sense::drag()).interact_pointer_pos() {
        *top = last * f64::from((cursor.y - bar.top() - thumb / 2.0) / (bar.height() - thumb).max(1.0));
    } else if ui.rect_contains_pointer(rect) {
        *top -= f64::from(ui.input(|input| input.smooth_scroll_delta().y) / ROW);
    }
    *top = top.clamp(0.0, last);
    if last > 0.0 {
        let corner = bar.min + Vec2::Y * (bar.height() - thumb) * (*top / last) as f32;
        ui.painter().rect_filled(
            Rect::from_min_size(corner, Vec2::new(BAR, thumb)).shrink(2.0),
            3.0,
            Color32::from_gray(110),
        );
    }
}
