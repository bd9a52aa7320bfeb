//! Depth images that another renderer saved, with one reader for each format.

mod array;
mod dump;
mod openexr;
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
            _ if bytes.starts_with(npy::MAGIC) => array::read(bytes, channel),
            (Ok(ImageFormat::OpenExr), _) => openexr::read(bytes, channel),
            (Ok(ImageFormat::Png), _) => png::read(bytes),
            (Ok(ImageFormat::Jpeg | ImageFormat::Bmp | ImageFormat::WebP), None) => Err(EIGHT_BITS.into()),
            (_, Some(size)) => raw::read(bytes, size),
            (_, None) => Err("it is not a NumPy, EXR or PNG file; if it is raw float32, give --size".into()),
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
