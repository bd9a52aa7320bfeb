//! Depth images that another renderer saved, with one reader for each format.

mod archive;
mod array;
mod dump;
mod openexr;
mod pfm;
mod png;
mod raw;

use std::path::Path;

use dump::EIGHT_BITS;
pub(crate) use dump::{Dump, Storage};
use image::ImageFormat;

use super::{
    error::{LoadError, Parsed},
    npy, source,
};

/// The endings of the files that a folder of dumps is searched for.
const ENDINGS: [&str; 6] = ["npy", "npz", "exr", "pfm", "png", "raw"];

pub(crate) fn is_named_like_dump(path: &Path) -> bool {
    ENDINGS.iter().any(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
}

/// Whether each pixel of a dump of this size is judged: it is, unless the mask is 0 there.
pub(crate) fn read_mask(path: &Path, size: [u32; 2]) -> Result<Vec<bool>, LoadError> {
    let bytes = source::read(path)?;
    let mask = match image::guess_format(&bytes) {
        _ if bytes.starts_with(npy::MAGIC) => array::read_mask(&bytes),
        Ok(ImageFormat::Png) => png::read_mask(&bytes),
        _ => Err("a mask is a PNG file or a .npy array".into()),
    };
    let Dump { values, size: [width, height], .. } = mask.map_err(|cause| LoadError::new(path, cause))?;
    if [width, height] != size {
        return Err(LoadError::new(
            path,
            format!("it is {width}x{height} pixels, but the dump is {}x{}", size[0], size[1]),
        ));
    }
    Ok(values.into_iter().map(|value| value != 0.0).collect())
}

impl Dump {
    /// Raw floats need `size`, and any other file must agree with it. `channel` chooses one of several.
    pub fn open(path: &Path, size: Option<[u32; 2]>, channel: Option<&str>) -> Result<Self, LoadError> {
        let bytes = source::read_checked(path, |head, _| match size {
            _ if head.starts_with(npy::MAGIC) => array::check_header(head),
            Some([width, height]) => dump::checked_size(width.into(), height.into()).map(drop),
            None => Ok(()),
        })?;
        Self::parse(&bytes, size, channel).map_err(|cause| LoadError::new(path, cause))
    }

    pub(super) fn parse(bytes: &[u8], size: Option<[u32; 2]>, channel: Option<&str>) -> Parsed<Self> {
        let dump = match (image::guess_format(bytes), size) {
            _ if bytes.is_empty() => Err("it is empty".into()),
            _ if bytes.starts_with(npy::MAGIC) => array::read(bytes, channel),
            _ if pfm::is_pfm(bytes) => pfm::read(bytes),
            _ if archive::is_archive(bytes) => archive::read(bytes, channel),
            (Ok(ImageFormat::OpenExr), _) => openexr::read(bytes, channel),
            (Ok(ImageFormat::Png), _) => png::read(bytes),
            (Ok(ImageFormat::Jpeg | ImageFormat::Bmp | ImageFormat::WebP), None) => Err(EIGHT_BITS.into()),
            (_, Some(size)) => raw::read(bytes, size),
            (_, None) => Err("it is not a NumPy, EXR, PFM or PNG file; if it is raw float32, give --size".into()),
        }?;
        match size {
            Some([width, height]) if dump.size != [width, height] => {
                let [own_width, own_height] = dump.size;
                Err(format!("its shape is {own_width}x{own_height} pixels, but the camera's is {width}x{height}"))
            }
            _ => Ok(dump),
        }
    }
}
