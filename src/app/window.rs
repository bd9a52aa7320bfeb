//! The winit window and its surface. It draws only when something asks for a frame.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use wgpu::CurrentSurfaceTexture;
use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, PhysicalSize},
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Window, WindowId},
};

use super::{Launch, action::Action, application::App, recovery::Keeper, ui};
use crate::render::{Gpu, Latest, Renderer, Settings, Shaders, Sources};

/// How long to wait before trying again, after the surface gave no texture.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// Opens the window, and returns when it is closed.
pub(crate) fn run(launch: Launch) -> Result<(), String> {
    let event_loop = EventLoop::with_user_event().build().map_err(|_| {
        "no display could be opened; with none, use `raypick render -o out.png`, `raypick pick` or `raypick verify`"
    })?;
    let keeper = launch.recovery.keeper();
    #[cfg(unix)]
    if let Some(Err(error)) = keeper.clone().map(Keeper::hand_over_on_signal) {
        super::log(&format!("warning: signals cannot be caught: {error}"));
    }
    let proxy = event_loop.create_proxy();
    let mut shell = Shell { launch: Some(launch), keeper, proxy, open: None, due: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut shell).map_err(|error| format!("the display failed: {error}"));
    let ended = match &shell.open {
        Some(open) => ended.map_err(|fault| open.app.rescue(fault)),
        None => ended,
    };
    shell.outcome.and(ended)
}

/// What winit calls. It outlives the app, which starts afresh if the GPU fails on a new scene.
struct Shell {
    /// It is taken when the window opens.
    launch: Option<Launch>,
    keeper: Option<Arc<Keeper>>,
    /// Carries the times at which a frame is wanted, from any thread.
    proxy: EventLoopProxy<Instant>,
    open: Option<Open>,
    /// When the next frame is wanted.
    due: Option<Instant>,
    outcome: Result<(), String>,
}

/// An open window.
struct Open {
    app: App,
    egui: egui_winit::State,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface stands as `config` says.
    is_configured: bool,
    instance: wgpu::Instance,
    window: Arc<Window>,
    title: Latest<String>,
    /// A size that was asked for on the command line is for this run alone.
    remembers_size: bool,
    /// Files that are dropped together arrive one by one, and are opened together in the next frame.
    dropped: Vec<PathBuf>,
}

impl Shell {
    fn start(&mut self, event_loop: &ActiveEventLoop, window: Result<Arc<Window>, String>, launch: Launch) {
        match window.and_then(|window| Open::new(event_loop, window, launch, self.proxy.clone())) {
            Ok(open) => self.open = Some(open),
            Err(fault) => {
                self.outcome = Err(fault);
                event_loop.exit();
            }
        }
    }

    /// Goes back to the previous scene, in the same window, after the GPU has failed to draw a new one.
    fn fall_back(&mut self, event_loop: &ActiveEventLoop, fault: &str) {
        let Some(Open { app, egui, surface, window, .. }) = self.open.take() else { return };
        // A window can have only one surface at a time.
        drop((egui, surface));
        if let Some(launch) = app.fall_back(fault) {
            self.start(event_loop, Ok(window), launch);
        }
    }
}

impl ApplicationHandler<Instant> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            self.start(event_loop, create_window(event_loop, &launch), launch);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, due: Instant) {
        self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = self.open.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let wants_frame = match event {
            WindowEvent::RedrawRequested => {
                let drawn = open.checked_frame();
                if let Some(fault) = drawn.as_ref().err().filter(|_| open.app.trial.is_some()) {
                    return self.fall_back(event_loop, fault);
                }
                self.outcome = drawn.map_err(|fault| open.app.rescue(fault));
                false
            }
            WindowEvent::CloseRequested => {
                open.app.act(Action::Close);
                true
            }
            WindowEvent::Destroyed => {
                self.outcome = if open.app.state.history.has_unsaved_moves() {
                    Err(open.app.rescue("the window was destroyed".into()))
                } else {
                    Ok(())
                };
                return event_loop.exit();
            }
            WindowEvent::Resized(size) => {
                open.remember(size);
                true
            }
            WindowEvent::DroppedFile(path) => {
                open.dropped.push(path);
                true
            }
            event => open.egui.on_window_event(&open.window, &event).repaint,
        };
        if self.outcome.is_err() || open.app.is_closed {
            event_loop.exit();
        } else if wants_frame {
            open.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_due = self.due.take_if(|due| *due <= Instant::now()).is_some();
        if is_due && let Some(open) = &self.open {
            open.window.request_redraw();
        }
        event_loop.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // After Cmd+Q on macOS this is the last that runs: the event loop never returns.
        if let Some(keeper) = &self.keeper {
            keeper.hand_over();
        }
        // The surface and the clipboard must go while the connection to the display still stands.
        // An app with unsaved moves stays for `run` to rescue them, in case it was the display that failed.
        let has_failed = self.outcome.is_err();
        self.open.take_if(|open| open.app.is_closed || has_failed || !open.app.state.history.has_unsaved_moves());
    }
}

fn create_window(event_loop: &ActiveEventLoop, launch: &Launch) -> Result<Arc<Window>, String> {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let scale = monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor());
    let screen = monitor.map(|monitor| monitor.size().into()).filter(|size: &[u32; 2]| !size.contains(&0));
    let layout = launch.memory.layout;
    // Wayland tells a window its scale factor only once it is open, and until then takes pixels for points.
    let size: LogicalSize<f64> =
        PhysicalSize::<u32>::from(layout.window_size(launch.size, scale as f32, screen)).to_logical(scale);
    let least = LogicalSize::new(size.width.min(ui::LEAST_WINDOW.x.into()), size.height.min(ui::LEAST_WINDOW.y.into()));
    let attributes = Window::default_attributes()
        .with_title("raypick")
        .with_inner_size(size)
        .with_min_inner_size(least)
        .with_maximized(layout.is_maximized && launch.size.is_none());
    event_loop.create_window(attributes).map(Arc::new).map_err(|error| format!("no window could be opened: {error}"))
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        window: Arc<Window>,
        launch: Launch,
        proxy: EventLoopProxy<Instant>,
    ) -> Result<Self, String> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance
            .create_surface(window.clone())
            .map_err(|error| format!("no GPU adapter can draw into the window: {error}"))?;
        let (gpu, adapter) = Gpu::new(&instance, Some(&surface))?;
        let mut config = surface.get_default_config(&adapter, 0, 0).ok_or("the GPU cannot draw into the window")?;
        // egui blends in sRGB, so it wants a format that does not convert.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&adapter);
        config.format = offered.formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        // The painter copies into a surface that allows it.
        config.usage |= offered.usages & wgpu::TextureUsages::COPY_DST;
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let max_side = gpu.max_side();
        let shaders = Shaders::build(&gpu, &Sources::default(), None).map_err(|error| error.to_string())?;
        let remembers_size = launch.size.is_none();
        let app = App::new(launch, Renderer::new(gpu, shaders, Settings::default()), config.format);
        app.ctx.set_request_repaint_callback(move |request| {
            if let Some(due) = Instant::now().checked_add(request.delay) {
                _ = proxy.send_event(due);
            }
        });
        let scale = Some(window.scale_factor() as f32);
        let egui = egui_winit::State::new(
            app.ctx.clone(),
            egui::ViewportId::ROOT,
            &window,
            scale,
            None,
            Some(max_side as usize),
        );
        window.request_redraw();
        Ok(Self {
            app,
            egui,
            surface,
            config,
            is_configured: false,
            instance,
            window,
            title: Latest::default(),
            remembers_size,
            dropped: Vec::new(),
        })
    }

    fn remember(&mut self, size: PhysicalSize<u32>) {
        let is_minimized = size.width == 0 || size.height == 0;
        if !self.remembers_size || is_minimized {
            return;
        }
        let layout = &mut self.app.panels.layout;
        layout.is_maximized = self.window.is_maximized();
        if !layout.is_maximized {
            layout.window = Some(size.to_logical::<u32>(self.window.scale_factor()).into());
        }
    }

    /// A device that is lost in the middle of a frame can make egui's painter panic. That is reported as the loss.
    fn checked_frame(&mut self) -> Result<(), String> {
        let drawn = catch_unwind(AssertUnwindSafe(|| self.frame()));
        self.app.renderer.gpu.check()?;
        drawn.unwrap_or(Err("a frame could not be drawn".into()))
    }

    fn frame(&mut self) -> Result<(), String> {
        if !self.dropped.is_empty() {
            self.app.act(Action::Open(std::mem::take(&mut self.dropped)));
        }
        let texture = self.acquire()?;
        let view = texture.as_ref().map(|texture| texture.texture.create_view(&Default::default()));
        let output = self.app.frame(self.egui.take_egui_input(&self.window), view.as_ref());
        if let Some(texture) = texture {
            self.window.pre_present_notify();
            self.app.renderer.gpu.queue.present(texture);
        }
        self.egui.handle_platform_output(&self.window, output.platform_output);
        let title = self.app.state.title();
        if self.title.update(title.clone()) {
            self.window.set_title(&title);
        }
        Ok(())
    }

    /// The texture to draw into, or `None` if there is nothing to draw on just now.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, String> {
        let gpu = &self.app.renderer.gpu;
        let [width, height] = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(gpu.max_side()));
        if width == 0 || height == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        if !self.is_configured || [self.config.width, self.config.height] != [width, height] {
            self.config.width = width;
            self.config.height = height;
            self.is_configured = true;
            // That can fail for a moment, as while another thread waits on the device. The next frame tries again.
            let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            self.surface.configure(&gpu.device, &self.config);
            if pollster::block_on(scope.pop()).is_some() {
                return Ok(self.retry());
            }
        }
        Ok(match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Some(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_configured = false;
                Some(texture)
            }
            CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Lost => {
                self.surface = self
                    .instance
                    .create_surface(self.window.clone())
                    .map_err(|error| format!("the window's surface was lost: {error}"))?;
                self.retry()
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {
                self.retry()
            }
        })
    }

    /// Skips this frame, and configures the surface afresh for the next.
    fn retry(&mut self) -> Option<wgpu::SurfaceTexture> {
        self.is_configured = false;
        self.app.ctx.request_repaint_after(RETRY_DELAY);
        None
    }
}
