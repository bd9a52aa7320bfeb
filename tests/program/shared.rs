//! Further cases and public models with their right answers, where a folder `shared` lies beside the project.
//! With no such folder there is nothing to run, and each test says what it has skipped.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use glam::DVec3;
use serde_json::Value;

use crate::{Desk, ROOT, Ran, drivers::DRIVERS, number};

/// A file of right answers, and the folder that holds it with its inputs.
struct Answers {
    folder: PathBuf,
    json: Value,
}

/// `what` names the checks that need this file.
fn answers(name: &str, what: &str) -> Option<Answers> {
    let path = Path::new(ROOT).join("../shared").join(name);
    if !path.exists() {
        // Cargo hides what a passing test prints with `eprintln!`, but not what it writes to the stream itself.
        let notice = format!("SKIPPED: {what}, since there is no {}\n", path.display());
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
        return None;
    }
    let json = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    Some(Answers { folder: path.with_file_name(""), json })
}

#[test]
fn every_case_picks_its_object() {
    let Some(cases) = answers("cases/picks.json", "the picks that other pickers got wrong") else { return };
    for case in cases.json.as_array().unwrap() {
        let desk = Desk::new();
        desk.write("scene.json", case["scene"].to_string());
        for (name, text) in case["files"].as_object().into_iter().flatten() {
            desk.write(name, text.as_str().unwrap());
        }
        let args = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let picked = Ran::of(desk.command("pick scene.json --json").args(args)).json();
        let expected = &case["expect"];
        assert_eq!(picked["hit"]["name"], expected["object"], "{}", case["name"]);
        if let Some(t) = expected["t"].as_f64() {
            assert!((number(&picked["hit"]["t"]) - t).abs() <= 1e-4 * t, "{}: {picked}", case["name"]);
        }
    }
}

#[test]
fn every_model_has_its_triangles_bounds_and_distances_and_verifies() {
    let Some(models) = answers("models/expected.json", "the public models") else { return };
    let desk = Desk::new();
    for (name, expected) in models.json.as_object().unwrap() {
        let model = models.folder.join(name);
        let info = Ran::of(desk.command("info --json").arg(&model)).json();
        // Readers may cut a polygon into different numbers of triangles, so some models have no count to match.
        if !expected["triangles"].is_null() {
            assert_eq!(info["triangles"], expected["triangles"], "{name}");
        }
        if expected["triangles"] == 0 {
            let is_empty = info["points"] == 0 && info["lines"] == 0;
            assert_eq!(info["warnings"].to_string().contains("no triangles"), is_empty, "{name}");
            continue;
        }

        let [low, high] = corners(&info).unwrap();
        let tolerance = 1e-4 * low.distance(high);
        if let Some([right_low, right_high]) = corners(expected) {
            let is_right = low.abs_diff_eq(right_low, tolerance) && high.abs_diff_eq(right_high, tolerance);
            assert!(is_right, "{name}: {low} to {high} is not {right_low} to {right_high}");
        }
        assert_distances(&desk, &model, expected["rays"].as_array().map_or(&[], Vec::as_slice), tolerance);
        for driver in DRIVERS {
            let mut command = desk.command("verify --views 4 --size 320x180 --json");
            let report = Ran::of(command.arg(&model).envs(driver.environment.iter().copied())).json();
            assert_eq!(report["passed"], true, "{name} on {}: {report}", driver.name);
        }
    }
}

fn corners(json: &Value) -> Option<[DVec3; 2]> {
    let corners: [[f64; 3]; 2] = serde_json::from_value(json["bounds"].clone()).ok()?;
    Some(corners.map(DVec3::from))
}

fn assert_distances(desk: &Desk, model: &Path, rays: &[Value], tolerance: f64) {
    let lines = rays.iter().map(|ray| format!("{},{}\n", ray["origin"], ray["direction"]).replace(['[', ']'], ""));
    desk.write("rays", String::from_iter(lines));
    let picked = Ran::of(desk.command("pick --rays rays --json").arg(model)).out;
    assert_eq!(picked.lines().count(), rays.len());
    for (line, ray) in picked.lines().zip(rays) {
        let answer: Value = serde_json::from_str(line).unwrap();
        let is_right = match ray["t"].as_f64() {
            Some(t) => answer["hit"]["t"].as_f64().is_some_and(|found| (found - t).abs() <= tolerance),
            None => answer["hit"].is_null(),
        };
        assert!(is_right, "{}: {line} for {ray}", model.display());
    }
}

/// Runs those cases of a set whose names hold `text`. The checker fails if there are none.
fn check_cases(set: &str, text: &str) {
    let what = format!("the cases {set}/{text}*");
    let Some(Answers { folder, .. }) = answers(&format!("cases/{set}/cases.json"), &what) else { return };
    let desk = Desk::new();
    let mut check = desk.program(folder.join("../check"));
    let ran = Ran::of(check.arg(env!("CARGO_BIN_EXE_raypick")).arg(folder).args(["-k", text]));
    assert!(ran.status == 0 && ran.out.ends_with(" passed, 0 failed\n"), "{}{}", ran.out, ran.err);
}

#[test]
fn every_fault_of_an_earlier_release_is_mended() {
    check_cases("faults", "");
}

#[test]
fn the_depth_of_real_renderers_is_judged_rightly() {
    check_cases("depth", "");
}

#[test]
fn what_users_of_other_pickers_report_is_right_here() {
    for prefix in ["query-", "cull-", "select-", "precision-", "outline-", "anim-", "points-", "lines-", "snap-"] {
        check_cases("reports", prefix);
    }
}

#[test]
fn public_files_of_every_format_open() {
    check_cases("files", "");
}
