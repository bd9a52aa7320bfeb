//! `--caps` on the command line.

use serde_json::json;

use crate::Desk;

#[test]
fn a_section_is_capped_only_if_that_is_asked_for() {
    let desk = Desk::new();
    desk.write("scene.json", json!({"objects": [{"name": "block", "shape": "box"}]}).to_string());
    let pick = "pick scene.json --section 0,0,-1,0.25 --ray 0,0,5,0,0,-1";
    let open = &desk.json(pick)["hit"];
    assert_eq!([&open["t"], &open["front"]], [&json!(5.5), &json!(false)]);

    let cap = &desk.json(&format!("{pick} --caps"))["hit"];
    assert_eq!([&cap["name"], &cap["front"], &cap["triangle"]], [&json!("block"), &json!(true), &json!(null)]);
    assert_eq!([&cap["point"], &cap["normal"]], [&json!([0.0, 0.0, 0.25]), &json!([0.0, 0.0, 1.0])]);
    assert_eq!(desk.json("verify scene.json --section 0,0,-1,0.25 --caps --size 64x48")["passed"], true);
}
