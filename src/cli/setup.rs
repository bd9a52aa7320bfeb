//! From the flags that all commands share to a world, a camera and a renderer.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    sync::mpsc,
    time::Duration,
};

use glam::DVec3;

use super::{
    Failure,
    args::{DumpArgs, SceneArgs},
};
use crate::{
    app::log,
    load::{Progress, camera::CameraFile},
    pick::View,
    render::{Gpu, Renderer, SETTINGS_FILE, Settings, Shaders, Sources},
    verify::StatedCamera,
    world::{Camera, Lens, World},
};

/// The nearest near plane that is drawn with, as a share of the distance to the scene. A pinhole camera's stand-in is
/// too near for f32 to clip triangles at.
const LEAST_NEAR: f64 = 1e-6;
/// Orthographic planes are drawn with no further from the eye than this many times what is in view, since the depth
/// buffer's precision is a share of their distance.
const ORTHOGRAPHIC_ROOM: f64 = 16.0;

pub(super) struct Setup {
    pub world: World,
    pub camera: Camera,
    pub size: [u32; 2],
}

impl Setup {
    pub fn new(args: &SceneArgs) -> Result<Self, Failure> {
        let mut world = match args.generate {
            Some(count) => World::generate(count as usize),
            None if args.files.is_empty() => World::demo(),
            None => with_progress(|progress| World::open(&args.files, progress))?,
        };
        world.warnings.iter().for_each(|warning| log(&format!("warning: {warning}")));
        if args.section.is_some() {
            world.set_section(args.section)?;
        }
        let size = args.size.unwrap_or([1280, 720]);
        let camera = camera(args, &world, size);
        camera.check()?;
        world.show_floor_to(camera.eye);
        Ok(Self { world, camera, size })
    }

    /// For a command that may be given another renderer's depth or camera.
    pub fn with_dump(args: &SceneArgs, dump: &DumpArgs) -> Result<Self, Failure> {
        let mut setup = Self::new(args)?;
        if dump.depth.is_some() || dump.camera.is_some() {
            setup.world.hide_floor();
        }
        Ok(setup)
    }

    pub fn view(&self) -> Result<View, String> {
        self.camera.view_of(self.size, &self.world.scene)
    }

    /// A camera file's view, ready to be drawn.
    pub fn file_view(&self, path: &Path, size: Option<[u32; 2]>) -> Result<View, Failure> {
        let file = CameraFile::open(path)?;
        let view = stated_camera(&file, size.or(file.pinhole_size).unwrap_or(self.size)).view();
        self.drawable(&view.map_err(|error| format!("{}: {error}", path.display()))?)
    }

    /// The same rays, in the form that the renderer takes.
    pub fn drawable(&self, view: &View) -> Result<View, Failure> {
        let [near, far] = view.planes();
        let scene = &self.world.scene;
        let planes = if view.is_perspective() {
            let bounds = scene.loose_bounds();
            let distance = if bounds.is_empty() { 0.0 } else { view.eye().distance(bounds.centre()) };
            [near.max(LEAST_NEAR * distance), far]
        } else {
            let reach = ORTHOGRAPHIC_ROOM * scene.depth_reach(view).max(view.orthographic_height());
            if near < reach && -reach < far { [near.max(-reach), far.min(reach)] } else { [near, far] }
        };
        Ok(view.with_planes(planes)?)
    }
}

/// The flags, over the file's camera or one that frames the scene.
pub(super) fn camera(args: &SceneArgs, world: &World, size: [u32; 2]) -> Camera {
    let (up, lens) = (args.up.map(DVec3::from), args.ortho.map(Lens::Ortho).or(args.fov.map(Lens::Fov)));
    let framed = || Camera::framing(world.scene.loose_bounds(), up.unwrap_or(DVec3::Y), lens.unwrap_or_default(), size);
    let own = world.camera.unwrap_or_else(framed);
    Camera {
        eye: args.eye.map_or(own.eye, DVec3::from),
        target: args.target.map_or(own.target, DVec3::from),
        up: up.unwrap_or(own.up),
        lens: lens.unwrap_or(own.lens),
    }
}

pub(super) fn stated_camera(file: &CameraFile, size: [u32; 2]) -> StatedCamera {
    StatedCamera {
        view_from_world: file.view_from_world,
        clip_from_view: file.clip_from_view,
        clip_from_view_by_rows: file.clip_from_view_by_rows,
        depth: file.depth,
        size,
        has_planes: file.pinhole_size.is_none(),
        near: None,
        far: None,
    }
}

/// Shows the progress of work that takes over half a second: in place on a terminal, else a line for each stage.
fn with_progress<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (done, waiting)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (is_terminal, mut shown) = (io::stderr().is_terminal(), None);
            while waiting.recv_timeout(Duration::from_millis(if shown.is_some() { 100 } else { 500 }))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                let (stage, share) = progress.get();
                let line = format!("loading: {:3.0}% {stage}", 100.0 * share);
                match shown.replace(stage) {
                    _ if is_terminal => drop(write!(io::stderr(), "\r{line:40}")),
                    earlier if earlier != Some(stage) => log(&line),
                    _ => {}
                }
            }
            if is_terminal && shown.is_some() {
                drop(write!(io::stderr(), "\r{:40}\r", ""));
            }
        });
        let _done = done;
        work(progress)
    })
}

pub(super) fn warn_of_settings(settings: &Settings, shaders: &Shaders, folder: &Path) {
    let file = folder.join(SETTINGS_FILE);
    settings.faults(shaders.params()).for_each(|fault| log(&format!("warning: {}: {fault}", file.display())));
}

pub(super) fn settings(args: &SceneArgs, shaders: &Shaders) -> Result<Settings, Failure> {
    let mut settings = args.shaders.as_deref().map(Settings::open).transpose()?.unwrap_or_default();
    args.shaders.iter().for_each(|folder| warn_of_settings(&settings, shaders, folder));
    for assignment in &args.set {
        settings.assign(shaders.params(), assignment).map_err(|cause| format!("--set {assignment}: {cause}"))?;
    }
    Ok(settings)
}

pub(super) fn renderer(args: &SceneArgs, size: [u32; 2]) -> Result<Renderer, Failure> {
    let sources = args.shaders.as_deref().map(Sources::read).transpose()?.unwrap_or_default();
    let gpu = Gpu::headless().map_err(Failure::Device)?;
    let ([width, height], most) = (size, gpu.device.limits().max_buffer_size.min(1 << 30) / 8);
    if width.max(height) > gpu.max_side() || u64::from(width.next_multiple_of(32)) * u64::from(height) > most {
        return Err(format!(
            "{width}x{height} is over this GPU's limit of {} a side and {most} pixels",
            gpu.max_side()
        )
        .into());
    }
    let shaders = Shaders::build(&gpu, &sources, None)?;
    let settings = settings(args, &shaders)?;
    Ok(Renderer::new(gpu, shaders, settings))
}
