//! The viewport that reaches past the picture. `guard_band.wgsl` says why, and is its twin.

use super::Gpu;

/// The overridable constant that a shader has if it is to be drawn through the wider viewport.
pub(super) const CONSTANT: &str = "largest_viewport";

/// How many pixels the viewport reaches past the picture on each side, if the device allows that many.
const WIDEST_BAND: u32 = 256;

/// Sets the viewport for a target of this size, with the band around it or without.
pub(super) fn set_viewport(pass: &mut wgpu::RenderPass, gpu: &Gpu, size: [u32; 2], has_band: bool) {
    let band_beside = |side: u32| if has_band { (gpu.max_side().saturating_sub(side) / 2).min(WIDEST_BAND) } else { 0 };
    let [left, top] = size.map(|side| band_beside(side) as f32);
    let [width, height] = size.map(|side| side as f32);
    pass.set_viewport(-left, -top, width + 2.0 * left, height + 2.0 * top, 0.0, 1.0);
}
