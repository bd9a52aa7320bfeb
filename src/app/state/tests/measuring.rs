//! The measure tool, on shapes whose true values are known.

use std::f64::consts::TAU;

use glam::DAffine3;

use super::*;
use crate::{
    load::Unit,
    pick::Circle,
    world::{Feature, Measure, Units, csv},
};

impl User {
    /// The value of a new measurement, which is made with a click at each point.
    #[track_caller]
    fn measure(&mut self, measure: Measure, points: &[DVec3]) -> f64 {
        let count = self.state.world.measurements.len();
        self.run(Command::Measure(measure));
        points.iter().for_each(|&point| drop(self.click(point, NONE)));
        assert_eq!(self.state.world.measurements.len(), count + 1, "{measure:?} at {points:?}");
        values(&self.state.world)[count]
    }

    fn measuring() -> Self {
        let mut user = Self::new();
        user.run(Command::Tool(Tool::Measure));
        user
    }
}

fn values(world: &World) -> Vec<f64> {
    world.measurements.iter().map(|measurement| world.reading(measurement).unwrap().value).collect()
}

/// A tube about y, with radii 2 and 3, from y = 0 to 2, as an OBJ file.
fn tube(sides: usize) -> String {
    let mut text = String::new();
    for (sin, cos) in (0..sides).map(|side| (TAU * side as f64 / sides as f64).sin_cos()) {
        for (radius, y) in [(3.0, 0), (3.0, 2), (2.0, 2), (2.0, 0)] {
            text += &format!("v {} {y} {}\n", radius * cos, radius * sin);
        }
    }
    for (side, corner) in (0..sides).flat_map(|side| (0..4).map(move |corner| (side, corner))) {
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(next, up)| (side + next) % sides * 4 + (corner + up) % 4 + 1);
        text += &format!("f {a} {b} {c} {d}\n");
    }
    text
}

#[test]
fn each_measure_gives_the_true_value_at_any_tessellation_scale_and_distance() {
    let folder = tempfile::tempdir().unwrap();
    for (sides, scale, far) in [(12, 1.0, 0.0), (48, 1e-3, 10.0), (200, 1e3, 5e6), (32, 1.0, 5e6)] {
        let origin = DVec3::new(far, 0.0, -far);
        let at = |x: f64, y: f64, z: f64| origin + DVec3::new(x, y, z) * scale;
        let objects = json!([
            {"shape": "model", "path": "tube.obj", "scale": [scale, scale, scale], "position": origin.to_array()},
            {"shape": "box", "size": [2.0 * scale, 4.0 * scale, 3.0 * scale], "position": at(5.5, 2.0, 0.0).to_array()},
        ]);
        std::fs::write(folder.path().join("tube.obj"), tube(sides)).unwrap();
        std::fs::write(folder.path().join("scene.json"), json!({"objects": objects}).to_string()).unwrap();
        let mut user = User::new();
        user.state.open(World::open(&[folder.path().join("scene.json")], &Default::default()).unwrap());
        user.state.camera = Camera { eye: at(0.0, 10.0, 12.0), target: at(2.0, 1.0, 0.0), ..user.state.camera };
        user.run(Command::Tool(Tool::Measure));

        let (bore, outside) = (at(0.1, 1.0, -1.99), at(0.1, 1.0, 2.98));
        let (top, front) = (at(5.5, 4.0, 0.0), at(5.5, 2.0, 1.5));
        for (measure, points, right) in [
            (Measure::Distance, &[at(0.05, 2.0, 0.0), at(4.55, 4.0, 1.5)][..], (4.5_f64.powi(2) + 4.0 + 2.25).sqrt()),
            (Measure::Length, &[at(4.5, 4.0, 0.7)], 3.0),
            (Measure::Diameter, &[at(0.0, 2.0, 3.0)], 6.0),
            (Measure::Diameter, &[bore], 4.0),
            (Measure::Wall, &[bore, outside], 1.0),
            (Measure::Wall, &[at(-2.5, 2.0, 0.0), top], 2.0),
            (Measure::Clearance, &[outside, front], 1.5),
            (Measure::Angle, &[top, front], 90.0 / scale),
        ] {
            let value = user.measure(measure, points) / scale;
            assert!((value / right - 1.0).abs() < 1e-5, "{measure:?} is {value} and not {right}, with {sides} sides");
        }
    }
}

#[test]
fn an_angle_is_that_in_the_corner_and_a_wall_needs_parallel_faces() {
    let mut user = User::measuring();
    let turned =
        DAffine3::from_translation(DVec3::new(3.0, 1.0, 0.0)) * DAffine3::from_rotation_y(-30_f64.to_radians());
    user.state.world.place(2, turned).unwrap();
    let faces = [LEFT, turned.transform_point3(DVec3::Z)];
    assert!((user.measure(Measure::Angle, &faces) - 150.0).abs() < 1e-9);
    user.run(Command::Measure(Measure::Wall));
    faces.iter().for_each(|&point| drop(user.click(point, NONE)));
    assert!(matches!(&user.state.notice, Some(Notice::Failure(cause)) if cause.contains("30.0°")));
    assert_eq!(user.state.world.measurements.len(), 1);
}

#[test]
fn measurements_follow_their_parts_are_undone_and_are_saved() {
    let mut user = User::measuring();
    let corners = [DVec3::new(-2.0, 2.0, 1.0), DVec3::new(2.0, 2.0, 1.0)];
    assert_eq!(user.measure(Measure::Distance, &corners.map(|corner| corner + DVec3::X * 0.07)), 4.0);
    assert_eq!(user.measure(Measure::Clearance, &[LEFT, RIGHT]), 4.0);
    assert!(user.state.title().contains('*'));
    user.run(Command::Explode(1.0));
    assert_eq!(values(&user.state.world), [4.0, 4.0], "an exploded view changes no value");

    user.run(Command::Select(vec![2]));
    user.run(Command::Tool(Tool::Move));
    user.run(Command::Move(Motion::Shift(DVec3::Y * 3.0)));
    assert_eq!(values(&user.state.world), [5.0, 17_f64.sqrt()]);
    let mut reopened = user.reopened();
    reopened.update_clearances();
    assert_eq!(values(&reopened), [5.0, 17_f64.sqrt()]);

    user.run(Command::RemoveMeasurement(Some(0)));
    user.run(Command::Undo);
    user.run(Command::Undo);
    assert_eq!(values(&user.state.world), [4.0, 4.0]);
    user.run(Command::Undo);
    assert_eq!(values(&user.state.world), [4.0]);
}

#[test]
fn the_table_is_in_the_unit_shown_and_its_names_stay_text() {
    let mut user = User::measuring();
    user.measure(Measure::Distance, &[DVec3::new(-2.0, 2.0, 1.0), DVec3::new(2.0, 2.0, 1.0)]);
    user.state.world.items[1].name = "=1+1".into();
    user.state.world.items[2].name = "bolt, \"M6\"".into();
    let units = Units { own: Some(Unit::Inch), shown: Some(Unit::Millimetre) };
    user.run(Command::Units(units));
    let row = "1,distance,101.6,mm,101.6,0,0,\"'=1+1\",\"bolt, \"\"M6\"\"\"";
    assert_eq!(csv(&user.state.world), format!("number,kind,value,unit,dx,dy,dz,from,to\r\n{row}\r\n"));
    assert_eq!(user.reopened().units, units);
}

#[test]
fn clicks_on_a_cut_wall_take_its_sides_and_undo_takes_back_half_a_measurement_first() {
    let mut user = User::measuring();
    user.run(Command::Section(Some([0.0, 0.0, -1.0, 0.0])));
    let sides = [DVec3::new(2.25, 1.0, 0.0), DVec3::new(3.75, 1.0, 0.0)];
    assert!((user.measure(Measure::Wall, &sides) - 2.0).abs() < 1e-9);
    [sides[0], sides[0] + DVec3::Y * 0.1].into_iter().for_each(|point| drop(user.click(point, NONE)));
    assert!(matches!(&user.state.notice, Some(Notice::Failure(cause)) if cause.starts_with("No wall")));
    user.run(Command::Undo);
    assert!(user.state.first_anchor.is_none() && user.state.world.measurements.len() == 1);
}

#[test]
fn a_flat_on_a_shaft_is_measured_across_and_a_bore_to_its_near_side() {
    let face = Feature::face(DVec3::X * 4.0, DVec3::X, 1.0);
    let round = |radius: f64| Feature::circle(Circle { centre: DVec3::ZERO, axis: DVec3::Y, radius });
    assert_eq!([5.0, 3.0].map(|radius| Measure::Wall.read(&[face, round(radius)]).unwrap().value), [9.0, 1.0]);
}
