//! Damaged files give a model or an error, and never a panic. `RAYPICK_FUZZ=N` runs N times as many.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{
    las::{Packing, Version},
    *,
};

fn rounds() -> u64 {
    3_000 * std::env::var("RAYPICK_FUZZ").map_or(1, |times| times.parse().unwrap())
}

fn damaged(mut bytes: Vec<u8>, rng: &mut Rng) -> Vec<u8> {
    let words = ["-1", "0", "4294967295", "99999999999999999999", "1e308", "nan", " ", "\n", "/", "\\\n", "\0", "é"];
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len());
        let span = at..(at + rng.usize(1..9)).min(bytes.len());
        match rng.u8(0..7) {
            0 => bytes.truncate(at + 1),
            1 => drop(bytes.splice(span, rng.choice(words).unwrap().bytes())),
            2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
            3 => bytes[span].fill(0xff),
            4 => bytes[at] ^= 1 << rng.u8(0..8),
            _ => bytes[at] = rng.u8(..),
        }
    }
    bytes
}

/// `read` says whether it accepted the bytes. Some must be accepted and some refused, or nothing was tested.
pub fn survives_damage(sample: &[u8], read: impl Fn(Vec<u8>) -> bool) {
    survives_rounds(rounds(), sample, read);
}

fn survives_rounds(rounds: u64, sample: &[u8], read: impl Fn(Vec<u8>) -> bool) {
    let accepted = (0..rounds).filter(|&seed| read(damaged(sample.to_vec(), &mut Rng::with_seed(seed)))).count();
    assert!(0 < accepted && accepted < rounds as usize, "{accepted} were accepted");
}

fn is_usable(bytes: Vec<u8>) -> bool {
    parse("none/a", bytes).is_ok_and(|model| {
        drop(model.posed(0, 2.0));
        let mut scene = Scene::new();
        let is_placed = scene.insert_all(model.parts().iter().map(|part| (part.shape().clone(), part.transform())));
        scene.cast(&Ray::new([0.3, 0.2, 9.0], [0.0, 0.0, -1.0]).unwrap());
        is_placed.is_ok()
    })
}

fn gltf_samples() -> [gltf::File; 5] {
    [
        marks::mixed_gltf(),
        look::furnished(),
        animation::bending(),
        gltf::compressed(),
        gltf::textured("MASK", json!({"wrapS": 33648}), json!({"scale": [2, 2]})),
    ]
}

#[test]
fn damaged_bytes_never_panic() {
    let polygon = format!("{}v 3 3 0 1 0 0\nv 1 1 0\ng a\nusemtl b\nf 1 2 4 5 3\n", plain::OBJ);
    let texts = [&polygon, plain::STL, plain::PLY, off::NOTCHED].map(Vec::from);
    let binaries =
        [plain::binary_stl("", 1), plain::binary_ply(true), three_mf::package(three_mf::assembly().as_bytes())];
    for sample in texts.into_iter().chain(binaries).chain(gltf_samples().map(|file| file.glb())) {
        survives_damage(&sample, is_usable);
    }
    survives_damage(three_mf::assembly().as_bytes(), |xml| is_usable(three_mf::package(&xml)));
    survives_damage(&gltf::half_clear_ktx2(), |bytes| crate::load::model::material::decode_image(&bytes).is_ok());
}

#[test]
fn damaged_points_and_lines_never_panic() {
    let texts =
        [clouds::PTS, clouds::CSV, &clouds::ascii_pcd(), marks::OBJ, marks::PLY_CLOUD, &marks::ply_with_edges()]
            .map(Vec::from);
    let scans = [Version::Old, Version::New].map(|version| las::file(version, Packing::None));
    for sample in texts.into_iter().chain([clouds::binary_pcd(), clouds::compressed_pcd()]).chain(scans) {
        survives_damage(&sample, is_usable);
    }
}

#[test]
fn damaged_laz_never_panics() {
    for version in [Version::Old, Version::New] {
        for packing in [Packing::ChunksOfTen, Packing::ChunksOfAnySize] {
            // Each chunk sets up its decoder's tables anew, which makes these slow.
            survives_rounds(rounds() / 5, &las::file(version, packing), is_usable);
        }
    }
}

#[test]
fn wrong_values_in_gltf_never_panic() {
    fn leaves(value: &mut Value) -> Vec<&mut Value> {
        match value {
            Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
            Value::Object(entries) => entries.values_mut().flat_map(leaves).collect(),
            leaf => vec![leaf],
        }
    }
    let values = json!([0, 1, 2, 3, 4, 5, 8, 64, 5121, 5125, u32::MAX, u64::MAX, 1e300, "SCALAR", "MAT4", "INDICES"]);
    let (rng, samples, mut accepted) = (&mut Rng::with_seed(1), gltf_samples(), 0);
    for _ in 0..3 * rounds() {
        let mut file = rng.choice(&samples).unwrap().clone();
        for _ in 0..rng.usize(1..3) {
            *rng.choice(leaves(&mut file.json)).unwrap() = rng.choice(values.as_array().unwrap()).unwrap().clone();
        }
        accepted += u64::from(is_usable(file.glb()));
    }
    assert!(accepted > rounds() / 10, "only {accepted} were accepted");
}

#[test]
fn a_damaged_material_library_is_only_ever_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.png"), half_clear_png()).unwrap();
    survives_damage(b"newmtl m\nKd 0.5 1 0\nd -halo 0.5\nmap_Kd -s 2 2 1 -clamp on a.png\nmap_d a.png\n", |mtl| {
        std::fs::write(folder.path().join("a.mtl"), mtl).unwrap();
        let model = parse(folder.path().join("a.obj"), format!("mtllib a.mtl\nusemtl m\n{}", plain::OBJ)).unwrap();
        covers(&model, 0.2, 0.2);
        model.warnings().is_empty()
    });
}
