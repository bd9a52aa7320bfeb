//! The headless commands. Their flags and JSON keys are promises, so a change here is a breaking one.

use serde_json::json;

use crate::{Desk, Ran, drivers::DRIVERS, floats, number};

/// In this view the world's (x, y) is at pixel (100 + 10x, 100 - 10y).
const FRONT: &str = "scene.json --size 200x200 --ortho 20";

fn desk() -> Desk {
    let (desk, camera) = (Desk::new(), json!({"eye": [0, 0, 10], "target": [0, 0, 0]}));
    let objects = json!([
        {"name": "crate", "shape": "box", "size": [4, 4, 2]},
        {"name": "ball \"1\"\n", "shape": "sphere", "position": [0, 0, -4]},
        {"name": "sign", "shape": "model", "path": "sign.obj", "position": [5, 0, 0]},
    ]);
    desk.write("scene.json", json!({"version": 1, "camera": camera, "objects": objects}).to_string());
    desk.write("sign.obj", "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4\n");
    desk
}

#[test]
fn pick_prints_the_ray_and_its_hits() {
    let desk = desk();
    let picked = desk.json("pick scene.json --ray -0,0,10,0,0,-2 --all");
    assert_eq!(picked["ray"], json!({"origin": [0.0, 0.0, 10.0], "direction": [0.0, 0.0, -1.0]}));
    let hit = json!({
        "name": "crate", "t": 9.0, "point": [0.0, 0.0, 1.0], "normal": [0.0, 0.0, 1.0],
        "triangle": null, "barycentrics": null, "front": true, "uv": null, "primitive": "surface", "index": null,
    });
    assert_eq!([&picked["hit"], &picked["hits"][0]], [&hit; 2]);
    assert_eq!([&picked["hits"][1]["name"], &picked["hits"][1]["t"]], [&json!("ball \"1\"\n"), &json!(13.0)]);

    let listed = desk.shell("printf '5.5,1.5,3,0,0,-1\n9 9 9 1 0 0' | raypick pick scene.json --rays -");
    assert_eq!(
        (listed.status, listed.out.as_str()),
        (0, "sign  t 3  point 5.5,1.5,0  normal 0,0,1  triangle 1\nmiss\n")
    );
}

#[test]
fn pick_takes_a_radius_a_snap_and_a_section() {
    let desk = desk();
    let pick = |args: &str| desk.json(&format!("pick {FRONT} {args}"));
    assert_eq!(pick("--pixel 123,100 --radius 2")["hit"], json!(null));
    assert_eq!(pick("--pixel 123,100 --radius 4")["hit"]["name"], "crate");
    assert_eq!(
        pick("--pixel 118,81 --snap 4")["snap"],
        json!({"kind": "vertex", "point": [2.0, 2.0, 1.0], "name": "crate"})
    );
    assert_eq!(
        pick("--pixel 118,101 --snap 4 --snap-to centre,midpoint")["snap"],
        json!({"kind": "midpoint", "point": [2.0, 0.0, 1.0], "name": "crate"})
    );
    assert_eq!(pick("--pixel 100,100 --section 0,0,-1,0")["hit"]["t"], 11.0);
}

#[test]
fn only_the_floor_that_the_window_laid_vanishes_from_beneath() {
    let desk = Desk::new();
    for (is_automatic, height, seen) in [(true, -9, "ball"), (false, -9, "floor"), (true, 9, "ball")] {
        let floor = json!({"name": "floor", "shape": "plane", "position": [0, -2, 0], "automatic": is_automatic});
        desk.write("a.json", json!({"objects": [{"name": "ball", "shape": "sphere"}, floor]}).to_string());
        let picked = desk.json(&format!("pick a.json --eye 0,{height},1 --target 0,0,0 --pixel 640,360 --all"));
        assert_eq!(picked["hit"]["name"], seen);
        assert_eq!(picked["hits"].as_array().unwrap().len() == 1, is_automatic && height < 0);
    }
}

#[test]
fn select_and_info_list_names_in_the_scenes_order() {
    let desk = desk();
    let select = |args: &str| desk.json(&format!("select {FRONT} {args}"))["names"].clone();
    assert_eq!(select("--box 0,0,160,200"), json!(["crate", "sign"]));
    assert_eq!(select("--box 0,0,160,200 --mode crossing"), json!(["crate", "ball \"1\"\n", "sign"]));
    assert_eq!(select("--box 0,0,160,200 --mode inside"), json!(["crate", "ball \"1\"\n"]));
    assert_eq!(select("--lasso 140,0,200,0,160,200"), json!(["sign"]));
    let info = json!({
        "objects": 3, "triangles": 2, "bounds": [[-2.0, -2.0, -5.0], [7.0, 2.0, 1.0]],
        "names": ["crate", "ball \"1\"\n", "sign"], "warnings": [], "animations": [],
        "points": 0, "lines": 0, "cameras": [],
    });
    assert_eq!(desk.json("info scene.json"), info);
    assert_eq!(desk.json("info --generate 30")["objects"], 30);
}

#[test]
fn pick_lists_crossings_and_finds_the_closest_point() {
    let desk = desk();
    let hits = desk.json("pick scene.json --ray 0,0,10,0,0,-1 --crossings")["hits"].take();
    let each = |key: &str| json!(Vec::from_iter(hits.as_array().unwrap().iter().map(|hit| &hit[key])));
    assert_eq!(each("t"), json!([9.0, 11.0, 13.0, 15.0]));
    assert_eq!(each("front"), json!([true, false, true, false]));
    assert_eq!(desk.run("pick scene.json --ray 0,0,10,0,0,-1 --crossings").out.lines().count(), 4);
    desk.run("pick --pixel 1,1 --crossings --all").assert_fails(2, "cannot be used with");

    let closest = desk.json("pick scene.json --closest 10,1,4")["hit"].take();
    assert_eq!(
        [&closest["name"], &closest["t"], &closest["point"]],
        [&json!("sign"), &json!(5.0), &json!([7.0, 1.0, 0.0])]
    );
}

#[test]
fn culling_holds_for_every_command_and_the_flag_overrides_the_file() {
    let desk = desk();
    // The sign has its back to the camera, and covers a ball.
    let objects = json!([
        {"name": "sign", "shape": "model", "path": "sign.obj", "rotation": [0, 180, 0], "position": [1, -1, 0]},
        {"name": "ball", "shape": "sphere", "radius": 0.5, "position": [0, 0, -2]},
    ]);
    let camera = json!({"eye": [0, 0, 10], "target": [0, 0, 0]});
    desk.write("scene.json", json!({"camera": camera, "cull": "back", "objects": objects}).to_string());
    for (flag, name, distance) in [("", "ball", 11.505), ("--cull none", "sign", 10.0), ("--cull file", "sign", 10.0)] {
        assert_eq!(desk.json(&format!("pick {FRONT} --pixel 100.5,100.5 {flag}"))["hit"]["name"], name);
        assert_eq!(desk.json(&format!("select {FRONT} --box 0,0,200,200 {flag}"))["names"], json!([name]));
        assert_eq!(desk.run(&format!("render {FRONT} -o a.png --depth-out a.npy {flag}")).status, 0);
        assert!((floats(&desk.path("a.npy"))[100 * 200 + 100] - distance).abs() < 1e-3, "{flag}");
        assert_eq!(desk.json(&format!("verify {FRONT} {flag}"))["passed"], true);
        assert_eq!(desk.json(&format!("verify {FRONT} --depth a.npy {flag}"))["passed"], true);
    }
}

#[test]
fn each_repeated_pixel_gets_a_line() {
    let ran = desk().run(&format!("pick {FRONT} --pixel 155,95 --pixel 1,1 --pixel 100,100"));
    let first_words = Vec::from_iter(ran.out.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!(first_words, ["sign", "miss", "crate"]);
}

#[test]
fn hide_and_isolate_take_names_parents_and_globs() {
    let desk = desk();
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    desk.write("sign.obj", format!("{corners}o post\ng foot\nf 1 2 3\ng top\nf 1 2 3\no poster\nf 1 2 3\n"));
    for (flags, left) in [
        ("--hide post --hide b*", json!(["crate", "sign/poster"])),
        ("--isolate sign --hide post/top", json!(["sign/foot", "sign/poster"])),
        ("--isolate crate --isolate *er", json!(["crate", "sign/poster"])),
    ] {
        let selected = desk.json(&format!("select {FRONT} --box 0,0,200,200 --mode crossing {flags}"));
        assert_eq!(selected["names"], left, "{flags}");
    }
    desk.run("info scene.json --hide pos").assert_fails(2, "--hide: no object is named \"pos\"");

    // The floor that the window laid shows itself to any eye above it, unless it is hidden by name.
    let floor = json!({"name": "floor", "shape": "plane", "automatic": true});
    desk.write("a.json", json!({"objects": [floor, {"shape": "box"}]}).to_string());
    assert_eq!(desk.run("pick a.json --ray 5,5,5,0,-1,0 --isolate box").out, "miss\n");
}

#[test]
fn render_writes_outlines_and_distances() {
    let desk = desk();
    std::fs::create_dir(desk.path("look")).unwrap();
    desk.write("look/params.json", r##"{"version": 1, "values": {"hover_color": "#00ff00", "outline_width": 9}}"##);
    let args = "-o a.png --hover 100,100 --select sign --depth-out a.npy --shaders look --set outline_width=5";
    assert_eq!(desk.run(&format!("render {FRONT} {args}")).status, 0);
    let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
    let columns = |color: [u8; 3]| Vec::from_iter((0..200).filter(|&x| picture[(x, 90)].0 == color));
    assert_eq!(columns([0, 255, 0]), Vec::from_iter((75..80).chain(120..125)));
    assert_eq!(columns([0x3c, 0xe1, 0xff]), Vec::from_iter((145..150).chain(170..175)));
    let row = &floats(&desk.path("a.npy"))[90 * 200..];
    assert!(row[0] == f32::INFINITY && (row[100] - 9.0).abs() < 1e-4 && (row[160] - 10.0).abs() < 1e-4);
}

#[test]
fn verify_passes_on_each_driver_and_says_what_it_could_have_seen() {
    let desk = Desk::new();
    for driver in DRIVERS {
        let mut command = desk.command("verify --views 8 --size 400x250 --json");
        let ran = Ran::of(command.envs(driver.environment.iter().copied()));
        let report = ran.json();
        driver.assert_is(report["adapter"].as_str().unwrap());
        assert!(ran.status == 0 && report["passed"] == true && report["pixels"] == 800_000, "{report}");
        assert!(report["objects_in_view"] == 8 && report["objects_seen"] == 8, "{report}");
        assert!((1e-4..3e-3).contains(&number(&report["resolution"])), "{report}");
    }
}

#[test]
fn verify_fails_on_faceted_spheres_and_measures_their_gap() {
    let desk = Desk::new();
    let ran = desk.run("verify --spheres faceted --size 640x360 --heatmap heat.png --json");
    assert!(ran.status == 1 && (0.017..0.018).contains(&number(&ran.json()["diagnosis"][0]["gap"])), "{ran:?}");
    let heat = image::open(desk.path("heat.png")).unwrap().into_rgb8();
    let red = heat.pixels().take(640 * 360).filter(|pixel| pixel[0] > 3 * (pixel[1] / 2).min(80)).count();
    assert!((red as f64 / number(&ran.json()["mismatch"]) - 1.0).abs() < 0.05, "{red} pixels are red");
}

#[test]
fn verify_holds_on_cut_outs_and_blended_surfaces() {
    let desk = Desk::new();
    let leaf = image::GrayImage::from_fn(16, 16, |x, y| [if (x * x + 3 * y) % 7 < 3 { 0 } else { 255 }].into());
    leaf.save(desk.path("leaf.png")).unwrap();
    desk.write("a.mtl", "newmtl leaf\nmap_d leaf.png\nnewmtl glass\nd 0.3\n");
    let corners = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv 0 0 -1\nv 2 2 -1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
    desk.write(
        "a.obj",
        format!("mtllib a.mtl\n{corners}usemtl leaf\nf 1/1 2/2 3/3 4/4\no pane\nusemtl glass\nf 2 5 6\n"),
    );
    assert_eq!(desk.json("verify a.obj --views 6 --size 480x270")["passed"], true);
}

#[test]
fn bad_input_gets_one_clear_message_and_status_2() {
    let desk = desk();
    desk.write("cut.json", "{\"objects\": [");
    for (args, cause) in [
        ("info gone.glb", "gone.glb: No such file"),
        ("info cut.json", "cut.json: EOF while parsing"),
        ("pick --pixel nan,1", "not a number"),
        ("pick --ray 0,0,0,0,0,0", "direction is zero"),
        ("pick --pixel 1,1 --size 0x5", "from 1 to 32768"),
        ("pick --pixel 1,1 --eye 1,2,3 --target 1,2,3", "its eye at its target"),
        ("render -o a.png --select nobody", "no object is named \"nobody\""),
        ("render -o a.png --set outline_width=wide", "from 0 to 32"),
        ("render scene.json -o sign.obj --size 8x8", "sign.obj: it is an input"),
        ("verify --depth sign.obj", "sign.obj: it is not a NumPy"),
        ("shaders check gone", "gone: No such file"),
    ] {
        desk.run(args).assert_fails(2, cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_opengl_that_cannot_draw_says_what_it_lacks() {
    let desk = Desk::new();
    let mesa = "WGPU_BACKEND=gl LIBGL_ALWAYS_SOFTWARE=1";
    let with_compute_shaders = "MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330";
    desk.shell(&format!("{mesa} {with_compute_shaders} raypick verify")).assert_fails(3, "lacks GLSL 4.20");
    let too_old = "MESA_GL_VERSION_OVERRIDE=2.1 MESA_GLES_VERSION_OVERRIDE=2.0";
    desk.shell(&format!("{mesa} {too_old} raypick verify")).assert_fails(3, "OpenGL 3.3 or OpenGL ES 3.0");
}

#[test]
fn with_no_adapter_or_display_only_what_needs_one_fails() {
    let desk = Desk::new();
    let run = |args: &str| Ran::of(desk.command(args).env("WGPU_BACKEND", "none"));
    run("verify").assert_fails(3, "no GPU adapter");
    run("").assert_fails(3, "no display");
    for args in
        ["pick --pixel 1,1", "select --box 0,0,9,9", "info", "shaders export a", "shaders check a", "completions zsh"]
    {
        assert_eq!(run(args).status, 0, "{args}");
    }
    desk.write("a/ring.wgsl", "\nfn ring(");
    run("shaders check a").assert_fails(2, "a/ring.wgsl:2:");
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_and_a_full_disk_end_cleanly() {
    let desk = Desk::new();
    let piped = desk.shell("raypick info --generate 50000 --json | head -c 1");
    assert_eq!((piped.status, piped.out.as_str(), piped.err.as_str()), (0, "{", ""));
    desk.shell("raypick info >/dev/full").assert_fails(2, "No space left");

    let limited = "trap '' XFSZ; ulimit -f 1; raypick shaders export look";
    desk.shell(limited).assert_fails(2, "cap.wgsl: cannot write it");
    assert_eq!(desk.path("look").read_dir().unwrap().count(), 0);
}

#[test]
fn a_ray_that_starts_inside_a_solid_lists_its_way_out() {
    let out = Desk::new().run("pick --ray 0,1,0,0,1,0 --crossings").out;
    assert!(out.starts_with("blue ball  t 0 ") && out.contains("\n  then blue ball  t 1 "), "{out}");
}

#[test]
fn bench_times_each_kind_of_frame() {
    let times = Desk::new().run("bench --size 160x90 --set refine_samples=0").json();
    for key in ["/frame", "/full_frame", "/prepare", "/hover", "/readback", "/pick", "/box/crossing/1", "/box/inside/0"]
    {
        assert!(number(times.pointer(key).unwrap()) > 0.0, "{key} in {times}");
    }
}
