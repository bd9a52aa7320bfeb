mod measuring;
mod revealing;

use serde_json::json;

use super::*;
use crate::{pick::Cull, world::Lens};

const NONE: Modifiers = Modifiers { shift: false, ctrl: false, alt: false };
const SHIFT: Modifiers = Modifiers { shift: true, ..NONE };
const CTRL: Modifiers = Modifiers { ctrl: true, ..NONE };

const LEFT: DVec3 = DVec3::new(-3.0, 1.0, 1.0);
const LEFT_CENTRE: DVec3 = DVec3::new(-3.0, 1.0, 0.0);
const RIGHT: DVec3 = DVec3::new(3.0, 1.0, 1.0);
const FLOOR: DVec3 = DVec3::new(0.0, 0.0, 3.0);

/// A user at the window, who aims at points of the world.
struct User {
    state: State,
    time: f64,
}

impl User {
    /// `LEFT` and `RIGHT` are the middles of two cubes' fronts. A small ball hides behind the left cube.
    fn new() -> Self {
        let world = World::of(json!([
            {"shape": "plane", "name": "floor"},
            {"shape": "box", "name": "left", "size": 2, "position": [-3, 1, 0]},
            {"shape": "box", "name": "right", "size": 2, "position": [3, 1, 0]},
            {"shape": "sphere", "name": "behind", "radius": 0.2, "position": [-3.75, 0.25, -1.75]},
        ]));
        let camera = Camera { eye: DVec3::new(0.0, 4.0, 12.0), target: DVec3::Y, up: DVec3::Y, lens: Lens::Fov(45.0) };
        let mut state = State::new(world, camera);
        state.apply(Input::Resize { size: [800, 600], scale: 1.0 });
        Self { state, time: 0.0 }
    }

    fn with_left_in_hand() -> Self {
        let mut user = Self::new();
        user.click(LEFT, NONE);
        user.run(Command::Tool(Tool::Move));
        user
    }

    /// The point at this offset from the left cube's centre, in lengths of an arrow.
    fn on_handles(&self, offset: DVec3) -> DVec3 {
        LEFT_CENTRE + offset * self.state.handles.as_ref().unwrap().length
    }

    fn pixel(&self, point: DVec3) -> DVec2 {
        DVec3::from(self.state.view.as_ref().unwrap().project(point.to_array()).unwrap()).truncate()
    }

    fn go(&mut self, to: DVec2) {
        self.state.apply(Input::Move { to, over_scene: true });
    }

    fn press(&mut self, button: Button, at: DVec2) {
        self.go(at);
        self.time += 1.0;
        self.state.apply(Input::Press { button, time: self.time });
    }

    fn stroke(&mut self, button: Button, path: &[DVec2], keys: Modifiers) {
        self.state.apply(Input::Modifiers(keys));
        self.press(button, path[0]);
        path.iter().for_each(|&pixel| self.go(pixel));
        self.state.apply(Input::Release(button));
        self.state.apply(Input::Modifiers(NONE));
    }

    /// Returns the selection.
    fn click(&mut self, point: DVec3, keys: Modifiers) -> String {
        self.stroke(Button::Left, &[self.pixel(point)], keys);
        self.selected()
    }

    fn run(&mut self, command: Command) {
        self.state.apply(Input::Command(command));
    }

    fn selected(&self) -> String {
        let names = self.state.selection.indices().iter().map(|&index| self.state.world.items[index].name.as_str());
        Vec::from_iter(names).join(" ")
    }

    fn position(&self, index: usize) -> DVec3 {
        self.state.world.object(index).world_from_object().translation
    }
}

#[test]
fn a_click_selects_shift_adds_ctrl_toggles_and_the_background_clears() {
    let mut user = User::new();
    assert_eq!((user.click(LEFT, NONE), user.state.title()), ("left".into(), "raypick: left - scene.json".into()));
    assert_eq!(user.click(RIGHT, SHIFT), "left right");
    assert_eq!(user.click(FLOOR, SHIFT), "left right");
    assert_eq!(user.click(LEFT, CTRL), "right");
    assert_eq!((user.click(FLOOR, NONE), user.state.title()), (String::new(), "raypick - scene.json".into()));
    user.click(LEFT, NONE);
    user.run(Command::Escape);
    assert_eq!(user.selected(), "");
}

#[test]
fn a_wobble_is_a_click_and_a_drag_is_not_though_it_comes_back() {
    let mut user = User::new();
    let (start, camera) = (user.pixel(LEFT), user.state.camera);
    user.stroke(Button::Left, &[start, start + 2.0], NONE);
    assert_eq!((user.selected(), user.state.camera), ("left".into(), camera));
    let start = user.pixel(RIGHT);
    user.stroke(Button::Left, &[start, start + 30.0, start], NONE);
    assert_eq!(user.selected(), "left");
}

#[test]
fn the_hover_follows_the_camera_and_stops_at_panels_and_the_border() {
    let mut user = User::new();
    let to = user.pixel(LEFT);
    user.go(to);
    assert_eq!((user.state.hovered(), user.state.hover.pixel), (Some(1), Some(to.floor() + 0.5)));
    for input in [Input::Leave, Input::Move { to, over_scene: false }, Input::Resize { size: [100, 600], scale: 1.0 }] {
        user.go(to);
        user.state.apply(input);
        assert!(user.state.hover.hit.is_none());
    }
    user.state.apply(Input::Resize { size: [800, 600], scale: 1.0 });
    assert_eq!(user.state.hovered(), Some(1));
    user.run(Command::LookFrom(DVec3::NEG_Z));
    assert_eq!(user.state.hovered(), Some(2));

    user.run(Command::LookFrom(DVec3::Y));
    user.go(user.pixel(FLOOR));
    assert_eq!((user.state.hovered(), user.state.hover.hit.unwrap().object().index()), (None, 0));
}

#[test]
fn alt_clicks_step_through_what_lies_behind() {
    let mut user = User::new();
    assert_eq!([(); 3].map(|()| user.click(LEFT, Modifiers { alt: true, ..NONE })), ["left", "behind", "left"]);
}

#[test]
fn a_drag_with_shift_pans() {
    let step = DVec2::new(40.0, -25.0);
    for (tool, button) in [(Tool::Pointer, Button::Left), (Tool::Measure, Button::Left), (Tool::Box, Button::Right)] {
        let mut user = User::new();
        user.run(Command::Tool(tool));
        let start = user.pixel(LEFT);
        user.stroke(button, &[start, start + step], SHIFT);
        assert!(user.pixel(DVec3::Y).abs_diff_eq(DVec2::new(440.0, 275.0), 1e-6) && user.selected().is_empty());
    }
}

#[test]
fn hidden_objects_are_not_picked_until_all_are_shown() {
    let mut user = User::new();
    user.click(LEFT, NONE);
    user.run(Command::Hide);
    assert_eq!(user.click(LEFT, NONE), "behind");
    user.run(Command::ShowAll);
    assert_eq!(user.click(LEFT, NONE), "left");
    user.run(Command::Undo);
    assert_eq!(user.click(LEFT, NONE), "behind");
}

#[test]
fn a_box_previews_and_takes_its_mode_and_a_lasso_its_shape() {
    let mut user = User::new();
    let (start, end) = (DVec2::new(10.0, 10.0), user.pixel(RIGHT).with_y(590.0));
    user.run(Command::Tool(Tool::Box));
    user.press(Button::Left, start);
    user.go(end);
    user.state.preview_region();
    assert_eq!(user.selected(), "left right");
    user.run(Command::Escape);
    assert_eq!(user.selected(), "");
    for (mode, expected) in [(BoxMode::Crossing, "left right behind"), (BoxMode::Inside, "left behind")] {
        user.state.box_mode = mode;
        user.stroke(Button::Left, &[start, end], NONE);
        assert_eq!(user.selected(), expected);
    }
    // An L that passes above the left cube, and comes down over the right one.
    let path = [[10.0, 10.0], [790.0, 10.0], [790.0, 590.0], [400.0, 590.0], [400.0, 50.0], [10.0, 50.0]];
    user.run(Command::Tool(Tool::Lasso));
    user.stroke(Button::Left, &path.map(DVec2::from), NONE);
    assert_eq!(user.selected(), "right");
}

#[test]
fn a_near_miss_counts_only_when_forgiven() {
    let mut user = User::new();
    assert_eq!(user.click(LEFT - DVec3::X * 1.08, NONE), "");
    user.run(Command::SwitchTolerance);
    assert_eq!(user.click(LEFT - DVec3::X * 1.08, NONE), "left");
}

#[test]
fn the_wheel_and_an_orbit_after_a_double_click_keep_their_point_in_place() {
    for is_orthographic in [false, true] {
        let mut user = User::new();
        if is_orthographic {
            user.run(Command::SwitchLens);
        }
        user.click(LEFT, NONE);
        user.time -= 0.8;
        user.click(LEFT, NONE);
        let (point, height) = (user.state.hover.hit.unwrap().point, user.state.camera.height());
        let (pixel, other) = (user.pixel(point), user.pixel(RIGHT));
        user.state.apply(Input::Wheel(3.0));
        assert!((user.state.camera.height() / height - 0.729).abs() < 1e-9);
        user.stroke(Button::Right, &[pixel, pixel + 80.0], NONE);
        assert!(user.pixel(point).distance(pixel) < 1e-6 && user.pixel(RIGHT).distance(other) > 20.0);
    }
}

#[test]
fn the_middle_button_pans_with_the_cursor_and_f_frames_the_selection() {
    let mut user = User::new();
    let start = user.pixel(DVec3::Y);
    user.stroke(Button::Middle, &[start, start + DVec2::new(40.0, -25.0)], NONE);
    assert!(user.pixel(DVec3::Y).distance(start) - 47.17 < 1.0 && user.pixel(DVec3::Y).x > start.x + 39.0);
    user.click(RIGHT, NONE);
    user.run(Command::Frame);
    assert!(
        user.state.camera.target.abs_diff_eq(DVec3::new(3.0, 1.0, 0.0), 1e-9) && user.state.camera.distance() < 6.0
    );
}

#[test]
fn a_drag_that_starts_on_the_selection_orbits() {
    for tool in [Tool::Pointer, Tool::Move] {
        let mut user = User::new();
        user.click(LEFT, NONE);
        user.run(Command::Tool(tool));
        let eye = user.state.camera.eye;
        let start = user.pixel(LEFT + DVec3::new(-0.9, 0.9, 0.0));
        user.stroke(Button::Left, &[start, start + DVec2::X * 100.0], NONE);
        assert_eq!((user.position(1), user.selected()), (LEFT_CENTRE, "left".into()));
        assert!(user.state.camera.eye.distance(eye) > 5.0);
    }
}

#[test]
fn an_arrow_moves_along_its_axis_and_a_square_in_its_plane() {
    let cases = [
        (DVec3::X * 0.9, DVec3::X * 2.0),
        (DVec3::Y * 0.9, DVec3::Y * -0.5),
        (DVec3::new(0.3, 0.3, 0.0), DVec3::new(1.5, 1.0, 0.0)),
        (DVec3::new(0.3, 0.0, 0.3), DVec3::new(-1.0, 0.0, 2.0)),
    ];
    for (handle, shift) in cases {
        let mut user = User::with_left_in_hand();
        let grip = user.on_handles(handle);
        user.stroke(Button::Left, &[user.pixel(grip), user.pixel(grip + shift)], NONE);
        let moved = user.position(1) - LEFT_CENTRE;
        assert!(moved.abs_diff_eq(shift, 0.06), "{moved} is not {shift}");
        assert_eq!(moved.cmpeq(DVec3::ZERO), shift.cmpeq(DVec3::ZERO), "{moved} has left its axis or plane");
    }
}

#[test]
fn an_arc_turns_about_the_centre_and_ctrl_rounds_the_angle() {
    let mut user = User::with_left_in_hand();
    let on_arc = |degrees: f64| (DVec2::from_angle(degrees.to_radians()) * 0.76).extend(0.0);
    let path = [45.0, 138.0].map(|degrees| user.pixel(user.on_handles(on_arc(degrees))));
    user.stroke(Button::Left, &path, CTRL);
    let place = user.state.world.object(1).world_from_object();
    assert!(place.matrix3.x_axis.normalize().abs_diff_eq(DVec3::Y, 1e-12), "{place}");
    assert!(place.translation.abs_diff_eq(LEFT_CENTRE, 1e-12));
}

#[test]
fn a_move_is_one_step_of_the_history_and_esc_cancels_it() {
    let mut user = User::with_left_in_hand();
    let grip = user.on_handles(DVec3::X * 0.9);
    let path = [0.0, 0.7, 2.1].map(|x| user.pixel(grip + DVec3::X * x));
    user.stroke(Button::Left, &path, CTRL);
    assert_eq!(user.position(1), DVec3::new(-1.0, 1.0, 0.0));
    user.run(Command::Undo);
    assert_eq!((user.position(1), user.state.history.has_unsaved_moves()), (LEFT_CENTRE, false));

    user.press(Button::Left, path[0]);
    user.go(path[2]);
    user.run(Command::Escape);
    assert_eq!((user.position(1), user.state.selection_centre), (LEFT_CENTRE, Some(LEFT_CENTRE)));
    user.run(Command::Redo);
    assert_eq!(user.position(1), DVec3::new(-1.0, 1.0, 0.0));
}

#[test]
fn several_objects_turn_about_their_common_centre() {
    let mut user = User::with_left_in_hand();
    user.click(RIGHT, SHIFT);
    user.run(Command::Move(Motion::Turn { axis: 1, degrees: 90.0 }));
    assert!(user.position(1).abs_diff_eq(DVec3::new(0.0, 1.0, 3.0), 1e-6), "{}", user.position(1));
    assert!(user.position(2).abs_diff_eq(DVec3::new(0.0, 1.0, -3.0), 1e-6));
}

#[test]
fn the_front_view_has_no_handle_that_could_not_be_aimed_at() {
    let mut user = User::with_left_in_hand();
    user.run(Command::SwitchLens);
    user.run(Command::LookFrom(DVec3::Z));
    let usable = Vec::from_iter(user.state.handles.as_ref().unwrap().usable());
    assert_eq!(usable, [Handle::Square(2), Handle::Arc(2), Handle::Arrow(0), Handle::Arrow(1)]);
}

#[test]
fn a_section_cuts_the_hover() {
    let mut user = User::new();
    user.go(user.pixel(RIGHT));
    user.run(Command::Caps(false));
    user.run(Command::Section(Some([0.0, 0.0, -1.0, 0.0])));
    assert!((user.state.hover.hit.unwrap().point.z + 1.0).abs() < 1e-9);
}

#[test]
fn culling_holds_for_the_hover_the_snap_and_a_box() {
    let mut user = User::new();
    // The section opens the cubes, whose insides then show.
    user.run(Command::Caps(false));
    user.run(Command::Section(Some([0.0, 0.0, -1.0, 0.0])));
    let inside = DVec3::new(3.0, 1.2, -1.0);
    for (cull, expected) in [(Cull::None, Some(2)), (Cull::Back, None), (Cull::SingleSided, Some(2))] {
        user.run(Command::Cull(cull));
        user.run(Command::Tool(Tool::Measure));
        let pixel = user.pixel(inside);
        user.go(pixel);
        let hover = &user.state.hover;
        assert_eq!(user.state.hovered(), expected);
        assert_eq!(hover.through.iter().any(|hit| hit.object().index() == 2), expected.is_some());
        assert_eq!(hover.target.unwrap().object == 2, expected.is_some());
        user.run(Command::Tool(Tool::Box));
        user.stroke(Button::Left, &[pixel - 5.0, pixel + 5.0], NONE);
        assert_eq!(user.state.selection.indices().first().copied(), expected);
    }
}

#[test]
fn nothing_is_picked_twice_and_a_drag_searches_for_nothing() {
    let mut user = User::new();
    user.run(Command::Tool(Tool::Measure));
    user.run(Command::SwitchTolerance);
    let start = user.pixel(LEFT);
    user.go(start);
    let picks = user.state.aim.version();
    user.press(Button::Middle, start);
    assert!(user.state.aim.version() == picks && user.state.hover.target.is_some());

    user.state.apply(Input::Pass(start + 10.0));
    user.go(start + 20.0);
    let aim = user.state.aim.get().unwrap().as_ref().unwrap();
    assert!(user.state.aim.version() == picks + 1 && aim.tolerance.is_none() && aim.measuring.is_none());
}

#[test]
fn the_first_view_and_framing_all_leave_out_a_far_marker() {
    let site = DVec3::new(5e5, 0.0, 5e6);
    let mut user = User::new();
    user.state.open(World::of(json!([
        {"shape": "box", "size": 0.1},
        {"shape": "box", "size": 40, "position": site.to_array()},
    ])));
    assert!(user.state.camera.eye.distance(site) < 200.0);
    user.state.camera.eye = DVec3::ONE;
    user.run(Command::Frame);
    assert!(user.state.camera.eye.distance(site) < 200.0);
}

#[test]
fn framing_a_selected_mesh_leaves_out_its_far_marker() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("survey.obj");
    let marker = "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nf 1 2 3\n";
    let survey = "v 500000 0 5000000\nv 500040 0 5000000\nv 500000 40 5000000\nf 4 5 6\n";
    std::fs::write(&path, [marker, survey].concat()).unwrap();
    let mut user = User::new();
    user.state.open(World::open(&[path], &Default::default()).unwrap());
    user.state.camera.eye = DVec3::ONE;
    user.run(Command::Select(vec![0]));
    user.run(Command::Frame);
    assert!(user.selected() == "survey" && user.state.camera.eye.distance(DVec3::new(5e5, 0.0, 5e6)) < 200.0);
}

#[test]
fn a_saved_floor_stays_where_it_was_and_never_hides_the_model() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("fin.obj");
    std::fs::write(&model, "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n").unwrap();
    let open = |path| World::open(&[path], &Default::default()).unwrap();
    let from_below = Camera { eye: DVec3::new(0.2, -5.0, 0.3), ..World::demo().camera.unwrap() };
    let mut state = State::new(open(model), from_below);
    state.world.place(0, glam::DAffine3::from_translation(DVec3::Y)).unwrap();
    let first_hit = |state: &State, from: DVec3, along: DVec3| {
        let hit = state.world.scene.cast(&crate::Ray::new(from.to_array(), along.to_array()).unwrap());
        hit.map(|hit| state.world.name(hit.object()).to_owned())
    };

    // The second round saves a floor that came from a file, after it was turned.
    for _ in 0..2 {
        let floor = state.world.object(1).world_from_object();
        let saved = open(state.world.save(&state.camera).unwrap());
        state.open(saved);
        assert_eq!((state.world.items.len(), state.world.object(1).world_from_object()), (2, floor));
        assert_eq!(state.world.warnings, [""; 0]);
        let up = state.camera.up;
        let on_the_fin = DVec3::new(0.2, 1.3, 0.3);
        for (side, beside_the_fin) in [(-up, None), (up, Some("floor"))] {
            state.camera.eye = on_the_fin + 5.0 * side;
            state.refresh();
            assert_eq!(first_hit(&state, state.camera.eye, -side).as_deref(), Some("fin"));
            assert_eq!(first_hit(&state, state.camera.eye + 9.0 * DVec3::X, -side).as_deref(), beside_the_fin);
        }
        state.apply(Input::Command(Command::SwitchUp));
    }
}

#[test]
fn the_first_view_holds_the_whole_model_at_any_aspect_until_the_user_steers() {
    let mut user = User::new();
    user.state.open(World::of(json!([{"shape": "box", "size": [20, 2, 2]}])));
    for size in [[300, 900], [1600, 200], [0, 0], [500, 500]] {
        user.state.apply(Input::Resize { size, scale: 1.0 });
        let Some(view) = &user.state.view else { continue };
        let corners = Bounds::around(DVec3::ZERO, DVec3::new(10.0, 1.0, 1.0)).corners();
        let reach = corners.map(|corner| (2.0 * user.pixel(corner) / view.extent() - 1.0).abs().max_element());
        assert!((0.7..1.0).contains(&reach.into_iter().fold(0.0, f64::max)), "{reach:?} at {size:?}");
    }
    user.state.apply(Input::Pan(DVec2::ONE));
    let steered = user.state.camera;
    user.state.apply(Input::Resize { size: [300, 900], scale: 1.0 });
    assert_eq!(user.state.camera, steered);
}
