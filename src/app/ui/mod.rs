//! The panels. Each is given what it shows, and what the user asks of it comes back as [`Action`]s.

mod bars;
mod cards;
mod handles;
mod inspector;
mod layout;
mod legend;
mod move_card;
mod overlay;
mod overview;
mod parts;
mod questions;
mod shaders;
mod statistics;
mod style;
mod tabs;
mod text;
mod view;

pub(super) use cards::Faults;
use egui::{Align2, Context, Frame, Margin, Panel, Rect, TextureId, Ui};
use layout::{SIDE, STATUS};
pub(super) use layout::{TOOLBAR, Viewport, window_size};
use overview::FromAbove;
pub(super) use shaders::Tunables;
pub(super) use statistics::Statistics;
pub(super) use style::context;
pub(super) use tabs::Tab;

use super::{Input, State, action::Action, backup::Backup, compare::Compare, question::Question};
use crate::{load::Progress, pick::Bounds, render::Latest};

/// All that the panels show in one frame.
pub(super) struct Shown<'a> {
    pub state: &'a State,
    pub compare: &'a Compare,
    pub scene_texture: TextureId,
    pub overview_texture: TextureId,
    /// How far a load has come, while one is under way.
    pub loading: Option<&'a Progress>,
    pub faults: Faults<'a>,
    /// The unsaved work that earlier runs left behind.
    pub offers: &'a [Backup],
    pub question: Option<&'a Question>,
    pub tunables: Tunables<'a>,
    pub statistics: Statistics<'a>,
}

/// What the panels remember between frames.
pub(super) struct Panels {
    tab: Tab,
    parts: parts::List,
    messages: cards::Messages,
    move_card: move_card::MoveCard,
    /// The scene's size, and the world's revision that it was worked out for.
    census: inspector::Census,
    revision: Latest<u64>,
    /// The view that the overview wants drawn, while there is room for it.
    pub from_above: Option<FromAbove>,
}

impl Panels {
    pub fn new(tab: Tab) -> Self {
        Self {
            tab,
            parts: Default::default(),
            messages: Default::default(),
            move_card: Default::default(),
            census: inspector::Census { bounds: Bounds::EMPTY, triangles: 0 },
            revision: Latest::default(),
            from_above: None,
        }
    }

    /// `viewport` is where the scene is drawn.
    pub fn show(&mut self, ui: &mut Ui, viewport: Rect, mut shown: Shown) -> Vec<Action> {
        let mut actions = Vec::new();
        let state = shown.state;
        // Finding the bounds takes time in a large world, so they wait for the end of a drag.
        if !state.is_dragging() && self.revision.update(state.world.revision) {
            self.census =
                inspector::Census { bounds: state.world.framing_bounds(), triangles: state.world.triangles() };
        }
        overlay::show(ui, viewport, shown.scene_texture, state, shown.compare);
        handles::show(ui, viewport, state);
        fixed(ui, Panel::right("side"), SIDE, Margin::symmetric(12, 10)).show(ui, |ui| {
            // A child takes no room of its own, so nothing that is too wide can push the other panels about.
            let ui = &mut ui.new_child(egui::UiBuilder::new());
            inspector::show(ui, state, shown.compare, &self.census);
            self.from_above = overview::show(ui, shown.overview_texture, state, self.census.bounds);
            self.show_tabs(ui, &mut shown, &mut actions);
        });
        fixed(ui, Panel::top("tools"), TOOLBAR, Margin::symmetric(8, 5)).show(ui, |ui| {
            ui.horizontal_centered(|ui| bars::tools(ui, state, shown.compare.shows_heat_map, &mut actions));
        });
        fixed(ui, Panel::bottom("status"), STATUS, Margin::symmetric(8, 3)).show(ui, |ui| {
            ui.horizontal_centered(|ui| bars::status(ui, state, shown.loading));
        });
        self.show_cards(ui.ctx(), viewport, &shown, &mut actions);
        actions
    }

    fn show_tabs(&mut self, ui: &mut Ui, shown: &mut Shown, actions: &mut Vec<Action>) {
        let state = shown.state;
        tabs::bar(ui, &mut self.tab);
        // The list of parts does its own scrolling.
        let hovered_row = if self.tab == Tab::Parts { self.parts.show(ui, state, actions) } else { None };
        if hovered_row != state.hovered_row {
            actions.push(Action::Input(Input::HoverRow(hovered_row)));
        }
        let scrolling = egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink([false, true]);
        scrolling.show(ui, |ui| match self.tab {
            Tab::Controls => tabs::controls(ui),
            Tab::Parts => {}
            Tab::View => view::show(ui, state, self.census.bounds, actions),
            Tab::Shaders => shaders::show(ui, &mut shown.tunables, actions),
            Tab::Stats => statistics::show(ui, &shown.statistics, state, actions),
        });
    }

    /// Shows what lies over the scene.
    fn show_cards(&mut self, ctx: &Context, viewport: Rect, shown: &Shown, actions: &mut Vec<Action>) {
        let state = shown.state;
        self.messages.show(ctx, viewport, &shown.faults, state, actions);
        if shown.compare.shows_heat_map {
            cards::card(ctx, viewport, Align2::LEFT_BOTTOM, |ui| legend::show(ui, shown.compare, state, actions));
        }
        if let Some(centre) = state.selection_centre {
            cards::card(ctx, viewport, Align2::RIGHT_BOTTOM, |ui| self.move_card.show(ui, state, centre, actions));
        } else if let [from, to] = state.measured[..] {
            cards::card(ctx, viewport, Align2::RIGHT_BOTTOM, |ui| cards::measurement(ui, to - from, actions));
        }
        if !shown.offers.is_empty() {
            cards::card(ctx, viewport, Align2::CENTER_BOTTOM, |ui| questions::offer(ui, shown.offers, actions));
        }
        if let Some(question) = shown.question {
            actions.extend(questions::ask(ctx, question).map(Action::Answer));
        }
    }
}

fn fixed(ui: &Ui, panel: Panel, size: f32, margin: Margin) -> Panel {
    let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(margin);
    panel.exact_size(size).resizable(false).show_separator_line(false).frame(frame)
}
