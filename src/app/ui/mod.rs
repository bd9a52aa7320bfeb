//! The panels. Each is given what it shows, and what the user asks of it comes back as [`Action`]s.

mod bars;
mod border;
mod cards;
mod controls;
mod dimensions;
mod facts;
mod fault_in_code;
mod handles;
mod inspector;
mod keys;
mod layout;
mod legend;
mod listing;
mod measurements;
mod menu;
mod move_card;
mod overlay;
mod overview;
mod part_row;
mod parts;
mod projector;
mod questions;
mod section;
mod shaders;
mod statistics;
mod style;
mod tabs;
mod text;
mod timeline;
mod triad;
mod view;
mod wipe;

use std::path::PathBuf;

pub(super) use cards::Faults;
use egui::{Align2, Context, CursorIcon, Frame, Margin, Panel, Rect, Sense, TextureId, Ui};
pub(crate) use layout::Layout;
use layout::STATUS;
pub(super) use layout::{LEAST_WINDOW, TOOLBAR, Viewport};
use overview::FromAbove;
pub(super) use shaders::Workbench;
pub(super) use statistics::Statistics;
pub(super) use style::context;
pub(crate) use tabs::Tab;

use super::{Input, State, action::Action, backup::Backup, compare::Compare, question::Question, state::Tool};
use crate::{load::Progress, render::Latest};

/// The width of the strip by which the side panel is resized, in points.
const EDGE: f32 = 7.0;
/// The width of the section tool's card, in points.
const SECTION_CARD: f32 = 280.0;

/// All that the panels show in one frame.
pub(super) struct Shown<'a> {
    pub state: &'a State,
    pub compare: &'a Compare,
    pub scene_texture: TextureId,
    pub overview_texture: TextureId,
    /// How far a load has come, while one is under way.
    pub loading: Option<&'a Progress>,
    /// What else another thread is busy with.
    pub work: Option<&'a str>,
    pub faults: Faults<'a>,
    /// The unsaved work that earlier runs left behind.
    pub offers: &'a [Backup],
    /// The files that were opened last, newest first.
    pub recent: &'a [Vec<PathBuf>],
    pub question: Option<&'a Question>,
    pub workbench: Workbench<'a>,
    pub statistics: Statistics<'a>,
}

/// What the panels remember between frames.
pub(super) struct Panels {
    pub layout: Layout,
    pub shows_keys: bool,
    parts: parts::List,
    messages: cards::Messages,
    wipe: wipe::Wipe,
    /// Where the pinned look ends, as a share of the viewport's width.
    pinned_share: f32,
    shaders: shaders::ShadersTab,
    pub move_card: move_card::MoveCard,
    /// The scene's size, and the world's revision that it was worked out for.
    census: inspector::Census,
    revision: Latest<u64>,
    /// The view that the overview wants drawn, while there is room for it.
    pub from_above: Option<FromAbove>,
}

impl Panels {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            shows_keys: false,
            parts: Default::default(),
            messages: Default::default(),
            wipe: Default::default(),
            pinned_share: 0.5,
            shaders: Default::default(),
            move_card: Default::default(),
            census: inspector::Census::EMPTY,
            revision: Latest::default(),
            from_above: None,
        }
    }

    /// `viewport` is where the scene is drawn.
    pub fn show(&mut self, ui: &mut Ui, viewport: Rect, mut shown: Shown) -> Vec<Action> {
        let mut actions = Vec::new();
        let state = shown.state;
        self.move_card.has_focus = false;
        // Finding the bounds takes time in a large world, so they wait for the end of a drag.
        if !state.is_dragging() && self.revision.update(state.world.revision) {
            self.census = inspector::Census::of(&state.world);
        }
        self.show_scene(ui, viewport, &shown);
        overlay::show(ui, viewport, state, shown.compare);
        if shown.workbench.shaders.calls_inspect() {
            overlay::inspected(ui, viewport, state, shown.workbench.inspecting);
        }
        if let Some(dump) =
            shown.compare.pinned_dump(state).filter(|_| shown.compare.shows_heat_map && shown.compare.shows_wipe)
        {
            self.wipe.show(ui, viewport, dump, state);
        }
        handles::show(ui, viewport, state);
        fixed(ui, Panel::top("tools"), TOOLBAR, Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                menu::show(ui, state, shown.recent, &mut actions);
                bars::tools(ui, state, shown.compare.shows_heat_map, &mut actions);
                bars::switches(ui, self.layout.shows_side, &mut actions);
            });
        });
        fixed(ui, Panel::bottom("status"), STATUS, Margin::symmetric(10, 3)).show(ui, |ui| {
            bars::status(ui, state, shown.loading, shown.work, self.layout.shows_side);
        });
        let room = ui.available_rect_before_wrap();
        let side = self.layout.side(ui.ctx());
        let from_above = self.from_above.take();
        let mut hovered_row = listing::show(ui.ctx(), viewport, state, &mut actions);
        if self.layout.shows_side {
            fixed(ui, Panel::right("side"), side, Margin::symmetric(12, 8)).show(ui, |ui| {
                // A child takes no room of its own, so nothing that is too wide can push the other panels about.
                let ui = &mut ui.new_child(egui::UiBuilder::new());
                inspector::show(ui, state, shown.compare, &self.census);
                hovered_row = hovered_row.or(self.show_tabs(ui, &mut shown, from_above, &mut actions));
            });
        }
        if hovered_row != state.hovered_row {
            actions.push(Action::Input(Input::HoverRow(hovered_row)));
        }
        self.resize_side(ui, room.with_min_x(room.right() - side));
        self.show_cards(ui.ctx(), viewport, &mut shown, &mut actions);
        actions
    }

    fn show_scene(&mut self, ui: &Ui, viewport: Rect, shown: &Shown) {
        let Some(pinned) = shown.workbench.pinned else {
            return style::image(&ui.painter_at(viewport), shown.scene_texture, viewport);
        };
        border::band(ui, viewport, [0.0, self.pinned_share], pinned, "Pinned");
        border::band(ui, viewport, [self.pinned_share, 1.0], shown.scene_texture, "Now");
        // The first two handles are those of a dump's wipe.
        self.pinned_share = border::handle(ui, viewport, 2, self.pinned_share).unwrap_or(self.pinned_share);
    }

    /// Lets the left edge of `side` be dragged. That has no width once the panel has collapsed.
    fn resize_side(&mut self, ui: &Ui, side: Rect) {
        let edge = side.with_max_x(side.left() + EDGE);
        let response = ui.interact(edge, egui::Id::unique("side edge"), Sense::DRAG);
        if response.hovered() || response.dragged() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
            ui.painter().vline(edge.left() + 1.0, edge.y_range(), (2.0, ui.visuals().weak_text_color()));
        }
        let has_moved = response.drag_delta().x != 0.0 && !response.drag_started();
        if let Some(cursor) = response.interact_pointer_pos().filter(|_| has_moved || response.drag_stopped()) {
            self.layout.drag_edge_to(ui.ctx(), cursor.x - EDGE / 2.0);
            ui.ctx().request_repaint();
        }
    }

    /// Returns the object whose row is under the cursor.
    fn show_tabs(
        &mut self,
        ui: &mut Ui,
        shown: &mut Shown,
        from_above: Option<FromAbove>,
        actions: &mut Vec<Action>,
    ) -> Option<usize> {
        let state = shown.state;
        let bounds = self.census.bounds;
        tabs::bar(ui, &mut self.layout.tab);
        let scrolling = egui::ScrollArea::vertical().id_salt(self.layout.tab as u8).auto_shrink([false, true]);
        let mut hovered_row = None;
        match self.layout.tab {
            Tab::Ray => self.from_above = overview::show(ui, shown.overview_texture, state, bounds, from_above),
            Tab::Parts => hovered_row = self.parts.show(ui, state, actions),
            Tab::View => {
                _ = scrolling.show(ui, |ui| view::show(ui, state, &self.census, &mut shown.workbench, actions))
            }
            Tab::Shaders => _ = scrolling.show(ui, |ui| self.shaders.show(ui, &mut shown.workbench, actions)),
            Tab::Stats => _ = scrolling.show(ui, |ui| statistics::show(ui, &shown.statistics, state, actions)),
        }
        hovered_row
    }

    /// Shows what lies over the scene.
    fn show_cards(&mut self, ctx: &Context, viewport: Rect, shown: &mut Shown, actions: &mut Vec<Action>) {
        let state = shown.state;
        triad::show(ctx, viewport, &state.camera, actions);
        self.messages.show(ctx, viewport, &shown.faults, state, shown.compare.shows_heat_map, actions);
        if shown.compare.shows_heat_map {
            cards::card(ctx, viewport, Align2::LEFT_BOTTOM, |ui| legend::show(ui, shown.compare, state, actions));
        }
        if let Some(centre) = state.selection_centre {
            cards::card(ctx, viewport, Align2::RIGHT_BOTTOM, |ui| self.move_card.show(ui, state, centre, actions));
        } else if state.tool == Tool::Measure {
            cards::card(ctx, viewport, Align2::RIGHT_BOTTOM, |ui| measurements::show(ui, state, actions));
        } else if state.tool == Tool::Box {
            cards::card(ctx, viewport, Align2::RIGHT_BOTTOM, |ui| bars::box_modes(ui, state, actions));
        } else if state.tool == Tool::Section {
            cards::card(ctx, viewport, Align2::RIGHT_BOTTOM, |ui| {
                ui.set_width(SECTION_CARD);
                section::controls(ui, state, self.census.bounds, actions);
            });
        }
        if !shown.offers.is_empty() {
            cards::card(ctx, viewport, Align2::CENTER_BOTTOM, |ui| questions::offer(ui, shown.offers, actions));
        } else if !state.world.animations.clips.is_empty() && state.tool != Tool::Move {
            let clock = &mut *shown.workbench.clock;
            let is_bottom_taken =
                shown.compare.shows_heat_map || matches!(state.tool, Tool::Box | Tool::Measure | Tool::Section);
            let place = if is_bottom_taken { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
            cards::card(ctx, viewport, place, |ui| timeline::show(ui, &state.world.animations, clock, actions));
        }
        if let Some(question) = shown.question {
            actions.extend(questions::ask(ctx, question).map(Action::Answer));
        } else if self.shows_keys {
            self.shows_keys = keys::show(ctx);
        }
    }
}

fn fixed(ui: &Ui, panel: Panel, size: f32, margin: Margin) -> Panel {
    let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(margin);
    panel.exact_size(size).resizable(false).show_separator_line(false).frame(frame)
}
