//! The sheets of the shapes that have no edges: spheres and planes.

use glam::{DVec2, DVec3};

use super::{
    sheet::{Patch, Sheet},
    square::Square,
};
use crate::{
    pick::{FAR_WALL, NEAR_WALL, Object, Ray, edges, nearest_share},
    verify::{interval::Interval, tolerance::ROUNDING},
};

pub(super) fn plane_sheet(square: &Square, plane: &Object) -> Option<Sheet> {
    let world_from_object = plane.world_from_object();
    let pixel_from_object = square.pixel_from(world_from_object);
    let normal_under = |matrix: glam::DMat3| matrix.z_axis.cross(matrix.x_axis).normalize();

    // A plane has no vertices. What is rounded is its distance from the eye, and where the ray starts.
    let eye = square.view.eye();
    let eye_height = normal_under(world_from_object.matrix3).dot(eye - world_from_object.translation).abs();
    let rounding = ROUNDING * (eye_height + square.view.ray_through(square.centre).origin.distance(eye));

    let normal = normal_under(pixel_from_object.matrix3);
    let distances = square.plane_distances(normal, pixel_from_object.translation, rounding);
    let has_horizon = distances.far.is_infinite();
    let faces_eye = |&pixel: &DVec2| plane.meets_front(DVec3::Y, square.view.ray_through(pixel).direction);
    if square.query.drops_back(plane, 0) && !square.corners.iter().any(faces_eye) {
        return None;
    }
    Patch::kept(square, 0, distances, distances).map(|patch| Sheet::new(vec![patch], has_horizon))
}

/// Rounding leaves the drawn surface between a slightly smaller sphere and a slightly larger one. If the smaller
/// covers the square, each wall is a sheet. Otherwise the silhouette may cross the square, and joins the two.
pub(super) fn sphere_sheets(square: &Square, sphere: &Object, radius: f64) -> Vec<Sheet> {
    let rounding = local_rounding(square, sphere);
    let chord = |pixel: DVec2, radius: f64| chord(square, sphere, pixel, radius);
    let wall = |face: u32, distances: Interval| Patch::kept(square, face, distances, distances);

    let pixels = square.corners.into_iter().chain(pixels_nearest_to_centre(square, sphere));
    let mut chords: Vec<Interval> = pixels.filter_map(|pixel| chord(pixel, radius + rounding)).collect();
    let inner: Option<Vec<Interval>> = square.corners.iter().map(|&pixel| chord(pixel, radius - rounding)).collect();
    let Some(inner) = inner else {
        let distances = chords.into_iter().fold(Interval::EMPTY, Interval::hull);
        let walls = [NEAR_WALL, FAR_WALL].into_iter().filter_map(|face| wall(face, distances));
        return vec![Sheet::new(walls.collect(), true)];
    };
    chords.extend(inner);
    let near_wall = wall(NEAR_WALL, Interval::of(chords.iter().map(|chord| chord.near)));
    let far_wall = wall(FAR_WALL, Interval::of(chords.iter().map(|chord| chord.far)))
        .filter(|_| !square.query.drops_back(sphere, FAR_WALL));
    near_wall.into_iter().chain(far_wall).map(|patch| Sheet::new(vec![patch], false)).collect()
}

/// How far rounding may move the sphere's surface, in its own space.
fn local_rounding(square: &Square, sphere: &Object) -> f64 {
    let world_from_object = sphere.world_from_object();
    let reach = world_from_object.translation.distance(square.view.eye()) + sphere.loose_bounds().half().length();
    let object_from_world = world_from_object.matrix3.inverse();
    let most_stretch = (0..3).map(|axis| object_from_world.row(axis).length()).fold(0.0, f64::max);
    ROUNDING * reach * most_stretch
}

/// Where a pixel's line enters and leaves a sphere of `radius` in the object's own space.
fn chord(square: &Square, sphere: &Object, pixel: DVec2, radius: f64) -> Option<Interval> {
    let ray = square.view.ray_through(pixel);
    let local = sphere.local_ray(&ray);
    let middle = closest_approach(&local);
    let miss = local.at(middle).length();
    (miss <= radius).then(|| {
        let half = ((radius - miss) * (radius + miss)).sqrt() / local.direction.length();
        Interval::of([middle - half, middle + half].map(|t| square.distance_at(&ray, t)))
    })
}

/// The `t` at which a line comes closest to the origin.
fn closest_approach(ray: &Ray) -> f64 {
    -ray.origin.dot(ray.direction) / ray.direction.length_squared()
}

/// Pixels of the square among which is the one whose line passes closest to the sphere's centre: the best on each
/// side, and the centre's own. They find a sphere that slips between the corners.
fn pixels_nearest_to_centre(square: &Square, sphere: &Object) -> impl Iterator<Item = DVec2> {
    let closest_point = |pixel: DVec2| -> DVec3 {
        let local = sphere.local_ray(&square.view.ray_through(pixel));
        local.at(closest_approach(&local))
    };
    let on_sides =
        edges(&square.corners).map(move |(a, b)| a.lerp(b, nearest_share(closest_point(a), closest_point(b))));
    let projected = square.view.pixel_of(square.view.clip(sphere.world_from_object().translation));
    let [first_corner, _, opposite_corner, _] = square.corners;
    on_sides.chain([projected.max(first_corner).min(opposite_corner)])
}
