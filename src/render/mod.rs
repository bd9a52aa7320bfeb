//! Draws a world with wgpu, for the window and the headless commands alike.
//!
//! Start at [`Renderer::draw`], which lists the passes. `kinds.rs` says how each kind of shape is drawn.

mod adapter;
mod area;
mod block;
mod caps;
mod cells;
mod coarse;
mod frame;
mod gpu;
mod guard_band;
mod instances;
mod interface;
mod jitter;
mod kinds;
mod latest;
mod marks;
mod materials;
mod meshes;
mod mipmaps;
mod opengl;
mod passes;
mod readback;
mod recorder;
mod rehearsal;
mod renderer;
mod selection_bits;
mod shaders;
mod sight;
mod targets;
mod timer;
mod uniforms;

pub(crate) use area::Area;
pub(crate) use frame::{Detail, Effort, Frame, Inspection, Show, Spheres};
pub(crate) use gpu::Gpu;
pub(crate) use interface::object_of_id;
pub(crate) use latest::Latest;
#[cfg(test)]
pub(crate) use readback::colors_of;
pub(crate) use readback::{Inspected, Readback};
pub(crate) use rehearsal::rehearse;
pub(crate) use renderer::{Canvas, Drawn, Look, Renderer};
pub(crate) use shaders::{
    Control, EXAMPLES, Example, Excerpt, Live, Param, SETTINGS_FILE, Settings, ShaderError, Shaders, Sources, export,
    export_again,
};
pub(crate) use targets::target;
pub(crate) use timer::PassTimes;

#[cfg(test)]
mod tests;
