//! What the `raypick` program times of itself: frames, shader reloads and box selection. And the cost of a diagnosis.

use std::{path::Path, process::Command};

use glam::Mat4;
use serde_json::Value;

use crate::{
    Table, fastest, files, output,
    scenes::{Description, bumpy_ball},
    seconds,
};

pub fn frames(program: &str, folder: &Path, table: &mut Table) -> Result<(), String> {
    // The 690 million triangles of "instances" take minutes a frame without a GPU, so its mesh is coarser here.
    let places: Vec<_> = Description::named("instances", 1.0)
        .instances
        .iter()
        .map(|&(_, place)| Mat4::from(place).to_cols_array())
        .collect();
    let instances = folder.join("instances.glb");
    std::fs::write(&instances, files::glb(&bumpy_ball(1000), &places)).map_err(|error| error.to_string())?;
    let mut demo = [0.0; 2];
    for (name, args) in [
        ("demo", vec![]),
        ("1M objects", vec!["--generate".as_ref(), "1000000".as_ref()]),
        ("10k instances", vec![instances.as_os_str()]),
    ] {
        let times: Value = serde_json::from_slice(&output(Command::new(program).arg("bench").args(args))?)
            .map_err(|error| error.to_string())?;
        let time = |key: &str| times.pointer(key).and_then(Value::as_f64).unwrap_or(f64::NAN);
        if name == "demo" {
            eprintln!("frames are drawn by {}", times["adapter"]);
            demo = [time("/frame"), time("/hover")];
            ["ring.wgsl", "lighting.wgsl"].iter().for_each(|file| {
                table.versus(
                    "save-to-frame",
                    file,
                    "ms",
                    time(&format!("/reload/{file}")),
                    "a full frame",
                    time("/full_frame"),
                )
            });
        }
        table.versus("frame", name, "ms", time("/frame"), "the demo", demo[0]);
        table.versus("full-frame", name, "ms", time("/full_frame"), "a frame of a drag", time("/frame"));
        table.versus("prepare", name, "ms", time("/prepare"), "a frame", time("/frame"));
        table.versus("hover-frame", name, "ms", time("/hover"), "the demo", demo[1]);
        table.versus("pick", name, "µs", time("/pick") * 1e3, "GPU id readback", time("/readback") * 1e3);
        for mode in ["crossing", "inside"].into_iter().filter(|_| name == "1M objects") {
            table.versus(
                &format!("box-{mode}"),
                name,
                "ms",
                time(&format!("/box/{mode}/0")),
                "testing each",
                time(&format!("/box/{mode}/1")),
            );
        }
    }
    Ok(())
}

/// Dumps of the demo at 1080p, as raw floats. Noise is the worst case, since every mistake is tried on it.
pub fn diagnosis(program: &str, folder: &Path, table: &mut Table) -> Result<(), String> {
    let (right, size) = (folder.join("right.npy"), ["--size", "1920x1080"]);
    output(
        Command::new(program)
            .arg("render")
            .args(size)
            .arg("-o")
            .arg(folder.join("demo.png"))
            .arg("--depth-out")
            .arg(&right),
    )?;
    let bytes = std::fs::read(&right).map_err(|error| error.to_string())?;
    let depths = &bytes[bytes.len() - 4 * 1920 * 1080..];
    let mut random = crate::scenes::Random(3);
    let dumps = [
        ("flipped-y", depths.rchunks(4 * 1920).collect::<Vec<_>>().concat()),
        ("pixel-offset", [&depths[4..], &depths[..4]].concat()),
        (
            "flipped-y, scale, depth-offset",
            depths
                .rchunks(4 * 1920)
                .flat_map(|row| row.as_chunks().0)
                .flat_map(|&bytes| ((f32::from_le_bytes(bytes) + 0.1) * 1e3).to_le_bytes())
                .collect(),
        ),
        ("noise", (0..1920 * 1080).flat_map(|_| random.within(1.0, 30.0).to_le_bytes()).collect()),
    ];
    let verify =
        |dump: &Path| Command::new(program).args(["verify", "--json"]).args(size).arg("--depth").arg(dump).output();
    for (name, dump) in dumps {
        let wrong = folder.join("wrong.raw");
        let report = std::fs::write(&wrong, dump).and_then(|()| verify(&wrong)).map_err(|error| error.to_string())?;
        let report: Value = serde_json::from_slice(&report.stdout).map_err(|error| error.to_string())?;
        let causes =
            report["diagnosis"].as_array().into_iter().flatten().filter_map(|finding| finding["cause"].as_str());
        if Vec::from_iter(causes).join(", ") != name.replace("noise", "") {
            return Err(format!("{name} was diagnosed as {}", report["diagnosis"]));
        }
        let [diagnosing, verifying] = fastest(5, |which| seconds(|| verify([&wrong, &right][which])).0 * 1e3);
        table.versus("diagnose", name, "ms", diagnosing, "a right dump", verifying);
    }
    Ok(())
}
