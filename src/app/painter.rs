//! Draws what egui has laid out, with the renderer's pictures in it.

use egui_wgpu::{RendererOptions, ScreenDescriptor};
use wgpu::{FilterMode, TextureView};

use crate::render::{Canvas, Gpu};

pub(super) struct Painter(egui_wgpu::Renderer);

/// A canvas that egui can show as a texture.
pub(super) struct Picture {
    pub canvas: Canvas,
    pub texture: egui::TextureId,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        // Dithering would change the scene's pixels.
        Self(egui_wgpu::Renderer::new(&gpu.device, format, RendererOptions { dithering: false, ..Default::default() }))
    }

    pub fn new_picture(&mut self, gpu: &Gpu) -> Picture {
        let canvas = Canvas::new(gpu);
        let texture = self.0.register_native_texture(&gpu.device, canvas.output(), FilterMode::Nearest);
        Picture { canvas, texture }
    }

    /// Tells egui of a picture's output, which is another texture after a change of size.
    pub fn follow(&mut self, gpu: &Gpu, picture: &Picture) {
        let output = picture.canvas.output();
        self.0.update_egui_texture_from_wgpu_texture(&gpu.device, output, FilterMode::Nearest, picture.texture);
    }

    /// egui's textures are kept current even when there is nothing to draw into.
    pub fn paint(&mut self, gpu: &Gpu, ctx: &egui::Context, output: &mut egui::FullOutput, into: Option<&TextureView>) {
        let Gpu { device, queue, .. } = gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.0.update_texture(device, queue, id, delta));
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut commands = Vec::new();
        if let Some(view) = into {
            let size_in_pixels = [view.texture().width(), view.texture().height()];
            let screen = ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
            let shapes = ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
            commands = self.0.update_buffers(device, queue, &mut encoder, &shapes, &screen);
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
            let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let descriptor =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            self.0.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), &shapes, &screen);
        }
        commands.push(encoder.finish());
        queue.submit(commands);
        output.textures_delta.free.drain().for_each(|id| self.0.free_texture(&id));
    }
}
