//! What users stored with the first release opens whole. The files in `tests/release` are as it wrote them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use image::RgbImage;
use serde_json::json;

use crate::{Desk, ROOT, floats};

const VIEW: &str = "scene.json --size 160x120 --shaders look";

fn stored(name: &str) -> PathBuf {
    Path::new(ROOT).join("tests/release").join(name)
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let paths = stored(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).collect()
}

/// The stored scenes, and a folder `look` with these shader files.
fn desk(shaders: &[PathBuf]) -> Desk {
    let desk = Desk::new();
    fs::create_dir(desk.path("look")).unwrap();
    for (folder, files) in [("", &files_in("")[..]), ("look", shaders)] {
        for file in files {
            fs::copy(file, desk.path(folder).join(file.file_name().unwrap())).unwrap();
        }
    }
    desk
}

/// Checks that the shaders verify with no warning, and returns their picture.
#[track_caller]
fn verify_and_render(shaders: &[PathBuf]) -> RgbImage {
    let desk = desk(shaders);
    for command in ["verify", "render -o new.png --hover 42,80 --select crate"] {
        let ran = desk.run(&format!("{command} {VIEW}"));
        assert!(ran.status == 0 && !ran.err.contains("look"), "{command} with {shaders:?}: {ran:?}");
    }
    image::open(desk.path("new.png")).unwrap().into_rgb8()
}

fn stored_picture() -> RgbImage {
    image::open(stored("scene.png")).unwrap().into_rgb8()
}

#[test]
fn the_shader_folder_draws_what_it_drew() {
    let picture = verify_and_render(&files_in("shaders"));
    let is_alike = |new: [u8; 3], old: [u8; 3]| (0..3).all(|channel| new[channel].abs_diff(old[channel]) <= 4);
    let unlike = picture.pixels().zip(stored_picture().pixels()).filter(|(new, old)| !is_alike(new.0, old.0)).count();
    // Another driver may differ along the edges of objects and shadows.
    assert!(unlike < 160 * 120 / 50, "{unlike} pixels have changed");
}

#[test]
fn each_shader_file_works_alone_among_the_built_in_ones() {
    // The `hover_color` of the stored `params.json` is pure green, and a pixel counts if that covers half of it.
    let is_outline = |[red, green, blue]: [u8; 3]| green.saturating_sub(red.max(blue)) > 110;
    let outline_area = |picture: RgbImage| picture.pixels().filter(|pixel| is_outline(pixel.0)).count();
    let expected = outline_area(stored_picture());
    let files = files_in("shaders");
    assert!(files.len() == 16 && expected > 300);
    for file in files {
        let found = outline_area(verify_and_render(&[file.clone(), stored("shaders/params.json")]));
        assert!(found.abs_diff(expected) < expected / 20, "{file:?}: {found} pixels of outline, not {expected}");
    }
}

#[test]
fn the_scene_files_open_to_the_same_objects_and_depths() {
    let desk = desk(&[]);
    let parts = ["top", "foot", "pane", "spare"];
    let mut in_scene = ["ground", "ball", "egg", "crate"].map(String::from).to_vec();
    in_scene.extend(parts.map(|part| format!("tisch größe 2/{part}")));
    for (name, names, warnings) in [
        ("scene", json!(in_scene), json!(["scene.json: unknown key \"note\""])),
        ("table.scene", json!([&parts[..], &["floor"]].concat()), json!([])),
    ] {
        let info = desk.json(&format!("info {name}.json"));
        assert_eq!([&info["names"], &info["warnings"]], [&names, &warnings]);
        assert_eq!(desk.json(&format!("verify {name}.json --size 160x120"))["passed"], true);
        assert_eq!(desk.run(&format!("render {name}.json --size 64x48 -o new.png --depth-out new.npy")).status, 0);
        let [new, old] = ["new", name].map(|name| floats(&desk.path(&format!("{name}.npy"))));
        let is_alike = |new: f32, old: f32| new == old || (new / old - 1.0).abs() < 1e-3;
        let unlike = new.iter().zip(&old).filter(|(new, old)| !is_alike(**new, **old)).count();
        // Another driver may give a pixel or two on an edge to the other side.
        assert!(new.len() == old.len() && unlike <= 3, "{name}: {unlike} depths have changed");
    }
}
