//! A pick with a tolerance, which finds what is thinner than a pixel too.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::{
    cursor::{Cursor, Goal},
    nearest_first::PlacedPiece,
    options::Query,
};
use crate::pick::{
    Hit, Mark, Object, Piece, Primitive, Real, View, input,
    pixel_space::TIE_BREAK,
    polygon::{Polygon, edges},
};

/// A polygon of this many sides lies within 0.12% of its circle's radius.
const RIM_SIDES: usize = 64;
/// A ray is aimed this share of the way from a face's edge to its middle, so that rounding does not make it miss.
const INWARDS: f64 = 1e-4;

impl Query<'_> {
    /// [`Query::pick`], but where that finds nothing or only background, the visible object that is drawn nearest
    /// to `pixel`, if that is within `radius` pixels. It finds things that are thinner than a pixel too.
    pub fn pick_near<T: Real>(&self, view: &View, pixel: impl Into<[T; 2]>, radius: f64) -> Option<Hit> {
        let pixel = input::pixel(pixel);
        let exact = self.pick(view, pixel);
        if exact.is_some_and(|hit| !self.scene.is_background(hit.object.index())) {
            return exact;
        }
        let search = |mut cursor: Cursor| {
            exact.inspect(|hit| cursor.note_occluder(hit));
            cursor.find(NearbyObject::default())
        };
        let mut nearest = Cursor::new(self, view, pixel, radius).and_then(search);
        // A mark is drawn nearer than it lies. To allow for that in the first search would open far more of a fine mesh.
        if self.scene.has_marks() {
            let radius = nearest.map_or(radius, |nearby| nearby.distance);
            nearest = Cursor::new(self, view, pixel, radius).map(Cursor::for_marks).and_then(search).or(nearest);
        }
        nearest.map(|nearby| nearby.hit).or(exact)
    }
}

#[derive(Clone, Copy)]
struct Nearby {
    hit: Hit,
    /// From the cursor, in pixels.
    distance: f64,
}

/// Tries rays just within each face's outline. It also tries the pixels' centres, which find what a floor or a mask
/// hides in part.
#[derive(Default)]
struct NearbyObject {
    has_added_centres: bool,
}

impl<'a> Goal<'a> for NearbyObject {
    /// The bits of the pixel to aim at.
    type Candidate = [u64; 2];
    type Answer = Nearby;

    fn candidates(&mut self, cursor: &Cursor, placed: &PlacedPiece<'a>, add: &mut dyn FnMut(DVec2, [u64; 2])) {
        if cursor.query.scene.is_background(placed.id.index()) {
            return;
        }
        let mut aim_at = |pixel: DVec2| add(pixel, pixel.to_array().map(f64::to_bits));
        if !std::mem::replace(&mut self.has_added_centres, true) {
            pixel_centres(cursor).for_each(&mut aim_at);
        }
        let world_from_object = placed.object.world_from_object();
        match &placed.piece {
            Piece::Face(face) => {
                let corners: Polygon =
                    face.corners.iter().map(|&corner| world_from_object.transform_point3(corner)).collect();
                aim_within_edges(cursor, &corners, &mut aim_at);
            }
            Piece::Ball { radius } => {
                let Some(rim) = rim(cursor, placed.object, *radius) else { return };
                for (start, end) in edges(&rim) {
                    aim_within_edges(cursor, &[start, end, world_from_object.translation], &mut aim_at);
                }
            }
            Piece::Mark(mark) => aim_within_mark(cursor, &mark.transformed(&world_from_object), &mut aim_at),
            Piece::Plane => {}
        }
    }

    fn test(&mut self, cursor: &mut Cursor, pixel: [u64; 2]) -> Option<Nearby> {
        let pixel = DVec2::from(pixel.map(f64::from_bits));
        let hit = cursor.query.pick(cursor.view, pixel)?;
        if cursor.query.scene.is_background(hit.object.index()) {
            cursor.note_occluder(&hit);
            return None;
        }
        Some(Nearby { hit, distance: pixel.distance(cursor.centre) })
    }
}

fn pixel_centres(cursor: &Cursor) -> impl Iterator<Item = DVec2> + use<> {
    let low = (cursor.centre - cursor.radius).floor().max(DVec2::ZERO).as_uvec2();
    let high = (cursor.centre + cursor.radius).ceil().min(cursor.view.extent()).as_uvec2();
    (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| DVec2::new(x.into(), y.into()) + 0.5))
}

/// Aims just within the point of each edge of a world-space face that is drawn nearest to the cursor.
fn aim_within_edges(cursor: &Cursor, corners: &[DVec3], aim_at: &mut impl FnMut(DVec2)) {
    let seen = cursor.region.clip(corners);
    let middle = seen.iter().sum::<DVec3>() / seen.len() as f64;
    for nearest in edges(&seen).filter_map(|(start, end)| cursor.points_along(start, end).next()) {
        aim_at(cursor.pixel(nearest.lerp(middle, INWARDS)));
    }
}

/// Aims just within the border of a world-space mark where that is nearest to the cursor, and at its middle there.
fn aim_within_mark(cursor: &Cursor, mark: &Mark, aim_at: &mut impl FnMut(DVec2)) {
    let Some([start, end]) = cursor.region.clip_segment(mark.ends) else { return };
    let Some(middle) = cursor.points_along(start, end).next().map(|point| cursor.pixel(point)) else { return };
    let half = (cursor.query.sizes.half(mark.primitive) - 2.0 * TIE_BREAK).max(0.0);
    let to_cursor = cursor.centre - middle;
    let to_border = match mark.primitive {
        Primitive::Point => to_cursor.clamp(DVec2::splat(-half), DVec2::splat(half)),
        Primitive::Line | Primitive::Surface => to_cursor.clamp_length_max(half),
    };
    aim_at(middle + to_border);
    aim_at(middle);
}

/// A world-space polygon just within the outline of a ball. One that the eye is in has none.
fn rim(cursor: &Cursor, ball: &Object, radius: f64) -> Option<[DVec3; RIM_SIDES]> {
    let ray = ball.local_ray(&cursor.view.ray_through(cursor.centre));
    // The outline is a circle about an axis through the eye. Its plane lies `rise` radii from the centre, towards the eye.
    let (axis, rise) = match cursor.view.is_perspective() {
        true => (ray.origin, radius / ray.origin.length()),
        false => (ray.direction, 0.0),
    };
    let axis = axis.try_normalize().filter(|_| rise < 1.0)?;
    let (u, v) = axis.any_orthonormal_pair();
    Some(std::array::from_fn(|step| {
        let (sine, cosine) = (step as f64 * TAU / RIM_SIDES as f64).sin_cos();
        let on_rim = axis * rise + (u * cosine + v * sine) * (1.0 - rise * rise).sqrt();
        ball.world_from_object().transform_point3(on_rim * radius)
    }))
}
