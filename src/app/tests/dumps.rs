//! Another renderer's depth in the window.

use super::*;
use crate::load::npy;

#[test]
fn a_dropped_dump_is_diagnosed_corrected_wiped_and_read_again_when_it_is_saved() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), demo());
    let state = &window.app.state;
    let view = state.camera.view_of([96, 96], &state.world.scene).unwrap();
    let distances = state.world.scene.pick_image(&view).distances().to_vec();
    let path = folder.path().join("frame.npy");
    let save = |factor: f64| {
        fs::write(&path, npy::write(&Vec::from_iter(distances.iter().map(|t| t * factor)), [96, 96])).unwrap()
    };
    save(100.0);
    window.app.act(Action::Open(vec![path.clone()]));
    window.find("100 times the scene's");
    assert!(window.app.compare.verdict(&window.app.state).unwrap().faults.is_some());

    window.click("Wipe between");
    window.send([window.moved(DVec2::new(320.0, 200.0))]);
    window.find("Pixel 48, 30");
    let ours = distances[30 * 96 + 48];
    for shown in [format!("{ours:.3}"), format!("{:.1}", 100.0 * ours)] {
        window.find(&shown[..shown.len() - 1]);
    }
    let before = window.find("Our depth").x;
    window.drag(Pos2::new(256.0, 106.0), Pos2::new(156.0, 106.0));
    assert!((window.find("Our depth").x - before + 100.0).abs() < 1.0 && window.app.state.pinned.is_some());

    window.click("Apply the diagnosis");
    window.find("Passed once corrected");
    assert!(window.app.compare.verdict(&window.app.state).unwrap().faults.is_none());
    window.click("Back to the files");
    window.find("100 times the scene's");

    save(1.0);
    window.find("Passed");
    fs::write(&path, "half a file").unwrap();
    window.find("frame.npy: it is not");
    window.find("Passed");
}
