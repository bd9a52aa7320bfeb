//! The two forms of a glTF file, JSON alone or GLB, and whether we can read what it holds.

use std::ops::Range;

use serde_json::Value;

use super::schema::{Animation, Asset, Document, Versioned};
use crate::load::{error::Parsed, model::unread::GLTF_1, source::Source, text};

pub(in crate::load::model) const GLB_MAGIC: &[u8] = b"glTF";
/// The magic, the version and the length.
const GLB_HEADER_LENGTH: usize = 12;
/// The length and the type.
const CHUNK_HEADER_LENGTH: usize = 8;

const UNDERSTOOD: [&str; 14] = [
    "KHR_materials_transmission",
    "KHR_materials_emissive_strength",
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];
/// An extension with one of these in its name changes how things look, and not where they are.
const ONLY_LOOKS: [&str; 8] = ["material", "texture", "light", "technique", "animation", "audio", "xmp", "interactiv"];

/// Where in a file its JSON and its binary data lie.
pub(super) struct Chunks {
    pub json: Range<usize>,
    pub binary: Option<Range<usize>>,
}

impl Chunks {
    pub fn of(bytes: &[u8]) -> Parsed<Self> {
        if !bytes.starts_with(GLB_MAGIC) {
            return Ok(Self { json: 0..bytes.len(), binary: None });
        }
        let version = word_at(bytes, 4)?;
        let length = word_at(bytes, 8)?;
        if version == 1 {
            return Err(GLTF_1.refusal());
        }
        if version != 2 {
            return Err(format!("GLB version {version} is not supported, only 2"));
        }
        if length > bytes.len() {
            return Err(format!("byte 8: the header claims {length} bytes, but the file ends after {}", bytes.len()));
        }
        let mut json = None;
        let mut binary = None;
        let mut start = GLB_HEADER_LENGTH;
        while start + CHUNK_HEADER_LENGTH <= length {
            let size = word_at(bytes, start)?;
            let data = start + CHUNK_HEADER_LENGTH;
            if size > bytes.len() - data {
                return Err(format!("byte {start}: a chunk claims {size} bytes, more than the file holds"));
            }
            match &bytes[start + 4..data] {
                b"JSON" => json = json.or(Some(data..data + size)),
                b"BIN\0" => binary = binary.or(Some(data..data + size)),
                _ => {}
            }
            start = data + size;
        }
        Ok(Self { json: json.ok_or("byte 12: the GLB file has no JSON chunk")?, binary })
    }
}

fn word_at(bytes: &[u8], start: usize) -> Parsed<usize> {
    let word = bytes.get(start..).and_then(<[u8]>::first_chunk);
    let word = word.ok_or_else(|| format!("byte {}: the file ends within a GLB header", bytes.len()))?;
    Ok(u32::from_le_bytes(*word) as usize)
}

/// Parses the JSON, and refuses it if it needs a version or an extension that would change its geometry.
pub(super) fn document(json: &[u8], source: &Source) -> Parsed<Document> {
    let decoded = text::decode(json);
    if let Some(warning) = decoded.warning() {
        source.warn(warning);
    }
    let document: Document = text::parse_json(&decoded.text).or_else(|cause| parse_leniently(&decoded.text, cause))?;
    check_version(document.asset.as_ref())?;
    for name in document.extensions_required.iter().filter(|name| !UNDERSTOOD.contains(&name.as_str())) {
        if !ONLY_LOOKS.iter().any(|word| name.to_lowercase().contains(word)) {
            return Err(format!("it requires the extension {name}, which is not supported and may affect geometry"));
        }
        source.warn(format!("it requires the extension {name}, which is not supported, so it may look different"));
    }
    Ok(document)
}

/// The slow way, for JSON that did not fit the schema as it stands. `cause` is why it did not.
fn parse_leniently(json: &str, cause: String) -> Parsed<Document> {
    // An older file's JSON has another shape, and its version says why.
    if let Ok(versioned) = text::parse_json::<Versioned>(json) {
        check_version(versioned.asset.as_ref())?;
    }
    let mut value = text::parse_json(json)?;
    make_whole(&mut value);
    serde_json::from_value(value).map_err(|_| cause)
}

pub(super) fn animations(mut json: Value) -> Parsed<Vec<Animation>> {
    make_whole(&mut json);
    serde_json::from_value::<Option<_>>(json).map(Option::unwrap_or_default).map_err(|error| error.to_string())
}

/// glTF allows an integer to be written as `3.0`.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(entries) => entries.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
                *value = (number as u32).into();
            }
        }
    }
}

/// A later minor version can be read as 2.0, unless the file's `minVersion` says otherwise.
fn check_version(asset: Option<&Asset>) -> Parsed<()> {
    let Asset { version, min_version, .. } = asset.ok_or("this JSON has no \"asset\", so it is not glTF")?;
    match major_and_minor(version) {
        Some([2, _]) => {}
        Some([1, _]) => return Err(GLTF_1.refusal()),
        _ => return Err(format!("glTF version {version} is not supported, only 2")),
    }
    if !min_version.is_null() && major_and_minor(min_version).is_none_or(|least| least > [2, 0]) {
        return Err(format!("its minVersion needs glTF {min_version}, but only 2.0 is supported"));
    }
    Ok(())
}

/// A version is meant to be a string, and is sometimes a number.
fn major_and_minor(version: &Value) -> Option<[u32; 2]> {
    let version = version.to_string();
    let mut numbers = version.trim_matches('"').split('.').map(|number| number.trim().parse().ok());
    Some([numbers.next()??, numbers.next().flatten().unwrap_or(0)])
}
