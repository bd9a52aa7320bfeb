//! How a glTF material meets the light, beside its base colour. None of this bears on a pick.

use std::sync::Arc;

use glam::DAffine2;

use super::sampling::Sampling;

#[derive(Clone)]
pub(crate) struct Finish {
    /// Whether it shows just its base colour.
    pub is_unlit: bool,
    pub metallic: f32,
    pub roughness: f32,
    /// In linear light.
    pub emissive: [f32; 3],
    /// The share of light that passes through it.
    pub transmission: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub normal_map: Option<Map>,
    /// Its green is the roughness, and its blue the metal.
    pub metal_map: Option<Map>,
    pub emissive_map: Option<Map>,
    /// Its red is the transmission if there is any, and otherwise the occlusion. OpenGL has no room for both.
    pub transmission_or_occlusion_map: Option<Map>,
}

/// A texture that is only looked at, and so is decoded only when it is drawn.
#[derive(Clone)]
pub(crate) struct Map {
    pub encoded: Arc<[u8]>,
    pub sampling: Sampling,
    /// Whether it is laid on by the vertices' second coordinates, and not by those of the base texture.
    pub uses_second_uvs: bool,
    pub map_from_uv: DAffine2,
}
