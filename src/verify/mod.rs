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
mod report;
mod resolution;
mod rule;
mod summary;
mod tolerance;

pub use dump::DepthKind;
pub use finding::Finding;
pub use library::{DepthCheck, compare_depth};
pub use report::DepthReport;
#[cfg(feature = "app")]
pub(crate) use {
    check::{CheckedDump, check_dump},
    class::{Class, Counts},
    comparison::Comparison,
    drawn::Drawn,
    dump::{DepthImage, NumberType, StatedCamera, StatedDump},
    facets::SphereGap,
    finding::Detail,
    heat::DECADES,
    rule::classify,
    summary::Summary,
};

#[cfg(test)]
mod tests;
