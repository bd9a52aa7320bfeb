//! The built program, run as its users run it.

mod cameras;
mod caps;
mod commands;
mod docs;
#[path = "../drivers/mod.rs"]
mod drivers;
mod foreign;
mod imports;
mod layers;
mod marks;
#[cfg(unix)]
mod outputs;
mod reading;
mod release;
mod shared;
#[cfg(target_os = "linux")]
mod window;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A temporary folder to run the program in, with no display.
struct Desk(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_RUNTIME_DIR", self.0.path()).env("XDG_STATE_HOME", self.path("state"));
        command
    }

    fn command(&self, args: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_raypick"));
        command.args(args.split_whitespace());
        command
    }

    fn run(&self, args: &str) -> Ran {
        Ran::of(&mut self.command(args))
    }

    #[track_caller]
    fn json(&self, args: &str) -> Value {
        self.run(&format!("{args} --json")).json()
    }

    /// A line of bash, with `raypick` on the path.
    fn shell(&self, line: &str) -> Ran {
        let own = Path::new(env!("CARGO_BIN_EXE_raypick")).parent().unwrap().to_owned();
        let others = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&others))).unwrap();
        Ran::of(self.program("bash").args(["-o", "pipefail", "-c", line]).env("PATH", path))
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/test"));
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, cause: &str) {
        assert!(self.status == status && self.err.contains(cause) && self.out.is_empty(), "{self:?} lacks {cause:?}");
    }
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// The values of a float32 `.npy` file.
fn floats(path: &Path) -> Vec<f32> {
    let bytes = std::fs::read(path).unwrap();
    let data = &bytes[10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]))..];
    data.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect()
}
