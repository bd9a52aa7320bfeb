//! Files to data: models, textures, depth dumps and cameras.

mod file;
mod format;
mod gltf;
mod material;
mod model;
mod mtl;
mod obj;
mod ply;
mod soup;
mod stl;
mod text;

pub use file::LoadError;
pub use model::{Model, Part};

#[cfg(feature = "app")]
pub(crate) mod camera;
#[cfg(feature = "app")]
pub(crate) mod dump;
#[cfg(feature = "app")]
pub(crate) mod npy;
#[cfg(feature = "app")]
pub(crate) mod rays;
#[cfg(feature = "app")]
pub(crate) use {
    file::{find_referred, read, read_text},
    format::is_scene,
    material::{Alpha, Image, Material, Wrap, linear_from_srgb},
    model::Progress,
    soup::Look,
    text::json,
};

#[cfg(test)]
mod tests;
