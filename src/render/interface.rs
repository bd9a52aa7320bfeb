//! The data that shaders are given, laid out as their WGSL twins are.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat4};
use wgpu::{VertexBufferLayout, VertexStepMode, vertex_attr_array};

/// The size of the buffer for `Params`, which leaves the user's struct room to grow.
pub(super) const PARAMS_BYTES: usize = 4096;
/// OpenGL wants uniforms in multiples of 16 bytes, so the time, an id and a vector each take this many.
pub(super) const SMALL_UNIFORM_BYTES: usize = 16;
/// The sizes of the buffers of group 0, in the order of their bindings. The selection and two samplers follow them.
pub(super) const UNIFORM_SIZES: [usize; 7] = [
    size_of::<Camera>(),
    PARAMS_BYTES,
    size_of::<Pointer>(),
    SMALL_UNIFORM_BYTES,
    size_of::<Relief>(),
    size_of::<Extras>(),
    SMALL_UNIFORM_BYTES,
];
/// The binding in group 0 of the first of the user's textures.
pub(super) const FIRST_OWN_TEXTURE: u32 = 10;
pub(super) const MOST_OWN_TEXTURES: usize = 8;

/// A section plane that keeps everything.
pub(super) const NO_SECTION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// The id by which the GPU knows an object. A cleared target holds 0, so that stands for no object.
pub(super) fn id_of_object(index: Option<usize>) -> u32 {
    index.map_or(0, |index| index as u32 + 1)
}

/// The index of the object that the GPU knows by this id.
pub(crate) fn object_of_id(id: u32) -> Option<usize> {
    (id as usize).checked_sub(1)
}

/// See `Camera` in `common.wgsl`. A column of a 3x3 matrix takes the room of four numbers.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Camera {
    pub clip_from_view: [f32; 16],
    pub shadow_from_view: [f32; 16],
    pub world_from_view: [[f32; 4]; 3],
    pub origin_from_ndc: [[f32; 4]; 3],
    pub direction_from_ndc: [[f32; 4]; 3],
    pub section: [f32; 4],
    pub up: [f32; 3],
    pub distance: f32,
    pub light: [f32; 3],
    pub shadow_texel: f32,
    pub size: [f32; 2],
    pub depths: [f32; 2],
    pub scale: f32,
    pub show: u32,
    pub perspective: u32,
    pub padding: u32,
}

/// See `Pointer` in `common.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pointer {
    pub hit: [f32; 3],
    pub object: u32,
    pub cursor: [f32; 2],
    pub padding: [u32; 2],
}

/// See `Relief` in `refinement.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Relief {
    pub occlusion: f32,
    pub creases: f32,
    pub eye_dome: f32,
    pub padding: u32,
}

/// See `RaypickFrame` in `fragment_state.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Extras {
    pub eye: [f32; 4],
    pub inspected_range: [f32; 2],
    pub padding: [u32; 2],
    pub marks: MarkStyle,
}

/// See `RaypickMarks` in `fragment_state.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MarkStyle {
    pub heights: [f32; 2],
    pub point_size: f32,
    pub line_width: f32,
    pub coloring: u32,
    pub stride: u32,
    pub padding: [u32; 2],
}

/// See `Coating` in `maps.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Coating {
    pub pivot: [f32; 3],
    pub is_unlit: u32,
    pub emissive: [f32; 3],
    pub metallic: f32,
    pub roughness: f32,
    pub transmission: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub maps: [MapPlacement; MAPS],
}

/// How many maps a material can have beside its base texture.
pub(super) const MAPS: usize = 4;

/// See `MapPlacement` in `maps.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MapPlacement {
    pub u: [f32; 3],
    pub is_there: u32,
    pub v: [f32; 3],
    pub uses_second_uvs: u32,
}

/// See `anchor` in `points_and_lines.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Anchor(pub [f32; 3]);

impl Anchor {
    pub const LAYOUT: VertexBufferLayout<'static> = VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![0 => Float32x3],
    };
}

/// See `Material` in `surface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Material {
    pub color: [f32; 4],
    pub wrap: [u32; 2],
    pub alpha: u32,
    pub cutoff: f32,
    pub textured: u32,
    pub nearest: u32,
    pub padding: [u32; 2],
}

/// The rows of `view_from_cell` in `instance_cell.wgsl`.
pub(super) type ViewFromCell = [[f32; 4]; 3];

/// A transform as the shaders take it.
pub(super) fn rows(transform: DAffine3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| DMat4::from(transform).row(row).as_vec4().into())
}

/// See `Instance` in `object.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    pub rows: [[f32; 4]; 3],
    pub id: u32,
    pub color: [u8; 4],
    /// For a sphere, |eye|² - 1 in the space where it is the unit sphere. For a cap, the direction of its hatching.
    pub extra: f32,
}

impl Instance {
    pub const LAYOUT: VertexBufferLayout<'static> = VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![
            4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Uint32, 8 => Unorm8x4, 9 => Float32
        ],
    };
}

/// See `Vertex` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub position: [f32; 3],
    pub normal: [i8; 4],
    pub uv: [f32; 2],
    pub color: [u8; 4],
    pub second_uv: [f32; 2],
}

impl Vertex {
    pub const LAYOUT: VertexBufferLayout<'static> = VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Snorm8x4, 2 => Float32x2, 3 => Unorm8x4, 10 => Float32x2],
    };
}

/// One end of an edge of a wireframe that is culled. See `vertex_culled` in `wireframe.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EdgeEnd {
    pub position: [f32; 3],
    pub face_normal: [f32; 3],
}

impl EdgeEnd {
    pub const LAYOUT: VertexBufferLayout<'static> = VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3],
    };
}
