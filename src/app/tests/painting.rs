//! What is painted, and how little of it.

use super::*;
use crate::{
    app::pace::{Activity, Plan},
    render::{Drawn, Effort, colors_of},
};

fn pixels(window: &Offscreen) -> Vec<[u8; 4]> {
    colors_of(&window.app.renderer.gpu, window.target.as_ref().unwrap()).unwrap()
}

#[test]
fn painting_what_has_changed_gives_the_picture_of_painting_all() {
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), None);
    let mut rng = fastrand::Rng::with_seed(5);
    (window.scale, window.size) = (1.5, [1141, 601]);
    let mut compared = 0;
    for step in 0..60 {
        let anywhere = Pos2::new(rng.f32() * 760.0, rng.f32() * 400.0);
        let among_objects = Pos2::new(220.0, 200.0) + (anywhere - Pos2::new(380.0, 200.0)) * 0.25;
        let place = if step % 2 == 0 { anywhere } else { among_objects };
        let mut events = vec![Event::PointerMoved(place)];
        match step % 6 {
            2 if place.y > 40.0 => events.extend([true, false].map(|down| button(place, PointerButton::Primary, down))),
            4 => events.extend(tap([Key::G, Key::Escape, Key::M, Key::F][rng.usize(0..4)], Modifiers::NONE)),
            _ => {}
        }
        window.frame(events).unwrap();
        // Both pictures are painted from the same shapes.
        let input = window.input(Vec::new());
        let output = window.app.frame(input, None);
        let [in_parts, whole] = [false, true].map(|is_whole| {
            let app = &mut window.app;
            if is_whole {
                app.painter.forget();
            }
            app.painter.paint(&app.renderer.gpu, &app.ctx, &mut output.clone(), window.target.as_ref());
            pixels(&window)
        });
        assert!(in_parts == whole, "after step {step}");
        compared += usize::from(whole.contains(&[0xff, 0x8c, 0x1a, 0xff]));
    }
    assert!(compared > 10, "only {compared} frames had a hover");
}

#[test]
fn a_heavy_scene_is_drafted_during_a_drag_and_picked_exactly_all_the_same() {
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), None);
    let now = Activity { time: window.time, has_moved: true, has_input: false, is_dragging: false };
    let drawn = Drawn { is_new_scene: true, samples: 0, changed: None };
    window.app.stage.pace.record(now, Plan::Full(Effort::NONE), &drawn, 5.0);
    window.send([window.moved(BALL), window.left_button(BALL, true), window.moved(BALL + 10.0)]);
    let stage = &window.app.stage;
    assert!(stage.pace.shows_draft() && stage.draft.output().texture().width() == SIZE[0] / 4);

    window.send([window.left_button(BALL + 10.0, false)]);
    let state = &window.app.state;
    assert!(window.app.stage.pace.shows_draft() && window.app.compare.under_cursor(state).is_none());
    assert_eq!((state.view.as_ref().unwrap().size(), state.hovered()), (SIZE, Some(1)));
    window.settle().unwrap();
    window.find("agree");

    let shown = pixels(&window);
    let full = window.app.stage.full.colors(&window.app.renderer.gpu).unwrap();
    assert_eq!(shown[(32 + 400) * window.size[0] as usize..][..640], full[400 * 640..][..640]);
}
