//! The Rust side of the structs in `common.wgsl` and `surface.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4};

use super::{Frame, Gpu, shaders::PARAMS_BYTES};
use crate::pick::View;

/// Of the bindings of group 0.
pub(super) const SIZES: [usize; 4] = [size_of::<Camera>(), PARAMS_BYTES, size_of::<Pointer>(), 16];

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Camera {
    clip_from_view: [f32; 16],
    shadow_from_view: [f32; 16],
    world_from_view: [[f32; 4]; 3],
    origin_from_ndc: [[f32; 4]; 3],
    direction_from_ndc: [[f32; 4]; 3],
    section: [f32; 4],
    up_and_distance: [f32; 4],
    light_and_shadow_texel: [f32; 4],
    size: [f32; 2],
    depths: [f32; 2],
    scale: f32,
    show: u32,
    perspective: u32,
    padding: u32,
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pointer {
    hit: [f32; 3],
    object: u32,
    cursor: [f32; 2],
    padding: [u32; 2],
}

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

impl Camera {
    /// Everything is taken to view space in f64, so that large coordinates cancel before they are rounded.
    pub fn new(frame: &Frame, view: &View, light: DVec3, shadow: Option<&View>) -> Self {
        let axes = view.world_from_view.matrix3;
        let local = |direction: DVec3| axes.transpose_mul_vec3(direction);
        let columns = |matrix: DMat3| [0, 1, 2].map(|column| matrix.col(column).extend(0.0).as_vec4().to_array());
        // Both are affine in NDC, so three rays give them. The eye is left out, since it would round the origins.
        let unplaced = View::placed(Default::default(), view.clip_from_view, view.depth, view.size)
            .unwrap_or_else(|_| view.clone());
        let rays = [[1.0, 0.5], [0.5, 0.0], [0.5, 0.5]].map(|at| unplaced.ray_through(view.extent() * DVec2::from(at)));
        let affine = |[x, y, centre]: [DVec3; 3]| columns(DMat3::from_cols(x - centre, y - centre, centre));
        let section = frame.world.scene.section.map_or(DVec4::W, |plane| {
            local(plane.truncate()).extend(plane.dot(view.eye().extend(1.0))) / plane.truncate().length()
        });
        let bounds = frame.world.scene.loose_bounds();
        let (middle, spread) = (-local(bounds.centre() - view.eye()).z, bounds.half().dot(axes.z_axis.abs()));
        let depths =
            if bounds.is_empty() { [0.0, 2.0 * frame.distance] } else { [(middle - spread).max(0.0), middle + spread] };
        let shadow_from_view = shadow.map_or(DMat4::ZERO, |sun| {
            sun.clip_from_view * DMat4::from(sun.world_from_view.inverse() * view.world_from_view)
        });
        let texel = shadow.map_or(0.0, |sun| 2.0 / sun.clip_from_view.y_axis.y / sun.extent().y);
        Self {
            clip_from_view: view.clip_from_view.as_mat4().to_cols_array(),
            shadow_from_view: shadow_from_view.as_mat4().to_cols_array(),
            world_from_view: columns(axes),
            origin_from_ndc: affine(rays.map(|ray| ray.origin)),
            direction_from_ndc: affine(rays.map(|ray| ray.direction / -ray.direction.z)),
            section: section.as_vec4().into(),
            up_and_distance: local(frame.up.normalize()).extend(frame.distance).as_vec4().into(),
            light_and_shadow_texel: local(light).extend(texel).as_vec4().into(),
            size: view.extent().as_vec2().into(),
            depths: depths.map(|depth| depth as f32),
            scale: frame.scale as f32,
            show: frame.show as u32,
            perspective: view.is_perspective().into(),
            padding: 0,
        }
    }
}

impl Pointer {
    pub fn new(frame: &Frame) -> Self {
        let local = |point: DVec3| frame.view.world_from_view.matrix3.transpose_mul_vec3(point - frame.view.eye());
        Self {
            hit: frame.hit.map_or(DVec3::ZERO, |hit| local(hit.point)).as_vec3().into(),
            object: frame.hit.map_or(0, |hit| hit.object.index() as u32 + 1),
            cursor: frame.cursor.unwrap_or(DVec2::NEG_ONE).as_vec2().into(),
            padding: [0; 2],
        }
    }
}

/// Group 0, for one view.
pub(super) struct Uniforms {
    buffers: [wgpu::Buffer; 4],
    pub group: wgpu::BindGroup,
}

impl Uniforms {
    pub fn new(gpu: &Gpu) -> Self {
        let buffers = SIZES.map(|size| gpu.buffer(size, wgpu::BufferUsages::UNIFORM));
        Self {
            group: gpu.bind(&gpu.layouts.frame, 0, &buffers.each_ref().map(wgpu::Buffer::as_entire_binding)),
            buffers,
        }
    }

    pub fn write(&self, gpu: &Gpu, frame: &Frame, camera: &Camera, params: &[u8]) {
        let (pointer, time) = (Pointer::new(frame), frame.time as f32);
        let contents = [bytemuck::bytes_of(camera), params, bytemuck::bytes_of(&pointer), bytemuck::bytes_of(&time)];
        self.buffers.iter().zip(contents).for_each(|(buffer, content)| gpu.queue.write_buffer(buffer, 0, content));
    }
}
