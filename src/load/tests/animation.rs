use serde_json::json;

use super::{
    gltf::{File, floats, posed},
    *,
};

impl File {
    /// Adds a channel to the animation `name`, with keys at the times 1 and 3.
    pub fn animate(&mut self, name: &str, node: usize, path: &str, interpolation: &str, values: &[f32]) {
        let (shape, width) = match path {
            "rotation" => ("VEC4", 4),
            "weights" => ("SCALAR", 1),
            _ => ("VEC3", 3),
        };
        let input = self.accessor(&floats(&[1.0, 3.0]), 5126, "SCALAR", 2);
        let output = self.accessor(&floats(values), 5126, shape, values.len() / width);
        let mut all = self.json["animations"].as_array().cloned().unwrap_or_default();
        if all.last().is_none_or(|last| last["name"] != name) {
            all.push(json!({"name": name, "channels": [], "samplers": []}));
        }
        let last = all.last_mut().unwrap();
        let sampler = last["samplers"].as_array().unwrap().len();
        last["samplers"]
            .as_array_mut()
            .unwrap()
            .push(json!({"input": input, "output": output, "interpolation": interpolation}));
        last["channels"]
            .as_array_mut()
            .unwrap()
            .push(json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        self.json["animations"] = all.into();
    }
}

/// The skinned square, whose morph lifts it from z = 0 to 4 while the second joint turns from none to half a turn about x.
pub fn bending() -> File {
    let mut file = posed();
    file.animate("bend", 0, "weights", "LINEAR", &[0.0, 1.0]);
    file.animate("bend", 2, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    file
}

/// Where the square's corner (1, 1, 0) is in one of the parts.
fn corner(model: &Model, part: usize, seconds: f64) -> DVec3 {
    let part = &model.posed(0, seconds).unwrap()[part];
    part.model_from_part.transform_point3(part.shape().vertices().nth(2).unwrap().into())
}

#[track_caller]
fn assert_at(found: DVec3, expected: [f64; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-6), "{found} is not {expected:?}");
}

#[test]
fn each_interpolation_moves_a_child_and_holds_at_both_ends() {
    let along_x = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|&x| [x, 0.0, 0.0]));
    // The cubic leaves with a slope of 4 for two seconds, which at a quarter of the way adds 8 × 9/64 to 8 × 5/32.
    for (interpolation, values, at_a_quarter) in [
        ("STEP", &[0.0, 8.0][..], 0.0),
        ("LINEAR", &[0.0, 8.0], 2.0),
        ("CUBICSPLINE", &[9.0, 0.0, 4.0, 0.0, 8.0, 9.0], 2.375),
    ] {
        let mut file = File::square();
        file.json["nodes"] = json!([{"mesh": 0, "scale": [1, 2, 1]}, {"children": [0], "translation": [5, 5, 5]}]);
        file.animate("slide", 1, "translation", interpolation, &along_x(values));
        let model = file.model();
        assert_eq!((model.animations()[0].name(), model.animations()[0].seconds()), ("slide", 3.0));
        for (seconds, x) in [(-1.0, 0.0), (1.5, at_a_quarter), (3.0, 8.0), (99.0, 8.0)] {
            assert_at(corner(&model, 0, seconds), [1.0 + x, 2.0, 0.0]);
        }
        assert!(model.posed(1, 0.0).is_err() && model.posed(0, f64::NAN).is_err());
    }
}

#[test]
fn a_turn_takes_the_short_way_at_an_even_speed() {
    let mut file = File::square();
    file.animate("turn", 0, "rotation", "LINEAR", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -1.0, -1.0]);
    // A third of a right angle on from 45 degrees.
    let (sine, cosine) = 75_f64.to_radians().sin_cos();
    assert_at(corner(&file.model(), 0, 5.0 / 3.0) / 2_f64.sqrt(), [cosine, sine, 0.0]);
}

#[test]
fn a_morph_comes_before_the_skin() {
    // Morphed to (1, 1, 2), the corner is half there and half at (1, 6 - 2, 1), where the turned joint takes it.
    assert_at(corner(&bending().model(), 0, 2.0), [1.0, 2.5, 1.5]);
}

#[test]
fn nodes_that_share_a_mesh_are_morphed_apart() {
    let mut file = posed();
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0}]);
    file.animate("lift", 1, "weights", "STEP", &[2.0, 0.0]);
    assert_at(corner(&file.model(), 0, 0.0), [1.0, 1.0, 2.0]);
    assert_at(corner(&file.model(), 1, 0.0), [1.0, 1.0, 8.0]);
}

#[test]
fn a_part_that_is_scaled_to_nothing_can_still_be_placed() {
    let mut file = File::square();
    file.animate("vanish", 0, "scale", "LINEAR", &[1.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
    let part = &file.model().posed(0, 3.0).unwrap()[0];
    assert!(Scene::new().insert(part.shape().clone(), &part.transform()).is_ok());
    assert_at(corner(&file.model(), 0, 3.0), [0.0; 3]);
}

#[test]
fn keys_that_no_data_backs_are_held_to_a_limit_in_all() {
    let mut file = File::square();
    let sampler = |number: usize| json!({"input": 2, "output": 3 + number});
    let channel = |number: usize| json!({"sampler": number, "target": {"node": 0, "path": "rotation"}});
    let zeros = |shape: &str| json!({"componentType": 5126, "type": shape, "count": 1 << 20});
    file.json["accessors"].as_array_mut().unwrap().extend([zeros("SCALAR")].into_iter().chain(vec![zeros("VEC4"); 60]));
    file.json["animations"] =
        json!([{"samplers": Vec::from_iter((0..60).map(sampler)), "channels": Vec::from_iter((0..60).map(channel))}]);
    assert!(file.model().warnings()[0].contains("numbers in keys are over the limit"));
}

#[test]
fn a_faulty_animation_is_a_warning() {
    for (pointer, value, cause) in [
        ("/animations", json!({}), "invalid type"),
        ("/animations/0/channels/0/target/node", json!(9), "animation 0: node 9 is out of range"),
        ("/animations/0/samplers/1/output", json!(5), "too few or too many"),
        ("/animations/0/samplers/0/input", json!(8), "out of order"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "not an interpolation"),
    ] {
        let mut file = bending();
        *file.json.pointer_mut(pointer).unwrap() = value;
        let model = file.model();
        assert!(model.animations().is_empty() && model.warnings()[0].contains(cause), "{:?}", model.warnings());
        assert_eq!(triangles(&model), triangles(&posed().model()));
    }
}
