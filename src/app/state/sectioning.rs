//! The section tool: the plane's handle in the scene, and laying the plane on a face.

use glam::{DVec2, DVec3, DVec4};

use super::{Handles, Notice, State, handles::distance_to_segment};
use crate::pick::{Bounds, Primitive};

/// How near the cursor must come to the handle, in points.
const GRIP: f64 = 10.0;
/// An arrow that is drawn shorter than this share of its length points at the viewer, and is dragged up and down.
const LEAST_FORESHORTENING: f64 = 0.25;

/// An arrow that stands on the plane, and points to the side that is cut away.
#[derive(Clone)]
pub(crate) struct PlaneHandle {
    /// Its normal has length 1.
    plane: DVec4,
    /// The corners of a frame on the plane, around what it may cut.
    pub frame: [DVec3; 4],
    /// The pixels of the arrow's foot and its tip.
    pub arrow: [DVec2; 2],
    /// The arrow's length in the world, and in pixels if it were seen from the side.
    length: f64,
    full_pixels: f64,
}

impl PlaneHandle {
    pub(super) fn is_at(&self, pixel: DVec2, scale: f64) -> bool {
        distance_to_segment(pixel, self.arrow[0], self.arrow[1]).min(pixel.distance(self.arrow[0])) <= GRIP * scale
    }

    /// The plane after a drag by some pixels.
    pub(super) fn dragged(&self, pixels: DVec2) -> DVec4 {
        let way = self.arrow[1] - self.arrow[0];
        let way =
            if way.length() < LEAST_FORESHORTENING * self.full_pixels { DVec2::Y * self.full_pixels } else { way };
        self.plane + DVec4::W * self.length * pixels.dot(way) / way.length_squared()
    }
}

impl State {
    /// Its arrow stands where the plane is nearest to what the camera looks at.
    pub(super) fn find_plane_handle(&self) -> Option<PlaneHandle> {
        let view = self.view.as_ref()?;
        let plane = self.world.scene.section?;
        let plane = plane / plane.truncate().length();
        let normal = plane.truncate();
        let on_plane = |point: DVec3| point - normal * plane.dot(point.extend(1.0));
        let foot = on_plane(self.camera.target);
        let length = Handles::new(foot, view, self.scale)?.length;
        let pixel = |point: DVec3| view.pixel_of(view.clip(point));

        let bounds = self.world.scene.loose_bounds();
        let bounds = if bounds.is_empty() { Bounds::around(foot, DVec3::splat(length)) } else { bounds };
        let across = DVec3::AXES[normal.abs().min_position()].reject_from_normalized(normal).normalize();
        let [u, v] = [across, normal.cross(across)].map(|way| way * way.abs().dot(bounds.half()));
        Some(PlaneHandle {
            plane,
            frame: [u + v, u - v, -u - v, v - u].map(|corner| on_plane(bounds.centre()) + corner),
            arrow: [foot, foot - normal * length].map(pixel),
            length,
            full_pixels: pixel(foot).distance(pixel(foot + self.camera.axes().x_axis * length)),
        })
    }

    /// A scene's first section comes with caps.
    pub(super) fn set_section(&mut self, plane: Option<[f64; 4]>) {
        if self.world.scene.section.is_none() && !self.has_chosen_caps {
            self.world.set_caps(true);
        }
        self.notice = self.world.set_section(plane).err().map(|error| Notice::Failure(error.to_string()));
    }

    /// Cuts through the middle of the selection or the scene, across the axis that faces the camera most.
    pub(super) fn begin_section(&mut self) {
        let to_viewer = self.camera.axes().z_axis;
        let axis = to_viewer.abs().max_position();
        let normal = DVec3::AXES[axis] * -to_viewer[axis].signum();
        let bounds = self.selected_or_all_bounds();
        let middle = if bounds.is_empty() { self.camera.target } else { bounds.centre() };
        self.set_section(Some(normal.extend(-normal.dot(middle)).into()));
    }

    /// What lies behind the face under the cursor is kept.
    pub(super) fn lay_section_on_face(&mut self) {
        if let Some(hit) =
            self.hover.hit.filter(|hit| hit.primitive() == Primitive::Surface && self.hovered().is_some())
        {
            self.set_section(Some((-hit.normal).extend(hit.normal.dot(hit.point)).into()));
        }
    }
}
