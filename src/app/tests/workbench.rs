//! The Shaders tab, and what follows from saving a shader.

use serde_json::{Value, json};

use super::*;
use crate::app::builder::Origin;

fn saved_settings(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("params.json")).unwrap()).unwrap()
}

fn add_fields(folder: &Path, fields: &str) {
    let text = fs::read_to_string("shaders/params.wgsl").unwrap().replace("Params {", &format!("Params {{\n{fields}"));
    fs::write(folder.join("params.wgsl"), text).unwrap();
}

#[test]
fn a_new_field_gets_a_slider_whose_value_outlives_a_reload_and_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::validator(), World::demo(), Some(folder.path()));
    window.click("Shaders");
    add_fields(folder.path(), "glow: f32, // default 1, range 0..7");
    let row = window.find("glow").y;
    window.drag(Pos2::new(820.0, row), Pos2::new(955.0, row));
    add_fields(folder.path(), "haze: f32,\nglow: f32, // default 1, range 0..7");
    window.find("haze");
    for (action, expected) in [("Save to", json!({"glow": 7.0})), ("×", json!({}))] {
        window.click(action);
        window.click("Save to");
        assert_eq!(saved_settings(folder.path())["values"], expected);
    }
}

#[test]
fn a_choice_is_kept_in_a_preset_that_brings_it_back() {
    let folder = tempfile::tempdir().unwrap();
    add_fields(folder.path(), "// # Drawing\nstyle: u32, // default ink, choices plain|ink|chalk");
    let mut window = Offscreen::on(Gpu::validator(), World::demo(), Some(folder.path()));
    ["Shaders", "ink", "chalk", "Name"].into_iter().for_each(|label| window.click(label));
    window.send([Event::Text("On slate".into())]);
    window.click("Add");
    assert_eq!(saved_settings(folder.path())["presets"], json!({"On slate": {"style": "chalk"}}));
    assert_eq!(saved_settings(folder.path())["values"], json!({}));
    window.click("Reset all");
    window.find("ink");
    window.click("Presets");
    window.click("On slate");
    window.find("chalk");
    window.find("Drawing");
}

#[test]
fn one_button_exports_the_example_that_is_shown_and_watches_it() {
    let folder = tempfile::tempdir().unwrap();
    let look = folder.path().join("look");
    let mut window = demo();
    ["Shaders", "Built-in look", "Example: matcap", "raypick-shaders"]
        .into_iter()
        .for_each(|label| window.click(label));
    window.send([key(Key::A, Modifiers::COMMAND), Event::Text(look.to_str().unwrap().into())]);
    let button = window.find("Export and watch");
    window.click("Export and watch");
    assert!((window.find("Watch").y - button.y).abs() < 4.0, "it stays in its row");
    assert!(window.app.tuning.builder.origin == Origin::Folder(look.clone()));
    for file in ["lighting.wgsl", "copper.png"] {
        assert_eq!(
            fs::read(look.join(file)).unwrap(),
            fs::read(Path::new("examples/shaders/matcap").join(file)).unwrap()
        );
    }
    add_fields(&look, "glow: f32,");
    window.find("glow");
}

#[test]
fn paused_time_stands_still_and_asks_for_no_frame() {
    let mut window = Offscreen::on(Gpu::validator(), World::demo(), Some(Path::new("examples/shaders/pulse")));
    window.click("Shaders");
    window.click("Pause");
    let time = window.app.clock.time;
    window.settle().unwrap();
    (0..3).for_each(|_| drop(window.rest().unwrap()));
    let output = window.frame(Vec::new()).unwrap();
    assert!(time > 0.0 && window.app.clock.time == time);
    assert_eq!(output.viewport_output[&egui::ViewportId::ROOT].repaint_delay, Duration::MAX);
}

#[test]
fn a_pinned_look_stays_while_the_other_changes_and_inspect_shows_its_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), Some(folder.path()));
    window.click("Shaders");
    window.click("Pin");
    let picture =
        |window: &Offscreen| window.app.pinned.as_ref().unwrap().full.colors(&window.app.renderer.gpu).unwrap();
    let at_ball = BALL.y as usize * SIZE[0] as usize + BALL.x as usize;
    let red = "#include \"shadow.wgsl\"\nfn shade(s: Surface) -> vec3f { return inspect(vec3f(1.0, 0.25, 0.0)); }";
    fs::write(folder.path().join("lighting.wgsl"), red).unwrap();
    window.send([window.moved(BALL + DVec2::X * 20.0)]);
    window.find("inspect  1.0   0.25   0.0");
    let [red, _, blue, _] = picture(&window)[at_ball];
    assert!(blue > red.saturating_add(40), "the pinned ball is no longer blue: {red}, {blue}");
}

#[test]
fn an_edit_or_a_slider_that_moves_geometry_raises_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::headless().unwrap(), World::demo(), Some(folder.path()));
    let swollen = fs::read_to_string("shaders/mesh.wgsl")
        .unwrap()
        .replace("instance, in.position", "instance, in.position * (1.0 + params.ambient)");
    fs::write(folder.path().join("mesh.wgsl"), swollen).unwrap();
    window.find("pixels no longer match the picks");
    window.click("Show where");
    window.find("Failed at");
    let renderer = &mut window.app.renderer;
    renderer.look.settings.assign(renderer.look.shaders.params(), "ambient=0").unwrap();
    let start = Instant::now();
    while window.app.compare.warning.is_some() {
        assert!(start.elapsed().as_secs() < 60, "the warning stayed");
        window.send([]);
    }
}
