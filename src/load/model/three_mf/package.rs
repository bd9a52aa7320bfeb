//! The ZIP archive of a 3MF file, and which of its entries is the model.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::xml::{self, Tag};
use crate::load::{
    error::Parsed,
    model::unread,
    text::{self, quoted},
};

const RELATIONSHIPS: &str = "/_rels/.rels";
/// How the type of the relationship to the model ends.
const MODEL_TYPE: &str = "/3dmodel";
/// The entries may unpack to this many bytes, and [`MAX_COMPRESSION`] times the archive's length on top.
const BASE_BYTES: u64 = 64 << 20;
/// Real meshes shrink by 5 to 30 times.
const MAX_COMPRESSION: u64 = 200;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The [`key_of`] each entry, in the archive's order.
    keys: Vec<String>,
    /// How many more bytes may be unpacked.
    allowance: u64,
}

/// Paths start at the archive's root, may be escaped as URIs are, and match in either case.
pub(super) fn key_of(path: &str) -> String {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    path.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("it is not a whole ZIP archive ({error})")
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Parsed<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let keys = archive.file_names().map(|name| Ok(key_of(&name.map_err(damaged)?))).collect::<Parsed<_>>()?;
        Ok(Self { archive, keys, allowance: BASE_BYTES + MAX_COMPRESSION * bytes.len() as u64 })
    }

    pub fn read(&mut self, path: &str) -> Parsed<Vec<u8>> {
        let key = key_of(path);
        let place = self.keys.iter().position(|own| *own == key);
        let place = place.ok_or_else(|| format!("the archive has no {}", quoted(path)))?;
        let entry = self.archive.by_index(place).map_err(damaged)?;
        let size = entry.size();
        self.allowance = self.allowance.checked_sub(size).ok_or_else(|| {
            format!("{} claims {size} bytes, over {MAX_COMPRESSION} times the archive's length", quoted(path))
        })?;
        let mut bytes = Vec::new();
        // One byte more than is needed reaches the end, where the checksum is tested.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }

    /// The path of the entry that has the build.
    pub fn root_model(&mut self) -> Parsed<String> {
        let mut root = None;
        if self.keys.contains(&key_of(RELATIONSHIPS)) {
            let relationships = self.read(RELATIONSHIPS)?;
            let note_root = |tag: Tag, _| {
                if let Tag::Open(element) = tag
                    && element.text("Type")?.is_some_and(|kind| kind.ends_with(MODEL_TYPE))
                {
                    root.get_or_insert(element.needed_text("Target")?.into_owned());
                }
                Ok(())
            };
            xml::read(&text::decode(&relationships).text, note_root)
                .map_err(|cause| format!("{RELATIONSHIPS}: {cause}"))?;
        }
        root.ok_or_else(|| match self.keys.first() {
            Some(first) if first.contains(".usd") => unread::USD.refusal(),
            _ => "it is a ZIP archive that holds no 3MF model; unpack it, and open what is in it".into(),
        })
    }
}
