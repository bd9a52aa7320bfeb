//! Where things lie in a view, and how large they look.

use glam::{DAffine3, DMat2, DMat3};

use crate::pick::{Bounds, View};

/// The eye is subtracted first, so that large coordinates cancel exactly.
pub(super) fn view_from(view: &View, world_from_local: DAffine3) -> DAffine3 {
    let view_from_world = view.world_from_view.matrix3.transpose();
    DAffine3::from_mat3_translation(
        view_from_world * world_from_local.matrix3,
        view_from_world * (world_from_local.translation - view.eye()),
    )
}

/// How far along the view's axis the nearest corner lies.
pub(super) fn nearest_depth(view: &View, bounds: Bounds) -> f64 {
    let forward = -view.world_from_view.matrix3.z_axis;
    (bounds.centre() - view.eye()).dot(forward) - bounds.half().dot(forward.abs())
}

/// How many pixels a world unit spans at a depth. That is infinite at and behind a perspective eye.
pub(super) fn pixels_per_unit(view: &View, depth: f64) -> f64 {
    let at_depth_one = screen_from_view(view).y_axis.length() * view.extent().y / 2.0;
    if view.is_perspective() { at_depth_one / depth.max(0.0) } else { at_depth_one }
}

/// Another renderer's camera may mirror the world, by a left-handed space or by a projection that flips y.
pub(super) fn mirrors_the_world(view: &View) -> bool {
    view.world_from_view.matrix3.determinant() * screen_from_view(view).determinant() < 0.0
}

fn screen_from_view(view: &View) -> DMat2 {
    DMat2::from_mat3(DMat3::from_mat4(view.clip_from_view))
}
