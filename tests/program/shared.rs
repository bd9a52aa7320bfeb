//! Further cases and public models with their right answers, where a folder `shared` lies beside the project.
//! With no such folder there is nothing to run, and each test says so.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Desk, ROOT, Ran, drivers::DRIVERS, number};

fn answers(name: &str) -> Option<(PathBuf, Value)> {
    let path = Path::new(ROOT).join("../shared").join(name);
    let bytes = std::fs::read(&path).inspect_err(|_| eprintln!("not run: there is no {}", path.display())).ok()?;
    Some((path.with_file_name(""), serde_json::from_slice(&bytes).unwrap()))
}

#[test]
fn every_case_picks_its_object() {
    let Some((_, cases)) = answers("cases/picks.json") else { return };
    for case in cases.as_array().unwrap() {
        let desk = Desk::new();
        desk.write("scene.json", case["scene"].to_string());
        for (name, text) in case["files"].as_object().into_iter().flatten() {
            desk.write(name, text.as_str().unwrap());
        }
        let args = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let (picked, expected) = (Ran::of(desk.command("pick scene.json --json").args(args)).json(), &case["expect"]);
        assert_eq!(picked["hit"]["name"], expected["object"], "{}", case["name"]);
        if let Some(t) = expected["t"].as_f64() {
            assert!((number(&picked["hit"]["t"]) - t).abs() <= 1e-4 * t, "{}: {picked}", case["name"]);
        }
    }
}

#[test]
fn every_model_has_its_triangles_bounds_and_distances_and_verifies() {
    let Some((folder, models)) = answers("models/expected.json") else { return };
    let desk = Desk::new();
    for (name, expected) in models.as_object().unwrap() {
        let run = |args: &str| Ran::of(desk.command(args).arg(folder.join(name)).arg("--json"));
        let Some(triangles) = expected["triangles"].as_u64() else { continue };
        let info = run("info").json();
        assert_eq!(info["triangles"], triangles, "{name}");
        if triangles == 0 {
            assert!(info["warnings"][0].as_str().unwrap().contains("no triangles"), "{name}");
            continue;
        }
        let corners = |of: &Value| serde_json::from_value::<[[f64; 3]; 2]>(of["bounds"].clone()).ok();
        let [low, high] = corners(&info).unwrap().map(glam::DVec3::from);
        let tolerance = 1e-4 * low.distance(high);
        for (found, corner) in [low, high].into_iter().zip(corners(expected).into_iter().flatten()) {
            assert!(found.abs_diff_eq(corner.into(), tolerance), "{name}: {found} is not {corner:?}");
        }

        let rays = expected["rays"].as_array().map_or(&[][..], Vec::as_slice);
        let lines = rays.iter().map(|ray| format!("{},{}\n", ray["origin"], ray["direction"]).replace(['[', ']'], ""));
        desk.write("rays", String::from_iter(lines));
        let picked = run("pick --rays rays").out;
        assert_eq!(picked.lines().count(), rays.len());
        for (line, ray) in picked.lines().zip(rays) {
            let [found, t] = [&serde_json::from_str::<Value>(line).unwrap()["hit"], ray].map(|of| of["t"].as_f64());
            assert!((found.unwrap_or(-1e99) - t.unwrap_or(-1e99)).abs() <= tolerance, "{name}: {line} for {ray}");
        }
        for driver in DRIVERS {
            let mut command = desk.command("verify --views 4 --size 320x180 --json");
            let report = Ran::of(command.arg(folder.join(name)).envs(driver.environment.iter().copied())).json();
            assert_eq!(report["passed"], true, "{name} on {}: {report}", driver.name);
        }
    }
}

#[test]
fn every_fault_of_an_earlier_release_is_mended() {
    let Some((folder, _)) = answers("cases/faults/cases.json") else { return };
    let desk = Desk::new();
    let ran = Ran::of(desk.program(folder.join("../check")).arg(env!("CARGO_BIN_EXE_raypick")).arg(folder));
    assert!(ran.status == 0 && ran.out.ends_with(" passed, 0 failed\n"), "{}{}", ran.out, ran.err);
}
