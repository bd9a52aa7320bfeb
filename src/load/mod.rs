//! Files to data: models, textures, depth dumps and cameras.

mod error;
mod format;
mod gltf;
mod material;
mod model;
mod mtl;
mod names;
mod obj;
mod ply;
mod soup;
mod source;
mod stl;
mod text;

pub use error::LoadError;
pub use model::{Model, Part};

#[cfg(feature = "app")]
pub(crate) mod camera;
#[cfg(feature = "app")]
pub(crate) mod depth;
#[cfg(feature = "app")]
pub(crate) mod npy;
#[cfg(feature = "app")]
pub(crate) mod rays;
#[cfg(feature = "app")]
pub(crate) use {
    format::is_scene,
    material::{Alpha, Image, Material, Wrap, linear_from_srgb},
    model::Progress,
    names::{Names, NoMatch},
    soup::Look,
    source::{find_referred, read},
    text::{json, read_text},
};

#[cfg(test)]
mod tests;
