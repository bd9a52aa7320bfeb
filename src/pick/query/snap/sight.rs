//! Whether a point of an object can be seen.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::pick::{Geometry, ObjectId, query::cursor::Cursor};

/// A point of an object with holes is drawn if one of this many rays around it, half a pixel away, hits the object.
const RAYS_AROUND: u32 = 16;

/// Whether a world-space point of an object is drawn with nothing in front of it.
pub(super) fn is_seen(cursor: &mut Cursor, object: ObjectId, point: DVec3) -> bool {
    let has_holes = cursor.query.scene.object(object).is_ok_and(|object| object.shape().0.has_holes());
    !cursor.is_hidden(point) && (!has_holes || is_drawn_nearby(cursor, object, point))
}

fn is_drawn_nearby(cursor: &Cursor, object: ObjectId, point: DVec3) -> bool {
    let pixel = cursor.pixel(point);
    let around = (0..RAYS_AROUND).map(|step| DVec2::from_angle(TAU * f64::from(step) / f64::from(RAYS_AROUND)) / 2.0);
    around.filter_map(|way| cursor.query.pick(cursor.view, pixel + way)).any(|hit| hit.object == object)
}
