//! Keys, touchpads, typed values, and clicks that pile up behind a slow frame.

use glam::DVec3;

use super::*;

fn demo() -> Offscreen {
    Offscreen::on(Gpu::validator(), World::demo(), None)
}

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
