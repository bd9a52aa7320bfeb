//! Materials and their textures. They affect only the look, so a texture that cannot be read is a warning.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use glam::{DAffine2, DVec2};

use super::{
    data::Data,
    schema::{self, TextureInfo, item},
};
use crate::load::{
    error::Parsed,
    model::{
        finish::{Finish, Map},
        material::{self, Alpha, Image, Material, Texture},
        sampling::{Sampling, Wrap},
    },
};

// A sampler's codes are OpenGL's.
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

const DEFAULT_ALPHA_CUTOFF: f32 = 0.5;
/// Without its map, a specular-glossiness material is taken to be at least this rough.
const LEAST_GUESSED_ROUGHNESS: f32 = 0.45;

/// A material, and how a primitive's texture coordinates are made ready for it.
#[derive(Clone)]
pub(super) struct Paint {
    pub material: Arc<Material>,
    pub uvs: Uvs,
}

/// The sets of texture coordinates that a material's vertices are given.
#[derive(Clone, Copy, Default)]
pub(super) struct Uvs {
    /// That of the base texture, and how the texture is laid on it.
    pub set: usize,
    pub transform: DAffine2,
    /// That of the maps which do not lie on the first.
    pub second_set: Option<usize>,
}

/// The materials and images that have been read.
#[derive(Default)]
pub(super) struct Paints {
    paints: HashMap<usize, Paint>,
    decoded: Images<Arc<Image>>,
    encoded: Images<Arc<[u8]>>,
}

struct Images<T> {
    by_index: HashMap<usize, Parsed<T>>,
    /// Exporters often list one file as many images.
    by_origin: HashMap<schema::Image, Parsed<T>>,
}

impl Paint {
    /// For a primitive that names no material. glTF's default material is single-sided.
    pub fn plain(has_vertex_colors: bool) -> Self {
        let material = Material { is_single_sided: true, ..Material::plain(has_vertex_colors) };
        Self { material: Arc::new(material), uvs: Uvs::default() }
    }
}

impl Uvs {
    fn of(info: &TextureInfo) -> Self {
        let transform = &info.extensions.transform;
        let scale = transform.scale.map_or(DVec2::ONE, DVec2::from);
        Self {
            set: transform.tex_coord.unwrap_or(info.tex_coord),
            transform: DAffine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into()),
            second_set: None,
        }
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
        let mut uvs = base.base_color_texture.as_ref().map(Uvs::of).unwrap_or_default();
        let texture = base.base_color_texture.as_ref().and_then(|info| {
            let (image, sampling) =
                self.decoded.texture(info, data, |bytes| material::decode_image(bytes).map(Arc::new))?;
            Some(Texture { image, sampling })
        });
        let material = Material {
            name: material.name.clone(),
            color: base.base_color_factor.unwrap_or([1.0; 4]).map(|value| value.clamp(0.0, 1.0)),
            texture,
            alpha: match material.alpha_mode.as_str() {
                "MASK" => Alpha::Mask(material.alpha_cutoff.unwrap_or(DEFAULT_ALPHA_CUTOFF)),
                "BLEND" => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            is_single_sided: !material.double_sided,
            finish: Some(self.finish(material, &mut uvs, data)),
        };
        Paint { material: Arc::new(material), uvs }
    }

    fn finish(&mut self, material: &schema::Material, uvs: &mut Uvs, data: &Data) -> Finish {
        let schema::Material { pbr_metallic_roughness: base, extensions, .. } = material;
        let share = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
        let (metallic, roughness) = match &extensions.specular_glossiness {
            Some(other) => (0.0, (1.0 - share(other.glossiness_factor.0)).max(LEAST_GUESSED_ROUGHNESS)),
            None => (share(base.metallic_factor.0), share(base.roughness_factor.0)),
        };
        let strength = extensions.emission.0.as_ref().and_then(|emission| emission.emissive_strength).unwrap_or(1.0);
        let glass = extensions.transmission.0.as_ref().filter(|glass| glass.transmission_factor > 0.0);
        let normals = material.normal_texture.0.as_ref();
        let occlusion = material.occlusion_texture.0.as_ref();
        let mut map = |info: Option<&TextureInfo>| self.map(info?, uvs, data);
        let emissive_map = map(material.emissive_texture.0.as_ref());
        // A glow whose map is missing would cover the whole surface.
        let has_lost_glow = material.emissive_texture.0.is_some() && emissive_map.is_none();
        let emissive = material.emissive_factor.0.filter(|_| !has_lost_glow).unwrap_or_default();
        Finish {
            is_unlit: extensions.unlit.0.is_some(),
            metallic,
            roughness,
            emissive: emissive.map(|channel| (channel * strength).max(0.0)),
            transmission: glass.map_or(0.0, |glass| glass.transmission_factor.min(1.0)),
            normal_scale: normals.and_then(|info| info.scale.0).unwrap_or(1.0),
            occlusion_strength: share(occlusion.and_then(|info| info.strength.0)),
            normal_map: map(normals),
            metal_map: map(base.metallic_roughness_texture.0.as_ref()),
            emissive_map,
            transmission_or_occlusion_map: map(glass.map_or(occlusion, |glass| glass.transmission_texture.as_ref())),
        }
    }

    /// The first map that does not lie on the base texture's coordinates chooses the second set.
    fn map(&mut self, info: &TextureInfo, uvs: &mut Uvs, data: &Data) -> Option<Map> {
        let (encoded, sampling) =
            self.encoded.texture(info, data, |bytes| material::check_image(bytes).map(|()| bytes.into()))?;
        let own = Uvs::of(info);
        let from_first = own.transform * uvs.transform.inverse();
        if own.set == uvs.set && from_first.is_finite() {
            return Some(Map { encoded, sampling, uses_second_uvs: false, map_from_uv: from_first });
        }
        if *uvs.second_set.get_or_insert(own.set) != own.set {
            data.source.warn(format!("texture {}: a material can use only two sets of coordinates", info.index));
            return None;
        }
        Some(Map { encoded, sampling, uses_second_uvs: true, map_from_uv: own.transform })
    }
}

impl<T> Default for Images<T> {
    fn default() -> Self {
        Self { by_index: HashMap::new(), by_origin: HashMap::new() }
    }
}

impl<T: Clone> Images<T> {
    /// `make` is given the bytes of an image that has not been read before. Any fault is a warning.
    fn texture(&mut self, info: &TextureInfo, data: &Data, make: fn(&[u8]) -> Parsed<T>) -> Option<(T, Sampling)> {
        let mut read = || {
            let texture = item(&data.document.textures, info.index, "texture")?;
            let image = texture.extensions.webp.source.or(texture.source).or(texture.extensions.basis.source);
            let image = self.image(image.ok_or("it has no PNG, JPEG, WebP or KTX2 image")?, data, make)?;
            let sampler = texture.sampler.map(|sampler| item(&data.document.samplers, sampler, "sampler"));
            Parsed::Ok((image, sampler.transpose()?.map(sampling).unwrap_or_default()))
        };
        read().map_err(|cause| data.source.warn(format!("texture {}: {cause}", info.index))).ok()
    }

    fn image(&mut self, index: usize, data: &Data, make: fn(&[u8]) -> Parsed<T>) -> Parsed<T> {
        let origin = item(&data.document.images, index, "image")?;
        let read = || {
            let bytes = match (&origin.uri, origin.buffer_view) {
                (_, Some(view)) => Cow::Borrowed(data.view(view)?),
                (Some(uri), None) => Cow::Owned(data.fetch(uri)?),
                (None, None) => return Err(format!("image {index}: it has no data")),
            };
            make(&bytes).map_err(|cause| match &origin.uri {
                Some(uri) if !uri.starts_with("data:") => format!("{uri}: {cause}"),
                _ => format!("image {index}: {cause}"),
            })
        };
        let by_origin = || self.by_origin.entry(origin.clone()).or_insert_with(read).clone();
        self.by_index.entry(index).or_insert_with(by_origin).clone()
    }
}

fn sampling(sampler: &schema::Sampler) -> Sampling {
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    Sampling { wrap, nearest: sampler.mag_filter == NEAREST }
}
