//! What is known of the selection: its size, triangles, area and volume, and its file's own properties.

use egui::{Grid, Label, ScrollArea, Ui};
use rayon::prelude::*;

use super::text::{grouped, length, quantity, row};
use crate::{
    app::{State, printable},
    pick::{Bounds, Primitive},
    render::Latest,
    world::World,
};

/// The height of the list of properties at most, in points.
const PROPERTIES_HEIGHT: f32 = 54.0;
/// A selection of more triangles is measured only when the user asks.
const MOST_TRIANGLES_UNASKED: usize = 2_000_000;

#[derive(Default)]
pub(super) struct Facts {
    /// The revision of the selection, and that of the last edit to any object in it.
    found_for: Latest<[u64; 2]>,
    world: Latest<[u64; 2]>,
    triangles: usize,
    sums: Option<Sums>,
}

struct Sums {
    bounds: Bounds,
    area: f64,
    /// There is none unless all that is selected is closed.
    volume: Option<f64>,
}

impl Sums {
    fn of(state: &State) -> Self {
        let nothing = || Self { bounds: Bounds::EMPTY, area: 0.0, volume: Some(0.0) };
        let of_one = |&index: &usize| {
            let object = state.world.object(index);
            let bulk = object.bulk();
            Self { bounds: object.tight_bounds(), area: bulk.area, volume: bulk.volume }
        };
        state.selection.indices().par_iter().map(of_one).reduce(nothing, |a, b| Self {
            bounds: a.bounds.union(b.bounds),
            area: a.area + b.area,
            volume: a.volume.zip(b.volume).map(|(a, b)| a + b),
        })
    }
}

impl Facts {
    pub fn show(&mut self, ui: &mut Ui, state: &State) {
        let world = &state.world;
        let selected = state.selection.indices();
        let Some(&first) = selected.first() else { return };
        if !state.is_dragging() && self.world.update([world.revision, state.selection.revision()]) {
            self.update(state);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        match &self.sums {
            Some(sums) => show_sums(ui, world, sums),
            None if ui.button("Find the size, area and volume").clicked() => self.sums = Some(Sums::of(state)),
            None => {}
        }
        if self.triangles > 0 {
            row(ui, "Triangles", &grouped(self.triangles));
        }
        if selected.len() == 1 {
            show_properties(ui, world, first);
        }
    }

    fn update(&mut self, state: &State) {
        let selected = || state.selection.indices().iter().copied();
        let last_edit = selected().map(|index| state.world.edited_at(index)).max().unwrap_or(0);
        if self.found_for.update([state.selection.revision(), last_edit]) {
            let shapes = selected().filter_map(|index| Some(&state.world.model_of(index)?.shape));
            self.triangles =
                shapes.filter(|it| it.primitive() == Primitive::Surface).map(|it| it.primitive_count()).sum();
            self.sums = (self.triangles <= MOST_TRIANGLES_UNASKED).then(|| Sums::of(state));
        }
    }
}

fn show_sums(ui: &mut Ui, world: &World, sums: &Sums) {
    let units = world.units;
    let size = (2.0 * sums.bounds.half()).map(|side| units.converted(side, 1));
    let sides = size.to_array().map(|side| length(side, size.max_element()));
    row(ui, "Size", &format!("{} {}", sides.join(" × "), units.symbol()));
    if sums.area > 0.0 {
        row(ui, "Area", &quantity(sums.area, 2, units));
        row(ui, "Volume", &sums.volume.map_or("none: it is not closed".into(), |volume| quantity(volume, 3, units)));
    }
}

fn show_properties(ui: &mut Ui, world: &World, index: usize) {
    /// A file may hold any amount of them.
    const MOST_PROPERTIES: usize = 200;
    let width = ui.available_width();
    ScrollArea::vertical().id_salt("properties").max_height(PROPERTIES_HEIGHT).auto_shrink([false, true]).show(
        ui,
        |ui| {
            Grid::new("properties").max_col_width(0.45 * width).min_row_height(0.0).spacing([8.0, 1.0]).show(
                ui,
                |ui| {
                    for (name, value) in world.properties(index).take(MOST_PROPERTIES) {
                        ui.add(Label::new(egui::RichText::new(printable(name)).weak()).truncate());
                        ui.add(Label::new(printable(value)).truncate());
                        ui.end_row();
                    }
                },
            );
        },
    );
}
