//! Getting at a part: the list under the cursor, isolating, the X-ray, the exploded view and the section tool.

use super::*;

const BALL: DVec3 = DVec3::new(-3.75, 0.25, -1.75);

impl User {
    fn hover(&mut self, point: DVec3) -> Option<usize> {
        self.go(self.pixel(point) + 1.0);
        self.go(self.pixel(point));
        self.state.hovered()
    }

    /// The world after it has been saved and opened again.
    pub(super) fn reopened(&self) -> World {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved.json");
        self.state.world.save_as(&path, &self.state.camera).unwrap();
        World::open(&[path], &Default::default()).unwrap()
    }
}

#[test]
fn a_right_click_lists_what_lies_under_the_cursor_nearest_first() {
    let mut user = User::new();
    user.stroke(Button::Right, &[user.pixel(LEFT)], NONE);
    assert_eq!(user.state.listing.as_ref().unwrap().objects, [1, 3]);
    user.run(Command::Select(vec![3]));
    assert_eq!(user.selected(), "behind");
    user.stroke(Button::Right, &[user.pixel(FLOOR)], NONE);
    assert!(user.state.listing.as_ref().unwrap().objects.is_empty());
    user.run(Command::Escape);
    assert!(user.state.listing.is_none() && user.selected() == "behind");
}

#[test]
fn isolating_is_one_step_that_can_be_undone() {
    let mut user = User::new();
    user.run(Command::SetHidden(vec![3], true));
    user.run(Command::Select(vec![3]));
    user.run(Command::Isolate);
    assert_eq!([user.hover(LEFT), user.hover(RIGHT)], [Some(3), None]);
    user.run(Command::Undo);
    assert!(user.hover(RIGHT) == Some(2) && user.state.world.is_hidden(3));
}

#[test]
fn a_ghost_takes_no_pick_and_is_not_saved_as_hidden() {
    let mut user = User::new();
    user.run(Command::Select(vec![3]));
    user.run(Command::SwitchXray);
    assert_eq!(Vec::from_iter(user.state.world.ghosts()), [1, 2]);
    assert_eq!([user.hover(LEFT), user.hover(RIGHT)], [Some(3), None]);
    assert!((0..4).all(|index| !user.reopened().is_hidden(index)));
    user.run(Command::Select(vec![2]));
    assert_eq!([user.hover(LEFT), user.hover(RIGHT)], [None, Some(2)]);
    user.run(Command::SetHidden(vec![1], true));
    user.run(Command::SwitchXray);
    assert_eq!(user.hover(LEFT), Some(3), "what was hidden as a ghost stays hidden");
}

#[test]
fn an_exploded_view_is_picked_as_shown_and_leaves_no_trace() {
    let mut user = User::new();
    user.run(Command::Explode(0.5));
    // The scene's middle is at x = 0, y = 1.
    assert!(user.position(2).truncate().abs_diff_eq(DVec2::new(4.5, 1.0), 1e-9));
    assert_eq!([user.hover(RIGHT - DVec3::X * 0.5), user.hover(RIGHT + DVec3::X * 1.5)], [None, Some(2)]);
    assert_eq!(user.reopened().object(3).world_from_object().translation, BALL);
    user.run(Command::Explode(0.0));
    assert!(user.position(3) == BALL && user.position(0) == DVec3::ZERO && !user.state.title().contains('*'));
}

#[test]
fn the_section_tool_lays_the_plane_on_a_face_and_its_arrow_drags_it() {
    let mut user = User::new();
    user.run(Command::Tool(Tool::Section));
    user.click(DVec3::new(-3.0, 2.0, -0.5), NONE);
    let plane = user.state.world.scene.section.unwrap();
    assert!(plane.abs_diff_eq([0.0, -1.0, 0.0, 2.0].into(), 1e-12) && user.state.world.has_caps());

    let [foot, tip] = user.state.plane_handle.as_ref().unwrap().arrow;
    user.stroke(Button::Left, &[foot, foot + (foot - tip) / 2.0], NONE);
    let height = user.state.world.scene.section.unwrap().w;
    assert!(0.5 < height && height < 1.9, "{height}");
    let on_cap = DVec3::new(3.0, height, 0.0);
    assert_eq!(user.hover(on_cap), Some(2));
    let hit = user.state.hover.hit.unwrap();
    assert!((hit.point.y - height).abs() < 1e-9 && hit.normal == DVec3::Y, "{hit:?}");
    assert!(user.reopened().has_caps());
    user.run(Command::Undo);
    assert!(user.state.world.scene.section.is_none(), "all changes of the plane in a row are one step");
}
