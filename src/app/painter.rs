//! Draws what egui has laid out, with the renderer's pictures in it.
//!
//! It keeps the last frame, paints over what has changed, and copies that to the window.

use egui::{ClippedPrimitive, Pos2, Rect, TextureId};
use egui_wgpu::{RendererOptions, ScreenDescriptor};
use glam::UVec2;
use wgpu::{CommandEncoder, FilterMode, LoadOp, RenderPass, TextureView};

use super::damage::{Damage, Redrawn};
use crate::render::{Area, Canvas, Gpu, target};

pub(super) struct Painter {
    egui: egui_wgpu::Renderer,
    kept: Option<Kept>,
    damage: Damage,
    /// The parts of pictures that have changed since the last frame was painted.
    redrawn: Vec<Redrawn>,
    /// Pictures that the frame being laid out may still show.
    unwanted: Vec<TextureId>,
}

struct Kept {
    frame: TextureView,
    /// A render pass can only clear all of its target, so a part is cleared by copying from this.
    black: TextureView,
}

/// A texture of egui's that shows a canvas.
pub(super) struct Picture {
    pub texture: TextureId,
    shown: TextureView,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        // Dithering would change the scene's pixels.
        let egui =
            egui_wgpu::Renderer::new(&gpu.device, format, RendererOptions { dithering: false, ..Default::default() });
        Self { egui, kept: None, damage: Damage::default(), redrawn: Vec::new(), unwanted: Vec::new() }
    }

    pub fn new_picture(&mut self, gpu: &Gpu) -> Picture {
        let shown = target(gpu, [1, 1], wgpu::TextureFormat::Rgba8Unorm);
        Picture { texture: self.egui.register_native_texture(&gpu.device, &shown, FilterMode::Nearest), shown }
    }

    pub fn free(&mut self, picture: Picture) {
        self.unwanted.push(picture.texture);
    }

    /// Has `picture` show a canvas pixel for pixel. `changed` is what its last frame has changed.
    pub fn show(&mut self, gpu: &Gpu, picture: &mut Picture, canvas: &Canvas, changed: Option<Area>) {
        self.follow(gpu, picture, canvas.output(), changed, FilterMode::Nearest);
    }

    /// As [`Self::show`], for a canvas that is smaller than its place.
    pub fn show_enlarged(&mut self, gpu: &Gpu, picture: &mut Picture, canvas: &Canvas, changed: Option<Area>) {
        self.follow(gpu, picture, canvas.output(), changed, FilterMode::Linear);
    }

    fn follow(
        &mut self,
        gpu: &Gpu,
        picture: &mut Picture,
        output: &TextureView,
        mut changed: Option<Area>,
        filter: FilterMode,
    ) {
        let size = size_of_view(output);
        if picture.shown != *output {
            picture.shown = output.clone();
            self.egui.update_egui_texture_from_wgpu_texture(&gpu.device, output, filter, picture.texture);
            changed = Some(Area::whole(size));
        }
        let extent = egui::Vec2::from(size.map(|side| side as f32));
        let share = |pixel: UVec2| (point(pixel).to_vec2() / extent).to_pos2();
        self.redrawn.extend(changed.map(|area| Redrawn {
            texture: picture.texture,
            part: Rect::from_min_max(share(area.min), share(area.max)),
        }));
    }

    /// Has the next frame painted whole.
    #[cfg(test)]
    pub fn forget(&mut self) {
        self.damage.forget();
    }

    /// egui's textures are kept current even when there is nothing to draw into.
    pub fn paint(&mut self, gpu: &Gpu, ctx: &egui::Context, output: &mut egui::FullOutput, into: Option<&TextureView>) {
        let Gpu { device, queue, .. } = gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.egui.update_texture(device, queue, id, delta));
            // A part is only ever added to the fonts, where no earlier triangle looks.
            if deltas.iter().any(|delta| delta.is_whole()) {
                self.damage.forget();
            }
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut commands = Vec::new();
        if let Some(window) = into {
            let screen =
                ScreenDescriptor { size_in_pixels: size_of_view(window), pixels_per_point: output.pixels_per_point };
            let shapes = ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
            commands = self.egui.update_buffers(device, queue, &mut encoder, &shapes, &screen);
            let redrawn = std::mem::take(&mut self.redrawn);
            if can_keep(window.texture()) {
                let areas = self.damage.find(&shapes, &redrawn, screen.size_in_pixels, screen.pixels_per_point);
                let frame = self.repaint(gpu, &mut encoder, window, &areas, shapes, &screen);
                copy(&mut encoder, &frame, window, Area::whole(screen.size_in_pixels));
            } else {
                self.egui.render(&mut begin(&mut encoder, window, LoadOp::Clear(wgpu::Color::BLACK)), &shapes, &screen);
            }
        }
        commands.push(encoder.finish());
        queue.submit(commands);
        output.textures_delta.free.drain().chain(self.unwanted.drain(..)).for_each(|id| self.egui.free_texture(&id));
    }

    /// Paints `areas` of the kept frame, and returns that.
    fn repaint(
        &mut self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        window: &TextureView,
        areas: &[Area],
        mut shapes: Vec<ClippedPrimitive>,
        screen: &ScreenDescriptor,
    ) -> TextureView {
        self.kept.take_if(|kept| size_of_view(&kept.frame) != screen.size_in_pixels);
        let kept = self.kept.get_or_insert_with(|| {
            let [frame, black] = [(); 2].map(|()| target(gpu, screen.size_in_pixels, window.texture().format()));
            drop(begin(encoder, &black, LoadOp::Clear(wgpu::Color::BLACK)));
            Kept { frame, black }
        });
        areas.iter().for_each(|&area| copy(encoder, &kept.black, &kept.frame, area));
        let clips = Vec::from_iter(shapes.iter().map(|shape| shape.clip_rect));
        let mut pass = begin(encoder, &kept.frame, LoadOp::Load);
        for area in areas {
            let rect = Rect::from_min_max(point(area.min), point(area.max)) / screen.pixels_per_point;
            for (shape, clip) in shapes.iter_mut().zip(&clips) {
                shape.clip_rect = clip.intersect(rect);
            }
            self.egui.render(&mut pass, &shapes, screen);
        }
        kept.frame.clone()
    }
}

/// Not every surface can be copied into.
fn can_keep(window: &wgpu::Texture) -> bool {
    let is_plain = matches!(window.format(), wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm);
    is_plain && window.usage().contains(wgpu::TextureUsages::COPY_DST)
}

fn size_of_view(view: &TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

fn point(pixel: UVec2) -> Pos2 {
    Pos2::new(pixel.x as f32, pixel.y as f32)
}

fn begin(encoder: &mut CommandEncoder, view: &TextureView, load: LoadOp<wgpu::Color>) -> RenderPass<'static> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

fn copy(encoder: &mut CommandEncoder, from: &TextureView, to: &TextureView, area: Area) {
    let origin = wgpu::Origin3d { x: area.min.x, y: area.min.y, z: 0 };
    let [from, to] = [from, to].map(|view| wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() });
    let size = wgpu::Extent3d { width: area.size().x, height: area.size().y, depth_or_array_layers: 1 };
    encoder.copy_texture_to_texture(from, to, size);
}
