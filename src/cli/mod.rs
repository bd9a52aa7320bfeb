//! The command line: arguments, the headless commands, and printing.

mod args;
mod dump;
mod json;
mod output;
mod query;
mod render;
mod setup;
mod verdict;
mod verify;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use args::{Cli, Command, ShadersCommand, ViewArgs};
use clap::{CommandFactory, Parser};
use setup::Setup;

use crate::{
    app::{self, log},
    load::LoadError,
    render::{Gpu, Settings, ShaderError, Shaders, Sources},
    verify::CheckedDump,
};

/// Why a command ended early.
enum Failure {
    Input(String),
    /// No adapter or no display, or one that failed.
    Device(String),
    /// The reader of our output has gone, which is no fault.
    ClosedPipe,
}

type Outcome = Result<ExitCode, Failure>;

macro_rules! bad_input {
    ($($error:ty),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::Input(error.to_string())
            }
        }
    )*};
}

bad_input!(String, &str, LoadError, ShaderError, crate::Error);

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Input(format!("standard output: cannot write it: {error}")),
        }
    }
}

/// Runs the `raypick` program. It is no part of the library's interface.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let out = &mut io::BufWriter::new(io::stdout().lock());
    let outcome = run(cli.command.unwrap_or(Command::View(cli.view)), out).and_then(|code| match out.flush() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(code),
    });
    let (code, message) = match outcome {
        Ok(code) => return code,
        Err(Failure::ClosedPipe) => return ExitCode::SUCCESS,
        Err(Failure::Input(message)) => (2, message),
        Err(Failure::Device(message)) => (3, message),
    };
    log(&format!("error: {message}"));
    ExitCode::from(code)
}

fn run(command: Command, out: &mut dyn Write) -> Outcome {
    match command {
        Command::Verify(args) => return verify::run(&args, out),
        Command::View(args) => view(&args)?,
        Command::Pick(args) => query::pick(&args, out)?,
        Command::Select(args) => query::select(&args, out)?,
        Command::Info(args) => query::info(&args, out)?,
        Command::Render(args) => render::run(&args)?,
        Command::Shaders(ShadersCommand::Export { dir }) => {
            writeln!(out, "{} shader files are in {}", Sources::export(&dir)?, dir.display())?;
        }
        Command::Shaders(ShadersCommand::Check { dir }) => {
            let shaders = Shaders::build(&Gpu::validator(), &Sources::read(&dir)?, None)?;
            setup::warn_of_settings(&Settings::open(&dir)?, &shaders, &dir);
            writeln!(out, "{}: no errors, {} parameters", dir.display(), shaders.params().len())?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "raypick", &mut script);
            out.write_all(&script)?;
        }
        Command::Bench(args) => {
            let Setup { world, camera, size } = Setup::new(&args)?;
            let times =
                app::bench(setup::renderer(&args, size)?, world, camera, size).map_err(|error| error.to_string())?;
            writeln!(out, "{times}")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn view(ViewArgs { scene, dump }: &ViewArgs) -> Result<(), Failure> {
    let setup = Setup::with_dump(scene, dump)?;
    let (foreign_view, dump) = match &dump.depth {
        Some(path) => {
            let CheckedDump { report, comparison } = dump::check(&setup, scene, dump, path)?.checked;
            let comparison =
                comparison.ok_or_else(|| format!("the camera's matrices make no view to open; {report}"))?;
            (Some(setup.drawable(&comparison.view)?), Some((comparison, report)))
        }
        None => (dump.camera.as_deref().map(|path| setup.file_view(path, scene.size)).transpose()?, None),
    };
    // A broken shader does not keep the window shut: it opens with the built-in ones, and shows the error.
    let sources = scene.shaders.as_deref().map(Sources::read).transpose()?.unwrap_or_default();
    let shaders = Shaders::build(&Gpu::validator(), &sources, None)
        .or_else(|_| Shaders::build(&Gpu::validator(), &Sources::default(), None))?;
    let mut state = app::State::new(setup.world, setup.camera);
    state.spheres = scene.spheres;
    foreign_view.into_iter().for_each(|view| state.apply(app::Input::Command(app::Command::Pin(Box::new(view)))));
    let settings = setup::settings(scene, &shaders)?;
    let recovery = app::Recovery::of_user();
    app::run(app::Launch { state, size: scene.size, folder: scene.shaders.clone(), settings, dump, recovery })
        .map_err(Failure::Device)
}
