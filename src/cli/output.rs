//! The files that commands write. Each is checked before the work begins, so a refusal leaves nothing written.
//!
//! No output replaces an input or another output, and each holds the format that its ending names.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use exr::prelude::{SpecificChannels, Vec2, WritableImage};
use image::ImageFormat;
use same_file::Handle;

use super::{args::SceneArgs, arrays::HitArrays};
use crate::{
    load::{LoadError, npy},
    render::{SETTINGS_FILE, Sources},
    world::{Destination, World, write_atomically},
};

/// Each ending with its format. The first is for pipes, and for names with no ending.
const PICTURE_FORMATS: &[(&str, ImageFormat)] = &[
    ("png", ImageFormat::Png),
    ("jpg", ImageFormat::Jpeg),
    ("jpeg", ImageFormat::Jpeg),
    ("webp", ImageFormat::WebP),
    ("bmp", ImageFormat::Bmp),
    ("tga", ImageFormat::Tga),
];
const DEPTH_FORMATS: &[(&str, DepthFormat)] = &[("npy", DepthFormat::Npy), ("exr", DepthFormat::Exr)];

/// What follows the last dot names no format if it is longer than this, as in `mktemp`'s `tmp.Zq3kX81bTw`.
const LONGEST_ENDING: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DepthFormat {
    Npy,
    Exr,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Json;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Npz;

/// Knows what one command reads and writes.
pub(super) struct Guard {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    standard_output: Option<Handle>,
}

/// A file that may be written, and the format that it must hold.
pub(super) struct Output<Format> {
    path: PathBuf,
    format: Format,
}

impl Guard {
    /// For a command that reads this world, and the shaders that `args` name.
    pub fn new(world: &World, args: &SceneArgs) -> Self {
        let mut inputs: Vec<PathBuf> = world.sources().cloned().collect();
        inputs.extend(args.shaders.as_deref().map(shader_files).unwrap_or_default());
        Self { inputs, outputs: Vec::new(), standard_output: None }
    }

    /// For a command that reads these files too.
    pub fn reading<'a>(mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        self.inputs.extend(paths.into_iter().cloned());
        self
    }

    /// For a command that also prints a result, which the shell may have sent to a file.
    pub fn printing(self) -> Self {
        Self { standard_output: Handle::stdout().ok(), ..self }
    }

    pub fn picture(&mut self, path: &Path) -> Result<Output<ImageFormat>, LoadError> {
        self.reserve(path, PICTURE_FORMATS).map_err(|cause| LoadError::new(path, cause))
    }

    pub fn depth(&mut self, path: &Path) -> Result<Output<DepthFormat>, LoadError> {
        self.reserve(path, DEPTH_FORMATS).map_err(|cause| LoadError::new(path, cause))
    }

    pub fn json(&mut self, path: &Path) -> Result<Output<Json>, LoadError> {
        self.reserve(path, &[("json", Json)]).map_err(|cause| LoadError::new(path, cause))
    }

    pub fn npz(&mut self, path: &Path) -> Result<Output<Npz>, LoadError> {
        self.reserve(path, &[("npz", Npz)]).map_err(|cause| LoadError::new(path, cause))
    }

    /// Checks that `path` may be written, and keeps any later output off it.
    fn reserve<F: Copy + PartialEq>(&mut self, path: &Path, formats: &[(&str, F)]) -> Result<Output<F>, String> {
        let (_, default_format) = formats[0];
        let file = match Destination::of(path).map_err(|error| format!("cannot write it: {error}"))? {
            Destination::Stream => return Ok(Output { path: path.into(), format: default_format }),
            Destination::File(file) => file,
        };
        if self.inputs.iter().any(|input| is_same_file(input, &file)) {
            return Err("it is an input, so it is not overwritten".into());
        }
        if self.outputs.iter().any(|output| is_same_file(output, &file)) || self.is_printed_to(&file) {
            return Err("two outputs would go to this one file, so nothing is written".into());
        }
        // `/dev/stdout` and its like stand for a stream, whatever the file is called that the shell has put there.
        let target = if path.starts_with("/dev") { path } else { &file };
        let format = match [format_named_by(path, formats)?, format_named_by(target, formats)?] {
            [Some(own), Some(other)] if own != other => {
                return Err(format!("it is a link to {}, whose ending names another format", file.display()));
            }
            [own, other] => own.or(other).unwrap_or(default_format),
        };
        self.outputs.push(file);
        Ok(Output { path: path.into(), format })
    }

    fn is_printed_to(&self, file: &Path) -> bool {
        self.standard_output.is_some() && Handle::from_path(file).ok() == self.standard_output
    }
}

impl Output<ImageFormat> {
    pub fn write(&self, rgb: &[u8], [width, height]: [u32; 2]) -> Result<(), LoadError> {
        let mut bytes = Cursor::new(Vec::new());
        image::write_buffer_with_format(&mut bytes, rgb, width, height, image::ColorType::Rgb8, self.format)
            .map_err(|error| LoadError::new(&self.path, error))?;
        write_atomically(&self.path, bytes.get_ref())
    }
}

impl Output<Json> {
    pub fn write(&self, text: &str) -> Result<(), LoadError> {
        write_atomically(&self.path, text.as_bytes())
    }
}

impl Output<Npz> {
    pub fn write(&self, hits: &HitArrays, world: &World) -> Result<(), LoadError> {
        write_atomically(&self.path, &hits.to_npz(world).map_err(|error| LoadError::new(&self.path, error))?)
    }
}

impl Output<DepthFormat> {
    pub fn write(&self, distances: &[f64], size: [u32; 2]) -> Result<(), LoadError> {
        let bytes = match self.format {
            DepthFormat::Npy => npy::write(distances, size),
            DepthFormat::Exr => exr_of(distances, size).map_err(|error| LoadError::new(&self.path, error))?,
        };
        write_atomically(&self.path, &bytes)
    }
}

/// One channel of floats, named Z.
fn exr_of(distances: &[f64], size: [u32; 2]) -> exr::error::Result<Vec<u8>> {
    let [width, height] = size.map(|side| side as usize);
    let channel =
        SpecificChannels::build().with_channel("Z").with_pixel_fn(|Vec2(x, y)| (distances[y * width + x] as f32,));
    let mut bytes = Cursor::new(Vec::new());
    exr::image::Image::from_channels((width, height), channel).write().to_unbuffered(&mut bytes)?;
    Ok(bytes.into_inner())
}

/// The format that a name's ending stands for, if it has an ending. A number, as in `frame.0001`, is none.
fn format_named_by<F: Copy>(path: &Path, formats: &[(&str, F)]) -> Result<Option<F>, String> {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    if ending.len() > LONGEST_ENDING || ending.chars().all(|letter| letter.is_ascii_digit()) {
        return Ok(None);
    }
    match formats.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known)) {
        Some((_, format)) => Ok(Some(*format)),
        None => {
            let known: Vec<_> = formats.iter().map(|(known, _)| format!(".{known}")).collect();
            Err(format!("this output cannot be written as .{ending}, only as {}", known.join(", ")))
        }
    }
}

/// Sees through links of both kinds, and any spelling of a file that exists. `file` has no link in its path.
fn is_same_file(path: &Path, file: &Path) -> bool {
    // Files are opened to be compared, and opening a pipe can block.
    path == file || path.is_file() && same_file::is_same_file(path, file).unwrap_or(false)
}

fn shader_files(folder: &Path) -> Vec<PathBuf> {
    let sources = Sources::read(folder).unwrap_or_default();
    sources.paths().chain([folder.join(SETTINGS_FILE)]).collect()
}
