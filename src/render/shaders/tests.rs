//! None of these needs a GPU.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::render::Gpu;

/// A folder with one built-in file, edited.
fn edited(file: &str, from: &str, to: &str) -> TempDir {
    let (folder, text) = (tempfile::tempdir().unwrap(), fs::read_to_string(format!("shaders/{file}")).unwrap());
    assert!(text.contains(from));
    fs::write(folder.path().join(file), text.replacen(from, to, 1)).unwrap();
    folder
}

fn build(folder: &TempDir, earlier: Option<&Shaders>) -> Result<Shaders, ShaderError> {
    Shaders::build(&Gpu::validator(), &Sources::read(folder.path()).unwrap(), earlier)
}

#[test]
fn an_error_names_the_line_in_the_users_own_file() {
    for (file, from, to) in [
        ("lighting.wgsl", "let lamp =", "let lamp = ="),
        ("lighting.wgsl", "let lamp = 0.7 *", "let lamp: bool = 0.7 *"),
        ("lighting.wgsl", "params.ambient", "params.nothing"),
        ("ring.wgsl", "#include \"common.wgsl\"", "#include \"gone.wgsl\""),
        ("mesh.wgsl", "fn scene(", "fn renamed("),
        ("mesh.wgsl", "@location(2) uv: vec2f", "@location(12) uv: vec2f"),
        ("wireframe.wgsl", "@location(1) face_normal", "@location(2) face_normal"),
        ("common.wgsl", "@group(0) @binding(0)", "@group(0) @binding(9)"),
        ("common.wgsl", "INTERFACE_VERSION = 1", "INTERFACE_VERSION = 2"),
        ("params.wgsl", "default 0.3, range 0..1", "default 3, range 0..1"),
    ] {
        let folder = edited(file, from, to);
        let path = folder.path().join(file);
        let text = fs::read_to_string(&path).unwrap();
        let (number, line) = (1..).zip(text.lines()).find(|(_, line)| line.contains(to)).unwrap();
        let message = build(&folder, None).err().unwrap().to_string();
        assert!(message.starts_with(&format!("{}:{number}:", path.display())) && message.contains(line), "{message}");
    }
}

#[test]
fn a_missing_brace_is_found_in_the_file_that_lacks_it() {
    let message = build(&edited("ring.wgsl", "width);\n}", "width);"), None).err().unwrap().to_string();
    assert!(message.contains("ring.wgsl:10:1: the file ends within a declaration"), "{message}");
}

#[test]
fn an_empty_file_and_a_deleted_one_are_errors() {
    let folder = edited("ring.wgsl", "1.0", "0.5");
    let (path, before) = (folder.path().join("ring.wgsl"), Sources::read(folder.path()).unwrap());
    fs::write(&path, "\n").unwrap();
    assert!(build(&folder, None).err().unwrap().to_string().ends_with("ring.wgsl:1:1: the file is empty"));
    fs::remove_file(&path).unwrap();
    let after = Sources::read(folder.path()).unwrap().missing_from(&before);
    assert!(after.join(&["outline.wgsl"]).err().unwrap().to_string().contains("ring.wgsl:1:1: the file was deleted"));
}

#[test]
fn only_the_pipelines_that_an_edit_reaches_are_rebuilt() {
    use Pipe::*;
    let before = build(&tempfile::tempdir().unwrap(), None).unwrap();
    for (file, from, to, reached) in [
        ("ring.wgsl", "1.0", "0.5", &[OutlineMeasure, OutlinePaint][..]),
        ("lighting.wgsl", "0.7", "0.625", &[Cap, Floor, Mesh, MeshAroundEye, MeshBlend, Points, Lines, Sphere]),
        ("lighting.wgsl", "fn shade", "// A remark.\nconst UNUSED = 2u;\nfn unused() {}\nfn shade", &[]),
        ("params.wgsl", "default 3,", "default 4.5,", &[]),
    ] {
        let after = build(&edited(file, from, to), Some(&before)).unwrap();
        let rebuilt = after.pipelines().filter(|new| !std::ptr::eq(*new, before.find(new.pipe).unwrap()));
        assert_eq!(Vec::from_iter(rebuilt.map(|pipeline| pipeline.pipe)), reached, "{to}");
        assert!((after.params()[0].default == [4.5]) == (file == "params.wgsl"));
    }
}

#[test]
fn new_fields_become_controls_at_their_own_offsets() {
    let fields = "struct Params {\n  steps: i32, // default -2, range -4..4\n  tint: vec4f, // default #ff000000\n  \
        on: u32, // default true\n  shift: vec2f, // default 1.5 2, range 0..9\n";
    let shaders = build(&edited("params.wgsl", "struct Params {\n", fields), None).unwrap();
    let controls = Vec::from_iter(shaders.params()[..3].iter().map(|param| param.control));
    assert!(
        controls
            == [
                Control::Slider { low: -4.0, high: 4.0, whole: true, is_logarithmic: false },
                Control::Color,
                Control::Checkbox
            ]
    );

    let mut settings = Settings::default();
    settings.assign(shaders.params(), "shift=3,4").unwrap();
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(&settings.bytes(shaders.params())[..52]);
    let [one, three, four] = [1.0, 3.0, 4.0].map(f32::to_bits);
    assert_eq!(words, [-2_i32 as u32, 0, 0, 0, one, 0, 0, 0, 1, 0, three, four, three]);
    for bad in ["steps=0.5", "steps=5", "tint=red", "shift=1", "gone=1", "on"] {
        assert!(settings.assign(shaders.params(), bad).is_err(), "{bad}");
    }
}

#[test]
fn saved_settings_keep_what_these_shaders_do_not_know() {
    let folder = tempfile::tempdir().unwrap();
    let (shaders, path) = (build(&folder, None).unwrap(), folder.path().join(SETTINGS_FILE));
    fs::write(&path, r#"{"version": 1, "values": {"outline_width": 5, "gone": 2}, "note": "mine"}"#).unwrap();
    let mut settings = Settings::open(folder.path()).unwrap();
    assert_eq!(settings.get(&shaders.params()[0]), [5.0]);
    settings.assign(shaders.params(), "hover_color=#0f0").unwrap();
    settings.save(folder.path()).unwrap();
    let values = serde_json::json!({"outline_width": 5, "gone": 2, "hover_color": "#00ff00"});
    let saved: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(saved, serde_json::json!({"version": 1, "values": values, "note": "mine"}));

    fs::write(&path, r#"{"version": 2, "values": {}}"#).unwrap();
    assert!(Settings::open(folder.path()).err().unwrap().to_string().contains("its version is 2"));
}

#[test]
fn an_export_is_the_whole_folder_and_never_overwrites_an_edit() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        assert_eq!(export(folder.path(), None).unwrap(), fs::read_dir("shaders").unwrap().count());
    }
    let folder = edited("ring.wgsl", "1.0", "0.5");
    assert!(export(folder.path(), None).unwrap_err().to_string().contains("your edits to ring.wgsl"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn exporting_one_file_again_keeps_each_earlier_text() {
    let folder = edited("ring.wgsl", "1.0", "0.5");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let first = read("ring.wgsl");
    assert_eq!(export_again(folder.path(), "ring.wgsl").unwrap().unwrap(), "ring.wgsl.old1");
    assert_eq!(export_again(folder.path(), "ring.wgsl").unwrap(), None);
    fs::write(folder.path().join("ring.wgsl"), "second").unwrap();
    export_again(folder.path(), "ring.wgsl").unwrap();
    let built_in = fs::read_to_string("shaders/ring.wgsl").unwrap();
    assert_eq!(["ring.wgsl.old1", "ring.wgsl.old2", "ring.wgsl"].map(read), [&first, "second", &built_in]);
}

#[test]
fn a_folder_of_the_first_release_is_told_which_files_to_export_again() {
    let post = "fn post_process(color: vec3f, pixel: vec2f) -> vec3f { return color.zyx; }";
    for (file, from, to, advised) in [
        ("lighting.wgsl", "let lamp =", "let lamp = world_position().x *", "mesh.wgsl sphere.wgsl floor.wgsl"),
        ("ring.wgsl", "params.outline_width", "outline_distance()", "outline.wgsl"),
        ("post_process.wgsl", "", post, "object.wgsl"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for released in fs::read_dir("tests/release/shaders").unwrap().flatten() {
            fs::copy(released.path(), folder.path().join(released.file_name())).unwrap();
        }
        let path = folder.path().join(file);
        fs::write(&path, fs::read_to_string(&path).unwrap_or_default().replacen(from, to, 1)).unwrap();
        let message = build(&folder, None).err().unwrap().to_string();
        assert!(message.contains(&format!("shaders export {} {advised}`", folder.path().display())), "{message}");
        advised.split(' ').for_each(|name| drop(export_again(folder.path(), name).unwrap()));
        assert_eq!(build(&folder, None).err(), None, "{file}");
    }
}

#[test]
fn a_misused_input_texture_or_inspect_is_an_error_on_its_own_line() {
    for (to, cause) in [
        ("let lamp = outline_distance() +", "`outline_distance()` has no value where"),
        ("let lamp = inspect(1.0) + inspect(vec2f()).x +", "of the same type in every call"),
        ("let lamp = inspect(nothing) +", "nothing"),
    ] {
        let message = build(&edited("lighting.wgsl", "let lamp =", to), None).err().unwrap().to_string();
        assert!(message.contains("lighting.wgsl:16:") && message.contains(cause), "{message}");
    }
    let lost = edited("lighting.wgsl", "fn shade", "var stone: texture_2d<f32>; // file \"gone.png\"\nfn shade");
    let message = build(&lost, None).err().unwrap().to_string();
    assert!(message.contains("lighting.wgsl:7:1: gone.png: No such file"), "{message}");
}

#[test]
fn the_caret_stands_under_its_column_after_tabs_and_wide_letters() {
    let message = build(&edited("ring.wgsl", "fn ring", "\t/* 青 */ ?\nfn ring"), None).err().unwrap().to_string();
    assert!(
        message.contains("ring.wgsl:9:10:") && message.ends_with("\n     /* 青 */ ?\n              ^"),
        "{message}"
    );
}

#[test]
fn comments_give_groups_tooltips_labels_choices_and_logarithmic_ranges() {
    let fields = "struct Params {\n  // # Mist\n  // How far it reaches.\n  reach: vec2f, // default 2 9, range 0.1..20 log, \
        labels start|end\n  style: u32, // default fine ink, choices plain|fine ink\n";
    let shaders = build(&edited("params.wgsl", "struct Params {\n", fields), None).unwrap();
    let [reach, style, ..] = shaders.params() else { panic!() };
    assert!(reach.control == Control::Slider { low: 0.1, high: 20.0, whole: false, is_logarithmic: true });
    assert!(reach.labels == ["start", "end"] && reach.help.starts_with("How far it reaches."));
    assert!(style.control == Control::Choice && style.default == [1.0] && style.group.as_deref() == Some("Mist"));
    assert!(Settings::default().assign(shaders.params(), "style=oil").unwrap_err().contains("one of plain, fine ink"));
}

#[test]
fn a_name_that_a_built_in_file_has_too_is_the_users() {
    let own = "struct Wall { height: f32 }\nconst paint = Wall(2.0);\nconst first_wall = paint.height;\nfn shade";
    assert_eq!(build(&edited("lighting.wgsl", "fn shade", own), None).err(), None);
    for (own, line) in [("const scene = 1;\nfn shade", 7), ("const twice = 1;\nconst twice = 2;\nfn shade", 8)] {
        let message = build(&edited("lighting.wgsl", "fn shade", own), None).err().unwrap().to_string();
        assert!(message.contains(&format!("lighting.wgsl:{line}:7: redefinition")), "{message}");
    }
}

#[test]
fn a_name_is_the_users_in_an_exported_folder_too() {
    let folder = tempfile::tempdir().unwrap();
    export(folder.path(), None).unwrap();
    let own = "fn unit(x: f32) -> f32 { return x; }\nstruct Material { shine: f32 }\n";
    fs::write(folder.path().join("lighting.wgsl"), [include_str!("../../../shaders/lighting.wgsl"), own].concat())
        .unwrap();
    fs::write(folder.path().join("old-idea.wgsl"), "var stone: texture_2d<f32>; // file \"gone.png\"").unwrap();
    assert_eq!(build(&folder, None).err(), None);
}

#[test]
fn a_tooltip_may_speak_of_a_default_or_a_range() {
    for (comment, default) in [
        ("default 1: the range of the fog", 1.0),
        ("range 2..3: the default is fine", 2.0),
        ("default: 3, range: 0..8", 3.0),
        ("the fog: default 4, range 0..8", 4.0),
    ] {
        let folder = edited("params.wgsl", "struct Params {", &format!("struct Params {{\nfog: f32, // {comment}"));
        assert_eq!(build(&folder, None).unwrap().params()[0].default, [default], "{comment}");
    }
}

#[test]
fn a_generated_expression_of_many_terms_builds() {
    let sum = format!("fn sum(x: f32) -> f32 {{ return {}; }}\nfn ring", ["x"; 12_000].join("+"));
    assert_eq!(build(&edited("ring.wgsl", "fn ring", &sum), None).err(), None);
}
