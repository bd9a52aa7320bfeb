//! No output replaces an input or another output, and each holds the format that its ending names.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::PathBuf,
};

use crate::{Desk, floats};

const RENDER: &str = "render --size 24x16";

/// A textured triangle, and a shader folder whose `ring.wgsl` is kept outside it.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("flag.obj", "mtllib flag.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl cloth\nf 1/1 2/1 3/1\n");
    desk.write("flag.mtl", "newmtl cloth\nmap_Kd cloth.png\n");
    image::RgbImage::new(2, 2).save(desk.path("cloth.png")).unwrap();
    desk.write("ring", include_str!("../../shaders/ring.wgsl"));
    fs::create_dir(desk.path("look")).unwrap();
    symlink("../ring", desk.path("look/ring.wgsl")).unwrap();
    desk
}

fn contents(desk: &Desk) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = desk.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn a_refused_output_leaves_every_file_as_it_was() {
    let desk = desk();
    desk.write("old.png", "an earlier picture");
    desk.write("locked.npy", "an earlier depth");
    fs::set_permissions(desk.path("locked.npy"), fs::Permissions::from_mode(0o444)).unwrap();
    fs::hard_link(desk.path("flag.obj"), desk.path("hard")).unwrap();
    for (link, target) in [("soft", "flag.obj"), ("ahead", "new"), ("as.png", "b.jpg"), ("loop", "loop")] {
        symlink(target, desk.path(link)).unwrap();
    }
    let before = contents(&desk);
    for (args, cause) in [
        ("-o look/../flag.obj", "flag.obj: it is an input"),
        ("-o cloth.png", "cloth.png: it is an input"),
        ("-o old.png --depth-out flag.mtl", "flag.mtl: it is an input"),
        ("-o soft", "soft: it is an input"),
        ("-o old.png --depth-out hard", "hard: it is an input"),
        ("-o ring --shaders look", "ring: it is an input"),
        ("-o new --depth-out ./look/../new", "new: two outputs"),
        ("-o ahead --depth-out new", "new: two outputs"),
        ("-o old.png --depth-out old.png", "old.png: two outputs"),
        ("-o old.png --depth-out locked.npy", "locked.npy: cannot write it: it is read-only"),
        ("-o old.png --depth-out gone/a.npy", "gone/a.npy: cannot write it"),
        ("-o old.png --depth-out look", "look: cannot write it: it is a folder"),
        ("-o new/", "new/: cannot write it"),
        ("-o loop", "loop: cannot write it"),
        ("-o a.tiff", "a.tiff: this output cannot be written as .tiff, only as .png"),
        ("-o old.png --depth-out a.png", "a.png: this output cannot be written as .png, only as .npy"),
        ("-o as.png", "b.jpg, whose ending names another format"),
    ] {
        desk.run(&format!("{RENDER} flag.obj {args}")).assert_fails(2, cause);
        assert!(contents(&desk) == before, "{args} changed a file");
    }
}

#[test]
fn a_heat_map_replaces_neither_the_dump_nor_the_report() {
    let desk = Desk::new();
    desk.write("dump", [0; 16]);
    desk.run("verify --size 2x2 --depth dump --heatmap ./dump").assert_fails(2, "dump: it is an input");
    desk.shell("raypick verify --size 8x8 --heatmap both > both").assert_fails(2, "both: two outputs");
}

#[test]
fn a_file_holds_the_format_that_its_ending_names() {
    let desk = Desk::new();
    symlink("linked.bmp", desk.path("link")).unwrap();
    let (png, npy): (&[u8], &[u8]) = (b"\x89PNG", b"\x93NUMPY");
    for outputs in [
        [("a.JPG", &b"\xff\xd8"[..]), ("a.exr", b"\x76\x2f\x31\x01")],
        [("a.webp", b"RIFF"), ("a.npy", npy)],
        [("link", b"BM"), ("depth.0001", npy)],
        [("tmp.Zq3kX81bTw", png), ("depth", npy)],
    ] {
        let ran = desk.run(&format!("{RENDER} -o {} --depth-out {}", outputs[0].0, outputs[1].0));
        for (name, start) in outputs {
            assert!(fs::read(desk.path(name)).is_ok_and(|bytes| bytes.starts_with(start)), "{name}: {ran:?}");
        }
    }
    assert!(desk.path("link").is_symlink());
    let exr = exr::prelude::read_first_flat_layer_from_file(desk.path("a.exr")).unwrap();
    let distances = Vec::from_iter(exr.layer_data.channel_data.list[0].sample_data.values_as_f32());
    assert_eq!(distances, floats(&desk.path("a.npy")));

    let piped = desk.shell(&format!("raypick {RENDER} -o /dev/stdout --depth-out /dev/stdout | cat > piped"));
    let both = ["tmp.Zq3kX81bTw", "depth"].map(|name| fs::read(desk.path(name)).unwrap()).concat();
    assert!(fs::read(desk.path("piped")).unwrap() == both, "{piped:?}");
}

#[test]
fn a_texture_that_is_never_drawn_is_not_replaced_either() {
    let desk = Desk::new();
    desk.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desk.write("a.mtl", "newmtl unused\nmap_Kd color.png\nmap_Bump -bm 2 bump.png\n");
    desk.write("b.gltf", r#"{"asset": {"version": "2.0"}, "images": [{"uri": "normal%20map.png"}]}"#);
    for (model, texture) in [("a.obj", "color.png"), ("a.obj", "bump.png"), ("b.gltf", "normal map.png")] {
        desk.write(texture, "kept");
        crate::Ran::of(desk.command("render -o").args([texture, model])).assert_fails(2, "it is an input");
        assert_eq!(std::fs::read(desk.path(texture)).unwrap(), b"kept");
    }
}

#[test]
fn numpy_reads_the_hits_of_a_list_of_rays() {
    let desk = Desk::new();
    desk.write("parts.obj", "o café ☕\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n");
    desk.write("rays.txt", "0.75 0.75 2 0 0 -1\n5 5 2 0 0 -1\n0.25 0.25 -3 0 0 1\n");
    let ran = desk.run("pick parts.obj --rays rays.txt -o hits.npz");
    assert!(ran.status == 0 && ran.out.is_empty(), "{ran:?}");
    let show =
        "import numpy; [print(key, array.dtype, array.tolist()) for key, array in numpy.load('hits.npz').items()]";
    let ran = crate::Ran::of(desk.program("/usr/bin/python3").args(["-X", "utf8", "-c", show]));
    let expected = [
        "t float64 [2.0, inf, 3.0]",
        "point float64 [[0.75, 0.75, 0.0], [nan, nan, nan], [0.25, 0.25, 0.0]]",
        "normal float64 [[0.0, 0.0, 1.0], [nan, nan, nan], [0.0, 0.0, -1.0]]",
        "object int32 [0, -1, 0]",
        "index int32 [1, -1, 0]",
        "front bool [True, False, False]",
        "names <U6 ['café ☕']",
    ];
    assert!(ran.out.lines().eq(expected), "{ran:?}");

    let before = contents(&desk);
    desk.shell("echo 1 2 | cat rays.txt - | raypick pick parts.obj --rays - -o hits.npz").assert_fails(2, "line 4");
    desk.run("pick --rays hits.npz -o hits.npz").assert_fails(2, "it is an input");
    desk.shell("raypick pick --rays - -o rays.txt < rays.txt").assert_fails(2, "it is an input");
    desk.run("pick --rays rays.txt -o hits.csv").assert_fails(2, "only as .npz");
    desk.run("pick --ray 0,0,0,1,0,0 -o new.npz").assert_fails(2, "cannot be used with");
    assert!(contents(&desk) == before);
}
