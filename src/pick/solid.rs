//! Rays against the analytic shapes, each in its own space.

use glam::DVec3;

use super::{Ray, hit::Contact};

/// Measured from the point of closest approach, which keeps its precision when the sphere is small and far.
#[inline(always)]
pub(super) fn sphere(ray: &Ray, radius: f64) -> Option<Contact> {
    let speed_squared = ray.direction.length_squared();
    let middle = -ray.origin.dot(ray.direction) / speed_squared;
    let closest = ray.at(middle);
    let depth = radius * radius - closest.length_squared();
    if depth < 0.0 {
        return None;
    }
    let half = (depth / speed_squared).sqrt();
    let (t, leaving) = first_wall(ray, middle - half, middle + half)?;
    Some(match leaving {
        Some(leaving) => contact(t, leaving.into(), closest + ray.direction * if leaving { half } else { -half }),
        None => contact(t, 0, DVec3::ZERO),
    })
}

/// Slabs. An axis that the ray is parallel to is decided by the origin alone, so no 0/0 arises.
#[inline(always)]
pub(super) fn cuboid(ray: &Ray, half: DVec3) -> Option<Contact> {
    let parallel = ray.direction.cmpeq(DVec3::ZERO);
    if (parallel & ray.origin.abs().cmpgt(half)).any() {
        return None;
    }
    let ahead = half.copysign(ray.direction);
    let enter = DVec3::select(parallel, DVec3::NEG_INFINITY, (-ahead - ray.origin) / ray.direction);
    let leave = DVec3::select(parallel, DVec3::INFINITY, (ahead - ray.origin) / ray.direction);
    if enter.max_element() > leave.min_element() {
        return None;
    }
    let (t, leaving) = first_wall(ray, enter.max_element(), leave.min_element())?;
    let Some(leaving) = leaving else { return Some(contact(t, 0, DVec3::ZERO)) };
    let axis = if leaving { leave.min_position() } else { enter.max_position() };
    let positive = (ray.direction.to_array()[axis] > 0.0) == leaving;
    Some(contact(t, 2 * axis as u32 + u32::from(positive), DVec3::AXES[axis]))
}

/// The plane y = 0. A ray that lies in it touches it at once.
#[inline(always)]
pub(super) fn plane(ray: &Ray) -> Option<Contact> {
    let lies_in_it = ray.origin.y == 0.0 && ray.direction.y == 0.0 && ray.solid;
    let t = if lies_in_it { ray.near } else { -ray.origin.y / ray.direction.y };
    (ray.spans(t) && t.is_finite()).then(|| contact(t, 0, DVec3::Y))
}

/// The first hit on a solid that the ray is within from `enter` to `leave`, and whether the ray leaves
/// there. That is `None` for a hit on the inside itself.
#[inline(always)]
fn first_wall(ray: &Ray, enter: f64, leave: f64) -> Option<(f64, Option<bool>)> {
    if ray.spans(enter) {
        Some((enter, Some(false)))
    } else if ray.solid && ray.spans(0.0) && enter < 0.0 && leave > 0.0 {
        Some((0.0, None))
    } else {
        ray.spans(leave).then_some((leave, Some(true)))
    }
}

#[inline(always)]
fn contact(t: f64, face: u32, normal: DVec3) -> Contact {
    Contact { t, face, normal, weights: None }
}
