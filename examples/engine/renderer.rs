//! A bare wgpu renderer with its own camera. It knows nothing of raypick.

use glam::{Mat4, Quat, Vec3, Vec4, camera::rh};
use wgpu::{BufferUsages, TextureFormat, TextureUsages, util::DeviceExt};

/// An octahedron.
pub const POSITIONS: [[f32; 3]; 6] =
    [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];
pub const TRIANGLES: [[u32; 3]; 8] =
    [[0, 3, 5], [1, 3, 5], [1, 3, 4], [1, 2, 5], [0, 3, 4], [0, 2, 5], [1, 2, 4], [0, 2, 4]];

/// Each gem's `world_from_object`.
pub fn gems() -> [Mat4; 3] {
    let size = Vec3::new(1.0, 1.5, 1.0);
    [-1.6, 0.0, 1.6]
        .map(|x| Mat4::from_scale_rotation_translation(size, Quat::from_rotation_y(x), Vec3::new(x, 0.0, x)))
}

/// The view and the projection.
pub fn camera([width, height]: [u32; 2]) -> [Mat4; 2] {
    [
        rh::view::look_at_mat4(Vec3::new(1.0, 3.0, 7.0), Vec3::ZERO, Vec3::Y),
        rh::proj::directx::perspective(0.8, width as f32 / height as f32, 0.1, 100.0),
    ]
}

pub struct Renderer {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
}

impl Renderer {
    pub fn new(adapter: &wgpu::Adapter, format: TextureFormat) -> Self {
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).expect("a device");
        let module = &device.create_shader_module(wgpu::include_wgsl!("gems.wgsl"));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x3];
        let buffers = &[Some(wgpu::VertexBufferLayout { array_stride: 12, step_mode: Default::default(), attributes })];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            label: None,
            layout: None,
            primitive: Default::default(),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { device, queue, pipeline }
    }

    pub fn texture(&self, size: wgpu::Extent3d, format: TextureFormat) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            size,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            label: None,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            view_formats: &[],
        })
    }

    /// Draws the gems with one of them lit, and returns the depth buffer.
    pub fn draw(&self, target: &wgpu::Texture, lit: Option<usize>) -> wgpu::Texture {
        let [view, projection] = camera([target.width(), target.height()]);
        let mut uniforms = Vec::new();
        for (index, gem) in gems().into_iter().enumerate() {
            let color = if lit == Some(index) { Vec4::new(1.0, 0.4, 0.0, 1.0) } else { Vec4::new(0.2, 0.4, 0.9, 1.0) };
            uniforms.extend((projection * view * gem).to_cols_array().into_iter().chain(color.to_array()));
        }
        let buffer = |floats: &[f32], usage: BufferUsages| {
            let contents = bytemuck::cast_slice(floats);
            self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let corners = TRIANGLES.map(|triangle| triangle.map(|corner| POSITIONS[corner as usize]));
        let uniforms = buffer(&uniforms, BufferUsages::UNIFORM);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() }];
        let layout = &self.pipeline.get_bind_group_layout(0);
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });

        let depth = self.texture(target.size(), TextureFormat::Depth32Float);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                ops: Default::default(),
                depth_slice: None,
                resolve_target: None,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, buffer(bytemuck::cast_slice(&corners), BufferUsages::VERTEX).slice(..));
        pass.draw(0..24, 0..3);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        depth
    }
}
