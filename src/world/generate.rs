//! The scenes that need no file: the demo, and seeded heaps of boxes and spheres.

use std::{f64::consts::TAU, path::Path, sync::Arc};

use glam::{DMat4, DQuat, DVec3, EulerRot};

use super::{Item, World};
use crate::pick::Shape;

pub(super) const PALETTE: [[u8; 3]; 7] =
    [[76, 139, 245], [222, 84, 104], [64, 178, 138], [150, 116, 224], [226, 206, 150], [128, 186, 84], [222, 132, 188]];

/// SplitMix64. It is written out so that a seed gives the same scene in every release.
pub(crate) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn within(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits ^ bits >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn vector(&mut self, low: f64, high: f64) -> DVec3 {
        DVec3::new(self.within(low, high), self.within(low, high), self.within(low, high))
    }
}

impl World {
    pub fn demo() -> Self {
        Self::from_scene(Path::new("demo.json"), include_bytes!("demo.json")).expect("the demo is a valid scene")
    }

    /// `count` spheres and turned boxes, one to a unit of volume.
    pub fn generate(count: usize) -> Self {
        let (mut world, mut random) = (Self::empty(), Random::new(1));
        let half = (count as f64).cbrt() / 2.0;
        let objects = (0..count).map(|index| {
            let (position, size, turn) = (random.vector(-half, half), random.vector(0.1, 0.5), random.vector(0.0, TAU));
            let (kind, shape, turn) = match index % 2 {
                0 => ("box", Shape::cuboid(size), DQuat::from_euler(EulerRot::ZYX, turn.z, turn.y, turn.x)),
                _ => ("sphere", Shape::sphere(size.x / 2.0), DQuat::IDENTITY),
            };
            let color = Some(PALETTE[index % PALETTE.len()]);
            world.items.push(Item { name: format!("{kind} {index}"), color, model: None, source: None });
            (shape.expect("sizes are positive"), DMat4::from_rotation_translation(turn, position).to_cols_array())
        });
        Arc::make_mut(&mut world.scene).insert_all(objects).expect("turns have inverses");
        world
    }
}
