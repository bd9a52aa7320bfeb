//! Saving, closing and opening lose nothing: neither the user's work nor what is on disk.

use glam::DAffine3;

use super::*;

const BALL_INDEX: usize = 1;
const THEIRS: &str = r#"{"objects": [{"shape": "box", "name": "theirs"}]}"#;

/// A folder with the demo as `demo.json`, in which windows are started.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        demo_in(desk.0.path());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn world(&self, name: &str) -> World {
        World::open(&[self.path(name)], &Progress::default()).unwrap()
    }

    fn start(&self, name: &str) -> Offscreen {
        let mut window = Offscreen::on(Gpu::validator(), self.world(name), None);
        window.app.recovery = Recovery::in_folder(self.path("state"));
        window
    }

    fn copies(&self) -> usize {
        self.path("state").read_dir().unwrap().count()
    }
}

fn ball_in(world: &World) -> DAffine3 {
    world.object(BALL_INDEX).world_from_object()
}

impl Offscreen {
    fn ball(&self) -> DAffine3 {
        ball_in(&self.app.state.world)
    }

    fn press_ctrl_s(&mut self) {
        self.send(tap(Key::S, Modifiers::COMMAND));
    }

    /// Ends with no chance to ask anything.
    fn crash(self) {
        assert!(self.app.recovery.flush());
        let keeper = self.app.recovery.keeper().unwrap();
        drop(self);
        // The threads that wrote copies hold the lock too, until they end.
        while Arc::strong_count(&keeper) > 1 {
            std::thread::yield_now();
        }
    }
}

#[test]
fn a_scene_file_that_has_changed_on_disk_is_replaced_only_if_the_user_says_so() {
    for (answer, saved_in) in
        [("Cancel", None), ("Save a copy", Some("demo.copy.json")), ("Replace it", Some("demo.json"))]
    {
        let desk = Desk::new();
        let mut window = desk.start("demo.json");
        window.move_the_ball();
        fs::write(desk.path("demo.json"), THEIRS).unwrap();
        window.app.act(Action::Close);
        window.click("Save (");
        window.find("demo.json has changed on disk");
        assert_eq!(desk.text("demo.json"), THEIRS);
        window.click(answer);
        assert_eq!(desk.text("demo.json") == THEIRS, saved_in != Some("demo.json"));
        assert_eq!(window.app.is_closed, saved_in.is_some());
        assert!(saved_in.is_none_or(|name| ball_in(&desk.world(name)) == window.ball()));
    }
}

#[test]
fn a_file_that_was_rewritten_alike_or_saved_here_or_deleted_raises_no_question() {
    let desk = Desk::new();
    let mut window = desk.start("demo.json");
    window.move_the_ball();
    let disturbances: [&dyn Fn(); 3] =
        [&|| fs::write(desk.path("demo.json"), desk.text("demo.json")).unwrap(), &|| {}, &|| {
            fs::remove_file(desk.path("demo.json")).unwrap()
        }];
    for disturb in disturbances {
        disturb();
        window.press_ctrl_s();
        assert!(window.app.question.is_none() && ball_in(&desk.world("demo.json")) == window.ball());
    }
}

#[test]
fn a_read_only_scene_file_is_saved_as_a_copy() {
    let desk = Desk::new();
    let before = desk.text("demo.json");
    let mut permissions = fs::metadata(desk.path("demo.json")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.path("demo.json"), permissions).unwrap();
    let mut window = desk.start("demo.json");
    window.move_the_ball();
    window.press_ctrl_s();
    window.find("demo.json is read-only");
    window.send(tap(Key::Enter, Modifiers::NONE));
    assert_eq!((desk.text("demo.json"), ball_in(&desk.world("demo.copy.json"))), (before, window.ball()));
}

#[test]
fn settings_that_have_changed_on_disk_are_replaced_only_if_the_user_says_so() {
    let desk = Desk::new();
    let mut window = Offscreen::on(Gpu::validator(), World::demo(), Some(desk.0.path()));
    let theirs = r#"{"version": 1, "values": {"ambient": 1}}"#;
    fs::write(desk.path("params.json"), theirs).unwrap();
    window.click("Shaders");
    for (answer, is_kept) in [("Cancel", true), ("Replace it", false)] {
        window.click("Save to");
        window.find("params.json has changed on disk");
        window.click(answer);
        assert_eq!(desk.text("params.json") == theirs, is_kept);
    }
}

#[test]
fn unsaved_work_is_offered_until_it_is_saved_to_its_own_file() {
    let desk = Desk::new();
    fs::write(desk.path("fin.obj"), "v 9 0 0\nv 9 1 0\nv 9 0 1\nf 1 2 3\n").unwrap();
    fs::write(desk.path("other.json"), THEIRS).unwrap();
    let mut scene: serde_json::Value = serde_json::from_str(&desk.text("demo.json")).unwrap();
    scene["objects"].as_array_mut().unwrap().push(serde_json::json!({"shape": "model", "path": "fin.obj"}));
    fs::write(desk.path("demo.json"), scene.to_string()).unwrap();

    let mut window = desk.start("demo.json");
    window.move_the_ball();
    window.send(tap(Key::H, Modifiers::NONE));
    let moved = window.ball();
    assert!(window.app.recovery.flush());
    assert!(desk.start("other.json").app.recovery.offers.is_empty(), "a running window's work was offered");
    window.crash();

    desk.start("other.json").click("Later");
    for is_saved in [false, true] {
        let mut window = desk.start("other.json");
        window.find("demo.json, just now");
        window.click("Restore");
        window.find("is restored");
        window.send([]);
        assert!(window.ball() == moved && window.app.state.world.scene.is_hidden(BALL_INDEX));
        assert!(desk.copies() == 1 && ball_in(&desk.world("demo.json")) != moved);
        if is_saved {
            window.press_ctrl_s();
            assert!(!window.app.recovery.flush());
        } else {
            window.crash();
        }
    }
    assert_eq!((ball_in(&desk.world("demo.json")), desk.copies()), (moved, 0));
    assert!(desk.text("demo.json").contains(r#""path":"fin.obj""#));
}

#[test]
fn restored_work_does_not_replace_a_file_that_has_changed_meanwhile() {
    let desk = Desk::new();
    let mut window = desk.start("demo.json");
    window.move_the_ball();
    window.crash();
    fs::write(desk.path("demo.json"), THEIRS).unwrap();
    let mut window = desk.start("demo.json");
    window.click("Restore");
    window.find("is restored");
    window.press_ctrl_s();
    window.find("demo.json has changed on disk");
}

#[test]
fn work_that_is_undone_or_discarded_leaves_no_copy() {
    let desk = Desk::new();
    let moved_window = || {
        let mut window = desk.start("demo.json");
        window.move_the_ball();
        assert!(window.app.recovery.flush() && desk.copies() == 1);
        window
    };
    let mut window = moved_window();
    window.send(tap(Key::Z, Modifiers::COMMAND));
    assert!(!window.app.recovery.flush() && desk.copies() == 0);

    let mut window = moved_window();
    window.app.act(Action::Close);
    window.click("Discard");
    assert_eq!(desk.copies(), 0);

    moved_window().crash();
    desk.start("demo.json").click("Discard");
    assert_eq!(desk.copies(), 0);
}

#[test]
fn the_window_says_when_it_can_keep_no_copy() {
    let desk = Desk::new();
    fs::write(desk.path("state"), "a file where the folder should be").unwrap();
    let mut window = desk.start("demo.json");
    window.move_the_ball();
    window.find("No copy of your unsaved work could be kept");
}

#[test]
fn a_device_that_fails_on_a_new_scene_gives_back_the_one_before() {
    let desk = Desk::new();
    fs::write(desk.path("large.json"), THEIRS).unwrap();
    let mut window = desk.start("demo.json");
    window.move_the_ball();
    let moved = window.ball();
    window.app.act(Action::Open(vec![desk.path("large.json")]));
    window.find("before opening this");
    window.app.act(Action::Answer(Answer::Discard));
    window.app.renderer.gpu.device.destroy();
    let fault = window.frame(Vec::new()).err().unwrap();

    let launch = window.app.fall_back(&fault).unwrap();
    assert!(launch.recovery.flush() && launch.state.history.has_unsaved_moves());
    let mut window = Offscreen::new(Renderer::with(Gpu::validator(), &Sources::default()), launch.state, SIZE, None);
    window.find("large.json: it could not be drawn");
    assert_eq!(window.ball(), moved);

    // Once a scene has been drawn, a later fault is not its doing.
    window.app.act(Action::Open(vec![desk.path("large.json")]));
    window.click("Discard");
    assert!(window.app.state.world.items.len() == 1 && window.app.fall_back(&fault).is_none());
}
