//! Depth in one of the arrays of a `.npz` file.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::{array, dump::Dump};
use crate::load::{error::Parsed, npy, text::quoted};

const USUAL_NAME: &str = "depth";
const ENDING: &str = ".npy";
/// Room for any array's header, which is read and checked before the rest is unpacked.
const HEAD_LENGTH: u64 = 1 << 16;

/// An archive starts with its first file, or with the end of its index if it has none.
pub(super) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Without `wanted`, it is the array named `depth`, or the only one.
pub(super) fn read(bytes: &[u8], wanted: Option<&str>) -> Parsed<Dump> {
    let damaged = |error: &dyn std::fmt::Display| format!("it is not a whole .npz file ({error})");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let mut names = Vec::new();
    for name in archive.file_names() {
        names.extend(name.map_err(|error| damaged(&error))?.strip_suffix(ENDING).map(String::from));
    }
    let name = match (wanted, &names[..]) {
        (None, [only]) => Some(only),
        (None, _) => names.iter().find(|name| name.eq_ignore_ascii_case(USUAL_NAME)),
        (Some(wanted), _) => names.iter().find(|name| *name == wanted),
    };
    let Some(name) = name else {
        let listed = Vec::from_iter(names.iter().map(|name| quoted(name))).join(", ");
        return Err(format!(
            "it has no array {:?}; choose one of [{listed}] with --depth-channel",
            wanted.unwrap_or(USUAL_NAME)
        ));
    };

    let mut entry = archive.by_name(&format!("{name}{ENDING}")).map_err(|error| damaged(&error))?;
    let mut unpacked = Vec::new();
    entry.by_ref().take(HEAD_LENGTH).read_to_end(&mut unpacked).map_err(|error| damaged(&error))?;
    array::check_header(&unpacked)?;
    // One byte more than is needed reaches the end, where the checksum is tested.
    let most_bytes = npy::Array::parse(&unpacked)?.shape().iter().product::<u64>() * size_of::<f64>() as u64 + 1;
    entry.take(most_bytes).read_to_end(&mut unpacked).map_err(|error| damaged(&error))?;
    Ok(Dump { channel: Some(name.clone()), ..array::read(&unpacked, None)? })
}
