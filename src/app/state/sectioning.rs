//! The section tool: the plane's handle in the scene, and laying the plane on a face.

use glam::DVec3;

use super::{Handles, Notice, State, history::Edit, plane_handle::PlaneHandle};
use crate::pick::{Bounds, Primitive};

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
        let from = self.world.scene.section;
        self.notice = self.world.set_section(plane).err().map(|error| Notice::Failure(error.to_string()));
        if from != self.world.scene.section {
            self.history.record(Edit::Section { from, to: self.world.scene.section });
        }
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
