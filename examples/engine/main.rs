//! Picking added to a bare wgpu and winit program: `cargo run --example engine`
//!
//! All that raypick adds is `scene`, `view` and the line that picks. `depth_test.rs` proves the picks right.

#[cfg(test)]
mod depth_test;
mod renderer;

use std::{error::Error, sync::Arc};

use raypick::{ClipDepth, Scene, Shape, View};
use renderer::Renderer;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

/// The renderer's own mesh and matrices. An id's index is then the gem's.
fn scene() -> Result<Scene, raypick::Error> {
    let (mut scene, gem) = (Scene::new(), Shape::mesh(&renderer::POSITIONS, renderer::TRIANGLES)?);
    scene.insert_all(renderer::gems().map(|place| (gem.clone(), place.to_cols_array())))?;
    Ok(scene)
}

/// The renderer's own camera. A size of zero is an error.
fn view(size: [u32; 2]) -> Result<View, raypick::Error> {
    let [view, projection] = renderer::camera(size).map(|matrix| matrix.to_cols_array());
    View::new(&view, &projection, ClipDepth::ZeroToOne, size)
}

struct App {
    scene: Scene,
    cursor: Option<[f64; 2]>,
    open: Option<(Renderer, wgpu::Surface<'static>, wgpu::SurfaceConfiguration, Arc<Window>)>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let window = Arc::new(event_loop.create_window(Window::default_attributes()).expect("a window"));
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone()).expect("a surface");
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).expect("an adapter");
        let config = surface.get_default_config(&adapter, 0, 0).expect("a format");
        self.open = Some((Renderer::new(&adapter, config.format), surface, config, window));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((renderer, surface, config, window)) = &mut self.open else { return };
        let size: [u32; 2] = window.inner_size().into();
        match event {
            // Physical pixels, as the viewport's size is. The centre of the pixel is what the GPU draws.
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some([position.x, position.y].map(|at| at.floor() + 0.5))
            }
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::CloseRequested => {
                self.open = None;
                return event_loop.exit();
            }
            WindowEvent::RedrawRequested => {
                let Ok(view) = view(size) else { return };
                let hit = self.cursor.and_then(|cursor| self.scene.pick(&view, cursor));

                if [config.width, config.height] != size {
                    [config.width, config.height] = size;
                    surface.configure(&renderer.device, config);
                }
                let wgpu::CurrentSurfaceTexture::Success(frame) = surface.get_current_texture() else {
                    return config.width = 0;
                };
                renderer.draw(&frame.texture, hit.map(|hit| hit.object().index()));
                return renderer.queue.present(frame);
            }
            _ => {}
        }
        window.request_redraw();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(EventLoop::new()?.run_app(&mut App { scene: scene()?, cursor: None, open: None })?)
}
