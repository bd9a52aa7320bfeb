//! Another renderer's view, in the form that ours takes.

use crate::pick::{Scene, View};

/// The nearest near plane that is drawn with, as a share of the distance to the scene. A pinhole camera's stand-in is
/// too near for f32 to clip triangles at.
const LEAST_NEAR: f64 = 1e-6;
/// Orthographic planes are drawn with no further from the eye than this many times what is in view, since the depth
/// buffer's precision is a share of their distance.
const ORTHOGRAPHIC_ROOM: f64 = 16.0;

/// The same rays, between planes that suit the scene.
pub(crate) fn drawable(scene: &Scene, view: &View) -> Result<View, String> {
    let [near, far] = view.planes();
    let planes = if view.is_perspective() {
        let bounds = scene.loose_bounds();
        let distance = if bounds.is_empty() { 0.0 } else { view.eye().distance(bounds.centre()) };
        [near.max(LEAST_NEAR * distance), far]
    } else {
        let reach = ORTHOGRAPHIC_ROOM * scene.depth_reach(view).max(view.orthographic_height());
        let overlaps_reach = near < reach && -reach < far;
        if overlaps_reach { [near.max(-reach), far.min(reach)] } else { [near, far] }
    };
    view.with_planes(planes).map_err(|error| error.to_string())
}
