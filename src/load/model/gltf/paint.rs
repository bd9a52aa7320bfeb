//! Materials and their textures. They affect only the look, so a texture that cannot be read is a warning.

use std::{collections::HashMap, sync::Arc};

use glam::{DAffine2, DVec2};

use super::{
    data::Data,
    schema::{self, item},
};
use crate::load::{
    error::Parsed,
    model::material::{self, Alpha, Image, Material, Texture, Wrap},
};

// A sampler's codes are OpenGL's.
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;

/// A material, and how a primitive's texture coordinates are made ready for it.
#[derive(Clone)]
pub(super) struct Paint {
    pub material: Arc<Material>,
    pub uv_set: usize,
    pub uv_transform: DAffine2,
}

/// The materials and images that have been read.
#[derive(Default)]
pub(super) struct Paints {
    paints: HashMap<usize, Paint>,
    images_by_index: HashMap<usize, Parsed<Arc<Image>>>,
    /// Exporters often list one file as many images.
    images_by_origin: HashMap<schema::Image, Parsed<Arc<Image>>>,
}

impl Paint {
    /// For a primitive that names no material. glTF's default material is single-sided.
    pub fn plain(has_vertex_colors: bool) -> Self {
        let material = Material { is_single_sided: true, ..Material::plain(has_vertex_colors) };
        Self { material: Arc::new(material), uv_set: 0, uv_transform: DAffine2::IDENTITY }
    }
}

impl Paints {
    pub fn get(&mut self, material: usize, data: &Data) -> Parsed<Paint> {
        if !self.paints.contains_key(&material) {
            let paint = self.paint(item(&data.document.materials, material, "material")?, data);
            self.paints.insert(material, paint);
        }
        Ok(self.paints[&material].clone())
    }

    fn paint(&mut self, material: &schema::Material, data: &Data) -> Paint {
        let base = material.extensions.specular_glossiness.as_ref().unwrap_or(&material.pbr_metallic_roughness);
        let mut uv_set = 0;
        let mut uv_transform = DAffine2::IDENTITY;
        let mut texture = None;
        if let Some(info) = &base.base_color_texture {
            let transform = &info.extensions.transform;
            let scale = transform.scale.map_or(DVec2::ONE, DVec2::from);
            uv_set = transform.tex_coord.unwrap_or(info.tex_coord);
            uv_transform = DAffine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into());
            match self.texture(info.index, data) {
                Ok(read) => texture = Some(read),
                Err(cause) => data.source.warn(format!("texture {}: {cause}", info.index)),
            }
        }
        let alpha = match material.alpha_mode.as_str() {
            "MASK" => Alpha::Mask(material.alpha_cutoff.unwrap_or(DEFAULT_ALPHA_CUTOFF)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let color = base.base_color_factor.unwrap_or([1.0; 4]).map(|value| value.clamp(0.0, 1.0));
        let is_single_sided = !material.double_sided;
        let material = Arc::new(Material { name: material.name.clone(), color, texture, alpha, is_single_sided });
        Paint { material, uv_set, uv_transform }
    }

    fn texture(&mut self, index: usize, data: &Data) -> Parsed<Texture> {
        let texture = item(&data.document.textures, index, "texture")?;
        let image = texture.extensions.webp.source.or(texture.source).or(texture.extensions.basis.source);
        let image = image.ok_or("it has no PNG, JPEG, WebP or KTX2 image")?;
        let image = self.image(image, data)?;
        let Some(sampler) = texture.sampler else { return Ok(Texture::repeating(image)) };
        let sampler = item(&data.document.samplers, sampler, "sampler")?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Ok(Texture { image, wrap, nearest: sampler.mag_filter == NEAREST })
    }

    fn image(&mut self, index: usize, data: &Data) -> Parsed<Arc<Image>> {
        let origin = item(&data.document.images, index, "image")?;
        let by_origin =
            || self.images_by_origin.entry(origin.clone()).or_insert_with(|| read_image(index, origin, data)).clone();
        self.images_by_index.entry(index).or_insert_with(by_origin).clone()
    }
}

fn read_image(index: usize, origin: &schema::Image, data: &Data) -> Parsed<Arc<Image>> {
    let decoded = match (&origin.uri, origin.buffer_view) {
        (_, Some(view)) => material::decode_image(data.view(view)?),
        (Some(uri), None) => material::decode_image(&data.fetch(uri)?),
        (None, None) => Err("it has no data".into()),
    };
    decoded.map(Arc::new).map_err(|cause| match &origin.uri {
        Some(uri) if !uri.starts_with("data:") => format!("{uri}: {cause}"),
        _ => format!("image {index}: {cause}"),
    })
}
