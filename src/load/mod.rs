//! Files to data: models with their textures, depth dumps, cameras and lists of rays.

mod error;
mod model;
mod names;
mod progress;
mod separator;
mod source;
mod text;

pub use error::LoadError;
pub use model::{Animation, Model, Part};

pub(crate) use source::Limit;

pub(crate) mod camera;
#[cfg(feature = "app")]
pub(crate) mod depth;
#[cfg(feature = "app")]
pub(crate) mod npy;
#[cfg(feature = "app")]
pub(crate) mod rays;
#[cfg(feature = "app")]
pub(crate) use {
    model::{
        ModelFile,
        appearance::{Appearance, Run},
        attribute::{Attribute, CLASS, INTENSITY},
        camera::{ModelCamera, Opening},
        finish::{Finish, Map},
        format::is_scene,
        material::{Alpha, Image, Material, Texture, decode_image, linear_from_srgb, srgb_from_linear},
        mesh::ModelMesh,
        sampling::{Sampling, Wrap},
        tree::NodeTree,
        unit::Unit,
    },
    names::{Names, NoMatch},
    progress::Progress,
    source::{find_referred, read},
    text::{decode, json, parse_json, read_text},
};

#[cfg(test)]
pub(crate) mod tests;
