//! Keys, touchpads, typed values, and clicks that pile up behind a slow frame.

use glam::DVec3;

use super::*;
use crate::app::state::Tool;

impl Offscreen {
    /// Types into the move card's field in this row and in the column of y.
    fn type_y(&mut self, row: &str, text: &str, end: Key) {
        let heading = self.find("Turn by");
        let row = self.find(row);
        let column = self.labels().into_iter().rfind(|(label, place)| {
            label == "y" && place.x < SIZE[0] as f32 && (heading.y - 100.0..heading.y).contains(&place.y)
        });
        let field = Pos2::new(column.unwrap().1.x, row.y);
        self.drag(field, field);
        self.send([Event::Text(text.into())]);
        self.send(tap(end, Modifiers::NONE));
    }
}

#[test]
fn typed_values_place_shift_and_turn_the_selection() {
    let mut window = demo();
    window.click_the_ball();
    window.send(tap(Key::G, Modifiers::NONE));
    let ball = |window: &Offscreen| window.app.state.world.object(1).world_from_object();
    for (row, text, end, height) in [
        ("Centre", "2.5", Key::Enter, 2.5),
        ("Shift by", "-0,25", Key::Tab, 2.25),
        ("Shift by", "7", Key::Escape, 2.25),
        ("Shift by", "tall", Key::Enter, 2.25),
        ("Turn by", "90", Key::Enter, 2.25),
    ] {
        window.type_y(row, text, end);
        assert!(ball(&window).translation.abs_diff_eq(DVec3::Y * height, 1e-9), "{text}: {}", ball(&window));
    }
    assert!(ball(&window).matrix3.x_axis.abs_diff_eq(DVec3::NEG_Z, 1e-12));
    (0..3).for_each(|_| window.send(tap(Key::Z, Modifiers::COMMAND)));
    assert_eq!(ball(&window), World::demo().object(1).world_from_object());
}

/// Where the point that the demo's camera aims at is seen.
fn pixel_of_target(window: &Offscreen) -> DVec2 {
    DVec3::from(window.app.state.view.as_ref().unwrap().project([0.0, 0.7, 0.0]).unwrap()).truncate()
}

#[test]
fn two_fingers_orbit_pan_and_zoom_the_scene_but_not_from_the_panel() {
    let swipe = |x, y, modifiers| Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: egui::vec2(x, y),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Trackpad,
        modifiers,
    };
    let mut window = demo();
    let first = window.app.state.camera;
    window.send([Event::PointerMoved(Pos2::new(800.0, 500.0)), swipe(0.0, 30.0, Modifiers::NONE)]);
    assert_eq!(window.app.state.camera, first);

    window.send([window.moved(BALL), swipe(100.0, 0.0, Modifiers::NONE)]);
    let eye = window.app.state.camera.eye;
    assert!((eye.y - first.eye.y).abs() < 1e-9 && eye.x < first.eye.x - 3.0, "{eye}");
    window.send([swipe(30.0, -20.0, Modifiers::SHIFT)]);
    assert!(pixel_of_target(&window).abs_diff_eq(DVec2::new(350.0, 300.0), 1e-6));
    window.send([swipe(0.0, 50.0, Modifiers::COMMAND)]);
    assert!((window.app.state.camera.distance() / first.distance() - 0.9).abs() < 1e-9);
    window.send([Event::Zoom(2.0)]);
    assert!((window.app.state.camera.distance() / first.distance() - 0.45).abs() < 0.03);
}

#[test]
fn two_fingers_on_a_screen_pinch() {
    let finger = |id, phase, x| Event::Touch {
        device_id: egui::TouchDeviceId(0),
        id: egui::TouchId(id),
        phase,
        pos: Pos2::new(x, 332.0),
        force: None,
    };
    let mut window = demo();
    let distance = window.app.state.camera.distance();
    window.send([
        window.moved(BALL),
        finger(0, egui::TouchPhase::Start, 320.0),
        finger(1, egui::TouchPhase::Start, 370.0),
    ]);
    window.send([finger(1, egui::TouchPhase::Move, 420.0)]);
    assert!((window.app.state.camera.distance() / distance - 0.5).abs() < 0.03);
}

#[test]
fn a_digit_goes_by_its_place_on_the_keyboard() {
    let mut window = demo();
    // The French layout has a quote on the key of 3.
    let physical_key = Some(Key::Num3);
    window.send([Event::Key {
        key: Key::Quote,
        physical_key,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    }]);
    assert!(window.app.state.camera.axes().z_axis.abs_diff_eq(DVec3::X, 1e-12));
}

#[test]
fn ctrl_s_saves_while_a_text_field_has_the_focus() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::validator(), demo_in(folder.path()), None);
    window.move_the_ball();
    window.click("Parts");
    window.click("Search");
    window.send(tap(Key::Z, Modifiers::COMMAND));
    window.send(tap(Key::S, Modifiers::COMMAND));
    let saved = World::open(&[folder.path().join("demo.json")], &Progress::default()).unwrap();
    assert!(window.app.ctx.text_edit_focused() && saved.object(1).world_from_object().translation.x > 0.3);
}

#[test]
fn no_click_is_lost_in_a_slow_frame() {
    let mut window = demo();
    let Event::PointerMoved(ball) = window.moved(BALL) else { unreachable!() };
    let left = PointerButton::Primary;
    let click = |place| [Event::PointerMoved(place), button(place, left, true), button(place, left, false)];
    let mut piled_up = [window.find("Tolerance"), ball, window.find("Lasso")].map(click).concat();
    piled_up.push(Event::PointerMoved(Pos2::new(5.0, 600.0)));
    window.frame(piled_up).unwrap();
    let state = &window.app.state;
    assert!(state.is_tolerant && state.selection.indices().contains(&1) && state.tool == Tool::Lasso);

    let [arrival, press, release] = click(window.find("Measure"));
    window.send([arrival, press]);
    window.time += 5.0;
    window.send([release]);
    assert_eq!(window.app.state.tool, Tool::Measure);
}
