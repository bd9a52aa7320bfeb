//! The floor that the window lays under a bare model. It is only there to stand on, so it never hides the model,
//! and a section leaves it whole.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};

use super::document::{Item, World};
use crate::pick::Shape;

/// How far the floor lies below the model, as a share of the model's radius, so that the two never meet.
const CLEARANCE: f64 = 1e-3;
/// A point or a line has one depth over all its width, so a floor any nearer would hide half of it in a first view.
const CLEARANCE_OF_MARKS: f64 = 0.02;

impl World {
    /// Lays a floor just below models that were opened with none. A scan or a drawing, which has no surface, gets none.
    pub fn lay_floor(&mut self, up: DVec3) {
        if !self.is_bare_model() || self.scene.marks().count() == self.items.len() {
            return;
        }
        let Some(place) = self.place_of_floor(up) else { return };
        let matrix = DMat4::from(place).to_cols_array();
        let floor = self.edit().insert(Shape::plane(), &matrix).expect("a turn has an inverse");
        self.mark_as_floor(floor.index());
        let name = self.unused_name("floor");
        self.items.push(Item { name, color: None, model: None, source: None });
    }

    pub(super) fn mark_as_floor(&mut self, index: usize) {
        self.floors.push(index);
        self.edit().spared.push(index);
    }

    /// Turns any such floor to face `up`, just below everything.
    pub fn turn_floor(&mut self, up: DVec3) {
        for floor in self.floors.clone() {
            if let Some(place) = self.place_of_floor(up) {
                self.place(floor, place).expect("a turn has an inverse");
            }
        }
    }

    /// Shows any such floor if `eye` is above it, and hides it if not.
    pub fn show_floor_to(&mut self, eye: DVec3) {
        for floor in self.floors.clone() {
            let height = self.object(floor).world_from_object().inverse().transform_point3(eye).y;
            self.set_hidden(floor, height <= 0.0);
        }
    }

    /// Hides any such floor, for a comparison with another renderer, which has drawn none.
    pub fn hide_floor(&mut self) {
        for floor in self.floors.clone() {
            self.set_hidden(floor, true);
        }
    }

    pub fn is_floor(&self, index: usize) -> bool {
        self.floors.contains(&index)
    }

    /// Hides objects that the user has named. A floor among them no longer shows itself to an eye above it.
    pub fn hide_for_good(&mut self, indices: impl IntoIterator<Item = usize>) {
        let indices = Vec::from_iter(indices);
        self.floors.retain(|floor| !indices.contains(floor));
        self.set_all_hidden(&indices, true);
    }

    /// `None` if there is nothing to lie under.
    fn place_of_floor(&self, up: DVec3) -> Option<DAffine3> {
        let bounds = self.bounds();
        if bounds.is_empty() {
            return None;
        }
        let up = up.normalize();
        let lowest = bounds.centre().dot(up) - bounds.half().dot(up.abs());
        let clearance = if self.scene.has_marks() { CLEARANCE_OF_MARKS } else { CLEARANCE };
        let height = lowest - clearance * bounds.half().length();
        let turn = DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Y, up));
        Some(DAffine3::from_mat3_translation(turn, up * height))
    }
}
