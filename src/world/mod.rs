//! The document: named, coloured objects, the orbit camera, the selection, and scene files.
//!
//! [`World`] is defined in `document`. Most other files add one group of methods to it.

mod animation;
mod bounds;
mod camera;
mod caps;
mod color;
mod document;
mod entry;
mod explosion;
mod floor;
mod generate;
mod inputs;
mod later_keys;
mod mark_style;
mod measure;
mod names;
mod open;
mod origin;
mod posing;
mod random;
mod revision;
mod save;
mod schema;
mod selection;
mod shapes;
mod sight;
mod stamp;
mod tree;
mod units;
mod viewpoints;
mod write;

pub(crate) use animation::{Animations, Pose};
pub(crate) use camera::{Camera, Lens};
pub(crate) use color::{format_color, parse_color};
pub(crate) use document::World;
pub(crate) use mark_style::{Coloring, MarkStyle};
pub(crate) use measure::{Anchor, Feature, Measure, Measurement, Reading, csv};
pub(crate) use origin::Origin;
pub(crate) use random::Random;
pub(crate) use save::Obstacle;
pub(crate) use selection::Selection;
pub(crate) use stamp::{Stamp, has_changed};
pub(crate) use tree::Tree;
pub(crate) use units::Units;
pub(crate) use write::{Destination, write_atomically};

#[cfg(test)]
mod tests;
