//! Whether a surface is round where it is hit, and with what radius.
//!
//! The vertices of a tessellated part lie on its true surface, so circles and spheres are fitted to those.

mod cylinder;
mod profile;
mod sphere;
mod surface;

use glam::DVec3;
use surface::Surface;

use super::ball::Ball;
use crate::pick::{Circle, Hit, Object};

/// Half axes that differ by less than this share are equal but for the rounding of an f32 matrix.
const EQUAL_AXES: f64 = 1e-6;

impl Object {
    /// The circle through a hit on this object, if the surface there is a cylinder's or a sphere's. On a sphere it is a
    /// great circle. It looks at a bounded number of triangles around the hit.
    ///
    /// An arc needs three facets, each of at most an eighth of a turn.
    pub fn roundness_at(&self, hit: &Hit) -> Option<Circle> {
        if let Some(radius) = self.ball_radius() {
            let ball = Ball::new(radius, &self.world_from_object());
            let lengths = ball.half_lengths();
            let is_round = lengths.max_element() - lengths.min_element() <= EQUAL_AXES * lengths.max_element();
            return is_round.then(|| great_circle(hit.point, ball.centre, lengths.element_sum() / 3.0));
        }
        let mut surface = Surface::around(self, hit)?;
        let circle = cylinder::find(&mut surface).or_else(|| {
            let (centre, radius) = sphere::find(&mut surface)?;
            Some(great_circle(DVec3::ZERO, centre, radius))
        })?;
        Some(Circle { centre: hit.point + circle.centre, ..circle })
    }
}

/// The one that passes through `point` and the sphere's top.
fn great_circle(point: DVec3, centre: DVec3, radius: f64) -> Circle {
    Circle { centre, axis: (point - centre).cross(DVec3::Y).normalize_or(DVec3::Z), radius }
}
