//! A test of an OpenGL driver for a fault that would otherwise give wrong pictures in silence.
//!
//! wgpu takes a driver that has compute shaders to have GLSL 4.20's binding layouts too. On one that has only the
//! former, every shader reads its first buffer in place of all the others.

use super::{Gpu, readback::Download, targets};

const SHADER: &str = "
    @group(0) @binding(0) var<uniform> first: vec4u;
    @group(0) @binding(1) var<uniform> second: vec4u;

    @vertex
    fn vertex() -> @builtin(position) vec4f {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }

    @fragment
    fn fragment() -> @location(0) vec2u {
        return vec2u(first.x, second.x);
    }
";

const VALUES: [u32; 2] = [1, 2];

const LACK: &str = "this OpenGL driver has compute shaders but lacks GLSL 4.20, and wgpu cannot bind buffers on it; \
                    with Mesa, set MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader";

/// Draws one point whose colour is read from two buffers.
pub(super) fn check_bindings(gpu: &Gpu) -> Result<(), String> {
    let pipeline = pipeline(&gpu.device);
    let buffers = VALUES.map(|value| gpu.buffer_of(&[value; 4], wgpu::BufferUsages::UNIFORM));
    let resources = buffers.each_ref().map(wgpu::Buffer::as_entire_binding);
    let target = targets::target(gpu, [1, 1], targets::IDS);
    let attachment = wgpu::RenderPassColorAttachment {
        view: &target,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &gpu.bind(&pipeline.get_bind_group_layout(0), 0, &resources), &[]);
    pass.draw(0..1, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);

    let drawn: Vec<u32> = Download::start(gpu, &target, [0, 0], [1, 1]).wait(gpu)?;
    if drawn == [VALUES[0]; 2] { Err(format!("{}: {LACK}", gpu.name)) } else { Ok(()) }
}

fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(targets::IDS.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
