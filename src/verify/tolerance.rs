//! What rounding may do to a right picture. `docs/verify.md` derives each term.

use crate::pick::{Ray, View};

/// Half the side of the square about a pixel's centre, in pixels. A rasteriser snaps vertices to a grid, and
/// Vulkan and OpenGL promise none finer than this.
pub(super) const HALF_SQUARE: f64 = 1.0 / 16.0;

/// The share by which a distance may be off. Interpolation takes about a dozen f32 roundings, and a face that is
/// seen at a slant of one degree magnifies them 60 times.
pub(super) const RELATIVE: f64 = 1e-4;

/// What eight f32 roundings add up to, as a share of the largest number among them. About eight lie between a
/// stored vertex and its place in clip space, and as many between there and a stored depth.
pub(super) const ROUNDING: f64 = 8.0 / (1 << 24) as f64;

/// How far the rounding of an orthographic depth buffer may move a distance. Depth is linear there, so that is a
/// fixed share of the length between the planes. It is zero in perspective.
pub(super) fn orthographic_buffer(view: &View, ray: &Ray) -> f64 {
    if view.is_perspective() { 0.0 } else { ROUNDING * (ray.far - ray.near) }
}

/// The most that is granted for an orthographic buffer when nothing shows how coarse it really was. It follows
/// the size of the view, so that no plane and no object out of view can widen it.
pub(super) fn orthographic_limit(view: &View) -> f64 {
    RELATIVE * view.orthographic_height()
}
