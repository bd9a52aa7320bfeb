//! The timeline, and what a pose does to picks, moves and saving.

use std::path::PathBuf;

use glam::DVec3;

use super::*;
use crate::{
    load::{Progress, tests::animation::bending},
    pick::Ray,
    world::Pose,
};

/// The bending square, which lies flat at z = 0 at the time 1, and a plain one that slides from x = 4 to 12.
fn model_in(folder: &Path) -> PathBuf {
    let mut file = bending();
    let plain = serde_json::json!({"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]});
    file.json["meshes"].as_array_mut().unwrap().push(plain);
    file.json["nodes"]
        .as_array_mut()
        .unwrap()
        .push(serde_json::json!({"name": "slider", "mesh": 1, "translation": [2, 0, 0]}));
    file.animate("bend", 3, "translation", "LINEAR", &[4.0, 0.0, 0.0, 12.0, 0.0, 0.0]);
    fs::write(folder.join("toy.glb"), file.glb()).unwrap();
    folder.join("toy.glb")
}

fn world_of(path: PathBuf) -> World {
    World::open(&[path], &Progress::default()).unwrap()
}

fn place_of_slider(world: &World) -> DVec3 {
    world.object(1).world_from_object().translation
}

fn pause_at(window: &mut Offscreen, seconds: f64) {
    window.app.clock = crate::app::clock::Clock::new(Some(seconds));
    window.send([]);
}

#[test]
fn the_hover_and_the_picture_follow_the_pose() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::headless().unwrap(), world_of(model_in(folder.path())), None);
    window.app.state.camera.target = DVec3::new(6.0, 1.0, 0.0);
    window.app.state.camera.eye = DVec3::new(6.0, 2.0, 25.0);
    window.click("Play");
    pause_at(&mut window, 1.0);
    let [x, y, _] = window.app.state.view.as_ref().unwrap().project([8.5, 0.5, 0.0]).unwrap();
    let pixel = DVec2::new(x, y).floor() + 0.5;
    window.send([window.moved(pixel)]);
    assert_eq!(window.app.state.hovered(), None);
    pause_at(&mut window, 2.0);
    assert_eq!(window.app.state.hovered(), Some(1));

    // The bent square's far edge has come to z = 1.5, so a ray near its first edge meets it just under z = 2.
    let hit = window.app.state.world.query().nearest(&Ray::new([0.5, 0.25, 9.0], [0.0, 0.0, -1.0]).unwrap()).unwrap();
    assert!((hit.t() - 7.05).abs() < 1e-6, "{hit:?}");
    window.click("Heat map");
    window.find("Passed");
}

#[test]
fn a_pose_is_neither_saved_nor_moved_and_a_moved_part_keeps_its_motion() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::validator(), world_of(model_in(folder.path())), None);
    window.click("Play");
    pause_at(&mut window, 2.0);
    assert_eq!(place_of_slider(&window.app.state.world), DVec3::X * 8.0);
    window.send(tap(Key::G, Modifiers::NONE));
    assert_eq!(place_of_slider(&window.app.state.world), DVec3::X * 2.0);

    let world = &mut window.app.state.world;
    world.place(1, glam::DAffine3::from_translation(DVec3::new(2.0, 5.0, 0.0))).unwrap();
    world.set_pose(Some(Pose { clip: 0, seconds: 3.0 })).unwrap();
    assert_eq!(place_of_slider(world), DVec3::new(12.0, 5.0, 0.0));
    let saved = world.save(&window.app.state.camera).unwrap();
    assert_eq!(place_of_slider(&world_of(saved)), DVec3::new(2.0, 5.0, 0.0));
}
