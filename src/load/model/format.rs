//! Tells formats apart by their content, since extensions are often wrong.

use std::path::Path;

use super::{gltf, las, off, pcd, stl, three_mf, unread::Unread, xyz};
use crate::load::{
    error::Parsed,
    text::{self, Lines},
};

/// A binary STL file has a NUL among so many first characters, and an ASCII one has begun its first facet.
const START_LENGTH: usize = 512;
/// A file whose length is up to so many bytes over what its STL header claims is taken to be padded STL.
const MAX_STL_PADDING: u64 = 1024;
const UNKNOWN: &str = "its content is not glTF, GLB, OBJ, PLY, STL, OFF, 3MF, PCD, LAS, LAZ, XYZ or PTS";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Gltf,
    Obj,
    Off,
    ThreeMf,
    Ply,
    AsciiStl,
    BinaryStl,
    Pcd,
    /// LAS or LAZ.
    Las,
    /// XYZ or PTS.
    Xyz,
}

impl Format {
    /// Whether its files have z up by convention.
    pub fn is_z_up(self) -> bool {
        matches!(self, Self::ThreeMf | Self::AsciiStl | Self::BinaryStl | Self::Pcd | Self::Las | Self::Xyz)
    }
}

/// `head` is the start of a file that is `length` bytes long.
pub(super) fn detect(path: &Path, head: &[u8], length: u64) -> Parsed<Format> {
    let beyond_stl_size = stl::claimed_size(head).and_then(|size| length.checked_sub(size));
    if beyond_stl_size == Some(0) {
        return Ok(Format::BinaryStl);
    }
    if head.starts_with(gltf::GLB_MAGIC) {
        return Ok(Format::Gltf);
    }
    if head.starts_with(three_mf::MAGIC) {
        return Ok(Format::ThreeMf);
    }
    if head.starts_with(las::MAGIC) {
        return Ok(Format::Las);
    }

    let text = text::decode(head).text;
    let start = String::from_iter(text.trim_end_matches('\0').chars().take(START_LENGTH)).to_ascii_lowercase();
    let is_binary = start.contains('\0');
    let statements = Lines::new(&text).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut keywords = statements.map(|line| text::first_word(line).0).peekable();
    let first = keywords.peek().copied().unwrap_or_default();
    let is_padded_stl = beyond_stl_size.is_some_and(|padding| padding < MAX_STL_PADDING);
    let is_named_stl = has_extension(path, "stl");
    let has_more = length > head.len() as u64;

    if first.eq_ignore_ascii_case("ply") {
        Ok(Format::Ply)
    } else if first == "version" && start.contains("git-lfs.github.com") {
        // It starts with the same word as a PCD.
        Err("this is a Git LFS pointer; run `git lfs pull`".into())
    } else if pcd::is_first_keyword(first) {
        Ok(Format::Pcd)
    } else if text::strip_keyword(first, "solid").is_some() && (!is_binary || start.contains("outer loop")) {
        Ok(Format::AsciiStl)
    } else if is_binary && (is_named_stl || is_padded_stl) {
        Ok(Format::BinaryStl)
    } else if first.starts_with('{') {
        Ok(Format::Gltf)
    } else if first.is_empty() {
        // Of these formats only OBJ and OFF may open with a long run of comments, and a binary STL with one of zeros.
        match has_more {
            true if is_named_stl => Ok(Format::BinaryStl),
            true if has_extension(path, "off") => Ok(Format::Off),
            true => Ok(Format::Obj),
            false => Err("the file is empty".into()),
        }
    } else if !is_binary && keywords.any(|word| matches!(word, "v" | "vn" | "vt" | "f")) {
        Ok(Format::Obj)
    } else if let Some(format) = Unread::of(&text) {
        Err(format.refusal())
    } else if off::Keyword::at_start_of(first.split('#').next().unwrap_or(first)).is_some() {
        Ok(Format::Off)
    } else if !is_binary && has_extension(path, "off") {
        // The keyword is optional.
        Ok(Format::Off)
    } else if !is_binary && has_extension(path, "gltf") {
        // It is not JSON from its start, and the reader says what stands in the way.
        Ok(Format::Gltf)
    } else if !is_binary && has_more && has_extension(path, "obj") {
        Ok(Format::Obj)
    } else if is_named_stl && stl::claimed_size(head).is_none() {
        Ok(Format::BinaryStl)
    } else if !is_binary && is_table_of_points(path, &text) {
        Ok(Format::Xyz)
    } else if is_binary {
        Err(format!("{UNKNOWN}; if it is text, save it in the UTF-8 encoding"))
    } else {
        Err(UNKNOWN.into())
    }
}

/// Three numbers on a line could be many things, so a file that is named as another format is not taken for that.
fn is_table_of_points(path: &Path, text: &str) -> bool {
    let is_named = |extensions: &[&str]| extensions.iter().any(|extension| has_extension(path, extension));
    is_named(&["xyz", "pts"]) || !is_named(&["json", "obj", "ply", "stl", "pcd"]) && xyz::starts_with_points(text)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether a file is meant as a scene: JSON that is not glTF, which always has an `asset`.
pub(crate) fn is_scene(path: &Path, bytes: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Keys {
        asset: Option<serde::de::IgnoredAny>,
        objects: Option<serde::de::IgnoredAny>,
    }
    let is_named_json = has_extension(path, "json");
    match detect(path, crate::load::source::head(bytes), bytes.len() as u64) {
        Ok(Format::Gltf) if !bytes.starts_with(gltf::GLB_MAGIC) => match text::json::<Keys>(bytes) {
            Ok(keys) => keys.objects.is_some() || keys.asset.is_none() && is_named_json,
            Err(_) => is_named_json,
        },
        Ok(_) => false,
        Err(_) => is_named_json,
    }
}
