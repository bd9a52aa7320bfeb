use std::{fs, path::Path};

use glam::{DAffine3, DVec2, DVec3};
use serde_json::{Value, json};

use super::*;
use crate::{
    Ray,
    load::LoadError,
    pick::{Bounds, Cull},
};

const TWO_PARTS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no lid\nf 1 2 3\no lid\nf 1 2 4\n";

fn open_file(path: &Path) -> Result<World, LoadError> {
    World::open(&[path.into()], &Default::default())
}

/// A scene file beside `two.obj` and `one.obj`.
fn open(folder: &Path, scene: Value) -> Result<World, LoadError> {
    fs::write(folder.join("two.obj"), TWO_PARTS).unwrap();
    fs::write(folder.join("one.obj"), TWO_PARTS.replace("o lid", "")).unwrap();
    fs::write(folder.join("scene.json"), scene.to_string()).unwrap();
    open_file(&folder.join("scene.json"))
}

impl World {
    /// From a scene file's `objects`, with no models.
    pub fn of(objects: Value) -> Self {
        open(tempfile::tempdir().unwrap().path(), json!({"objects": objects})).unwrap()
    }
}

fn names(world: &World) -> Vec<&str> {
    world.items.iter().map(|item| item.name.as_str()).collect()
}

/// Seen from above, every demo object covers its own patch of the floor, so no two can intersect.
#[test]
fn the_demo_is_seven_objects_that_stand_apart_on_the_floor() {
    let world = World::demo();
    assert_eq!(world.items.len(), 8);
    assert!((1..8).all(|index| world.object(index).loose_bounds().min.y.abs() < 1e-12));
    let mut covered = [0; 8];
    for (x, z) in (-250..250).flat_map(|x| (-250..250).map(move |z| (f64::from(x) / 50.0, f64::from(z) / 50.0))) {
        let hits = world.scene.cast_all(&Ray::new([x, 9.0, z], [0.0, -1.0, 0.0]).unwrap());
        assert!(hits.len() <= 2, "two objects meet above {x}, {z}");
        covered[hits[0].object().index()] += 1;
    }
    assert!(covered.iter().all(|&rays| rays > 1_000), "{covered:?}");
}

#[test]
fn an_object_is_scaled_then_turned_about_x_y_and_z_then_moved() {
    let world =
        World::of(json!([{"shape": "box", "scale": [2, 3, 4], "rotation": [90, 90, 0], "position": [1, 0, 0]}]));
    // (2, 3, 4), then (2, -4, 3), then (3, -4, -2).
    assert_eq!(world.object(0).world_from_object().transform_point3(DVec3::ONE), DVec3::new(4.0, -4.0, -2.0));
}

#[test]
fn names_are_unique_and_entries_share_their_meshes() {
    let objects = json!([
        {"shape": "box"}, {"shape": "box"}, {"shape": "sphere", "name": "box#2"},
        {"shape": "model", "path": "two.obj", "name": "crate"},
        {"shape": "model", "path": "./two.obj", "name": "other", "position": [0, 5, 0]},
        {"shape": "model", "path": "one.obj", "name": "whole"},
    ]);
    let world = open(tempfile::tempdir().unwrap().path(), json!({"objects": objects})).unwrap();
    assert_eq!(
        names(&world),
        ["box", "box#3", "box#2", "crate/lid", "crate/lid#2", "other/lid", "other/lid#2", "whole"]
    );
    assert_eq!((world.models.len(), world.count(crate::Primitive::Surface)), (3, 6));
    assert_eq!((world.bounds().min, world.bounds().max), (DVec3::NEG_ONE, DVec3::new(1.0, 6.0, 1.0)));
}

#[test]
fn an_unknown_key_and_a_matrix_with_no_inverse_are_warnings() {
    let world = World::of(json!([{"shape": "box", "colour": 1}, {"shape": "sphere", "scale": [1, 0, 1]}]));
    assert_eq!(names(&world), ["box"]);
    assert!(world.warnings[0].ends_with("objects[0]: unknown key \"colour\""));
    assert!(world.warnings[1].contains("\"sphere\" is neither drawn nor picked"));
}

#[test]
fn a_bad_scene_is_refused_with_the_place_and_the_cause() {
    for (scene, cause) in [
        (json!({"version": 2, "objects": []}), "its version is 2"),
        (json!({"objects": [{"shape": "cone"}]}), "objects[0]: \"cone\" is not a shape"),
        (json!({"objects": [{"shape": "sphere", "radius": -1}]}), "radius must be greater than zero"),
        (json!({"objects": [{"shape": "box", "position": [1, 5, 2, 0]}]}), "decimal comma"),
        (
            json!({"objects": [{"shape": "box"}, {"shape": "box", "size": "2"}]}),
            "objects[1]: \"size\": it must be a list",
        ),
        (json!({"objects": [{"shape": "box", "color": "red"}]}), "\"color\": it must be a colour like"),
        (json!({"objects": [], "camera": {"fov": "60"}}), "\"camera.fov\": it must be a number"),
        (json!({"version": 2, "camera": 7}), "its version is 2"),
        (json!({"objects": [{"shape": "model", "path": "gone.glb"}]}), "gone.glb: no such file"),
        (json!({"objects": [], "camera": {"eye": [1, 1, 1], "target": [1, 1, 1]}}), "its eye at its target"),
    ] {
        let message = open(tempfile::tempdir().unwrap().path(), scene).err().unwrap().to_string();
        assert!(message.contains("scene.json: ") && message.contains(cause), "{message:?} lacks {cause:?}");
    }
}

/// Each pixel's name and distance, to nine digits.
fn picks(world: &World, camera: &Camera) -> Vec<Option<(String, i64)>> {
    let view = camera.view([160, 120], world.bounds()).unwrap();
    let hits = (0..view.pixel_count()).map(|index| world.scene.pick(&view, view.centre_of(index).to_array()));
    hits.map(|hit| hit.map(|hit| (world.name(hit.object()).into(), (hit.t() * 1e7).round() as i64))).collect()
}

#[test]
fn a_saved_scene_opens_to_the_same_picks_and_keeps_unknown_keys() {
    let folder = tempfile::tempdir().unwrap();
    let objects = json!([
        {"shape": "box", "rotation": [10, 20, 30], "note": "mine"},
        {"shape": "sphere", "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1], "hidden": true},
        {"shape": "model", "path": "two.obj", "scale": [2, -1, 2], "rotation": [0, 40, 0], "position": [0, 2, 0]},
        {"shape": "model", "path": "one.obj", "name": "a \"b\"\n", "position": [-2, 0, 0]},
    ]);
    let scene = open(folder.path(), json!({"objects": objects, "author": {"a": 1}})).unwrap();
    let mut model = open_file(&folder.path().join("two.obj")).unwrap();
    model.lay_floor(DVec3::Y);
    for mut world in [scene, model, World::generate(30)] {
        let camera = Camera::framing(world.bounds(), DVec3::Y, Lens::Fov(60.0), [160, 120]);
        let before = picks(&world, &camera);
        for index in 0..world.items.len() {
            let shift = DAffine3::from_translation(DVec3::new(0.1, 0.0, 0.2) * index as f64);
            world.place(index, shift * world.object(index).world_from_object()).unwrap();
            world.set_hidden(index, index % 4 == 3);
        }
        world.set_section(Some([-1.0, 0.0, 0.0, 0.7])).unwrap();
        let elsewhere = tempfile::tempdir_in(folder.path()).unwrap();
        let path = elsewhere.path().join("saved.json");
        world.save_as(&path, &camera).unwrap();
        let opened = open_file(&path).unwrap();
        assert_eq!((names(&opened), opened.camera), (names(&world), Some(camera)));
        assert!(picks(&opened, &camera) == picks(&world, &camera) && picks(&world, &camera) != before);
        let text = fs::read_to_string(path).unwrap();
        assert_eq!(text.contains(r#""note":"mine""#) && text.contains(r#""author": {"a":1}"#), world.stamp.is_some());
    }
}

#[test]
fn saving_never_overwrites_a_model_or_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let (model, taken) = (folder.path().join("two.json"), folder.path().join("two.scene.json"));
    fs::write(&model, TWO_PARTS).unwrap();
    fs::write(&taken, "mine").unwrap();
    let (mut world, camera) = (open_file(&model).unwrap(), World::demo().camera.unwrap());
    assert!(world.save_as(&model, &camera).is_err());
    for _ in 0..2 {
        assert_eq!(world.save(&camera).unwrap(), folder.path().join("two.scene-2.json"));
    }
    assert_eq!([model, taken].map(|path| fs::read_to_string(path).unwrap()), [TWO_PARTS, "mine"]);
}

#[test]
fn a_camera_that_looks_straight_down_keeps_x_to_the_right() {
    let camera = Camera { eye: DVec3::Y * 5.0, target: DVec3::ZERO, up: DVec3::Y, lens: Lens::Fov(90.0) };
    let [x, y, _] = camera.view([100, 100], Bounds::EMPTY).unwrap().project([1.0, 0.0, 2.0]).unwrap();
    assert!(DVec2::new(x, y).abs_diff_eq(DVec2::new(60.0, 70.0), 1e-9), "{x}, {y}");
}

#[test]
fn a_framed_view_holds_the_bounds_and_little_more() {
    let bounds = Bounds::around(DVec3::new(5e6, 0.0, 4e6), DVec3::new(0.03, 0.01, 0.02));
    for (lens, size) in [(Lens::Fov(45.0), [300, 900]), (Lens::Ortho(1.0), [900, 300])] {
        let view = Camera::framing(bounds, DVec3::Z, lens, size).view(size, bounds).unwrap();
        let reach = bounds.corners().map(|corner| view.clip(corner).project().truncate().abs().max_element());
        assert!((0.8..1.0).contains(&reach.into_iter().fold(0.0, f64::max)), "{reach:?}");
    }
}

#[test]
fn a_write_replaces_the_file_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    write_atomically(&path, b"first, and longer").unwrap();
    write_atomically(&path, b"second").unwrap();
    assert!(write_atomically(&folder.path().join("gone/a"), b"").unwrap_err().to_string().contains("gone"));
    assert_eq!((std::fs::read(path).unwrap(), folder.path().read_dir().unwrap().count()), (b"second".into(), 1));
}

#[test]
#[cfg(unix)]
fn saving_through_a_link_keeps_the_link_and_the_paths_as_they_were_written() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    symlink(".", at("library")).unwrap();
    open(folder.path(), json!({"objects": [{"shape": "model", "path": "library/one.obj"}]})).unwrap();
    symlink("scene.json", at("link.json")).unwrap();
    open_file(&at("link.json")).unwrap().save(&World::demo().camera.unwrap()).unwrap();
    let saved = fs::read_to_string(at("scene.json")).unwrap();
    assert!(at("link.json").is_symlink() && saved.contains("camera") && saved.contains("\"library/one.obj\""));
}

/// A crane whose `boom` is a part with children of its own. A node with no name lies between it and the `hook`.
fn crane(folder: &Path) {
    let nodes = json!([
        {"name": "crane", "children": [1, 5, 6]},
        {"name": "boom", "mesh": 0, "children": [2, 4]},
        {"children": [3]},
        {"name": "hook", "mesh": 0},
        {"name": "bolt", "mesh": 0},
        {"name": "boom[1]", "mesh": 0},
        {"name": "cab/Tür", "children": [7]},
        {"name": "bolt", "mesh": 0},
    ]);
    let gltf = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}],
    });
    fs::write(folder.join("crane.gltf"), gltf.to_string()).unwrap();
}

fn found<'a>(world: &'a World, text: &str) -> Vec<&'a str> {
    let indices = world.find(text).unwrap_or_default();
    indices.into_iter().map(|index| world.items[index].name.as_str()).collect()
}

#[test]
fn a_part_answers_to_its_name_its_path_its_parents_and_globs() {
    let folder = tempfile::tempdir().unwrap();
    crane(folder.path());
    let world = open_file(&folder.path().join("crane.gltf")).unwrap();
    for (text, expected) in [
        ("crane", &["boom", "hook", "bolt", "boom[1]", "bolt#2"][..]),
        ("boom", &["boom", "hook", "bolt"]),
        ("bolt", &["bolt"]),
        ("boom[1]", &["boom[1]"]),
        ("crane/boom/hook", &["hook"]),
        ("crane/cab/Tür/bolt", &["bolt#2"]),
        ("cab/T\u{fffd}r", &["bolt#2"]),
        ("bol*", &["bolt", "bolt#2"]),
        ("boom/*", &["hook", "bolt"]),
        ("h??[j-l]", &["hook"]),
        ("crane/hook", &[]),
        ("boo", &[]),
        ("[", &[]),
        ("", &[]),
    ] {
        assert_eq!(found(&world, text), expected, "{text}");
    }
}

#[test]
fn an_entry_is_the_parent_of_its_model() {
    let folder = tempfile::tempdir().unwrap();
    crane(folder.path());
    fs::write(folder.path().join("hut.obj"), TWO_PARTS.replacen("o lid", "o hut\ng roof", 1)).unwrap();
    let objects = json!([
        {"shape": "model", "path": "crane.gltf", "name": "east"},
        {"shape": "model", "path": "crane.gltf", "name": "west"},
        {"shape": "model", "path": "hut.obj", "name": ""},
        {"shape": "model", "path": "one.obj", "name": "rock"},
        {"shape": "model", "path": "one.obj", "name": "rock"},
    ]);
    let world = open(folder.path(), json!({"objects": objects})).unwrap();
    for (text, expected) in [
        ("west", &["west/boom", "west/hook", "west/bolt", "west/boom[1]", "west/bolt#2"][..]),
        ("west/boom", &["west/boom", "west/hook", "west/bolt"]),
        ("west/cab/Tür", &["west/bolt#2"]),
        ("east/crane/boom/hook", &["east/hook"]),
        ("hook", &["east/hook", "west/hook"]),
        ("hut", &["roof"]),
        ("rock", &["rock"]),
    ] {
        assert_eq!(found(&world, text), expected, "{text}");
    }
}

#[test]
fn a_first_view_leaves_out_far_markers_but_nothing_that_it_could_show() {
    let cube = |x: f64, y: f64, size: f64| json!({"shape": "box", "position": [x, y, 0], "size": size});
    let survey = [cube(5e5, 5e6, 20.0), cube(5e5 + 100.0, 5e6, 10.0)];
    let with_survey = |others: &[Value]| World::of([&survey, others].concat().into()).framing_bounds();
    for markers in [&[cube(0.0, 0.0, 1.0)][..], &[cube(0.0, 0.0, 1.0), cube(5e5, 1e7, 1.0), cube(9e9, 0.0, 1.0)]] {
        let bounds = with_survey(markers);
        assert_eq!([bounds.min.x, bounds.max.x, bounds.min.y], [5e5 - 10.0, 5e5 + 105.0, 5e6 - 10.0]);
    }
    // A hut 2 km off is still a few pixels wide, and so is anything that is large enough.
    assert!(with_survey(&[cube(5e5 - 2e3, 5e6, 10.0)]).min.x < 5e5 - 2e3);
    let bounds = with_survey(&[cube(0.0, 0.0, 1e5)]);
    assert!(bounds.min.y < 0.0 && bounds.max.y > 5e6);
}

#[test]
fn a_first_view_leaves_out_a_far_marker_in_the_same_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 4e5 6e6 90\nv 400030 6e6 90\nv 4e5 6000020 92\nf 1 2 3\nf 4 5 6";
    fs::write(folder.path().join("a.obj"), obj).unwrap();
    let scene = json!({"camera": {"fov": 30}, "objects": [{"shape": "model", "path": "a.obj", "position": [0, 0, 9]}]});
    let world = open(folder.path(), scene).unwrap();
    let centre = DVec3::new(400_015.0, 6_000_010.0, 100.0);
    assert!(world.framing_bounds().centre().abs_diff_eq(centre, 1e-3));
    assert!(world.camera.unwrap().target.abs_diff_eq(centre, 1e-3));
    assert_eq!(world.bounds().min, DVec3::new(0.0, 0.0, 9.0));
}

#[test]
fn only_a_bare_model_with_no_choice_is_culled_by_its_file_and_saving_keeps_that() {
    let folder = tempfile::tempdir().unwrap();
    let scene = open(folder.path(), json!({"objects": [{"shape": "model", "path": "one.obj"}]})).unwrap();
    let model = open_file(&folder.path().join("one.obj")).unwrap();
    let mut chosen = model.clone();
    chosen.set_cull(Cull::None);
    for (mut world, expected) in [(scene, Cull::None), (model, Cull::SingleSided), (chosen, Cull::None)] {
        world.cull_bare_model_by_file();
        let saved = open_file(&world.save(&World::demo().camera.unwrap()).unwrap()).unwrap();
        assert_eq!([world.cull, saved.cull], [expected; 2]);
    }
    let refusal = open(folder.path(), json!({"cull": "front", "objects": []})).err().unwrap().to_string();
    assert!(refusal.ends_with(r#""cull": it must be "none", "back" or "file""#), "{refusal}");
}

#[test]
fn a_turned_model_is_framed_by_its_turned_box() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kite.obj"), "v 1 0 0\nv 0 1 0\nv -1 0 0\nv 0 -1 0\nf 1 2 3 4").unwrap();
    let scene = r#"{"objects": [{"shape": "model", "path": "kite.obj", "rotation": [0, 0, 45]}]}"#;
    std::fs::write(folder.path().join("scene.json"), scene).unwrap();
    let world = World::open(&[folder.path().join("scene.json")], &Default::default()).unwrap();
    assert!((world.framing_bounds().max.x - 2_f64.sqrt()).abs() < 1e-6);
}

#[test]
fn a_later_key_or_measurement_that_cannot_be_read_is_a_warning_and_is_saved_again() {
    let folder = tempfile::tempdir().unwrap();
    let on = |object: &str| json!({"kind": "length", "on": [{"object": object, "edge": [[0, 0, 0], [0, 3, 4]]}]});
    let measurements = json!([on("crate"), on("gone"), "width: 3 m"]);
    let scene = json!({"unit": "cubits", "measurements": measurements, "objects": [{"shape": "box", "name": "crate"}]});
    let mut world = open(folder.path(), scene).unwrap();
    assert!(
        world.warnings.len() == 3 && world.warnings[1].contains("no object is named \"gone\""),
        "{:?}",
        world.warnings
    );
    assert_eq!(world.reading(&world.measurements[0]).unwrap().value, 5.0);

    let path = world.save(&World::demo().camera.unwrap()).unwrap();
    let saved: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!(saved["unit"], "cubits");
    assert_eq!(saved["measurements"].as_array().unwrap()[1..], measurements.as_array().unwrap()[1..]);
}

#[test]
fn the_tree_has_the_entries_and_below_them_the_nodes_that_have_parts() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = json!([{"name": "gearbox", "children": [1, 2, 4]}, {"name": "empty"}, {"name": "shaft", "mesh": 0, "children": [3]},
        {"name": "key", "mesh": 0}, {"name": "cover", "mesh": 0}]);
    let model = json!({
        "asset": {"version": "2.0"}, "nodes": nodes, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}],
    });
    fs::write(folder.path().join("drive.gltf"), model.to_string()).unwrap();
    let objects =
        json!([{"shape": "model", "path": "drive.gltf", "name": "drive"}, {"shape": "sphere", "name": "ball"}]);
    let world = open(folder.path(), json!({"objects": objects})).unwrap();
    let tree = Tree::of(&world);
    let rows = Vec::from_iter(tree.rows.iter().map(|row| (row.depth, row.name(&world), row.span.len())));
    assert_eq!(
        rows,
        [(0, "drive", 3), (1, "gearbox", 3), (2, "shaft", 2), (3, "key", 1), (2, "cover", 1), (0, "ball", 1)]
    );
}

#[test]
fn a_lone_point_is_framed_with_room_and_a_scan_gets_no_floor() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("one.xyz"), "1.1 2.2 3.3\n").unwrap();
    let mut world = open_file(&folder.path().join("one.xyz")).unwrap();
    world.lay_floor(DVec3::Z);
    assert_eq!(world.items.len(), 1);
    assert!(world.framing_bounds().max.abs_diff_eq(DVec3::new(2.1, 3.2, 4.3), 1e-6));
}
