//! Depth images against picks: the class of each pixel, the verdict, and why another renderer's image does not match.

mod camera;
mod check;
mod class;
mod comparison;
mod coverage;
mod diagnose;
mod drawn;
mod dump;
mod facets;
mod finding;
mod heat;
mod interval;
mod library;
mod numbers;
mod optics;
mod report;
mod resolution;
mod rule;
mod statistics;
mod summary;
mod tolerance;
mod whereabouts;

pub use camera::Camera;
pub use dump::DepthKind;
pub use finding::Finding;
pub use library::{DepthCheck, compare_depth};
pub use report::DepthReport;
pub use statistics::DepthError;
#[cfg(feature = "app")]
pub(crate) use {
    check::{CheckedDump, Demand, check_dump},
    class::{Class, Counts},
    comparison::Comparison,
    diagnose::{SensorReport, USUAL_SENSOR_BOUND},
    drawn::Drawn,
    dump::{DepthImage, NumberType, StatedDump},
    facets::SphereGap,
    finding::Detail,
    heat::{DECADES, MISMATCH_SCALE, error_at_share, mismatch_color, share_of_scale},
    rule::classify,
    summary::Summary,
    whereabouts::Whereabouts,
};

#[cfg(feature = "load")]
pub(crate) use {
    dump::{CameraFormat, Offset, StatedCamera, Statement},
    optics::Distortion,
};

#[cfg(test)]
mod tests;
