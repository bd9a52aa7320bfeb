//! Points, lines and a file's own cameras on the command line.

use serde_json::json;

use crate::Desk;

const FROM_ABOVE: &str = "--size 21x21 --eye 500000,5000000,10 --target 500000,5000000,0 --up 0,1,0";

#[test]
fn a_pick_in_a_cloud_has_the_points_own_coordinates_colour_and_attributes() {
    let desk = Desk::new();
    desk.write("scan.xyz", "x,y,z,red,green,blue,time\n0,0,0,0,0,0,1\n500000.001,5000000.002,0.003,255,16,0,2.5\n");
    let hit = &desk.json(&format!("pick scan.xyz {FROM_ABOVE} --pixel 11.5,9.5"))["hit"];
    assert_eq!([&hit["primitive"], &hit["index"], &hit["color"]], [&json!("point"), &json!(1), &json!("#ff1000")]);
    assert_eq!(hit["point"], json!([500000.001, 5000000.002, 0.003]));
    assert_eq!(hit["attributes"], json!({"time": 2.5}));
    assert!(desk.json(&format!("pick scan.xyz {FROM_ABOVE} --pixel 11.5,9.5 --point-size 1"))["hit"].is_null());
    assert!(desk.json("pick scan.xyz --ray 0,0,1,0,0,-1")["hit"].is_null());
    desk.run("info scan.xyz --point-size 0").assert_fails(2, "from 1 to 64 pixels");

    desk.write("scene.json", json!({"point_size": 9, "objects": [{"shape": "model", "path": "scan.xyz"}]}).to_string());
    assert_eq!(desk.json(&format!("pick scene.json {FROM_ABOVE} --pixel 14.5,10.5 --all"))["hits"][0]["index"], 1);
}

#[test]
fn lines_and_points_change_no_name_of_a_part_with_triangles() {
    let desk = Desk::new();
    let vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    desk.write("two.obj", format!("{vertices}o lid\nl 1 2\no lid\nf 1 2 3\np 1\no lid\nf 1 3 2\n"));
    desk.write("one.obj", format!("{vertices}o lid\nf 1 2 3\nl 1 2 3\n"));
    let info = desk.json("info two.obj one.obj");
    assert_eq!(info["names"], json!(["lid", "lid#2", "lid#4", "lid points", "lid#3", "lid lines"]));
    assert_eq!([&info["triangles"], &info["lines"], &info["points"]], [3, 3, 1]);

    desk.write("scene.json", json!({"objects": [{"name": "box", "shape": "model", "path": "one.obj"}]}).to_string());
    assert_eq!(desk.json("info scene.json")["names"], json!(["box", "box/lid lines"]));
    assert_eq!(desk.json("select scene.json --box 0,0,1280,720 --mode inside --hide box")["names"], json!([]));
}

#[test]
fn a_files_own_camera_can_be_looked_through() {
    let desk = Desk::new();
    let quarter_turn = [0.0, 0.5_f64.sqrt(), 0.0, 0.5_f64.sqrt()];
    let nodes =
        json!([{"camera": 0, "translation": [3, 0, 0], "rotation": quarter_turn}, {"name": "plan", "camera": 1}]);
    let cameras = json!([{"name": "side", "perspective": {"yfov": 1}}, {"orthographic": {"ymag": 2}}]);
    desk.write("set.gltf", json!({"asset": {"version": "2.0"}, "nodes": nodes, "cameras": cameras}).to_string());
    assert_eq!(desk.json("info set.gltf")["cameras"], json!(["side", "plan"]));
    let is_near = |found: &serde_json::Value, right: [f64; 3]| {
        (0..3).all(|axis| (crate::number(&found[axis]) - right[axis]).abs() < 1e-12)
    };
    let ray = &desk.json("pick set.gltf --file-camera side --size 10x10 --pixel 5,0")["ray"];
    assert!(
        is_near(&ray["origin"], [3.0, 0.0, 0.0]) && is_near(&ray["direction"], [-0.5_f64.cos(), 0.5_f64.sin(), 0.0])
    );
    assert!(is_near(
        &desk.json("pick set.gltf --file-camera 1 --size 10x10 --pixel 5,0")["ray"]["origin"],
        [0.0, 2.0, 0.0]
    ));
    desk.run("info set.gltf --file-camera top").assert_fails(2, "no camera is named");
}
