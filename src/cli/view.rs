//! `view`: opens the window.

use glam::DVec3;

use super::{
    args::ViewArgs,
    failure::Failure,
    setup::{self, Setup},
};
use crate::{
    app::{self, Command, Input},
    render::{Gpu, Shaders, Sources},
    world::Camera,
};

pub(super) fn run(args: &ViewArgs) -> Result<(), Failure> {
    let mut setup = Setup::with_dump(&args.scene, &args.dump)?;
    // Another renderer's view, which the window shows until the user moves the camera.
    let mut pinned_view = None;
    let mut dump = None;
    let request = setup::request(&args.scene, &args.dump);
    if request.depth.is_some() {
        let checked =
            app::Dump::check(&setup.world, request, |size| setup::camera(&args.scene, &setup.world, size), None)?;
        pinned_view = Some(checked.view().clone());
        dump = Some(checked);
    } else if let Some(path) = &request.camera {
        pinned_view = Some(setup.file_view(&request, path)?);
    }

    // A broken shader does not keep the window shut: it opens with the built-in ones, and shows the error.
    let shaders = Shaders::build(&Gpu::validator(), &setup::sources(&args.scene)?, None)
        .or_else(|_| Shaders::build(&Gpu::validator(), &Sources::default(), None))?;

    let is_placed_by_flags = args.scene.eye.is_some() || args.scene.target.is_some() || args.scene.ortho.is_some();
    let is_placed = is_placed_by_flags || setup.world.camera.is_some();
    // The floor is laid, and the camera framed, around the scene at rest.
    let pose = setup.world.animations.pose();
    setup.world.rest();
    if !is_placed && args.scene.up.is_none() && pinned_view.is_none() && setup.world.is_z_up() {
        setup.camera = Camera::framing(setup.world.framing_bounds(), DVec3::Z, setup.camera.lens, setup.size);
    }
    let is_changed_by_flags = is_placed_by_flags || args.scene.fov.is_some() || args.scene.up.is_some();
    let viewpoint = setup.viewpoint.filter(|_| !is_changed_by_flags);
    if let Some(viewpoint) = viewpoint {
        setup.camera = setup.world.stood_upright(viewpoint, setup.camera);
    }
    let mut state = app::State::new(setup.world, setup.camera);
    state.spheres = args.scene.spheres;
    if !is_placed {
        state.keep_framed();
    }
    state.apply(Input::Pose(pose));
    if viewpoint.is_some() {
        state.apply(Input::Command(Command::Viewpoint(viewpoint)));
    }
    if let Some(view) = pinned_view {
        state.apply(Input::Command(Command::Pin(Box::new(view))));
    }
    let mut memory = app::Memory::of_user();
    if args.scene.shaders.is_some() && dump.is_none() {
        memory.layout.tab = app::Tab::Shaders;
    }
    let launch = app::Launch {
        state,
        size: args.scene.size,
        folder: args.scene.shaders.clone(),
        settings: setup::settings(&args.scene, &shaders)?,
        time: args.scene.time,
        dump,
        recovery: app::Recovery::of_user(),
        memory,
    };
    app::run(launch).map_err(Failure::Device)
}
