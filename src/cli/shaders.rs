//! `shaders export` and `shaders check`.

use std::{io::Write, path::Path};

use super::{failure::Failure, setup};
use crate::render::{self, Gpu, Settings, Shaders, Sources};

/// With no `files`, it writes them all.
pub(super) fn export(folder: &Path, files: &[String], out: &mut dyn Write) -> Result<(), Failure> {
    if files.is_empty() {
        let count = render::export(folder, None)?;
        writeln!(out, "{count} shader files are in {}", folder.display())?;
    }
    for file in files {
        let kept = render::export_again(folder, file)?.map(|kept| format!("; yours is now {kept}"));
        writeln!(out, "{} is the built-in one{}", folder.join(file).display(), kept.unwrap_or_default())?;
    }
    Ok(())
}

pub(super) fn check(folder: &Path, out: &mut dyn Write) -> Result<(), Failure> {
    let shaders = Shaders::build(&Gpu::validator(), &Sources::read(folder)?, None)?;
    setup::warn_of_settings(&Settings::open(folder)?, &shaders, folder);
    writeln!(out, "{}: no errors, {} parameters", folder.display(), shaders.params().len())?;
    Ok(())
}
