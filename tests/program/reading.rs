//! Reading, as only the whole program shows it: limits under a cap on memory, streams, and names on the command line.

use serde_json::json;

use crate::Desk;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n";

#[test]
#[cfg(target_os = "linux")]
fn input_past_a_limit_is_refused_before_memory_is_taken() {
    let desk = Desk::new();
    let crowd = json!({
        "asset": {"version": "2.0"},
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 15_000_000}, {"componentType": 5126, "type": "VEC3", "count": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1}}]}],
        "nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}],
    });
    desk.write("a.gltf", crowd.to_string());
    desk.write("b.gltf", crowd.to_string());
    let entry = json!({"shape": "model", "path": "a.gltf"});
    desk.write("twice.json", json!({"objects": [entry, entry]}).to_string());
    desk.write("big.stl", [&[0; 80][..], &200_000_001_u32.to_le_bytes()].concat());
    let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (16385, 16384)}";
    desk.write("big.npy", [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat());
    // The rest of each file is a hole, which takes no room on the disk.
    for (name, length) in [("big.stl", 84 + 50 * 200_000_001), ("big.npy", 3 << 30)] {
        std::fs::File::options().write(true).open(desk.path(name)).unwrap().set_len(length).unwrap();
    }
    for args in ["info twice.json", "info a.gltf b.gltf", "info big.stl", "verify --depth big.npy"] {
        desk.shell(&format!("ulimit -v 1500000; RAYON_NUM_THREADS=2 raypick {args}")).assert_fails(2, "over the limit");
    }
}

#[test]
#[cfg(unix)]
fn each_ray_from_a_pipe_is_answered_before_the_next_is_written() {
    use std::{
        io::{BufRead, BufReader, Write},
        process::Stdio,
        sync::mpsc,
        time::Duration,
    };
    let desk = Desk::new();
    desk.write("a.obj", TRIANGLE);
    let mut child = desk.command("pick a.obj --rays -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    for (question, answer) in
        [("ox,oy,oz,dx,dy,dz\n0.2,0.2,3,0,0,-1\n# more to come\n", "a  t 3"), ("2,2,3,0,0,-1\r", "miss")]
    {
        questions.write_all(question.as_bytes()).unwrap();
        assert!(answers.recv_timeout(Duration::from_secs(60)).unwrap().starts_with(answer));
    }
    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_part_named_in_another_encoding_answers_to_its_proper_name() {
    let desk = Desk::new();
    desk.write(
        "a.obj",
        [b"o T\xfcr\n", TRIANGLE.as_bytes(), b"o Wand\n", TRIANGLE.replace(" 0\n", " -1\n").as_bytes()].concat(),
    );
    let entry = json!({"shape": "model", "path": "a.obj", "name": "", "parts": {"Tür": {"hidden": true}}});
    desk.write("scene.json", json!({"objects": [entry]}).to_string());
    let ran = desk.run("pick scene.json --ray 0.2,0.2,1,0,0,-1 --json");
    assert_eq!(ran.json()["hit"]["name"], "Wand");
    assert!(ran.err.contains("a.obj: line 1: some bytes are not UTF-8") && !ran.err.contains("no part"), "{ran:?}");
    assert_eq!(desk.run("render a.obj --select Tür --size 16x16 -o a.png").status, 0);
}
