//! The flat caps that close solids where the section cuts them.
//!
//! `rim` finds the loops in which the plane meets a surface, `fill` cuts what they enclose into triangles, `cap` makes
//! meshes of those, and `set` holds all of a scene's. Picks, the renderer and `verify` read those same meshes.

mod cap;
mod fill;
mod rim;
mod set;

pub(crate) use cap::{Cap, is_cap_face};
pub(crate) use set::Caps;
pub(super) use set::LazyCaps;
