//! Measurements. Each holds its features in the spaces of their objects, and so follows those.

mod feature;
mod reading;
mod stored;
mod table;
mod taking;

pub(crate) use feature::Feature;
use glam::DAffine3;
pub(crate) use reading::{Measure, Reading};
pub(crate) use table::csv;

use super::animation::Pose;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measurement {
    pub measure: Measure,
    pub anchors: Vec<Anchor>,
    /// For a clearance, how its parts stood when their nearest points were found.
    found_for: Option<Stance>,
}

/// A feature, in the space of the object with this index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Anchor {
    pub object: usize,
    feature: Feature,
}

#[derive(Clone, Debug, PartialEq)]
struct Stance {
    places: Vec<DAffine3>,
    pose: Option<Pose>,
}
