//! Group 0 of every shader: the camera, the parameters, what is hovered and selected, the time and the user's textures.
//!
//! Everything is taken to view space in f64, so that large coordinates cancel before they are rounded.

use bytemuck::bytes_of;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};
use wgpu::{BindingResource, TextureView};

use super::{
    Frame, Gpu,
    frame::Inspection,
    interface::{
        Camera, Extras, MOST_OWN_TEXTURES, MarkStyle, NO_SECTION, Pointer, Relief, UNIFORM_SIZES, id_of_object,
    },
};
use crate::pick::View;

/// Each uniform starts at a multiple of this many bytes, which every device accepts.
pub(super) const ALIGNMENT: usize = 256;

/// What group 0 holds beside the camera, which changes from pass to pass.
pub(super) struct Uniforms {
    params: Vec<u8>,
    pointer: Pointer,
    time: f32,
    relief: Relief,
    extras: Extras,
    hovered: u32,
    selection: TextureView,
    textures: Vec<TextureView>,
}

impl Uniforms {
    /// `selection` has a bit for each object.
    pub fn new(
        frame: &Frame,
        params: &[u8],
        relief: Relief,
        marks: MarkStyle,
        selection: TextureView,
        textures: Vec<TextureView>,
    ) -> Self {
        let inspected_range =
            if let Inspection::Colors { low, high } = frame.inspection { [low, high] } else { [0.0; 2] };
        Self {
            params: params.into(),
            pointer: pointer(frame),
            time: frame.time as f32,
            relief,
            extras: Extras {
                eye: frame.view.eye().as_vec3().extend(0.0).into(),
                inspected_range,
                padding: [0; 2],
                marks,
            },
            hovered: id_of_object(frame.hovered),
            selection,
            textures,
        }
    }

    pub fn group(&self, gpu: &Gpu, camera: &Camera) -> wgpu::BindGroup {
        let contents = [
            bytes_of(camera),
            &self.params,
            bytes_of(&self.pointer),
            bytes_of(&self.time),
            bytes_of(&self.relief),
            bytes_of(&self.extras),
            bytes_of(&self.hovered),
        ];
        let mut bytes = Vec::new();
        let offsets = contents.map(|content| {
            let offset = bytes.len();
            bytes.extend(content);
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
            offset
        });
        let buffer = gpu.buffer_of(&bytes, wgpu::BufferUsages::UNIFORM);
        let parts = offsets.into_iter().zip(UNIFORM_SIZES).map(|(offset, size)| part_of(&buffer, offset, size));
        let mut resources = Vec::from_iter(parts);
        resources.push(BindingResource::TextureView(&self.selection));
        resources.extend([&gpu.fixtures.wrap_sampler, &gpu.fixtures.clamp_sampler].map(BindingResource::Sampler));
        let textures = self.textures.iter().chain(std::iter::repeat(&gpu.fixtures.white));
        resources.extend(textures.take(MOST_OWN_TEXTURES).map(BindingResource::TextureView));
        gpu.bind(&gpu.layouts.frame, 0, &resources)
    }
}

pub(super) fn part_of(buffer: &wgpu::Buffer, offset: usize, size: usize) -> wgpu::BindingResource<'_> {
    let size = wgpu::BufferSize::new(size as u64);
    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: offset as u64, size })
}

/// `light` points towards the light, and `sun` is the view of the shadow map if there is one.
pub(super) fn camera(frame: &Frame, view: &View, light: DVec3, sun: Option<&View>) -> Camera {
    // A ray's origin and direction are affine in NDC, so three rays give them all. The view is moved to the world's
    // origin first, since its eye would round them.
    let unplaced = View::placed(Default::default(), view.clip_from_view, view.depth, view.size);
    let unplaced = unplaced.as_ref().unwrap_or(view);
    let right_top_centre = [DVec2::new(1.0, 0.5), DVec2::new(0.5, 0.0), DVec2::splat(0.5)];
    let rays = right_top_centre.map(|share| unplaced.ray_through(view.extent() * share));
    Camera {
        clip_from_view: view.clip_from_view.as_mat4().to_cols_array(),
        shadow_from_view: sun.map_or(DMat4::ZERO, |sun| shadow_from_view(sun, view)).as_mat4().to_cols_array(),
        world_from_view: columns(view.world_from_view.matrix3),
        origin_from_ndc: from_ndc(rays.map(|ray| ray.origin)),
        direction_from_ndc: from_ndc(rays.map(|ray| ray.direction / -ray.direction.z)),
        section: frame.world.scene.section.map_or(NO_SECTION, |plane| section(plane, view).as_vec4().into()),
        up: in_view_space(view, frame.up.normalize()).as_vec3().into(),
        distance: frame.distance as f32,
        light: in_view_space(view, light).as_vec3().into(),
        shadow_texel: sun.map_or(0.0, texel_size) as f32,
        size: view.extent().as_vec2().into(),
        depths: depths(frame, view).map(|depth| depth as f32),
        scale: frame.scale as f32,
        show: frame.show as u32,
        perspective: view.is_perspective().into(),
        padding: 0,
    }
}

pub(super) fn pointer(frame: &Frame) -> Pointer {
    let hit = frame.hit.map_or(DVec3::ZERO, |hit| in_view_space(frame.view, hit.point - frame.view.eye()));
    Pointer {
        hit: hit.as_vec3().into(),
        object: id_of_object(frame.hit.map(|hit| hit.object.index())),
        cursor: frame.cursor.unwrap_or(DVec2::NEG_ONE).as_vec2().into(),
        padding: [0; 2],
    }
}

fn in_view_space(view: &View, direction: DVec3) -> DVec3 {
    view.world_from_view.matrix3.transpose_mul_vec3(direction)
}

fn columns(matrix: DMat3) -> [[f32; 4]; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|column| column.extend(0.0).as_vec4().into())
}

/// The matrix that takes (x, y, 1) in NDC to a value, from that value at three places of the screen.
fn from_ndc([right, top, centre]: [DVec3; 3]) -> [[f32; 4]; 3] {
    columns(DMat3::from_cols(right - centre, top - centre, centre))
}

fn shadow_from_view(sun: &View, view: &View) -> DMat4 {
    sun.clip_from_view * DMat4::from(sun.world_from_view.inverse() * view.world_from_view)
}

/// The side of a pixel of an orthographic view, in world units.
fn texel_size(view: &View) -> f64 {
    2.0 / view.clip_from_view.y_axis.y / view.extent().y
}

/// The section plane with a unit normal.
fn section(plane: DVec4, view: &View) -> DVec4 {
    let normal = plane.truncate();
    in_view_space(view, normal).extend(plane.dot(view.eye().extend(1.0))) / normal.length()
}

/// The nearest and the furthest depth of the objects, which shade the picture of the depth buffer.
fn depths(frame: &Frame, view: &View) -> [f64; 2] {
    let bounds = frame.world.scene.loose_bounds();
    if bounds.is_empty() {
        return [0.0, 2.0 * frame.distance];
    }
    let middle = -in_view_space(view, bounds.centre() - view.eye()).z;
    let spread = bounds.half().dot(view.world_from_view.matrix3.z_axis.abs());
    [(middle - spread).max(0.0), middle + spread]
}
