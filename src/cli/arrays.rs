//! Hits as NumPy arrays in an `.npz`, with one row for each ray.

use std::io::{self, Cursor};

use npyz::{AutoSerialize, DType, TypeStr, WriteOptions, WriterBuilder};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{pick::Hit, world::World};

/// Stands for the object of a miss, and for the index of a hit that has none.
const NONE: i32 = -1;
const NOWHERE: [f64; 3] = [f64::NAN; 3];

type Archive = ZipWriter<Cursor<Vec<u8>>>;

#[derive(Default)]
pub(super) struct HitArrays {
    t: Vec<f64>,
    point: Vec<[f64; 3]>,
    normal: Vec<[f64; 3]>,
    object: Vec<i32>,
    index: Vec<i32>,
    front: Vec<bool>,
}

impl HitArrays {
    pub fn push(&mut self, hit: Option<Hit>) {
        self.t.push(hit.map_or(f64::INFINITY, |hit| hit.t()));
        self.point.push(hit.map_or(NOWHERE, |hit| hit.point()));
        self.normal.push(hit.map_or(NOWHERE, |hit| hit.normal()));
        self.object.push(hit.map_or(NONE, |hit| hit.object().index() as i32));
        self.index.push(hit.and_then(|hit| hit.triangle()).map_or(NONE, |triangle| triangle as i32));
        self.front.push(hit.is_some_and(|hit| hit.front()));
    }

    /// The file's bytes. It also has the name of each of the world's objects.
    pub fn to_npz(&self, world: &World) -> io::Result<Vec<u8>> {
        let rows = self.t.len() as u64;
        let mut archive = Archive::new(Cursor::new(Vec::new()));
        add(&mut archive, "t", &[rows], &self.t)?;
        add(&mut archive, "point", &[rows, 3], self.point.as_flattened())?;
        add(&mut archive, "normal", &[rows, 3], self.normal.as_flattened())?;
        add(&mut archive, "object", &[rows], &self.object)?;
        add(&mut archive, "index", &[rows], &self.index)?;
        add(&mut archive, "front", &[rows], &self.front)?;
        add_names(&mut archive, &Vec::from_iter(world.items.iter().map(|item| item.name.as_str())))?;
        Ok(archive.finish()?.into_inner())
    }
}

fn start(archive: &mut Archive, key: &str, method: CompressionMethod) -> io::Result<()> {
    let options = SimpleFileOptions::default().compression_method(method).large_file(true);
    Ok(archive.start_file(format!("{key}.npy"), options)?)
}

fn add<T: AutoSerialize + Copy>(archive: &mut Archive, key: &str, shape: &[u64], values: &[T]) -> io::Result<()> {
    start(archive, key, CompressionMethod::Stored)?;
    let mut writer =
        WriteOptions::<T>::new().default_dtype().shape(shape).writer(io::BufWriter::new(archive)).begin_nd()?;
    writer.extend(values.iter().copied())?;
    writer.finish()
}

/// NumPy pads every name to the length of the longest, so these are compressed.
fn add_names(archive: &mut Archive, names: &[&str]) -> io::Result<()> {
    start(archive, "names", CompressionMethod::Deflated)?;
    let longest = names.iter().map(|name| name.chars().count()).fold(1, usize::max);
    let text_type: TypeStr = format!("<U{longest}").parse().map_err(io::Error::other)?;
    let options = WriteOptions::<str>::new().dtype(DType::Plain(text_type)).shape(&[names.len() as u64]);
    let mut writer = options.writer(io::BufWriter::new(archive)).begin_nd()?;
    names.iter().try_for_each(|name| writer.push(name))?;
    writer.finish()
}
