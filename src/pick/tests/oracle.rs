//! Seeded scenes, and a brute force that shares nothing with the library: textbook formulas in f64, with
//! boxes and meshes as world-space triangles.

use fastrand::Rng;
use glam::{DMat4, DQuat, DVec3};

use crate::{ObjectId, Ray, Scene, Shape};

pub fn vector(rng: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| (rng.f64() * 2.0 - 1.0) * reach))
}

/// Turned, stretched, sometimes sheared and sometimes mirrored.
pub fn transform(rng: &mut Rng, reach: f64) -> DMat4 {
    let scale = (vector(rng, 0.6) + 1.0) * DVec3::new(if rng.bool() { 1.0 } else { -1.0 }, 1.0, 1.0);
    let mut matrix =
        DMat4::from_scale_rotation_translation(scale, DQuat::from_scaled_axis(vector(rng, 3.0)), vector(rng, reach));
    if rng.bool() {
        matrix.y_axis += matrix.x_axis * 0.4;
    }
    matrix
}

/// A closed, bumpy ball of about `4 * rings * rings` triangles, with their fronts outside.
pub fn bumpy_ball(rng: &mut Rng, rings: u32) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let around = 2 * rings;
    let mut positions = vec![[0.0, 1.0, 0.0], [0.0, -1.0, 0.0]];
    for ring in 1..rings {
        for step in 0..around {
            let [down, round] = [ring, step].map(|n| n as f32 * std::f32::consts::PI / rings as f32);
            let radius = 1.0 + rng.f32() * 0.1 / rings as f32;
            positions.push([down.sin() * round.cos(), down.cos(), down.sin() * round.sin()].map(|x| x * radius));
        }
    }
    let vertex = |ring: u32, step: u32| match ring {
        0 => 0,
        _ if ring == rings => 1,
        _ => 2 + (ring - 1) * around + step % around,
    };
    let quads = (0..rings).flat_map(|ring| (0..around).map(move |step| (ring, step)));
    let triangles = quads.flat_map(|(r, s)| {
        [[vertex(r, s), vertex(r + 1, s + 1), vertex(r + 1, s)], [vertex(r, s), vertex(r, s + 1), vertex(r + 1, s + 1)]]
    });
    (positions, triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect())
}

pub struct Body {
    pub shape: Shape,
    /// In the shape's space. A unit sphere has none.
    faces: Vec<[DVec3; 3]>,
    pub matrix: DMat4,
}

impl Body {
    pub fn random(rng: &mut Rng, reach: f64) -> Self {
        let matrix = transform(rng, reach);
        match rng.u8(0..4) {
            0 => Self::ball(DMat4::from_translation(vector(rng, reach))),
            1 => Self::ball(matrix),
            2 => {
                let sides = (0..3).flat_map(|axis| [-1.0, 1.0].map(|side| (axis, side)));
                let faces = sides.flat_map(|(axis, side)| {
                    let [n, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
                    [1.0, -1.0].map(|half| [n * side - u - v, n * side + u + v, n * side + (u - v) * half])
                });
                Self { shape: super::cube(), faces: faces.collect(), matrix }
            }
            _ => {
                let (positions, triangles) = bumpy_ball(rng, 4);
                Self::of_mesh(&positions, &triangles, matrix)
            }
        }
    }

    pub fn ball(matrix: DMat4) -> Self {
        Self { shape: super::ball(), faces: vec![], matrix }
    }

    pub fn of_mesh(positions: &[[f32; 3]], triangles: &[[u32; 3]], matrix: DMat4) -> Self {
        let corner = |vertex: u32| DVec3::from(positions[vertex as usize].map(f64::from));
        let faces = triangles.iter().map(|triangle| triangle.map(corner)).collect();
        Self { shape: Shape::mesh(positions, triangles).unwrap(), faces, matrix }
    }

    pub fn world_faces(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.faces.iter().map(|face| face.map(|corner| self.matrix.transform_point3(corner)))
    }

    /// The first surface from `near` on: its distance, its normal, of either sign, and its triangle.
    pub fn first_surface(&self, ray: &Ray, near: f64) -> Option<(f64, DVec3, usize)> {
        let (origin, direction) = (DVec3::from(ray.origin()), DVec3::from(ray.direction()));
        if (self.matrix.w_axis.truncate() - origin).cross(direction).length() > 5.0 {
            return None;
        }
        if self.faces.is_empty() {
            let inverse = self.matrix.inverse();
            let (o, d) = (inverse.transform_point3(origin), inverse.transform_vector3(direction));
            let (a, b, c) = (d.dot(d), 2.0 * o.dot(d), o.dot(o) - 1.0);
            let roots = [-1.0, 1.0].map(|sign| (-b + sign * (b * b - 4.0 * a * c).sqrt()) / (2.0 * a));
            let t = roots.into_iter().find(|&t| t >= near)?;
            return Some((t, inverse.transpose().transform_vector3(o + d * t).normalize(), 0));
        }
        let hits = self.world_faces().enumerate().filter_map(|(index, [a, b, c])| {
            let normal = (b - a).cross(c - a).normalize();
            let t = (a - origin).dot(normal) / direction.dot(normal);
            let point = origin + direction * t;
            let is_inside = [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
            (is_inside && t >= near).then_some((t, normal, index))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

pub type Bodies = Vec<(ObjectId, Body)>;

/// Bodies within 20 of the origin on each axis.
pub fn random_scene(rng: &mut Rng, count: usize) -> (Scene, Bodies) {
    scene_with((0..count).map(|_| Body::random(rng, 15.0)).collect())
}

pub fn scene_with(bodies: Vec<Body>) -> (Scene, Bodies) {
    let mut scene = Scene::new();
    let ids = scene.insert_all(bodies.iter().map(|body| (body.shape.clone(), body.matrix.to_cols_array()))).unwrap();
    (scene, ids.into_iter().zip(bodies).collect())
}

/// From outside every body, through their volume.
pub fn random_ray(rng: &mut Rng) -> Ray {
    let origin = vector(rng, 1.0).normalize() * 40.0;
    Ray::new(origin.to_array(), (vector(rng, 15.0) - origin).to_array()).unwrap()
}

/// Every body's first surface from `near` on, nearest first.
pub fn all_hits(bodies: &Bodies, ray: &Ray, near: f64) -> Vec<(ObjectId, f64)> {
    let mut hits: Vec<_> =
        bodies.iter().filter_map(|(id, body)| Some((*id, body.first_surface(ray, near)?.0))).collect();
    hits.sort_by(|a, b| a.1.total_cmp(&b.1));
    hits
}

#[track_caller]
pub fn assert_same(found: impl IntoIterator<Item = crate::Hit>, expected: impl IntoIterator<Item = (ObjectId, f64)>) {
    let found: Vec<_> = found.into_iter().map(|hit| (hit.object(), hit.t())).collect();
    let expected = Vec::from_iter(expected);
    let is_same = found.iter().zip(&expected).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-8);
    assert!(is_same && found.len() == expected.len(), "{found:?} is not {expected:?}");
}
