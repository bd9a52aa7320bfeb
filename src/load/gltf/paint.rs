//! Materials and their textures. They affect only the look, so a texture that cannot be read is a warning.

use std::{collections::HashMap, sync::Arc};

use glam::{DAffine2, DVec2};

use super::{data::Data, schema::item};
use crate::load::{
    error::Parsed,
    material::{self, Alpha, Image, Material, Texture, Wrap},
    model::Draft,
};

/// A material, and how a primitive's texture coordinates are made ready for it.
#[derive(Clone)]
pub(super) struct Paint {
    pub material: Arc<Material>,
    pub uv_set: usize,
    pub uv_transform: DAffine2,
}

#[derive(Default)]
pub(super) struct Paints {
    paints: HashMap<usize, Paint>,
    images: HashMap<usize, Parsed<Arc<Image>>>,
}

impl Paint {
    pub fn plain(has_vertex_colors: bool) -> Self {
        Self { material: Arc::new(Material::plain(has_vertex_colors)), uv_set: 0, uv_transform: DAffine2::IDENTITY }
    }
}

impl Paints {
    pub fn get(&mut self, index: usize, data: &Data, draft: &mut Draft) -> Parsed<Paint> {
        if let Some(paint) = self.paints.get(&index) {
            return Ok(paint.clone());
        }
        let source = item(&data.document.materials, index, "material")?;
        let base = source.extensions.specular_glossiness.as_ref().unwrap_or(&source.pbr_metallic_roughness);
        let (mut paint, mut texture) = (Paint::plain(false), None);
        if let Some(info) = &base.base_color_texture {
            let transform = &info.extensions.transform;
            let scale = transform.scale.map_or(DVec2::ONE, DVec2::from);
            paint.uv_set = transform.tex_coord.unwrap_or(info.tex_coord);
            paint.uv_transform =
                DAffine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into());
            texture = self
                .texture(info.index, data)
                .map_err(|cause| draft.warn(format!("texture {}: {cause}", info.index)))
                .ok();
        }
        let alpha = match source.alpha_mode.as_str() {
            "MASK" => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let color = base.base_color_factor.unwrap_or([1.0; 4]).map(|value| value.clamp(0.0, 1.0));
        paint.material = Arc::new(Material { name: source.name.clone(), color, texture, alpha });
        Ok(self.paints.entry(index).or_insert(paint).clone())
    }

    fn texture(&mut self, index: usize, data: &Data) -> Parsed<Texture> {
        let texture = item(&data.document.textures, index, "texture")?;
        let source = texture.extensions.webp.source.or(texture.source).ok_or("it has no PNG, JPEG or WebP image")?;
        let image = self.images.entry(source).or_insert_with(|| image(source, data)).clone()?;
        let Some(sampler) = texture.sampler else { return Ok(Texture::repeating(image)) };
        let sampler = item(&data.document.samplers, sampler, "sampler")?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Ok(Texture { image, wrap, nearest: sampler.mag_filter == 9728 })
    }
}

fn image(index: usize, data: &Data) -> Parsed<Arc<Image>> {
    let image = item(&data.document.images, index, "image")?;
    let decoded = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => material::decode_image(data.view(view)?),
        (Some(uri), None) => material::decode_image(&data.fetch(uri)?),
        (None, None) => Err("it has no data".into()),
    };
    let name = image.uri.clone().filter(|uri| !uri.starts_with("data:")).unwrap_or_else(|| format!("image {index}"));
    decoded.map(Arc::new).map_err(|cause| format!("{name}: {cause}"))
}
