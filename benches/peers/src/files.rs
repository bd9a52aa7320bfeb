//! From opening a large model to its first pick, beside `assimp info -r`, which does no post-processing.

use std::{fmt::Write, path::Path, process::Command};

use raypick::{Model, Ray, Scene};
use serde_json::json;

use crate::{
    Table, fastest, memory, output,
    scenes::{Mesh, bumpy_ball},
    seconds,
};

pub fn run(program: &str, folder: &Path, table: &mut Table) -> Result<(), String> {
    let [small, large] = [1_000_000, 10_000_000].map(bumpy_ball);
    for (format, encode) in
        [("stl", stl as fn(&Mesh) -> Vec<u8>), ("ply", ply), ("glb", |mesh| glb(mesh, &[])), ("obj", obj)]
    {
        let path = folder.join("ball").with_extension(format);
        let write =
            |mesh: &Mesh| std::fs::write(&path, encode(mesh)).map_err(|error| format!("{}: {error}", path.display()));
        write(&small)?;
        let mut commands = [Command::new(program), Command::new("assimp")];
        commands[0].arg("pick").arg(&path).args(["--pixel", "640,360"]);
        commands[1].arg("info").arg(&path).arg("-r");
        commands.iter_mut().try_for_each(|command| output(command).map(drop))?;
        let [own, assimp] = fastest(2, |which| seconds(|| output(&mut commands[which])).0 * 1e3);
        table.versus("open", format, "ms", own, "assimp info", assimp);
        let [time, bytes] = first_pick(&path)?;
        write(&large)?;
        let [large_time, large_bytes] = first_pick(&path)?;
        table.versus("open-10M", format, "ms", large_time * 1e3, "1M triangles", time * 1e3);
        table.versus("open-10M-peak", format, "MB", large_bytes / 1e6, "1M triangles", bytes / 1e6);
        std::fs::remove_file(&path).map_err(|error| error.to_string())?;
    }
    Ok(())
}

/// The lesser of two times, and the most bytes in use.
fn first_pick(path: &Path) -> Result<[f64; 2], String> {
    let pick = || -> Result<Scene, Box<dyn std::error::Error>> {
        let mut scene = Scene::new();
        scene.insert_all(Model::open(path)?.parts().iter().map(|part| (part.shape().clone(), part.transform())))?;
        scene.cast(&Ray::new([0.0; 3], [0.0, 0.0, 1.0])?).ok_or("the ray left the closed ball")?;
        Ok(scene)
    };
    let ((time, picked), [_, peak]) = memory::measured(|| seconds(pick));
    drop(picked.map_err(|error| error.to_string())?);
    Ok([time.min(seconds(pick).0), peak])
}

fn floats(values: &[[f32; 3]]) -> impl Iterator<Item = u8> {
    values.as_flattened().iter().flat_map(|value| value.to_le_bytes())
}

fn stl(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = [&[0; 80][..], &(mesh.triangles.len() as u32).to_le_bytes()].concat();
    for triangle in &mesh.triangles {
        bytes.extend(
            [0; 12].into_iter().chain(floats(&triangle.map(|corner| mesh.positions[corner as usize]))).chain([0; 2]),
        );
    }
    bytes
}

fn ply(Mesh { positions, triangles }: &Mesh) -> Vec<u8> {
    let header = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n\
         element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        positions.len(),
        triangles.len()
    );
    let faces = triangles
        .iter()
        .flat_map(|triangle| [3].into_iter().chain(triangle.iter().flat_map(|corner| corner.to_le_bytes())));
    header.bytes().chain(floats(positions)).chain(faces).collect()
}

fn obj(Mesh { positions, triangles }: &Mesh) -> Vec<u8> {
    let mut text = String::new();
    positions.iter().for_each(|[x, y, z]| _ = writeln!(text, "v {x:.6} {y:.6} {z:.6}"));
    triangles.iter().for_each(|[a, b, c]| _ = writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1));
    text.into()
}

/// With one node for each matrix, or one that has none.
pub fn glb(Mesh { positions, triangles }: &Mesh, matrices: &[[f32; 16]]) -> Vec<u8> {
    let data: Vec<u8> =
        floats(positions).chain(triangles.as_flattened().iter().flat_map(|corner| corner.to_le_bytes())).collect();
    let placed = matrices.iter().map(|matrix| json!({"mesh": 0, "matrix": matrix}));
    let nodes: Vec<_> = placed.chain(matrices.is_empty().then(|| json!({"mesh": 0}))).collect();
    let document = json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": Vec::from_iter(0..nodes.len())}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": positions.len(), "min": [-2, -2, -2], "max": [2, 2, 2]},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 3 * triangles.len()},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 12 * positions.len()},
            {"buffer": 0, "byteOffset": 12 * positions.len(), "byteLength": 12 * triangles.len()},
        ],
        "buffers": [{"byteLength": data.len()}],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, total, text_length, data_length] =
        [2, 28 + text.len() + data.len(), text.len(), data.len()].map(|n| (n as u32).to_le_bytes());
    [b"glTF", &version[..], &total, &text_length, b"JSON", &text, &data_length, b"BIN\0", &data].concat()
}
