//! Random scenes with random stacks of mistakes. Each image is made from its true camera by the formulas below, and the
//! check is told a spoiled one. `RAYPICK_STACKS=1000` runs that many in place of the usual few.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{DMat3, DMat4, DQuat, DVec2, DVec3, dcamera::rh};

use super::{Grid, Seams, scene_of};
use crate::{
    pick::{ClipDepth, Cull, Ray, Scene, Shape, View},
    verify::{
        check::{CheckedDump, Demand, check_dump},
        dump::{DepthImage, DepthKind, NumberType, StatedCamera, StatedDump, Statement},
    },
};

const USUAL_STACKS: u64 = 60;
const SIZE: [u32; 2] = [128, 96];
const PLANES: [f64; 2] = [0.2, 60.0];
const CAUSES: [&str; 17] = [
    "flipped-y",
    "flipped-x",
    "pixel-offset",
    "principal-point",
    "field-of-view",
    "depth-kind",
    "scale",
    "planes",
    "depth-offset",
    "log-depth",
    "transposed-matrix",
    "inverted-matrix",
    "camera-axes",
    "camera-pose",
    "model-axes",
    "lens-distortion",
    "back-face-culling",
];
const OBJECT: &str = "object";
/// Pairs that are one mistake, or that speak of different kinds of value.
const EXCLUSIVE: [[&str; 2]; 7] = [
    ["pixel-offset", "principal-point"],
    ["log-depth", "depth-kind"],
    ["log-depth", "scale"],
    ["log-depth", "depth-offset"],
    ["planes", "scale"],
    ["planes", "depth-offset"],
    ["planes", "depth-kind"],
];

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

fn either_sign(rng: &mut Rng, low: f64, high: f64) -> f64 {
    between(rng, low, high) * if rng.bool() { 1.0 } else { -1.0 }
}

fn direction(rng: &mut Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(rng, -1.0, 1.0))).normalize()
}

/// The first object is an open sheet that turns its back to `eye`. Both it and the second stand in front of the rest.
fn scene(rng: &mut Rng, eye: DVec3) -> Scene {
    let towards_eye = eye.normalize();
    let sideways = towards_eye.cross(DVec3::Y).normalize();
    let back_to_eye = DQuat::from_rotation_arc(DVec3::NEG_Z, (towards_eye + 0.4 * direction(rng)).normalize());
    let in_front = |side: f64| 2.5 * towards_eye + side * sideways;
    let mut objects = vec![
        (
            Grid::new(3, 0.3, Seams::Shared, rng).shape(),
            DMat4::from_scale_rotation_translation(DVec3::splat(0.45), back_to_eye, in_front(1.2)),
        ),
        (Shape::sphere(0.45).unwrap(), DMat4::from_translation(in_front(-1.1))),
    ];
    for number in 0..rng.usize(5..10) {
        let shape = if number % 2 == 0 { Shape::cuboid([1.0; 3]) } else { Shape::sphere(0.55) };
        let scale = DVec3::from([(); 3].map(|()| between(rng, 0.7, 1.8)));
        let turn = DQuat::from_axis_angle(direction(rng), between(rng, 0.0, 3.0));
        let place = direction(rng) * between(rng, 0.8, 2.4) * DVec3::new(1.0, 0.5, 1.0);
        objects.push((shape.unwrap(), DMat4::from_scale_rotation_translation(scale, turn, place)));
    }
    match rng.usize(0..3) {
        0 => objects.push((Shape::cuboid([7.0, 0.2, 6.0]).unwrap(), super::at(0.3, -1.4, 0.2))),
        1 => objects.push((Shape::plane(), super::at(0.0, -1.4, 0.0))),
        _ => {}
    }
    scene_of(objects)
}

/// How the renderer really made its image.
struct Truth {
    pose: DMat4,
    /// The tangents of half the field of view.
    half_view: DVec2,
    shift: DVec2,
    lens: [f64; 2],
    planes: [f64; 2],
    kind: DepthKind,
    scale: f64,
    offset: f64,
    /// Whether the offset is of the distance, and not of the view z.
    offsets_distance: bool,
    step: Option<f64>,
    cull: Cull,
    lacks_object: bool,
    flips: [bool; 2],
}

impl Truth {
    fn image(&self, scene: &Scene) -> Vec<f64> {
        let query = scene.query().cull(self.cull).filter(|id| !(self.lacks_object && id.index() == 1));
        let [width, height] = SIZE.map(f64::from);
        let value_at = |index: u32| {
            let mut pixel = DVec2::new((index % SIZE[0]).into(), (index / SIZE[0]).into()) + 0.5;
            pixel.x = if self.flips[0] { width - pixel.x } else { pixel.x };
            pixel.y = if self.flips[1] { height - pixel.y } else { pixel.y };
            let distorted = (2.0 * (pixel + self.shift) / DVec2::new(width, height) - 1.0) * self.half_view;
            let mut place = distorted;
            for _ in 0..40 {
                place =
                    distorted / (1.0 + place.length_squared() * (self.lens[0] + self.lens[1] * place.length_squared()));
            }
            let way = DVec3::new(place.x, -place.y, -1.0);
            let ray = Ray::new(self.pose.w_axis.truncate().to_array(), self.pose.transform_vector3(way).to_array());
            let hit = query.nearest(&ray.unwrap()).filter(|hit| hit.t() / way.length() < self.planes[1]);
            f64::from(self.value(hit.map(|hit| hit.t()), way.length()) as f32)
        };
        (0..SIZE[0] * SIZE[1]).map(value_at).collect()
    }

    fn value(&self, distance: Option<f64>, secant: f64) -> f64 {
        let Some(distance) = distance else { return if self.kind.is_buffer() { 1.0 } else { 0.0 } };
        let distance = distance + self.offset * if self.offsets_distance { 1.0 } else { secant };
        let z = distance / secant;
        let [near, far] = self.planes;
        let in_steps = |value: f64| self.step.map_or(value, |step| (value / step).round() * step);
        match self.kind {
            DepthKind::Distance => in_steps(distance) * self.scale,
            DepthKind::Buffer => (1.0 / near - 1.0 / z) / (1.0 / near - 1.0 / far),
            DepthKind::Log => (1.0 + z).ln() / (1.0 + far).ln(),
            DepthKind::LogRange => (z / near).ln() / (far / near).ln(),
            _ => in_steps(z) * self.scale,
        }
    }
}

fn choose_causes(rng: &mut Rng) -> BTreeSet<&'static str> {
    let count = rng.usize(1..=3);
    let mut causes = BTreeSet::new();
    while causes.len() < count {
        let cause = *CAUSES.get(rng.usize(0..=CAUSES.len())).unwrap_or(&OBJECT);
        if !EXCLUSIVE.iter().any(|pair| pair.contains(&cause) && pair.iter().any(|other| causes.contains(other))) {
            causes.insert(cause);
        }
    }
    causes
}

/// What was done, and what is stated, with these mistakes.
fn spoil(rng: &mut Rng, eye: DVec3, causes: &BTreeSet<&str>) -> (Truth, Statement) {
    let has = |cause: &str| causes.contains(cause);
    let fov = between(rng, 0.6, 0.9);
    let half_view = DVec2::new(4.0 / 3.0, 1.0) * (fov / 2.0).tan();
    let view = rh::view::look_at_mat4(eye, 0.5 * direction(rng), (DVec3::Y + 0.2 * direction(rng)).normalize());
    let needs_linear = has("scale") || has("depth-offset") || has("depth-kind");
    let kind = match rng.usize(0..3) {
        _ if has("log-depth") => [DepthKind::Log, DepthKind::LogRange][rng.usize(0..2)],
        choice if has("planes") || (choice == 0 && !needs_linear) => DepthKind::Buffer,
        1 => DepthKind::Distance,
        _ => DepthKind::ViewZ,
    };
    let mut truth = Truth {
        pose: view.inverse(),
        half_view,
        shift: DVec2::ZERO,
        lens: [0.0; 2],
        planes: if has("planes") { [between(rng, 0.3, 1.0), between(rng, 80.0, 200.0)] } else { PLANES },
        kind,
        scale: if has("scale") {
            [1000.0, 100.0, 0.01, 1.0 + either_sign(rng, 0.005, 0.05)][rng.usize(0..4)]
        } else {
            1.0
        },
        offset: if has("depth-offset") { either_sign(rng, 0.02, 0.2) } else { 0.0 },
        offsets_distance: rng.bool(),
        step: (rng.usize(0..5) == 0).then_some(0.002),
        cull: if has("back-face-culling") { Cull::Back } else { Cull::None },
        lacks_object: has(OBJECT),
        flips: [has("flipped-x"), has("flipped-y")],
    };
    if has("pixel-offset") {
        truth.shift = DVec2::new(either_sign(rng, 0.3, 1.0), either_sign(rng, 0.0, 1.0));
    } else if has("principal-point") {
        truth.shift = DVec2::new(either_sign(rng, 3.0, 12.0), either_sign(rng, 0.0, 9.0));
    } else if rng.usize(0..3) == 0 {
        truth.shift = DVec2::new(-0.125, either_sign(rng, 0.375, 0.375));
    }
    if has("field-of-view") {
        truth.half_view *= [DVec2::splat(0.75), DVec2::new(0.75, 1.0), DVec2::splat(1.0 + either_sign(rng, 0.02, 0.2))]
            [rng.usize(0..3)];
    }
    if has("lens-distortion") {
        truth.lens = [either_sign(rng, 0.05, 0.15), either_sign(rng, 0.0, 0.05)];
    }

    let mut stated_view = view;
    if has("camera-pose") {
        let turn = DQuat::from_axis_angle(direction(rng), between(rng, 0.2, 3.0).to_radians());
        stated_view = DMat4::from_rotation_translation(turn, direction(rng) * between(rng, 0.02, 0.3)) * stated_view;
    }
    while has("model-axes") {
        let mut axes = DVec3::AXES.map(|axis| axis * either_sign(rng, 1.0, 1.0));
        rng.shuffle(&mut axes);
        if axes != DVec3::AXES {
            stated_view *= DMat4::from_mat3(DMat3::from_cols(axes[0], axes[1], axes[2]));
            break;
        }
    }
    if has("camera-axes") {
        stated_view = DMat4::from_scale(DVec3::new(1.0, -1.0, -1.0)) * stated_view;
    }
    if has("inverted-matrix") {
        stated_view = stated_view.inverse();
    }
    let lens = rh::proj::opengl::perspective(fov, 4.0 / 3.0, PLANES[0], PLANES[1]);
    let camera = View::new(&view.to_cols_array(), &lens.to_cols_array(), ClipDepth::MinusOneToOne, SIZE).unwrap();
    let view_from_world = if has("transposed-matrix") { stated_view.transpose() } else { stated_view };
    let mut stated = Statement::of(StatedCamera { view_from_world, ..StatedCamera::of(&camera) });
    if has("depth-kind") {
        stated.kind = if kind == DepthKind::Distance { DepthKind::ViewZ } else { DepthKind::Distance };
    }
    (truth, stated)
}

fn check(scene: &Scene, values: &[f64], stated: &Statement) -> Option<CheckedDump> {
    let query = &scene.query();
    let image =
        &DepthImage::new(values.into(), Vec::new(), NumberType::Float, query, stated.camera.view().ok().as_ref());
    check_dump(StatedDump { query, image, stated, name_of: &|index| index.to_string() }, Demand::default()).ok()
}

#[test]
fn nearly_every_stack_of_mistakes_is_named_and_none_is_misnamed() {
    let stacks = std::env::var("RAYPICK_STACKS").map_or(USUAL_STACKS, |count| count.parse().unwrap());
    let (mut missed, mut misnamed, mut unmended) = (Vec::new(), Vec::new(), Vec::new());
    for seed in 0..stacks {
        let rng = &mut Rng::with_seed(seed);
        let around = DVec2::from_angle(between(rng, 0.0, 6.3)) * between(rng, 6.5, 9.0);
        let eye = DVec3::new(around.x, between(rng, 1.5, 5.0), around.y);
        let (scene, causes) = (scene(rng, eye), choose_causes(rng));
        let (truth, stated) = spoil(rng, eye, &causes);
        let values = truth.image(&scene);
        let checked = check(&scene, &values, &stated);
        assert!(checked.as_ref().is_none_or(|checked| !checked.report.passed()), "{seed}: {causes:?} passed");

        let diagnosis = checked.as_ref().map_or(&[][..], |checked| checked.report.diagnosis());
        let named = BTreeSet::from_iter(diagnosis.iter().map(|finding| finding.cause()));
        let line = format!("{seed}: {causes:?} as {} in steps of {:?} was named {named:?}", truth.kind, truth.step);
        if !named.is_subset(&causes) {
            misnamed.push(line);
        } else if named != causes {
            missed.push(line);
        } else if !truth.lacks_object {
            let corrected = checked.as_ref().and_then(|checked| checked.corrected.as_ref()).unwrap();
            let again = check(&scene, &values, corrected).unwrap().report;
            unmended.extend((!again.passed()).then(|| format!("{line}, and {} pixels stay wrong", again.mismatch())));
        }
    }
    println!("Of {stacks} stacks, these were missed: {missed:#?}\nThese did not pass once corrected: {unmended:#?}");
    assert!(misnamed.is_empty(), "{misnamed:#?}");
    assert!(20 * (missed.len() + unmended.len()) <= stacks as usize);
}
