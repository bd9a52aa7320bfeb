//! The command line: arguments, the headless commands, and printing.
//!
//! Each command has a file of its own. `setup` turns the flags that they share into a world and a camera.

mod args;
mod arrays;
mod dump;
mod failure;
mod info;
mod json;
mod legend;
mod numbers;
mod output;
mod pick;
mod progress;
mod render;
mod select;
mod setup;
mod shaders;
mod verdict;
mod verify;
mod view;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use args::{Cli, Command, SceneArgs, ShadersCommand};
use clap::{CommandFactory, Parser};
use failure::Failure;
use setup::Setup;

use crate::app::{self, log};

/// Runs the `raypick` program. It is no part of the library's interface.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match run_and_flush(cli.command.unwrap_or(Command::View(cli.view))) {
        Ok(code) => code,
        Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(failure) => {
            log(&format!("error: {failure}"));
            failure.exit_code()
        }
    }
}

fn run_and_flush(command: Command) -> Result<ExitCode, Failure> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let code = run(command, &mut out)?;
    match out.flush().map_err(Failure::from) {
        // The verdict of `verify` stands even if nobody has read it.
        Ok(()) | Err(Failure::ClosedPipe) => Ok(code),
        Err(failure) => Err(failure),
    }
}

fn run(command: Command, out: &mut dyn Write) -> Result<ExitCode, Failure> {
    match command {
        Command::Verify(args) => return verify::run(&args, out),
        Command::View(args) => view::run(&args)?,
        Command::Pick(args) => pick::run(&args, out)?,
        Command::Select(args) => select::run(&args, out)?,
        Command::Info(args) => info::run(&args, out)?,
        Command::Render(args) => render::run(&args)?,
        Command::Shaders(ShadersCommand::Export { dir, files }) => shaders::export(&dir, &files, out)?,
        Command::Shaders(ShadersCommand::Check { dir }) => shaders::check(&dir, out)?,
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it is given memory and not a pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "raypick", &mut script);
            out.write_all(&script)?;
        }
        Command::Bench(args) => bench(&args, out)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn bench(args: &SceneArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let Setup { world, camera, size, .. } = Setup::new(args)?;
    let times = app::bench(setup::renderer(args, size)?, world, camera, size).map_err(|error| error.to_string())?;
    writeln!(out, "{times}")?;
    Ok(())
}
