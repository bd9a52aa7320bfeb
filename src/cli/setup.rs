//! From the flags that all commands share to a world, a camera and a renderer.

use std::{collections::BTreeSet, path::Path};

use glam::DVec3;

use super::{
    args::{DumpArgs, SceneArgs},
    failure::Failure,
    progress::with_progress,
};
use crate::{
    app::log,
    foreign::{self, Request},
    load::NoMatch,
    pick::{Bounds, MarkSizes, View},
    render::{Gpu, Renderer, SETTINGS_FILE, Settings, Shaders, Sources},
    verify::USUAL_SENSOR_BOUND,
    world::{Camera, Lens, MarkStyle, Pose, World},
};

const DEFAULT_SIZE: [u32; 2] = [1280, 720];
/// A picture is read back through one buffer, and no larger one than this is asked for.
const MAX_READBACK_BYTES: u64 = 1 << 30;
/// A pixel is read back as an id and a depth.
const READBACK_BYTES_PER_PIXEL: u64 = 8;
/// Rows are read back padded to 256 bytes, which is this many pixels.
const READBACK_ROW_ALIGNMENT: u32 = 32;

pub(super) struct Setup {
    pub world: World,
    pub camera: Camera,
    pub size: [u32; 2],
    /// The one that `--file-camera` names.
    pub viewpoint: Option<usize>,
}

impl Setup {
    pub fn new(args: &SceneArgs) -> Result<Self, Failure> {
        let mut world = match args.generate {
            Some(count) => World::generate(count as usize),
            None if args.files.is_empty() => World::demo(),
            None => with_progress("loading", |progress| World::open(&args.files, progress))?,
        };
        for warning in &world.warnings {
            log(&format!("warning: {warning}"));
        }
        hide_and_isolate(&mut world, args)?;
        if let Some(cull) = args.cull {
            world.set_cull(cull);
        }
        if args.section.is_some() {
            world.set_section(args.section)?;
        }
        if args.caps {
            world.set_caps(true);
        }
        let MarkStyle { sizes, coloring } = world.marks;
        let sizes =
            MarkSizes { point: args.point_size.unwrap_or(sizes.point), line: args.line_width.unwrap_or(sizes.line) };
        world.set_marks(MarkStyle { sizes, coloring: args.color_by.unwrap_or(coloring) });
        let size = args.size.unwrap_or(DEFAULT_SIZE);
        let mut camera = camera(args, &world, size);
        // The camera frames the scene at rest, so that it stands still from one time to the next.
        if let Some(name) = &args.animation {
            let unknown = || match world.animations.clips.len() {
                0 => "--animation: the scene has none".into(),
                _ => format!("--animation: no animation is named {name:?}; `raypick info` lists them"),
            };
            let clip = world.animations.find(name).ok_or_else(unknown)?;
            world.set_pose(Some(Pose { clip, seconds: args.time.unwrap_or(0.0) }))?;
        }
        let mut viewpoint = None;
        if let Some(name) = &args.file_camera {
            let unknown = || format!("--file-camera: no camera is named {name:?}; `raypick info` lists them");
            let own = world.camera_at(*viewpoint.insert(world.find_viewpoint(name).ok_or_else(unknown)?));
            world.camera = Some(own.map_err(|cause| format!("--file-camera {name}: {cause}"))?);
            camera = self::camera(args, &world, size);
        }
        camera.check()?;
        world.show_floor_to(camera.eye);
        Ok(Self { world, camera, size, viewpoint })
    }

    /// For a command that may be given another renderer's depth or camera.
    pub fn with_dump(args: &SceneArgs, dump: &DumpArgs) -> Result<Self, Failure> {
        let mut setup = Self::new(args)?;
        if dump.depth.is_some() || dump.camera.is_some() {
            setup.world.hide_floor();
            // The window then culls as `verify` does, and not by its own default.
            setup.world.set_cull(setup.world.cull);
        }
        Ok(setup)
    }

    pub fn view(&self) -> Result<View, String> {
        self.camera.view_of(self.size, &self.world.scene)
    }

    /// A camera file's view, ready to be drawn.
    pub fn file_view(&self, request: &Request, path: &Path) -> Result<View, String> {
        foreign::drawable(&self.world.scene, &foreign::file_view(request, path, self.size)?)
    }
}

/// What the flags say of another renderer's files.
pub(super) fn request(scene: &SceneArgs, args: &DumpArgs) -> Request {
    Request {
        depth: args.depth.clone(),
        camera: args.camera.clone(),
        frame: args.frame.clone(),
        mask: args.mask.clone(),
        channel: args.depth_channel.clone(),
        size: scene.size,
        kind: args.depth_kind,
        scale: args.depth_scale,
        near: args.near,
        far: args.far,
        pixel_offset: args.pixel_offset,
        cull: scene.cull,
        sensor_bound: args.sensor.then_some(args.max_error.unwrap_or(USUAL_SENSOR_BOUND)),
    }
}

fn hide_and_isolate(world: &mut World, args: &SceneArgs) -> Result<(), String> {
    let mut to_hide = find_objects(world, "--hide", &args.hide)?;
    if !args.isolate.is_empty() {
        let isolated = find_objects(world, "--isolate", &args.isolate)?;
        to_hide.extend((0..world.items.len()).filter(|index| !isolated.contains(index)));
    }
    world.hide_for_good(to_hide);
    Ok(())
}

/// The objects that answer to any of the names, paths or globs given with `flag`. Each must stand for something.
pub(super) fn find_objects(world: &World, flag: &str, names: &[String]) -> Result<BTreeSet<usize>, String> {
    let mut indices = BTreeSet::new();
    for name in names {
        match world.find(name) {
            Ok(found) => indices.extend(found),
            Err(NoMatch::Missing) => {
                return Err(format!("{flag}: no object is named {name:?}; `raypick info` lists the names"));
            }
            Err(ambiguous) => return Err(format!("{flag} {name}: {ambiguous}")),
        }
    }
    Ok(indices)
}

/// The file's camera, or else one that frames the scene, with whatever the flags change of it.
pub(super) fn camera(args: &SceneArgs, world: &World, size: [u32; 2]) -> Camera {
    let up = args.up.map(DVec3::from);
    let lens = args.ortho.map(Lens::Ortho).or(args.fov.map(Lens::Fov));
    // Framing visits every object, and is of no use if the flags place the camera.
    let is_placed = args.eye.is_some() && args.target.is_some();
    let bounds = || if is_placed { Bounds::EMPTY } else { world.framing_bounds() };
    let framed = || Camera::framing(bounds(), up.unwrap_or(DVec3::Y), lens.unwrap_or_default(), size);
    let own = world.camera.unwrap_or_else(framed);
    Camera {
        eye: args.eye.map_or(own.eye, DVec3::from),
        target: args.target.map_or(own.target, DVec3::from),
        up: up.unwrap_or(own.up),
        lens: lens.unwrap_or(own.lens),
    }
}

pub(super) fn warn_of_settings(settings: &Settings, shaders: &Shaders, folder: &Path) {
    let file = folder.join(SETTINGS_FILE);
    for fault in settings.faults(shaders.params()) {
        log(&format!("warning: {}: {fault}", file.display()));
    }
}

/// The shaders of `--shaders`, or the built-in ones.
pub(super) fn sources(args: &SceneArgs) -> Result<Sources, Failure> {
    match &args.shaders {
        Some(folder) => Ok(Sources::read(folder)?),
        None => Ok(Sources::default()),
    }
}

/// The shader folder's settings, with those of `--set` over them.
pub(super) fn settings(args: &SceneArgs, shaders: &Shaders) -> Result<Settings, Failure> {
    let mut settings = Settings::default();
    if let Some(folder) = &args.shaders {
        settings = Settings::open(folder)?;
        if let Some(name) = &args.preset {
            settings.apply_preset(name).map_err(|cause| format!("--preset {name}: {cause}"))?;
        }
        warn_of_settings(&settings, shaders, folder);
    }
    for assignment in &args.set {
        settings.assign(shaders.params(), assignment).map_err(|cause| format!("--set {assignment}: {cause}"))?;
    }
    Ok(settings)
}

pub(super) fn renderer(args: &SceneArgs, size: [u32; 2]) -> Result<Renderer, Failure> {
    let sources = sources(args)?;
    let gpu = Gpu::headless().map_err(Failure::Device)?;
    check_size(&gpu, size)?;
    let shaders = Shaders::build(&gpu, &sources, None)?;
    let settings = settings(args, &shaders)?;
    Ok(Renderer::new(gpu, shaders, settings))
}

/// Refuses a picture that the GPU could not draw or read back.
fn check_size(gpu: &Gpu, [width, height]: [u32; 2]) -> Result<(), String> {
    let max_side = gpu.max_side();
    let max_pixels = gpu.device.limits().max_buffer_size.min(MAX_READBACK_BYTES) / READBACK_BYTES_PER_PIXEL;
    let padded_pixels = u64::from(width.next_multiple_of(READBACK_ROW_ALIGNMENT)) * u64::from(height);
    if width.max(height) > max_side || padded_pixels > max_pixels {
        return Err(format!("{width}x{height} is over this GPU's limit of {max_side} a side and {max_pixels} pixels"));
    }
    Ok(())
}
