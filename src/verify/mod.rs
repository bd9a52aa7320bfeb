//! Depth images against picks: the class of each pixel, the verdict, and why another renderer's image does not match.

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
    dump::{CameraFormat, DepthImage, NumberType, Offset, StatedCamera, StatedDump, Statement},
    facets::SphereGap,
    finding::Detail,
    heat::{DECADES, MISMATCH_SCALE, error_at_share, mismatch_color, share_of_scale},
    optics::Distortion,
    rule::classify,
    summary::Summary,
    whereabouts::Whereabouts,
};

#[cfg(test)]
mod tests;
