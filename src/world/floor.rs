//! The floor that the window lays under a bare model. It is only there to stand on, so it never hides the model.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3};
use serde_json::Value;

use super::{Item, World};
use crate::pick::Shape;

/// The key that marks such a floor in a scene file.
pub(super) const AUTOMATIC: &str = "automatic";

/// How far the floor lies below the model, as a share of the model's radius, so that the two never meet.
const CLEARANCE: f64 = 1e-3;

impl World {
    /// Lays a floor just below models that were opened with none.
    pub fn lay_floor(&mut self, up: DVec3) {
        let only_models = self.stamp.is_none() && self.items.iter().all(|item| item.model.is_some());
        let Some(place) = only_models.then(|| self.place_of_floor(up)).flatten() else { return };
        let matrix = DMat4::from(place).to_cols_array();
        let floor = self.edit().insert(Shape::plane(), &matrix).expect("a turn has an inverse");
        self.floors.push(floor.index());
        let mut names = (1..).map(|n| if n == 1 { "floor".into() } else { format!("floor#{n}") });
        let name = names.find(|name| self.items.iter().all(|item| item.name != *name)).unwrap_or_default();
        self.items.push(Item { name, color: None, model: None, source: None });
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

    /// For a comparison with another renderer, which has drawn no such floor.
    pub fn hide_floor(&mut self) {
        for floor in self.floors.clone() {
            self.set_hidden(floor, true);
        }
    }

    pub fn is_floor(&self, index: usize) -> bool {
        self.floors.contains(&index)
    }

    /// The planes that scene files mark as such floors.
    pub(super) fn saved_floors(&self) -> Vec<usize> {
        let is_marked =
            |(entry, _): (usize, usize)| self.entries[entry].json.get(AUTOMATIC) == Some(&Value::Bool(true));
        let planes = (0..self.items.len()).filter(|&index| self.object(index).is_plane());
        planes.filter(|&index| self.items[index].source.is_some_and(is_marked)).collect()
    }

    /// `None` if there is nothing to lie under.
    fn place_of_floor(&self, up: DVec3) -> Option<DAffine3> {
        let bounds = Some(self.bounds()).filter(|bounds| !bounds.is_empty())?;
        let up = up.normalize();
        let height = bounds.centre().dot(up) - bounds.half().dot(up.abs()) - CLEARANCE * bounds.half().length();
        let turn = DMat3::from_quat(DQuat::from_rotation_arc(DVec3::Y, up));
        Some(DAffine3::from_mat3_translation(turn, up * height))
    }
}
