//! Draws once with each new pipeline, before the window does. Many drivers compile a pipeline only at its first draw,
//! and lavapipe takes a tenth of a second or more for each. One by one and off the UI thread, that lets the window's
//! frames through in between.

use std::sync::Arc;

use glam::DVec3;
use wgpu::{BindGroup, BufferUsages};

use super::{
    Frame, Gpu, Settings, Shaders,
    instances::Instances,
    interface::Instance,
    materials::Materials,
    passes::{Content, shadow_group},
    recorder::Attach,
    shaders::{Pipe, Step, Successor},
    targets::{self, screen_group, target},
    uniforms::{self, Uniforms},
};
use crate::{
    load::Material,
    world::{Camera, Lens, World},
};

/// A driver may compile for whether a texture's sides are powers of two, which those of a window seldom are.
const SIZE: [u32; 2] = [3, 3];

/// Rehearses the pipelines of `shaders` that take the place of those that `earlier` has drawn with.
pub(crate) fn rehearse(gpu: &Gpu, shaders: &Shaders, earlier: &Shaders) -> Result<(), String> {
    let props = Props::new(gpu, shaders)?;
    for successor in shaders.successors_of(gpu, earlier) {
        props.draw(gpu, &successor);
        gpu.finish()?;
    }
    Ok(())
}

/// Stand-ins for all that a pipeline may read.
struct Props {
    frame: BindGroup,
    shadow: BindGroup,
    material: BindGroup,
    cell: Instances,
    /// Three vertices and an instance, all zero.
    vertices: wgpu::Buffer,
}

impl Props {
    fn new(gpu: &Gpu, shaders: &Shaders) -> Result<Self, String> {
        let world = World::generate(0);
        let camera = Camera { eye: DVec3::Z, target: DVec3::ZERO, up: DVec3::Y, lens: Lens::default() };
        let view = camera.view_of(SIZE, &world.scene)?;
        let frame = Frame::new(&world, &camera, &view);
        let content = Content::new(&frame, shaders, &Settings::default());
        let uniforms = Uniforms::new(&frame, shaders, &content.params, content.relief, gpu.fixtures.zero_bits.clone());
        Ok(Self {
            frame: uniforms.group(gpu, &uniforms::camera(&frame, &view, content.light, None)),
            shadow: shadow_group(gpu, &target(gpu, SIZE, targets::DEPTH)),
            material: Materials::default().group(gpu, &Arc::new(Material::plain(true)), DVec3::ZERO),
            cell: Instances::none(gpu, &view),
            vertices: gpu.buffer(3 * size_of::<Instance>(), BufferUsages::VERTEX),
        })
    }

    fn draw(&self, gpu: &Gpu, Successor { pipe, pipeline, targets }: &Successor) {
        let views = Vec::from_iter(targets.iter().map(|&format| target(gpu, SIZE, format)));
        let (depths, colors): (Vec<_>, Vec<_>) =
            views.iter().partition(|view| view.texture().format().is_depth_stencil_format());
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(colors.into_iter().map(|view| Some(Attach::Clear(view).as_color()))),
            depth_stencil_attachment: depths.first().map(|view| Attach::Clear(view).as_depth_or_stencil()),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.frame, &[]);
        if pipe.is_instanced() {
            pass.set_bind_group(2, &self.material, &[]);
            self.cell.bind_transform(&mut pass, 0);
            (0..2).for_each(|slot| pass.set_vertex_buffer(slot, self.vertices.slice(..)));
        } else {
            pass.set_bind_group(2, &screen_inputs(gpu, targets::HALF_FLOATS), &[]);
        }
        let inputs =
            if pipe.step() == Step::Scene { self.shadow.clone() } else { screen_inputs(gpu, source_of(*pipe)) };
        pass.set_bind_group(1, &inputs, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

fn screen_inputs(gpu: &Gpu, source: wgpu::TextureFormat) -> BindGroup {
    screen_group(gpu, &target(gpu, SIZE, targets::IDS), &target(gpu, SIZE, source))
}

/// The format of what a pipeline reads as `source`, which a driver may compile into it.
fn source_of(pipe: Pipe) -> wgpu::TextureFormat {
    match pipe {
        Pipe::OutlineRows | Pipe::OutlineMeasure => targets::MASK,
        Pipe::Post | Pipe::OutlinePaint => targets::HALF_FLOATS,
        _ => targets::COLOR,
    }
}
