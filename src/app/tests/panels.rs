//! What the panels show, how they are laid out, and what is remembered of that.

use glam::DVec3;
use serde_json::json;

use super::*;
use crate::app::{
    Memory,
    ui::{Layout, Tab},
};

impl Offscreen {
    fn viewport_width(&self) -> u32 {
        self.app.state.view.as_ref().unwrap().size()[0]
    }

    /// Takes the side panel by its edge, and makes it this wide.
    fn resize_side(&mut self, width: f32) {
        let edge = Pos2::new(self.viewport_width() as f32 + 3.5, 300.0);
        self.drag(edge, Pos2::new(self.size[0] as f32 - width + 3.5, 300.0));
    }

    fn remember_in(&mut self, folder: &Path) {
        self.app.memory = Memory::in_folder(folder.into());
        self.app.panels.layout = self.app.memory.layout;
        self.send([]);
    }

    /// Each text of the side panel, with the room that it takes.
    fn side_texts(&mut self) -> Vec<(String, egui::Rect)> {
        let side = egui::Rect::from_x_y_ranges(self.viewport_width() as f32..=f32::INFINITY, 32.0..=672.0);
        self.texts().into_iter().filter(|(_, rect)| side.contains(rect.min)).collect()
    }
}

#[test]
fn the_side_panel_resizes_and_collapses() {
    let mut window = demo();
    for (width, viewport) in [(500.0, 460), (900.0, 200), (200.0, 680), (20.0, 960)] {
        window.resize_side(width);
        assert_eq!(window.viewport_width(), viewport);
    }
    window.send([window.moved(BALL + DVec2::X * 160.0)]);
    window.find("blue ball   t ");
    window.send(tap(Key::N, Modifiers::NONE));
    assert_eq!(window.viewport_width(), 640);
    window.click("Panel");
    assert_eq!(window.viewport_width(), 960);
}

#[test]
fn survey_coordinates_and_long_names_fit_the_narrowest_panel() {
    let name = format!("Site/{}Flange_0042", "Assembly_with_a_long_name/".repeat(9));
    let world = World::of(json!([{"shape": "box", "name": name, "size": 40, "position": [-500_000, 0, 4_500_000]}]));
    let mut window = demo();
    window.app.state.open(world);
    window.resize_side(200.0);
    for tab in ["Ray", "Parts", "View", "Shaders", "Stats"] {
        window.click(tab);
        window.send([window.moved(DVec2::new(340.0, 320.0))]);
        let texts = window.side_texts();
        for (number, (text, rect)) in texts.iter().enumerate() {
            assert!(rect.right() <= 960.0, "{text:?} is cut off in {tab}");
            let overlap = texts[..number].iter().find(|(_, other)| other.intersects(*rect));
            assert!(tab == "Ray" || overlap.is_none(), "{text:?} lies on {overlap:?} in {tab}");
        }
        let point = window.app.state.hover.hit.unwrap().point;
        assert!(texts.iter().any(|(text, _)| *text == format!("{:.3}", point.z)), "{texts:?}");
        assert!(texts[0].0.starts_with("Site/") && texts[0].0.ends_with("Flange_0042"), "{texts:?}");
    }
}

#[test]
fn the_view_from_above_is_filled_by_the_scene_from_near_and_far() {
    for notches in [0.0, -20.0] {
        let mut window = demo();
        window.send([window.moved(BALL)]);
        window.app.state.apply(crate::app::Input::Wheel(notches));
        window.find("hit");
        let above = &window.app.panels.from_above.as_ref().unwrap().view;
        // The middles of the red cube and of the sand beam, which are 6 apart.
        let [cube, beam] =
            [[-2.9, 0.75, 1.2], [2.6, 0.4, -1.2]].map(|point| DVec3::from(above.project(point).unwrap()));
        assert!(above.size()[1] > 300 && cube.distance(beam) > 70.0, "{cube} {beam} in {:?}", above.size());
    }
}

#[test]
fn a_click_on_the_triad_looks_along_an_axis_and_a_second_looks_back() {
    for is_z_up in [false, true] {
        let mut window = demo();
        if is_z_up {
            window.send(tap(Key::U, Modifiers::NONE));
        }
        for (letter, side) in [("X", DVec3::X), ("X", DVec3::NEG_X), ("Z", DVec3::Z), ("Y", DVec3::Y)] {
            window.click(letter);
            let back = window.app.state.camera.axes().z_axis;
            assert!(back.abs_diff_eq(side, 1e-9), "{letter} looks from {back}");
        }
    }
}

#[test]
fn the_keys_are_on_a_sheet_and_macos_reads_cmd() {
    let mut window = demo();
    window.app.ctx.set_os(egui::os::OperatingSystem::Mac);
    window.click_the_ball();
    for closing_key in [Key::Escape, Key::Questionmark] {
        window.send(tap(Key::Questionmark, Modifiers::SHIFT));
        window.find("Cmd+Z, Cmd+Y");
        assert!(window.labels().iter().all(|(label, _)| !label.contains("Ctrl")));
        window.send(tap(closing_key, Modifiers::NONE));
        assert!(window.labels().iter().all(|(label, _)| label != "Mouse and keys"));
    }
    assert_eq!(window.app.state.title(), "raypick: blue ball");
}

#[test]
fn the_title_has_the_file_and_a_star_until_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::validator(), demo_in(folder.path()), None);
    assert_eq!(window.app.state.title(), "raypick - demo.json");
    window.move_the_ball();
    assert_eq!(window.app.state.title(), "raypick: blue ball - demo.json *");
    window.click("File");
    window.click("Save the scene");
    assert_eq!(window.app.state.title(), "raypick: blue ball - demo.json");
}

#[test]
fn the_layout_and_the_recent_files_outlive_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let state_folder = folder.path().join("state");
    let mut first = Offscreen::on(Gpu::validator(), demo_in(folder.path()), None);
    first.remember_in(&state_folder);
    first.resize_side(400.0);
    first.click("Parts");
    drop(first);
    let recent: serde_json::Value =
        serde_json::from_slice(&fs::read(state_folder.join("recent.json")).unwrap()).unwrap();
    assert_eq!(recent, json!([[folder.path().join("demo.json")]]));

    let mut second = demo();
    second.remember_in(&state_folder);
    assert_eq!((second.viewport_width(), second.app.panels.layout.tab), (560, Tab::Parts));
    second.click("File");
    second.click("demo.json");
    while second.app.loading.is_running() {
        second.send([]);
    }
    assert_eq!(second.app.state.title(), "raypick - demo.json");
}

#[test]
fn a_damaged_memory_is_harmless() {
    let folder = tempfile::tempdir().unwrap();
    for (text, viewport) in [
        ("{\"side_wi", 640),
        ("[[], [7]]", 640),
        ("[[]]", 640),
        (r#"{"side_width": 0}"#, 680),
        (r#"{"side_width": 4000000000}"#, 200),
    ] {
        fs::write(folder.path().join("layout.json"), text).unwrap();
        fs::write(folder.path().join("recent.json"), text).unwrap();
        let mut window = demo();
        window.remember_in(folder.path());
        window.click("File");
        assert_eq!(window.viewport_width(), viewport, "{text}");
    }
}

#[test]
fn a_size_that_is_asked_for_wins_over_a_remembered_one_which_fits_the_screen() {
    let screen = Some([2560, 1440]);
    assert_eq!(Layout::default().window_size(None, 1.0, screen), [1600, 776]);
    assert_eq!(Layout::default().window_size(None, 2.0, screen), [2304, 1296]);
    let remembered = Layout { window: Some([1000, 900]), side_width: 400, ..Layout::default() };
    assert_eq!(remembered.window_size(None, 2.0, screen), [2000, 1440]);
    assert_eq!(remembered.window_size(Some([500, 300]), 2.0, screen), [1300, 412]);
}

#[test]
fn the_view_tab_has_a_slider_for_an_effect_that_the_shaders_have() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("params.wgsl"), with_creases(&fs::read_to_string("shaders/params.wgsl").unwrap()))
        .unwrap();
    let mut window = Offscreen::on(Gpu::validator(), World::demo(), Some(folder.path()));
    window.click("View");
    let row = window.find("Crease edges").y;
    window.drag(Pos2::new(700.0, row), Pos2::new(900.0, row));
    let renderer = &window.app.renderer;
    let creases = renderer.look.shaders.params().iter().find(|param| param.name == "creases").unwrap();
    assert_eq!(renderer.look.settings.get(creases), [1.0]);
}

fn with_creases(params: &str) -> String {
    let field = if params.contains("creases:") { "" } else { "creases: f32, // default 0, range 0..1" };
    params.replace("Params {", &format!("Params {{\n{field}"))
}

#[test]
fn the_sheet_of_keys_and_the_toolbar_are_whole_in_any_window() {
    for size in [[820, 500], [700, 900], [1600, 776]] {
        let mut window = demo();
        window.size = size;
        window.send([key(Key::B, Modifiers::NONE), key(Key::F1, Modifiers::NONE)]);
        window.find("Close (Esc)");
        let input = window.input(Vec::new());
        let mut toolbar: Vec<egui::Rect> = Vec::new();
        for clipped in window.app.frame(input, None).shapes {
            let egui::Shape::Text(text) = clipped.shape else { continue };
            let rect = text.visual_bounding_rect();
            // Only --size makes a window that is too narrow for the toolbar.
            if rect.bottom() < 32.0 && size[0] < 820 {
                continue;
            }
            assert!(
                rect.right() <= clipped.clip_rect.right().min(size[0] as f32),
                "{:?} at {size:?}",
                text.galley.text()
            );
            if rect.bottom() < 32.0 {
                assert!(!toolbar.iter().any(|other| other.intersects(rect)), "{:?} at {size:?}", text.galley.text());
                toolbar.push(rect);
            }
        }
    }
}

#[test]
fn every_letter_of_the_panels_has_a_glyph() {
    let window = demo();
    let files = fs::read_dir("src/app/ui").unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let letters = String::from_iter(files.collect::<String>().chars().filter(|letter| !letter.is_ascii()));
    let lacks = |letter: &char| !window.app.ctx.fonts_mut(|fonts| fonts.has_glyph(&egui::FontId::default(), *letter));
    assert!(letters.contains('×'));
    assert_eq!(String::from_iter(letters.chars().filter(lacks)), "");
}

#[test]
fn a_drag_ends_when_the_sheet_opens() {
    let mut window = demo();
    window.send([window.moved(BALL), window.left_button(BALL, true), window.moved(BALL + 20.0)]);
    window.send(tap(Key::F1, Modifiers::NONE));
    window.send([window.left_button(BALL + 20.0, false), key(Key::Escape, Modifiers::NONE)]);
    let eye = window.app.state.camera.eye;
    window.send([window.moved(BALL + 60.0)]);
    assert!(!window.app.state.is_dragging() && window.app.state.camera.eye == eye);
}

#[test]
fn a_typed_move_is_applied_by_saving_or_by_a_click_and_can_be_undone_from_the_next_field() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Offscreen::on(Gpu::validator(), demo_in(folder.path()), None);
    let x_of = |world: &World| world.object(1).world_from_object().translation.x;
    let start = x_of(&window.app.state.world);
    window.click_the_ball();
    window.send(tap(Key::G, Modifiers::NONE));
    let type_a_shift = |window: &mut Offscreen| {
        let field = Pos2::new(window.find("Shift by").x + 66.0, window.find("Shift by").y);
        window.drag(field, field);
        window.send([Event::Text("2".into())]);
    };
    type_a_shift(&mut window);
    window.send(tap(Key::S, Modifiers::COMMAND));
    let saved = World::open(&[folder.path().join("demo.json")], &Progress::default()).unwrap();
    assert_eq!(x_of(&saved), start + 2.0);

    window.send([Event::Text("1".into())]);
    window.send(tap(Key::Tab, Modifiers::NONE));
    assert_eq!(x_of(&window.app.state.world), start + 3.0);
    window.send(tap(Key::Z, Modifiers::COMMAND));
    assert_eq!(x_of(&window.app.state.world), start + 2.0);

    type_a_shift(&mut window);
    window.drag(Pos2::new(20.0, 60.0), Pos2::new(20.0, 60.0));
    assert_eq!(x_of(&window.app.state.world), start + 4.0);
}

#[test]
fn a_format_that_has_z_up_stands_upright() {
    let folder = tempfile::tempdir().unwrap();
    let facet = "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1\nendloop\nendfacet\nendsolid";
    let mut window = demo();
    for (name, text, up) in
        [("a.stl", facet, glam::DVec3::Z), ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", glam::DVec3::Y)]
    {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        window.app.state.open(World::open(&[path], &Default::default()).unwrap());
        assert_eq!(window.app.state.camera.up, up);
    }
}
