//! Taking measurements in a world, and reading them as its parts move.

use glam::{DAffine3, DVec3};

use super::{Anchor, Feature, Measure, Measurement, Reading, Stance};
use crate::world::World;

/// What f64 leaves of a distance of zero, as a share of the coordinates, with much room to spare.
const ROUNDING: f64 = 1e-12;

/// A flattened part has no way back to its own space, so what is on it follows only its position.
fn frame_of(place: DAffine3) -> DAffine3 {
    if place.inverse().is_finite() { place } else { DAffine3::from_translation(place.translation) }
}

impl World {
    /// `feature` is in world space, where the object is drawn.
    pub fn anchor(&self, object: usize, feature: Feature) -> Anchor {
        Anchor { object, feature: feature.transformed(&frame_of(self.object(object).world_from_object()).inverse()) }
    }

    /// Where an anchor's feature is drawn.
    pub fn feature_of(&self, anchor: &Anchor) -> Feature {
        anchor.feature.transformed(&frame_of(self.object(anchor.object).world_from_object()))
    }

    /// A new measurement, unless its features have no such value.
    pub fn measure(&self, measure: Measure, anchors: Vec<Anchor>) -> Result<Measurement, String> {
        let mut measurement = Measurement { measure, anchors, found_for: None };
        if measure == Measure::Clearance {
            self.find_nearest_points(&mut measurement)?;
        }
        let Reading { value, span } = self.reading(&measurement)?;
        if measure == Measure::Wall && value <= ROUNDING * span[0].length() {
            return Err("No wall lies between those two. Click its other side".into());
        }
        Ok(measurement)
    }

    /// Its value with the parts assembled, whether or not the view is exploded.
    pub fn reading(&self, measurement: &Measurement) -> Result<Reading, String> {
        if self.is_stale(measurement) {
            return Err("Its parts have moved".into());
        }
        let assembled = |anchor: &Anchor| anchor.feature.transformed(&frame_of(self.assembled_place(anchor.object)));
        measurement.measure.read(&Vec::from_iter(measurement.anchors.iter().map(assembled)))
    }

    /// The line that stands for it, where its parts are drawn.
    pub fn span_of(&self, measurement: &Measurement) -> Option<[DVec3; 2]> {
        let features = Vec::from_iter(measurement.anchors.iter().map(|anchor| self.feature_of(anchor)));
        Some(measurement.measure.read(&features).ok()?.span)
    }

    /// Finds each clearance again whose parts have moved. That may take long.
    pub fn update_clearances(&mut self) {
        let mut measurements = std::mem::take(&mut self.measurements);
        for measurement in measurements.iter_mut().filter(|measurement| self.is_stale(measurement)) {
            // One that cannot be found stays stale, and shows no value.
            drop(self.find_nearest_points(measurement));
        }
        self.measurements = measurements;
    }

    fn is_stale(&self, measurement: &Measurement) -> bool {
        measurement.measure == Measure::Clearance && measurement.found_for != Some(self.stance(measurement))
    }

    fn stance(&self, measurement: &Measurement) -> Stance {
        let places = measurement.anchors.iter().map(|anchor| self.assembled_place(anchor.object)).collect();
        Stance { places, pose: self.animations.pose() }
    }

    fn find_nearest_points(&self, measurement: &mut Measurement) -> Result<(), String> {
        let [first, second] = &mut measurement.anchors[..] else { return Err("A clearance needs two parts".into()) };
        if first.object == second.object {
            return Err("A clearance lies between two parts. Click another".into());
        }
        let points = self.assembled(first.object).nearest_points(&self.assembled(second.object));
        for (anchor, point) in [first, second].into_iter().zip(points.ok_or("Those have no nearest points")?) {
            let object_from_world = frame_of(self.assembled_place(anchor.object)).inverse();
            anchor.feature = Feature::Point(point.into()).transformed(&object_from_world);
        }
        measurement.found_for = Some(self.stance(measurement));
        Ok(())
    }
}
