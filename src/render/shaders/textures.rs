//! The user's own textures. A line such as `var stone: texture_2d<f32>; // file "stone.png"` declares one, and raypick
//! gives it a binding.

use std::{path::PathBuf, time::SystemTime};

use super::error::ShaderError;
use crate::{
    load,
    render::{
        Gpu,
        interface::{FIRST_OWN_TEXTURE, MOST_OWN_TEXTURES},
        mipmaps::{self, Encoding},
    },
};

/// What a line says of a texture.
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub encoding: Encoding,
}

impl<'a> Declaration<'a> {
    pub fn on(line: &'a str) -> Option<Self> {
        let (_, comment) = line.split_once("//").filter(|(code, _)| code.contains("texture_2d"))?;
        let quoted = comment.trim_start().strip_prefix("file")?.trim_start().strip_prefix('"')?;
        let (name, options) = quoted.split_once('"')?;
        let is_linear = options.trim_start_matches([',', ' ']).starts_with("linear");
        Some(Self { name, encoding: if is_linear { Encoding::Linear } else { Encoding::Srgb } })
    }
}

/// The attributes for the texture that is declared on `line`.
pub(super) fn attributes(slot: usize, line: &str) -> Result<String, String> {
    if line.trim_start().starts_with('@') {
        return Err("leave out @group and @binding: raypick gives them to a texture with a file".into());
    }
    if slot >= MOST_OWN_TEXTURES {
        return Err(format!("a folder may have {MOST_OWN_TEXTURES} textures at most"));
    }
    Ok(format!("@group(0) @binding({})", FIRST_OWN_TEXTURE as usize + slot))
}

/// Two are equal as long as the image has not been saved again.
#[derive(Clone, Hash, PartialEq)]
pub(super) enum ImageFile {
    BuiltIn(&'static [u8]),
    OnDisk { path: PathBuf, length_and_time: Option<(u64, SystemTime)> },
}

impl ImageFile {
    pub fn on_disk(path: PathBuf) -> Self {
        let length_and_time = path.metadata().and_then(|found| Ok((found.len(), found.modified()?))).ok();
        Self::OnDisk { path, length_and_time }
    }

    fn decode(&self) -> Result<load::Image, String> {
        match self {
            Self::BuiltIn(bytes) => load::decode_image(bytes),
            Self::OnDisk { path, .. } => {
                load::decode_image(&load::read(path).map_err(|error| error.cause().to_owned())?)
            }
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct TextureFile {
    pub name: String,
    pub encoding: Encoding,
    image: ImageFile,
    /// Where it is declared.
    shader: String,
    line: usize,
}

impl TextureFile {
    pub fn new(declared: &Declaration, image: ImageFile, shader: String, line: usize) -> Self {
        Self { name: declared.name.into(), encoding: declared.encoding, image, shader, line }
    }
}

/// A texture on the GPU.
#[derive(Clone, Hash, PartialEq)]
pub(super) struct Texture {
    image: ImageFile,
    encoding: Encoding,
    pub view: wgpu::TextureView,
}

impl Texture {
    /// It is taken from `earlier` if its file has not changed.
    pub fn new(gpu: &Gpu, file: &TextureFile, earlier: &[Self]) -> Result<Self, ShaderError> {
        if let Some(same) = earlier.iter().find(|other| other.image == file.image && other.encoding == file.encoding) {
            return Ok(same.clone());
        }
        let fault = |cause: String| ShaderError::on_line(&file.shader, file.line, &format!("{}: {cause}", file.name));
        let view = mipmaps::upload(gpu, &file.image.decode().map_err(fault)?, file.encoding);
        Ok(Self { image: file.image.clone(), encoding: file.encoding, view })
    }
}
