//! The scenes that need no file: the demo, and seeded heaps of boxes and spheres.

use std::{f64::consts::TAU, path::Path, sync::Arc};

use glam::{DMat4, DQuat, EulerRot};

use super::{
    color::palette_color,
    document::{Item, World},
    random::Random,
};
use crate::pick::Shape;

const SEED: u64 = 1;
/// The sides of the boxes and the diameters of the spheres lie between these, so that few objects touch.
const LEAST_SIZE: f64 = 0.1;
const GREATEST_SIZE: f64 = 0.5;

impl World {
    pub fn demo() -> Self {
        Self::from_scene(Path::new("demo.json"), include_bytes!("demo.json")).expect("the demo is a valid scene")
    }

    /// `count` turned boxes and spheres by turns, one to a unit of volume.
    pub fn generate(count: usize) -> Self {
        let mut world = Self::empty();
        let mut random = Random::new(SEED);
        let half = (count as f64).cbrt() / 2.0;
        let objects = (0..count).map(|index| {
            let position = random.vector(-half, half);
            let size = random.vector(LEAST_SIZE, GREATEST_SIZE);
            let angles = random.vector(0.0, TAU);
            let is_box = index % 2 == 0;

            let name = if is_box { format!("box {index}") } else { format!("sphere {index}") };
            world.items.push(Item { name, color: Some(palette_color(index)), model: None, source: None });
            let shape = if is_box { Shape::cuboid(size) } else { Shape::sphere(size.x / 2.0) };
            let turn =
                if is_box { DQuat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x) } else { DQuat::IDENTITY };
            (shape.expect("sizes are positive"), DMat4::from_rotation_translation(turn, position).to_cols_array())
        });
        Arc::make_mut(&mut world.scene).insert_all(objects).expect("turns have inverses");
        world
    }
}
