//! Measurements as a scene file has them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Anchor, Feature, Measure, Measurement};
use crate::world::World;

#[derive(Deserialize, Serialize)]
struct MeasurementKeys {
    kind: Measure,
    on: Vec<AnchorKeys>,
}

#[derive(Deserialize, Serialize)]
struct AnchorKeys {
    object: String,
    #[serde(flatten)]
    feature: Feature,
}

impl World {
    /// `index_of` finds an object by its name in the file. One that cannot be read is kept, to be saved again.
    pub(in crate::world) fn add_stored_measurement(
        &mut self,
        json: Value,
        index_of: impl Fn(&str) -> Option<usize>,
    ) -> Result<(), String> {
        let read = || {
            let keys = MeasurementKeys::deserialize(&json).map_err(|error| error.to_string())?;
            if keys.on.len() != keys.kind.clicks() {
                return Err(format!("\"on\" must have {} items", keys.kind.clicks()));
            }
            let anchor = |AnchorKeys { object, feature }| match index_of(&object) {
                Some(object) => Ok(Anchor { object, feature }),
                None => Err(format!("no object is named {object:?}")),
            };
            let anchors = keys.on.into_iter().map(anchor).collect::<Result<_, _>>()?;
            Ok(Measurement { measure: keys.kind, anchors, found_for: None })
        };
        read()
            .map(|measurement| self.measurements.push(measurement))
            .inspect_err(|_| self.unread_measurements.push(json))
    }

    pub(in crate::world) fn measurements_to_save(&self) -> Vec<Value> {
        let anchor =
            |anchor: &Anchor| AnchorKeys { object: self.items[anchor.object].name.clone(), feature: anchor.feature };
        let keys =
            |own: &Measurement| MeasurementKeys { kind: own.measure, on: own.anchors.iter().map(anchor).collect() };
        let json = self.measurements.iter().map(|own| serde_json::to_value(keys(own)).expect("every key is a string"));
        json.chain(self.unread_measurements.iter().cloned()).collect()
    }
}
