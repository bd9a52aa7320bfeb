//! Models, with one reader for each format.
//!
//! [`format`] tells which reader a file needs. That reader fills in a [`Draft`], whose meshes are then given their
//! trees and become the parts of a [`Model`].

mod animation;
pub(super) mod appearance;
pub(super) mod attribute;
pub(super) mod camera;
mod draft;
pub(super) mod finish;
pub(super) mod format;
mod gltf;
mod holes;
mod las;
pub(super) mod material;
mod mean_color;
pub(super) mod mesh;
mod metadata;
mod obj;
mod off;
mod part;
mod pcd;
mod ply;
mod polygon;
pub(super) mod sampling;
mod scalar;
mod stl;
mod three_mf;
pub(super) mod tree;
pub(super) mod unit;
mod unread;
mod xyz;

use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use animation::Animation;
use animation::Rig;
use camera::ModelCamera;
use draft::Draft;
use format::Format;
pub use part::Part;
use unit::Unit;

use super::{
    error::LoadError,
    progress::Progress,
    source::{self, Source},
};

/// The triangles, lines and points of a glTF, GLB, OBJ, PLY, STL, OFF, 3MF, PCD, LAS, LAZ, XYZ or PTS file, in the file's
/// own axes and units.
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
    rig: Arc<Rig>,
    path: PathBuf,
    pub(crate) cameras: Vec<ModelCamera>,
    /// Whether its format has z up by convention.
    pub(crate) is_z_up: bool,
    /// What its coordinates count in, if its format says.
    pub(crate) unit: Option<Unit>,
    /// What the file records about itself, as names and values.
    pub(crate) properties: Arc<[(String, String)]>,
    /// The buffers, textures and material libraries that were read.
    pub(crate) neighbours: Arc<[PathBuf]>,
}

impl Model {
    /// Reads a model. The format is told from the content, not from the extension.
    ///
    /// # Errors
    /// If the file or a buffer that it needs cannot be read, is malformed, or is over a limit.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        ModelFile::new(path, ModelFile::read_bytes(path)?)?.build(&Progress::default())
    }

    /// Reads a model from memory, and never touches a disk.
    ///
    /// `name` stands for the file in messages, and names the parts that have no name of their own. `neighbour` is
    /// asked for each buffer, texture and material library that the model refers to, by its path from the model's
    /// folder, with forward slashes. If it gives `None`, it is asked again without the folders that the model named.
    /// The paths are the model's own, so one may lead out of its folder with `..`.
    ///
    /// ```
    /// use raypick::Model;
    ///
    /// let obj = "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3";
    /// let model = Model::from_bytes("sign.obj", obj, |name| (name == "paint.mtl").then(|| "newmtl red".into()))?;
    /// assert_eq!(model.parts()[0].name(), "sign");
    /// assert!(model.warnings().is_empty());
    /// # Ok::<(), raypick::LoadError>(())
    /// ```
    ///
    /// # Errors
    /// If the bytes or a buffer that they need are missing, malformed, or over a limit.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
        neighbour: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self, LoadError> {
        let neighbour = RefCell::new(neighbour);
        let supplier = |name: &str| neighbour.borrow_mut()(name);
        ModelFile::with_source(Source::in_memory(name.as_ref(), &supplier), bytes.into())?.build(&Progress::default())
    }

    /// The parts that have triangles in the file's order, and then those of lines and points. Instances share their shape.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The animations of a glTF file, in its order.
    pub fn animations(&self) -> &[Animation] {
        &self.rig.animations
    }

    /// [`Model::parts`] as one of the [animations](Model::animations) has them at a time: moved, morphed and skinned.
    /// Before its first key and after its last, it holds still. A part that it scales to nothing becomes a speck.
    ///
    /// # Errors
    /// If there is no such animation, or the time or the pose is not finite.
    pub fn posed(&self, animation: usize, seconds: f64) -> Result<Vec<Part>, LoadError> {
        let fault =
            |cause: &dyn std::fmt::Display| LoadError::new(&self.path, format!("animation {animation}: {cause}"));
        match self.animations().get(animation) {
            None => Err(fault(&format!("the file has {}", self.animations().len()))),
            Some(_) if !seconds.is_finite() => Err(fault(&"the time is NaN or infinite")),
            Some(animation) => self.rig.posed(&self.parts, animation, seconds).map_err(|error| fault(&error)),
        }
    }

    /// Where one of its cameras is at a time of one of its animations.
    pub(crate) fn place_of(&self, camera: &ModelCamera, animation: usize, seconds: f64) -> glam::DAffine3 {
        self.rig.place_of(camera.node, &self.animations()[animation], seconds)
    }

    /// What was left out or could not be found, such as a texture.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// A model of which nothing has been built yet, so that a scene can first add up what all its models claim.
pub(crate) struct ModelFile<'a> {
    source: Source<'a>,
    bytes: Vec<u8>,
    format: Format,
    /// Only glTF says what it holds before its meshes are read.
    outline: Option<Box<gltf::Outline>>,
}

impl<'a> ModelFile<'a> {
    /// Reads a file that may be a model, unless its header shows that it is over a limit.
    pub fn read_bytes(path: &Path) -> Result<Vec<u8>, LoadError> {
        source::read_checked(path, |head, length| match format::detect(path, head, length) {
            Ok(Format::BinaryStl) => stl::check_header(head, length),
            Ok(Format::Ply) => ply::check_header(head, length),
            Ok(Format::Pcd) => pcd::check_header(head, length),
            Ok(Format::Las) => las::check_header(head, length),
            _ => Ok(()),
        })
    }

    /// `path` is where `bytes` came from.
    pub fn new(path: &Path, bytes: Vec<u8>) -> Result<Self, LoadError> {
        Self::with_source(Source::on_disk(path), bytes)
    }

    fn with_source(source: Source<'a>, bytes: Vec<u8>) -> Result<Self, LoadError> {
        let fault = |cause| LoadError::new(source.path(), cause);
        let format = format::detect(source.path(), source::head(&bytes), bytes.len() as u64).map_err(fault)?;
        let outline = (format == Format::Gltf).then(|| gltf::Outline::parse(&bytes, &source).map(Box::new));
        let outline = outline.transpose().map_err(fault)?;
        Ok(Self { source, bytes, format, outline })
    }

    /// How many parts the file claims.
    pub fn claimed_parts(&self) -> u64 {
        self.outline.as_ref().map_or(0, |outline| outline.parts)
    }

    pub fn build(self, progress: &Progress) -> Result<Model, LoadError> {
        let Self { source, bytes, format, outline } = self;
        let mut draft = Draft::new(&source, progress);
        let read = match format {
            Format::Gltf => gltf::read(&outline.expect("a glTF has one"), &bytes, &mut draft),
            Format::Obj => obj::read(&draft.decode(&bytes), &mut draft),
            Format::Off => off::read(&draft.decode(&bytes), &mut draft),
            Format::ThreeMf => three_mf::read(&bytes, &mut draft),
            Format::Ply => ply::read(&bytes, &mut draft),
            Format::AsciiStl => stl::read_ascii(&draft.decode(&bytes), &mut draft),
            Format::BinaryStl => stl::read_binary(&bytes, &mut draft),
            Format::Pcd => pcd::read(&bytes, &mut draft),
            Format::Las => las::read(&bytes, &mut draft),
            Format::Xyz => xyz::read(&draft.decode(&bytes), &mut draft),
        };
        // Building the trees takes the most memory, so the file is let go before it.
        drop(bytes);
        let rig = Arc::new(std::mem::take(&mut draft.rig));
        let cameras = std::mem::take(&mut draft.cameras);
        let unit = draft.unit;
        let properties = draft.properties.take().unwrap_or_default();
        let parts = read.and_then(|()| draft.finish()).map_err(|cause| LoadError::new(source.path(), cause))?;
        Ok(Model {
            parts,
            rig,
            cameras,
            unit,
            properties,
            is_z_up: format.is_z_up(),
            path: source.path().into(),
            warnings: source.warnings(),
            neighbours: source.neighbours().into(),
        })
    }
}
