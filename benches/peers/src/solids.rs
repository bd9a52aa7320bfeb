//! Spheres and boxes in f32, as a user of Embree, parry3d or obvhs would write them.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};

use crate::scenes::Description;

/// The balls are numbered first.
pub struct Solids {
    balls: Vec<Vec4>,
    /// `cube_from_world`, in 48 bytes.
    boxes: Vec<[f32; 12]>,
}

impl Solids {
    pub fn new(scene: &Description) -> Self {
        Self {
            balls: scene.balls.clone(),
            boxes: scene.boxes.iter().map(|place| place.inverse().to_cols_array()).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.balls.len() + self.boxes.len()
    }

    pub fn move_ball(&mut self, index: usize, centre: Vec3) {
        self.balls[index] = centre.extend(self.balls[index].w);
    }

    pub fn bounds(&self, index: usize) -> [Vec3; 2] {
        match self.balls.get(index) {
            Some(ball) => [ball.truncate() - ball.w, ball.truncate() + ball.w],
            None => placed(
                [Vec3::NEG_ONE, Vec3::ONE],
                &Affine3A::from_cols_array(&self.boxes[index - self.balls.len()]).inverse(),
            ),
        }
    }

    /// The closest point of a solid's surface. A box's axes must be square to each other.
    #[inline]
    pub fn closest(&self, index: usize, target: Vec3A) -> Vec3A {
        if let Some(&ball) = self.balls.get(index) {
            let centre = Vec3A::from_vec4(ball);
            return centre + (target - centre).normalize() * ball.w;
        }
        let cube_from_world = Affine3A::from_cols_array(&self.boxes[index - self.balls.len()]);
        let Mat3A { x_axis, y_axis, z_axis } = cube_from_world.matrix3;
        let halves_squared = (x_axis * x_axis + y_axis * y_axis + z_axis * z_axis).recip();
        let from = cube_from_world.transform_point3a(target);
        let mut to = from.clamp(Vec3A::NEG_ONE, Vec3A::ONE);
        if to == from {
            let depths = 1.0 - from.abs();
            let axis = (depths * depths * halves_squared).min_position();
            to[axis] = from[axis].signum();
        }
        target + cube_from_world.matrix3.transpose() * ((to - from) * halves_squared)
    }

    /// The distance and the normal of a hit before `far`.
    #[inline]
    pub fn cast(&self, index: usize, origin: Vec3A, direction: Vec3A, far: f32) -> Option<(f32, Vec3A)> {
        if let Some(&ball) = self.balls.get(index) {
            let from = origin - Vec3A::from_vec4(ball);
            let middle = -from.dot(direction);
            let room = ball.w * ball.w - (from + direction * middle).length_squared();
            let t = (room >= 0.0).then(|| middle - room.sqrt())?;
            return (t > 0.0 && t < far).then(|| (t, from + direction * t));
        }
        let cube_from_world = Affine3A::from_cols_array(&self.boxes[index - self.balls.len()]);
        let (from, slowness) =
            (cube_from_world.transform_point3a(origin), cube_from_world.transform_vector3a(direction).recip());
        let enter = -from * slowness - slowness.abs();
        let (t, leave) = (enter.max_element(), (-from * slowness + slowness.abs()).min_element());
        (t <= leave && t > 0.0 && t < far).then(|| (t, cube_from_world.matrix3.row(enter.max_position())))
    }
}

/// The bounds of a box under a transform.
pub fn placed([low, high]: [Vec3; 2], place: &Affine3A) -> [Vec3; 2] {
    let (centre, half) =
        (place.transform_point3(low.midpoint(high)), Mat3A::abs(&place.matrix3) * ((high - low) / 2.0));
    [centre - half, centre + half]
}
