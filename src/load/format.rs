//! Tells formats apart by their content, since extensions are often wrong.

use std::path::Path;

use super::{error::Parsed, text};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Gltf,
    Obj,
    Ply,
    AsciiStl,
    BinaryStl,
}

/// `bytes` are the file's own, and `text` is the same without a byte order mark.
pub(super) fn detect(path: &Path, bytes: &[u8], text: &[u8]) -> Parsed<Format> {
    let is_named = |extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let head = &text[..text.len().min(512)];
    let holds = |word: &[u8]| head.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word));
    let statements = text::Lines::new(text).filter(|line| !line.is_empty() && !line.starts_with(b"#"));
    let mut keywords = statements.map(|line| text::keyword(line).0).take(1000).peekable();
    let first = keywords.peek().map(|word| word[..word.len().min(8)].to_ascii_lowercase()).unwrap_or_default();
    let padding = text.iter().rev().take_while(|&&byte| byte == 0).count();
    let is_binary = head[..head.len().min(text.len() - padding)].contains(&0);
    let spare = super::stl::claimed_size(bytes).and_then(|size| (bytes.len() as u64).checked_sub(size));

    Ok(match first.as_slice() {
        _ if spare == Some(0) => Format::BinaryStl,
        _ if bytes.starts_with(b"glTF") => Format::Gltf,
        b"ply" => Format::Ply,
        [b's', b'o', b'l', b'i', b'd', ..] if !is_binary || holds(b"outer loop") => Format::AsciiStl,
        _ if is_binary && (is_named("stl") || spare.is_some_and(|spare| spare < 1024)) => Format::BinaryStl,
        [b'{', ..] => Format::Gltf,
        [] => return Err("the file is empty".into()),
        _ if holds(b"git-lfs.github.com") => return Err("this is a Git LFS pointer; run `git lfs pull`".into()),
        _ if !is_binary && keywords.any(|word| matches!(word, b"v" | b"vn" | b"vt" | b"f")) => Format::Obj,
        _ if is_named("stl") && bytes.len() < 84 => Format::BinaryStl,
        _ => return Err("its content is not glTF, GLB, OBJ, PLY or STL".into()),
    })
}

/// Whether a file is meant as a scene: JSON that is not glTF, which always has an `asset`.
#[cfg(feature = "app")]
pub(crate) fn is_scene(path: &Path, bytes: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Keys {
        asset: Option<serde::de::IgnoredAny>,
        objects: Option<serde::de::IgnoredAny>,
    }
    let text = text::unwrapped(bytes);
    let named_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    match detect(path, bytes, &text) {
        Ok(Format::Gltf) if !bytes.starts_with(b"glTF") => text::json::<Keys>(bytes)
            .map_or(named_json, |keys| keys.objects.is_some() || keys.asset.is_none() && named_json),
        Ok(_) => false,
        Err(_) => named_json,
    }
}
