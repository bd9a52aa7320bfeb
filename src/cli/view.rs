//! `view`: opens the window.

use super::{
    args::ViewArgs,
    dump,
    failure::Failure,
    setup::{self, Setup},
};
use crate::{
    app::{self, Command, Input},
    render::{Gpu, Shaders, Sources},
    verify::CheckedDump,
};

pub(super) fn run(args: &ViewArgs) -> Result<(), Failure> {
    let setup = Setup::with_dump(&args.scene, &args.dump)?;
    // Another renderer's view, which the window shows until the user moves the camera.
    let mut pinned_view = None;
    let mut dump = None;
    if let Some(path) = &args.dump.depth {
        let CheckedDump { report, comparison } = dump::check(&setup, &args.scene, &args.dump, path)?.checked;
        let comparison = comparison.ok_or_else(|| format!("the camera's matrices make no view to open; {report}"))?;
        pinned_view = Some(setup.drawable(&comparison.view)?);
        dump = Some(app::Dump { comparison, report });
    } else if let Some(path) = &args.dump.camera {
        pinned_view = Some(setup.file_view(path, args.scene.size)?);
    }

    // A broken shader does not keep the window shut: it opens with the built-in ones, and shows the error.
    let shaders = Shaders::build(&Gpu::validator(), &setup::sources(&args.scene)?, None)
        .or_else(|_| Shaders::build(&Gpu::validator(), &Sources::default(), None))?;

    let is_placed_by_flags = args.scene.eye.is_some() || args.scene.target.is_some() || args.scene.ortho.is_some();
    let is_placed = is_placed_by_flags || setup.world.camera.is_some();
    let mut state = app::State::new(setup.world, setup.camera);
    state.spheres = args.scene.spheres;
    if !is_placed {
        state.keep_framed();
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
        dump,
        recovery: app::Recovery::of_user(),
        memory,
    };
    app::run(launch).map_err(Failure::Device)
}
