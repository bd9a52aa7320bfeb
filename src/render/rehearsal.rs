//! Draws once with each new pipeline, off the UI thread, before the window does. Many drivers compile a pipeline only
//! at its first draw.
//!
//! lavapipe takes over a tenth of a second for each, and meanwhile draws nothing else on that device. So there each
//! pipeline is first drawn on a device of its own. Those compile side by side while the window stays alive, and the
//! window's device then finds the result in the driver's cache.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::DVec3;
use wgpu::{BindGroup, BindingResource, BufferUsages};

use super::{
    Frame, Gpu, Settings, Shaders,
    instances::Instances,
    interface::Instance,
    materials::Materials,
    mipmaps::{self, Encoding},
    passes::{Content, shadow_group},
    recorder::Attach,
    shaders::{Pipe, Successor},
    targets::{self, screen_group, target},
    uniforms::{self, Uniforms},
};
use crate::{
    load::{Image, Material, Texture},
    world::{Camera, Lens, World},
};

/// A driver may compile for whether a texture's sides are powers of two, which those of a window seldom are.
const SIZE: [u32; 2] = [3, 3];

/// Rehearses the pipelines of `shaders` that take the place of those that `earlier` has drawn with.
pub(crate) fn rehearse(gpu: &Gpu, shaders: &Shaders, earlier: &Shaders) {
    std::thread::scope(|scope| {
        for successor in shaders.successors_of(earlier) {
            scope.spawn(move || {
                let understudy = gpu.understudy().and_then(|other| Some((successor.on_other_device(&other)?, other)));
                let own = successor.on_own_device(gpu).map(|pipeline| (pipeline, gpu.clone()));
                for (pipeline, device) in understudy.into_iter().chain(own) {
                    Props::new(&device, shaders).draw(&device, &successor, &pipeline);
                    // A failure here is the device's fault, which the window checks after each frame.
                    drop(device.finish());
                }
            });
        }
    });
}

/// Stand-ins for all that a pipeline may read.
struct Props {
    frame: BindGroup,
    shadow: BindGroup,
    material: BindGroup,
    marks: BindGroup,
    cell: Instances,
    /// Three vertices and an instance, all zero.
    vertices: wgpu::Buffer,
}

impl Props {
    fn new(gpu: &Gpu, shaders: &Shaders) -> Self {
        let world = World::generate(0);
        let camera = Camera { eye: DVec3::Z, target: DVec3::ZERO, up: DVec3::Y, lens: Lens::default() };
        let view = camera.view_of(SIZE, &world.scene).expect("this camera has a view");
        let frame = Frame::new(&world, &camera, &view);
        let content = Content::new(&frame, shaders, &Settings::default());
        let textures = shaders.textures().map(|texture| small_texture_like(gpu, texture.texture())).collect();
        let uniforms = Uniforms::new(
            &frame,
            &content.params,
            content.relief,
            Zeroable::zeroed(),
            gpu.fixtures.zero_bits.clone(),
            textures,
        );
        // Most textures of models repeat, and their sides are powers of two.
        let texture = Some(Texture::repeating(Arc::new(Image::new(4, 4))));
        Self {
            frame: uniforms.group(gpu, &uniforms::camera(&frame, &view, content.light, None)),
            shadow: shadow_group(gpu, &target(gpu, SIZE, targets::DEPTH)),
            material: Materials::default().group(
                gpu,
                &Arc::new(Material { texture, ..Material::plain(true) }),
                DVec3::ZERO,
            ),
            marks: gpu.bind(
                &gpu.layouts.marks,
                0,
                &[BindingResource::TextureView(&target(gpu, SIZE, targets::INSPECTED))],
            ),
            cell: Instances::none(gpu, &view),
            vertices: gpu.buffer(3 * size_of::<Instance>(), BufferUsages::VERTEX),
        }
    }

    fn draw(&self, gpu: &Gpu, successor: &Successor, pipeline: &wgpu::RenderPipeline) {
        let pipe = successor.pipe();
        let views = Vec::from_iter(successor.target_formats().into_iter().map(|format| target(gpu, SIZE, format)));
        let (depths, colors): (Vec<_>, Vec<_>) =
            views.iter().partition(|view| view.texture().format().is_depth_stencil_format());
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(colors.into_iter().map(|view| Some(Attach::Clear(view).as_color()))),
            depth_stencil_attachment: depths.first().map(|view| Attach::Clear(view).as_depth_or_stencil()),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        pass.set_blend_constant(wgpu::Color::WHITE);
        pass.set_bind_group(0, &self.frame, &[]);
        if pipe.is_instanced() {
            pass.set_bind_group(2, if pipe.draws_marks() { &self.marks } else { &self.material }, &[]);
            self.cell.bind_transform(&mut pass, 0);
            (0..2).for_each(|slot| pass.set_vertex_buffer(slot, self.vertices.slice(..)));
        } else {
            pass.set_bind_group(2, &screen_inputs(gpu, targets::HALF_FLOATS), &[]);
        }
        let inputs = if pipe.reads_shadows() { self.shadow.clone() } else { screen_inputs(gpu, source_of(pipe)) };
        pass.set_bind_group(1, &inputs, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

fn small_texture_like(gpu: &Gpu, texture: &wgpu::Texture) -> wgpu::TextureView {
    let [width, height] = [texture.width(), texture.height()].map(|side| if side.is_power_of_two() { 4 } else { 3 });
    let encoding = if texture.format().is_srgb() { Encoding::Srgb } else { Encoding::Linear };
    mipmaps::upload(gpu, &Image::new(width, height), encoding)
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

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::render::{
        EXAMPLES, Sources,
        shaders::{Faces, Variant},
    };

    #[test]
    fn every_pipeline_can_be_rehearsed() {
        let gpu = Gpu::validator();
        let folders = [Sources::read(Path::new("tests/release/shaders")).unwrap(), Sources::default()];
        let post_processes = EXAMPLES.iter().filter(|example| example.file == "post_process.wgsl");
        let all = Vec::from_iter(folders.into_iter().chain(post_processes.map(Sources::of_example)));
        let sets = Vec::from_iter(all.iter().map(|sources| Shaders::build(&gpu, sources, None).unwrap()));
        let mut rehearsed = Vec::new();
        for [earlier, later] in sets.array_windows() {
            for (pipe, faces) in Pipe::ALL.into_iter().flat_map(|pipe| [(pipe, Faces::Both), (pipe, Faces::Front)]) {
                earlier.pipeline(&gpu, pipe, Variant { faces, ..Variant::default() });
            }
            rehearsed.extend(later.successors_of(earlier).map(|successor| successor.pipe()));
            rehearse(&gpu, later, earlier);
            assert_eq!(gpu.check(), Ok(()));
        }
        let left_out = Vec::from_iter(Pipe::ALL.into_iter().filter(|pipe| !rehearsed.contains(pipe)));
        assert_eq!(left_out, [Pipe::OutlineColumns], "only the first set has that one");
    }
}
