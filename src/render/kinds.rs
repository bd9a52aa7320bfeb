//! How each kind of shape is drawn. No other file of the renderer names a kind.
//!
//! To draw a new solid as triangles, give it a [`UnitMesh`] and an arm in [`Drawing::of`], as the box has. Shadows,
//! outlines, wireframes and culling then follow.

use std::f32::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3};

use super::frame::Spheres;
use crate::pick::{Bounds, Kind, Object, View};

/// How one object is drawn.
#[derive(Clone, Copy)]
pub(super) enum Drawing {
    /// A generated mesh, stretched by `scale` along the object's own axes.
    UnitMesh { mesh: UnitMesh, scale: DVec3 },
    /// The triangles of the object's model.
    Model,
    /// The points or the lines of the object's model.
    Marks,
    /// `sphere.wgsl` finds the surface of the unit sphere, stretched by `scale`.
    ExactSphere { scale: DVec3 },
    /// `floor.wgsl` finds the plane y = 0 in every pixel.
    Floor,
}

impl Drawing {
    pub fn of(object: &Object, spheres: Spheres) -> Self {
        match &object.shape().0 {
            Kind::Cuboid(cuboid) => Self::UnitMesh { mesh: UnitMesh::Cube, scale: cuboid.half },
            Kind::Sphere(sphere) => {
                // A sphere is its own mirror image, so a negative scale can undo a mirroring transform. That keeps
                // the back faces of its hull at the back.
                let scale = DVec3::splat(if object.is_mirrored() { -sphere.radius } else { sphere.radius });
                match spheres {
                    Spheres::Exact => Self::ExactSphere { scale },
                    Spheres::Faceted => Self::UnitMesh { mesh: UnitMesh::FacetedSphere, scale },
                }
            }
            Kind::Plane(_) => Self::Floor,
            Kind::Mesh(_) => Self::Model,
            Kind::Marks(_) => Self::Marks,
        }
    }
}

/// A mesh that all objects of one kind share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum UnitMesh {
    /// It reaches from -1 to 1 on each axis.
    Cube,
    /// 320 triangles whose corners lie on the unit sphere.
    FacetedSphere,
    /// 20 triangles around the unit sphere, which cover the pixels where an exact sphere is looked for.
    SphereHull,
}

type Triangle = [Vec3; 3];

impl UnitMesh {
    /// The corners of each triangle, counter-clockwise as seen from outside.
    pub fn triangles(self) -> Vec<Triangle> {
        match self {
            Self::Cube => cube(),
            Self::FacetedSphere => subdivided(&subdivided(&icosahedron())),
            Self::SphereHull => sphere_hull(),
        }
    }

    /// The texture coordinates at one corner of a triangle. A picture on them stands upright, as seen from outside.
    pub fn uv(self, corner: Vec3, [a, b, c]: Triangle) -> Vec2 {
        let normal = (b - a).cross(c - a).normalize();
        if self == Self::Cube {
            let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
            return 0.5 + 0.5 * Vec2::new(corner.dot(right), corner.dot(right.cross(normal)));
        }
        // The longitude is that nearest to the triangle's own, so that no triangle spans the seam.
        let longitude = |point: Vec3| 0.5 + point.x.atan2(point.z) / TAU;
        let turns = (longitude(normal) - longitude(corner)).round();
        Vec2::new(longitude(corner) + turns, corner.normalize().y.acos() / PI)
    }
}

fn cube() -> Vec<Triangle> {
    /// Bits 0, 1 and 2 of a corner's number choose the positive side in x, y and z.
    const FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = Bounds::around(DVec3::ZERO, DVec3::ONE).corners().map(|corner| corner.as_vec3());
    let mut triangles = Vec::new();
    for face in FACES {
        let [a, b, c, d] = face.map(|number| corners[number]);
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    triangles
}

fn sphere_hull() -> Vec<Triangle> {
    /// An icosahedron's faces lie 0.7947 from its centre, so 1.26 would just do. The rest is room for the
    /// rasteriser's snapping.
    const RADIUS: f32 = 1.29;
    icosahedron().into_iter().map(|corners| corners.map(|corner| corner * RADIUS)).collect()
}

/// Its corners lie on the unit sphere, and each three of them that are all neighbours make a face.
fn icosahedron() -> Vec<Triangle> {
    let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
    let mut corners = Vec::new();
    for [short, long] in [[1.0, golden], [-1.0, golden], [1.0, -golden], [-1.0, -golden]] {
        let unscaled = [Vec3::new(0.0, short, long), Vec3::new(short, long, 0.0), Vec3::new(long, 0.0, short)];
        corners.extend(unscaled.map(Vec3::normalize));
    }
    let mut faces = Vec::new();
    for (first, &a) in corners.iter().enumerate() {
        for (second, &b) in corners.iter().enumerate().skip(first + 1) {
            for &c in &corners[second + 1..] {
                let are_neighbours = a.dot(b) > 0.0 && b.dot(c) > 0.0 && c.dot(a) > 0.0;
                if are_neighbours {
                    let faces_outwards = a.cross(b).dot(c) > 0.0;
                    faces.push(if faces_outwards { [a, b, c] } else { [a, c, b] });
                }
            }
        }
    }
    faces
}

/// Cuts each triangle into four, and lifts the new corners onto the unit sphere.
fn subdivided(triangles: &[Triangle]) -> Vec<Triangle> {
    let mut quarters = Vec::new();
    for &[a, b, c] in triangles {
        let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
        quarters.extend([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]);
    }
    quarters
}

/// |eye|² - 1 in the space of the unit sphere, which is negative where the eye is inside. `sphere.wgsl` needs it
/// from f64, since it cancels where the eye is close to a large sphere.
pub(super) fn power_of_eye(view_from_sphere: &DAffine3) -> f64 {
    (view_from_sphere.matrix3.inverse() * view_from_sphere.translation).length_squared() - 1.0
}

/// Whether the view sees a floor from its -y side.
pub(super) fn is_seen_from_beneath(floor: &Object, view: &View) -> bool {
    let world_from_floor = floor.world_from_object();
    let to_viewer = if view.is_perspective() { view.eye() - world_from_floor.translation } else { -view.forward() };
    (world_from_floor.matrix3.inverse() * to_viewer).y < 0.0
}

/// The matrix that `floor.wgsl` takes. It gives a point's height above the floor, and then its place on the grid in
/// cells. `distance` is that to what the camera looks at.
pub(super) fn grid_from_view(view_from_floor: &DAffine3, distance: f64) -> DAffine3 {
    /// A cell's side is the largest power of ten that fits this many times into the distance.
    const FEWEST_CELLS: f64 = 4.0;
    /// Every tenth line is stronger, so the grid repeats after this many cells.
    const PERIOD: f64 = 10.0;
    let cell = 10.0_f64.powf((distance / FEWEST_CELLS).log10().floor());
    let axes = view_from_floor.matrix3;
    let normal = axes.z_axis.cross(axes.x_axis).normalize();
    let across = axes.x_axis.normalize() / cell;
    let along = across.cross(normal);
    let origin = view_from_floor.translation;
    let shift = -DVec3::new(normal.dot(origin), across.dot(origin) % PERIOD, along.dot(origin) % PERIOD);
    DAffine3::from_mat3_translation(DMat3::from_cols(normal, across, along).transpose(), shift)
}
