//! The measure tool: what a click does with its target.

use super::{Notice, State, history::Edit};
use crate::world::{Measure, Measurement};

impl State {
    pub(super) fn measuring_hint(&self) -> &'static str {
        match (self.measure, self.first_anchor.is_some()) {
            (Measure::Distance, false) => "Click a point. It snaps to corners, midpoints, centres and edges",
            (Measure::Distance, true) => "Click the second point. Esc cancels",
            (Measure::Length, _) => "Click a straight edge",
            (Measure::Diameter, _) => "Click a round edge, a cylinder or a sphere",
            (Measure::Angle, false) => "Click a flat face or a straight edge",
            (Measure::Angle, true) => "Click the other face or edge. Esc cancels",
            (Measure::Wall, false) => "Click a face, an edge or a cylinder",
            (Measure::Wall, true) => "Click one that is parallel to it; you can orbit first. Esc cancels",
            (Measure::Clearance, false) => "Click a part",
            (Measure::Clearance, true) => "Click the other part. Esc cancels",
        }
    }

    /// Takes what is under the cursor, and makes the measurement if that completes it.
    pub(super) fn click_to_measure(&mut self) {
        let Some(target) = self.hover.target else {
            self.notice = Some(Notice::Success(format!("Nothing there can be measured. {}", self.measuring_hint())));
            return;
        };
        let anchor = self.world.anchor(target.object, target.feature);
        let anchors = Vec::from_iter(self.first_anchor.into_iter().chain([anchor]));
        if anchors.len() < self.measure.clicks() {
            self.first_anchor = Some(anchor);
            return;
        }
        match self.world.measure(self.measure, anchors) {
            Ok(measurement) => {
                self.first_anchor = None;
                self.edit_measurements(|all| all.push(measurement));
            }
            Err(cause) => self.notice = Some(Notice::Failure(cause)),
        }
    }

    /// The measurement that a click would complete.
    pub fn measurement_in_hand(&self) -> Option<Measurement> {
        let target = self.hover.target.filter(|_| self.measure != Measure::Clearance)?;
        let anchors = self.first_anchor.into_iter().chain([self.world.anchor(target.object, target.feature)]);
        self.world.measure(self.measure, anchors.collect()).ok()
    }

    /// Changes the measurements as one step of the history.
    pub(super) fn edit_measurements(&mut self, change: impl FnOnce(&mut Vec<Measurement>)) {
        let from = self.world.measurements.clone();
        change(&mut self.world.measurements);
        if from != self.world.measurements {
            self.history.record(Edit::Measure { from, to: self.world.measurements.clone() });
        }
    }
}
