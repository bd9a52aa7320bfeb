//! The area and the volume of an object.

use glam::{DMat3, DVec3};

use super::ball::Ball;
use crate::pick::{
    Object,
    geometry::{Kind, Mesh},
    matrix::cofactors,
};

/// In world units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bulk {
    pub area: f64,
    /// Only a closed surface has one.
    pub volume: Option<f64>,
}

impl Object {
    /// For a mesh this visits every triangle. An endless plane, points and lines have no area.
    pub fn bulk(&self) -> Bulk {
        let world_from_object = self.world_from_object();
        let linear = world_from_object.matrix3;
        match &self.shape().0 {
            Kind::Sphere(sphere) => {
                let ball = Ball::new(sphere.radius, &world_from_object);
                Bulk { area: ball.area(), volume: Some(ball.volume()) }
            }
            Kind::Cuboid(cuboid) => of_box(&(linear * DMat3::from_diagonal(2.0 * cuboid.half))),
            Kind::Mesh(mesh) => of_mesh(mesh, &linear),
            Kind::Plane(_) | Kind::Marks(_) => Bulk { area: 0.0, volume: None },
        }
    }
}

/// The columns of `edges` are those that meet at a corner.
fn of_box(edges: &DMat3) -> Bulk {
    let faces = cofactors(edges);
    let area = 2.0 * (faces.x_axis.length() + faces.y_axis.length() + faces.z_axis.length());
    Bulk { area, volume: Some(edges.determinant().abs()) }
}

/// The volume is the sum of the signed pyramids over the triangles. Their apex is a vertex of the mesh, so that nothing
/// cancels far from the origin.
fn of_mesh(mesh: &Mesh, linear: &DMat3) -> Bulk {
    let world_from_normal = cofactors(linear);
    let apex = if mesh.triangles.is_empty() { DVec3::ZERO } else { mesh.corners(0)[0] };
    let mut area = 0.0;
    let mut own_volume = 0.0;
    for triangle in 0..mesh.triangles.len() {
        let [a, b, c] = mesh.corners(triangle);
        let directed_area = (b - a).cross(c - a) / 2.0;
        area += (world_from_normal * directed_area).length();
        own_volume += directed_area.dot(a - apex) / 3.0;
    }
    Bulk { area, volume: mesh.is_solid_body().then(|| (own_volume * linear.determinant()).abs()) }
}
