//! The searchable tree of objects. It scrolls by whole rows and paints only those in sight, since egui's own
//! scrolling counts in f32 points, which a million rows outgrow.

use egui::{Button, Color32, Rect, Sense, Slider, Ui, Vec2};
use rayon::prelude::*;

use super::{
    facts::Facts,
    part_row::{self, Look, ROW, Zone},
    text::grouped,
};
use crate::{
    app::{Command, State, action::Action},
    render::Latest,
    world::{Tree, World},
};

/// The width of the scroll bar and the least height of its thumb, in points.
const BAR: f32 = 10.0;
const LEAST_THUMB: f32 = 20.0;
/// The room that the search leaves for "On the ray", and the slider for its name, in points.
const ROOM_FOR_SWITCH: f32 = 104.0;
/// How far the slider explodes the view.
const MOST_EXPLOSION: f64 = 2.0;

#[derive(Default)]
pub(super) struct List {
    search: String,
    /// Whether it lists the objects along the ray instead, nearest first.
    shows_ray: bool,
    tree: Tree,
    /// The identity of the world that the tree is of.
    world: Latest<u64>,
    /// For each of the tree's rows, whether those below it are left out.
    is_folded: Vec<bool>,
    /// The row of each object.
    row_of_object: Vec<usize>,
    /// How many objects are not hidden before each place in [`Tree::objects`], for a revision of what is seen.
    seen_before: Vec<usize>,
    counted: Latest<u64>,
    /// The tree's row on each line of the list, for a search and a choice of the ray.
    lines: Vec<usize>,
    listed: Latest<(String, bool)>,
    /// The first line in sight. Its fraction is what the wheel has turned towards the next.
    top: f64,
    /// The revision of the selection that was last scrolled to, and how many rows were in sight. Its facts take some away.
    followed: Latest<(u64, usize)>,
    facts: Facts,
}

impl List {
    /// Returns the object whose row is under the cursor.
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<usize> {
        show_switches(ui, state, actions);
        ui.horizontal(|ui| {
            let width = ui.available_width() - ROOM_FOR_SWITCH;
            let search = egui::TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(width);
            ui.add_enabled(!self.shows_ray, search);
            ui.checkbox(&mut self.shows_ray, "On the ray").on_hover_text("All along the ray, nearest first");
        });
        self.update(state);
        if !self.is_tree() {
            ui.weak(format!("{} of {}", grouped(self.lines.len()), grouped(self.tree.rows.len())));
        }
        // The facts stand below the rows, so that a click moves no row from under the cursor.
        if !state.selection.indices().is_empty() {
            let panel =
                egui::Panel::bottom("facts").frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 3)));
            panel.resizable(false).show(ui, |ui| self.facts.show(ui, state));
        }
        self.show_rows(ui, state, actions)
    }

    fn show_rows(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<usize> {
        let size = (ui.available_size() - Vec2::Y * 4.0).max(Vec2::splat(ROW));
        let (whole, _) = ui.allocate_exact_size(size, Sense::hover());
        let (table, bar) = whole.split_left_right_at_x(whole.right() - BAR);
        let in_sight = f64::from(whole.height() / ROW).floor();
        let is_new_selection = self.followed.update((state.selection.revision(), in_sight as usize));
        if is_new_selection && !ui.rect_contains_pointer(whole) {
            self.scroll_to_selection(state, in_sight);
        }
        self.scroll(ui, in_sight, whole, bar);

        let response = ui.interact(table, ui.scope_id().with("rows"), Sense::click());
        let mut hovered = None;
        for (line, &number) in self.lines.iter().skip(self.top as usize).take(in_sight as usize).enumerate() {
            let rect =
                Rect::from_min_size(table.min + Vec2::Y * ROW * line as f32, Vec2::new(table.width() - 2.0, ROW));
            let zone = part_row::show(ui, rect, &self.look_of(number, state), response.hover_pos());
            hovered = hovered.or(zone.map(|zone| (number, zone)));
        }
        let (number, zone) = hovered?;
        if response.clicked() {
            actions.extend(self.click(number, zone, &state.world).map(Action::from));
        }
        if response.double_clicked() && zone == Zone::Name {
            actions.push(Command::Frame.into());
        }
        self.tree.rows[number].object()
    }

    fn click(&mut self, number: usize, zone: Zone, world: &World) -> Option<Command> {
        let row = &self.tree.rows[number];
        let objects = self.tree.objects()[row.span.clone()].to_vec();
        match zone {
            Zone::Name => Some(Command::Select(row.object().map_or(objects, |own| vec![own]))),
            Zone::Eye => Some(Command::SetHidden(objects, self.is_seen(number))),
            Zone::Fold => {
                self.is_folded[number] ^= true;
                self.list(world);
                None
            }
        }
    }

    fn is_tree(&self) -> bool {
        self.search.is_empty() && !self.shows_ray
    }

    /// Whether any object of a row, or below it, is not hidden.
    fn is_seen(&self, number: usize) -> bool {
        let span = &self.tree.rows[number].span;
        self.seen_before[span.end] > self.seen_before[span.start]
    }

    fn look_of<'a>(&self, number: usize, state: &'a State) -> Look<'a> {
        let row = &self.tree.rows[number];
        let objects = &self.tree.objects()[row.span.clone()];
        let selected = state.selection.indices();
        // A group counts as selected if its two ends are, which takes no time however large it is.
        let ends = row.object().map_or([objects[0], objects[objects.len() - 1]], |own| [own; 2]);
        Look {
            name: row.name(&state.world),
            depth: if self.is_tree() { row.depth } else { 0 },
            is_folded: (self.is_tree() && row.end > number + 1).then(|| self.is_folded[number]),
            is_seen: self.is_seen(number),
            is_ghost: row.object().is_some_and(|own| state.world.is_ghost(own)),
            is_selected: ends.iter().all(|end| selected.contains(end)),
            is_hovered: row.object().is_some_and(|own| state.hovered() == Some(own)),
        }
    }

    fn update(&mut self, state: &State) {
        let world = &state.world;
        let is_new_world = self.world.update(world.identity);
        if is_new_world {
            self.tree = Tree::of(world);
            self.is_folded = vec![false; self.tree.rows.len()];
            self.row_of_object = vec![0; world.items.len()];
            for (number, row) in self.tree.rows.iter().enumerate() {
                row.object().inspect(|&object| self.row_of_object[object] = number);
            }
        }
        if self.counted.update(world.sight_revision) {
            let counts = self.tree.objects().iter().scan(0, |seen, &object| {
                *seen += usize::from(!world.is_hidden(object));
                Some(*seen)
            });
            self.seen_before = [0].into_iter().chain(counts).collect();
        }
        if self.listed.update((self.search.clone(), self.shows_ray)) || is_new_world {
            self.list(world);
            self.top = 0.0;
        }
        // The last ray's objects stay while the cursor comes over to the list.
        if self.shows_ray && state.hover.pixel.is_some() {
            self.lines = state.hover.through.iter().map(|hit| self.row_of_object[hit.object().index()]).collect();
        }
    }

    fn list(&mut self, world: &World) {
        let rows = &self.tree.rows;
        let search = self.search.to_lowercase();
        self.lines = if search.is_empty() {
            let next = |&number: &usize| Some(if *self.is_folded.get(number)? { rows[number].end } else { number + 1 });
            std::iter::successors(Some(0), next).take_while(|&number| number < rows.len()).collect()
        } else {
            let is_match = |&number: &usize| rows[number].name(world).to_lowercase().contains(&search);
            (0..rows.len()).into_par_iter().filter(is_match).collect()
        };
    }

    /// Unfolds all above the first selected object, and brings it to the middle unless it is in sight.
    fn scroll_to_selection(&mut self, state: &State, in_sight: f64) {
        let Some(&first) = state.selection.indices().first() else { return };
        let own = self.row_of_object[first];
        if self.is_tree() && self.lines.binary_search(&own).is_err() {
            (0..own).filter(|&above| self.tree.rows[above].end > own).for_each(|above| self.is_folded[above] = false);
            self.list(&state.world);
        }
        let Some(line) = self.lines.iter().position(|&number| number == own) else { return };
        if !(self.top..self.top + in_sight).contains(&(line as f64)) {
            self.top = line as f64 - (in_sight / 2.0).floor();
        }
    }

    /// Follows the wheel over `whole` and drags on `bar`, and paints the bar's thumb.
    fn scroll(&mut self, ui: &Ui, in_sight: f64, whole: Rect, bar: Rect) {
        let count = self.lines.len() as f64;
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

fn show_switches(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        let has_selection = !state.selection.indices().is_empty();
        for (name, help, is_enabled, is_on, command) in [
            ("Isolate", "I: hides all but the selection", has_selection, false, Command::Isolate),
            (
                "X-ray",
                "X: all but the selection is a ghost that takes no pick",
                true,
                state.world.has_xray(),
                Command::SwitchXray,
            ),
            ("Show all", "Shift+H", true, false, Command::ShowAll),
        ] {
            if ui.add_enabled(is_enabled, Button::new(name).selected(is_on)).on_hover_text(help).clicked() {
                actions.push(command.into());
            }
        }
    });
    let mut amount = state.world.explosion();
    ui.spacing_mut().slider_width = ui.available_width() - ROOM_FOR_SWITCH;
    if ui
        .add(Slider::new(&mut amount, 0.0..=MOST_EXPLOSION).show_value(false).smart_aim(false).text("Explode"))
        .changed()
    {
        actions.push(Command::Explode(amount).into());
    }
}
