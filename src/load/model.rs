//! A model file as named parts.

use std::{
    fmt,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use glam::{DAffine3, DMat4};
use rayon::prelude::*;

use super::{
    LoadError,
    error::Parsed,
    format::{self, Format},
    gltf, obj, ply,
    soup::{self, Look, Soup},
    source::{self, Source},
    stl, text,
};
use crate::pick::{Error, Object, Shape};

/// The triangles of a glTF, GLB, OBJ, PLY or STL file, in the file's own axes and units.
///
/// ```no_run
/// use raypick::{Model, Scene};
///
/// let model = Model::open("engine.glb")?;
/// let mut scene = Scene::new();
/// let ids = scene.insert_all(model.parts().iter().map(|part| (part.shape().clone(), part.transform())))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model {
    parts: Vec<Part>,
    warnings: Vec<String>,
    /// The buffers, textures and material libraries that were read.
    pub(crate) neighbours: Arc<[std::path::PathBuf]>,
}

/// One glTF node or instance, OBJ object or group, or STL solid.
#[derive(Clone)]
pub struct Part {
    name: String,
    shape: Shape,
    pub(crate) look: Arc<Look>,
    pub(crate) model_from_part: DAffine3,
}

impl Model {
    /// Reads a model. The format is told from the content, not from the extension.
    ///
    /// # Errors
    /// If the file or a buffer that it needs cannot be read, is malformed, or is over a limit.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::parse(path.as_ref(), source::read(path.as_ref())?, &Progress::default())
    }

    /// `path` is where `bytes` came from.
    pub(crate) fn parse(path: &Path, bytes: Vec<u8>, progress: &Progress) -> Result<Self, LoadError> {
        let source = Source::new(path);
        let mut draft = Draft::new(&source, progress);
        let read = draft.read(path, &bytes);
        drop(bytes);
        read.and_then(|()| draft.finish(path)).map_err(|cause| LoadError::new(path, cause))
    }

    /// The parts that have triangles, in the file's order. Instances share their shape.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// What was left out or could not be found, such as points, lines or a texture.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Part {
    /// Its own name, else its mesh's, else the file's. Names may repeat.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its mesh, with the holes of any see-through material.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Its `model_from_part` matrix, column-major.
    pub fn transform(&self) -> [f64; 16] {
        DMat4::from(self.model_from_part).to_cols_array()
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part").field("name", &self.name).field("shape", &self.shape).finish_non_exhaustive()
    }
}

/// How far a load has come, for another thread to show.
#[derive(Default)]
pub(crate) struct Progress(Mutex<(&'static str, f32)>);

impl Progress {
    pub fn set(&self, stage: &'static str, share: f32) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = (stage, share);
    }

    #[cfg(feature = "app")]
    pub fn get(&self) -> (&'static str, f32) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a reader fills in.
pub(super) struct Draft<'a> {
    pub source: &'a Source,
    progress: &'a Progress,
    pub soups: Vec<Soup>,
    /// Each part's name, which may be empty, its soup and its place.
    pub parts: Vec<(String, usize, DAffine3)>,
    pub points: usize,
    pub lines: usize,
    warnings: Vec<String>,
}

impl<'a> Draft<'a> {
    fn new(source: &'a Source, progress: &'a Progress) -> Self {
        Self { source, progress, soups: Vec::new(), parts: Vec::new(), points: 0, lines: 0, warnings: Vec::new() }
    }

    pub fn warn(&mut self, warning: String) {
        self.source.warn(warning);
    }

    /// Adds a part that has a mesh to itself.
    pub fn add(&mut self, name: String, soup: Soup) {
        self.parts.push((name, self.soups.len(), DAffine3::IDENTITY));
        self.soups.push(soup);
    }

    /// Call this at every step of reading: it reports now and then that `left` of `total` remain.
    #[inline]
    pub fn tick(&self, step: usize, left: usize, total: usize) {
        if step.is_multiple_of(1 << 16) {
            self.progress.set("reading", 0.6 * (1.0 - left as f32 / total.max(1) as f32));
        }
    }

    fn read(&mut self, path: &Path, bytes: &[u8]) -> Parsed<()> {
        let text = text::unwrapped(bytes);
        match format::detect(path, bytes, &text)? {
            Format::Gltf => gltf::read(bytes, self),
            Format::Obj => obj::read(&text, self),
            Format::Ply => ply::read(&text, self),
            Format::AsciiStl => stl::read_ascii(&text, self),
            Format::BinaryStl => stl::read_binary(bytes, self),
        }
    }

    fn finish(mut self, path: &Path) -> Parsed<Model> {
        soup::check_triangles(self.soups.iter().map(|soup| soup.triangles.len()).sum())?;
        self.warnings = self.source.warnings();
        self.progress.set("building trees", 0.6);
        self.parts.retain(|&(_, soup, _)| !self.soups[soup].triangles.is_empty());
        let counts = [(self.points, "point"), (self.lines, "line")].into_iter().filter(|(count, _)| *count > 0);
        let left_out: Vec<_> = counts.map(|(n, what)| format!("{n} {what}{}", if n == 1 { "" } else { "s" })).collect();
        match (self.parts.is_empty(), left_out.join(" and ")) {
            (true, none) if none.is_empty() => self.warnings.push("it has no triangles".into()),
            (true, only) => self.warnings.push(format!("it has no triangles, only {only}, which are not drawn")),
            (false, none) if none.is_empty() => {}
            (false, some) => self.warnings.push(format!("{some} left out: only triangles are drawn")),
        }
        let meshes: Vec<_> = self.soups.into_par_iter().map(Soup::finish).collect();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let part = |(name, soup, model_from_part): (String, usize, DAffine3)| {
            let name = if name.is_empty() { stem.to_string() } else { name };
            let (shape, look) = meshes[soup].clone().map_err(|cause| format!("part {name:?}: {cause}"))?;
            Ok(Part { name, shape, look, model_from_part })
        };
        let mut parts: Vec<Part> = self.parts.into_iter().map(part).collect::<Parsed<_>>()?;
        let is_singular =
            |part: &mut Part| matches!(Object::new(part.shape.clone(), part.model_from_part), Err(Error::Singular(_)));
        let vanished: Vec<_> = parts.extract_if(.., is_singular).collect();
        if let [first, others @ ..] = &vanished[..] {
            let more = if others.is_empty() { "is".into() } else { format!("and {} more parts are", others.len()) };
            self.warnings
                .push(format!("{:?} {more} neither drawn nor picked: the transform has no inverse", first.name));
        }
        Ok(Model { parts, warnings: self.warnings, neighbours: self.source.neighbours().into() })
    }
}
