//! The whole app, driven by egui's events and read by its labels.

mod animation;
mod dumps;
mod endurance;
mod hands;
mod keeping;
mod painting;
mod panels;
mod workbench;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use glam::DVec2;

use super::{Recovery, State, action::Action, offscreen::Offscreen, question::Answer, state::Handle};
use crate::{
    load::Progress,
    pick::Cull,
    render::{Gpu, Renderer, Sources},
    world::World,
};

const SIZE: [u32; 2] = [640, 640];
/// On the demo's blue ball.
const BALL: DVec2 = DVec2::new(320.0, 300.0);

fn key(key: Key, modifiers: Modifiers) -> Event {
    tap(key, modifiers)[0].clone()
}

/// egui takes a second press with no release between for a repeat.
fn tap(key: Key, modifiers: Modifiers) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }
}

/// The demo, as a scene file in `folder`.
fn demo_in(folder: &Path) -> World {
    fs::copy("src/world/demo.json", folder.join("demo.json")).unwrap();
    World::open(&[folder.join("demo.json")], &Progress::default()).unwrap()
}

/// On the device that validates and does not draw.
fn demo() -> Offscreen {
    Offscreen::on(Gpu::validator(), World::demo(), None)
}

impl Offscreen {
    fn on(gpu: Gpu, world: World, folder: Option<&Path>) -> Self {
        let state = State::new(world, World::demo().camera.unwrap());
        let mut window = Self::new(Renderer::with(gpu, &Sources::default()), state, SIZE, folder.map(Into::into));
        window.send([]);
        window
    }

    /// A frame for each event, and one more.
    fn send<const N: usize>(&mut self, events: [Event; N]) {
        events.into_iter().map(Some).chain([None]).for_each(|event| drop(self.frame(Vec::from_iter(event)).unwrap()));
    }

    /// Each text on screen, with its middle.
    fn labels(&mut self) -> Vec<(String, Pos2)> {
        self.texts().into_iter().map(|(text, rect)| (text, rect.center())).collect()
    }

    fn texts(&mut self) -> Vec<(String, egui::Rect)> {
        let input = self.input(Vec::new());
        let shapes = self.app.frame(input, None).shapes.into_iter();
        let label = |shape: egui::Shape| match shape {
            egui::Shape::Text(text) => Some((text.galley.text().into(), text.visual_bounding_rect())),
            _ => None,
        };
        shapes.filter_map(|clipped| label(clipped.shape)).collect()
    }

    /// Runs frames until a label holds `text`.
    #[track_caller]
    fn find(&mut self, text: &str) -> Pos2 {
        let start = Instant::now();
        loop {
            self.send([]);
            let labels = self.labels();
            let holding = labels.iter().filter(|(label, _)| label.contains(text));
            match holding.min_by_key(|(label, _)| label.len()) {
                Some((_, place)) => return *place,
                None => assert!(start.elapsed().as_secs() < 60, "{text:?} is not among {labels:?}"),
            }
        }
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let left = PointerButton::Primary;
        self.send([
            Event::PointerMoved(from),
            button(from, left, true),
            Event::PointerMoved(to),
            button(to, left, false),
        ]);
    }

    #[track_caller]
    fn click(&mut self, text: &str) {
        let place = self.find(text);
        self.drag(place, place);
    }

    fn click_the_ball(&mut self) {
        let Event::PointerMoved(ball) = self.moved(BALL) else { unreachable!() };
        self.drag(ball, ball);
    }

    fn move_the_ball(&mut self) {
        self.click_the_ball();
        self.send(tap(Key::G, Modifiers::NONE));
        let arrow = self.app.state.handles.as_ref().unwrap().outline(Handle::Arrow(0));
        let Event::PointerMoved(tip) = self.moved(arrow[1]) else { unreachable!() };
        self.drag(tip, tip + egui::vec2(40.0, 0.0));
        self.send(tap(Key::G, Modifiers::NONE));
        assert!(self.app.state.history.has_unsaved_moves());
    }
}

#[test]
fn the_viewport_is_smaller_than_the_window_at_any_scale_factor() {
    let mut window = Offscreen::on(Gpu::validator(), World::demo(), None);
    for (scale, size) in [(1.0, [960, 696]), (1.5, [1120, 724]), (2.0, [1280, 752])] {
        (window.scale, window.size) = (scale, size);
        window.send([]);
        assert_eq!(window.app.state.view.as_ref().unwrap().size(), SIZE);
        for (x, y) in [(0.0, 0.0), (211.0, 307.0), (639.0, 639.0), (640.0, 300.0), (300.0, 640.0), (300.0, -1.0)] {
            window.send([Event::PointerMoved(Pos2::new(x, y + 32.0 * scale) / scale)]);
            let is_within = (0.0..640.0).contains(&x) && (0.0..640.0).contains(&y);
            assert_eq!(window.app.state.hover.pixel, is_within.then_some(DVec2::new(x.into(), y.into()) + 0.5));
        }
    }
}

#[test]
fn the_panel_shows_both_answers_and_an_idle_window_asks_for_no_frame() {
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), None);
    window.send([window.moved(BALL)]);
    window.find("agree");
    let labels = Vec::from_iter(window.labels().into_iter().map(|(label, _)| label));
    let has_row = |name: &str| labels.iter().any(|label| label == name);
    assert!(has_row("blue ball") && has_row("GPU") && !has_row("Triangle") && !has_row("Material"), "{labels:?}");
    window.settle().unwrap();
    window.find("agree");
    window.rest().unwrap();
    window.send([]);
    assert_eq!(window.frame(Vec::new()).unwrap().viewport_output[&egui::ViewportId::ROOT].repaint_delay, Duration::MAX);
}

#[test]
fn the_answer_of_the_gpu_is_never_that_of_another_pixel_or_view() {
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), None);
    for change in [window.moved(BALL), window.moved(BALL + 20.0), Event::Zoom(1.3), key(Key::Num5, Modifiers::NONE)] {
        window.frame(vec![change]).unwrap();
        assert!(window.app.compare.under_cursor(&window.app.state).is_none());
        window.find("agree");
        let drawn = window.app.compare.under_cursor(&window.app.state).unwrap().drawn.distance;
        assert!((drawn / window.app.state.hover.hit.unwrap().t() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn the_heat_map_shows_the_gap_of_faceted_spheres_and_its_worst_pixel() {
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), None);
    window.send([key(Key::V, Modifiers::NONE)]);
    let legend = window.find("W steps through");
    window.find("Passed");
    assert!(window.app.compare.verdict(&window.app.state).unwrap().faults.is_none());
    window.send([key(Key::S, Modifiers::NONE), key(Key::W, Modifiers::NONE), Event::PointerMoved(legend)]);
    window.find("Spheres are drawn up to 1.7");
    window.find("Failed at");
    window.find("   mismatch");
    assert!(window.app.state.hover.pixel.is_none(), "the hover went through the legend");
}

#[test]
fn the_list_of_parts_shares_the_hover_and_the_selection() {
    let mut window = Offscreen::on(Gpu::validator(), World::demo(), None);
    window.click("Parts");
    window.click("Search");
    window.send([Event::Text("CUBE".into()), key(Key::B, Modifiers::NONE)]);
    window.find("2 of 8");
    window.click("lime cube");
    let state = &window.app.state;
    assert_eq!(
        (state.title().as_str(), state.hovered(), state.tool),
        ("raypick: lime cube", Some(7), Default::default())
    );
    window.click("CUBE");
    window.send([key(Key::Escape, Modifiers::NONE)]);
    assert_eq!(window.app.state.title(), "raypick: lime cube");

    window.click("On the ray");
    window.send([window.moved(BALL), Event::PointerGone]);
    assert!(window.find("blue ball").y < window.find("green tower").y);
}

#[test]
fn the_view_tab_culls_what_is_drawn_picked_and_compared() {
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), None);
    window.click("View");
    // The section opens the ball.
    let ball = window.app.state.world.object(1).world_from_object().translation;
    let away = (ball - window.app.state.camera.eye).normalize();
    window.app.act(super::Command::Section(Some(away.extend(-away.dot(ball)).into())).into());
    window.app.act(super::Command::Caps(false).into());
    window.send([key(Key::V, Modifiers::NONE), window.moved(BALL)]);
    assert_eq!(window.app.state.hovered(), Some(1));
    window.click("Back faces");
    window.send([window.moved(BALL)]);
    window.find("W steps through");
    window.find("   agree");
    let state = &window.app.state;
    assert!(state.world.cull == Cull::Back && state.hovered() != Some(1));
    assert!(window.app.compare.verdict(state).unwrap().comparison.summary.passed());
}

#[test]
fn a_failed_load_is_shown_and_leaves_the_scene() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Offscreen::on(Gpu::validator(), World::demo(), None));
    let path = folder.path().join("wedge.obj");
    for (last, shown, objects) in [(4, "wedge.obj: line 4: vertex index 4", 8), (3, "From above", 2)] {
        fs::write(&path, format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 {last}\n")).unwrap();
        window.app.act(Action::Open(vec![path.clone()]));
        while window.app.loading.is_running() {
            window.send([]);
        }
        window.find(shown);
        assert_eq!(window.app.state.world.items.len(), objects);
    }
}

#[test]
fn closing_with_unsaved_moves_asks_first() {
    for (answer, is_closed, is_saved) in [("Cancel", false, false), ("Discard", true, false), ("Save (", true, true)] {
        let folder = tempfile::tempdir().unwrap();
        let mut window = Offscreen::on(Gpu::validator(), demo_in(folder.path()), None);
        window.move_the_ball();
        window.app.act(Action::Close);
        assert!(!window.app.is_closed);
        window.click(answer);
        let saved = World::open(&[folder.path().join("demo.json")], &Progress::default()).unwrap();
        let places = [&saved, &window.app.state.world].map(|world| world.object(1).world_from_object());
        assert_eq!((window.app.is_closed, places[0] == places[1]), (is_closed, is_saved));
    }
}

#[test]
fn a_lost_device_is_reported_and_the_moves_are_rescued() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::headless().unwrap(), demo_in(folder.path()), None);
    window.move_the_ball();
    window.app.renderer.gpu.device.destroy();
    let fault = window.frame(vec![key(Key::F, Modifiers::NONE)]).err().unwrap();
    let (message, path) = (window.app.rescue(fault), folder.path().join("demo.recovered.json"));
    assert!(message.contains("lost") && message.contains(path.to_str().unwrap()), "{message}");
    let rescued = World::open(&[path], &Progress::default()).unwrap();
    assert_eq!(rescued.object(1).world_from_object(), window.app.state.world.object(1).world_from_object());
}
