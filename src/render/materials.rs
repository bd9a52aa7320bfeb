//! Materials and their textures on the GPU, each made once however many meshes share it.

use std::{collections::HashMap, sync::Arc};

use bytemuck::Zeroable;
use glam::{DMat3, DVec3, Vec3};
use wgpu::{AddressMode, BindingResource, BufferUsages, FilterMode};

use super::{
    Gpu,
    interface::{self, Coating, MAPS, MapPlacement},
    mipmaps::{Encoding, upload},
};
use crate::load::{Alpha, Finish, Map, Material, Sampling, Wrap, decode_image};

/// Materials and images are known by their addresses.
#[derive(Default)]
pub(super) struct Materials {
    /// The key also has the bits of the pivot, which is zero for most meshes.
    groups: HashMap<(usize, [u32; 3]), Uploaded>,
    /// A map that turns out to be damaged has no texture.
    textures: HashMap<(usize, Encoding), Option<wgpu::TextureView>>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
}

struct Uploaded {
    group: wgpu::BindGroup,
    /// It is held so that nothing else can take its address, or that of its images.
    _material: Arc<Material>,
}

impl Materials {
    /// Group 2 for triangles of this material, whose vertices are relative to `pivot`.
    pub fn group(&mut self, gpu: &Gpu, material: &Arc<Material>, pivot: DVec3) -> wgpu::BindGroup {
        let pivot = pivot.as_vec3();
        let key = (Arc::as_ptr(material).addr(), pivot.to_array().map(f32::to_bits));
        if !self.groups.contains_key(&key) {
            let group = self.create_group(gpu, material, pivot);
            self.groups.insert(key, Uploaded { group, _material: material.clone() });
        }
        self.groups[&key].group.clone()
    }

    /// Drops what was made for any pivot but zero, since a mesh that is deformed may have a new one in every frame.
    pub fn forget_pivots(&mut self) {
        self.groups.retain(|(_, pivot), _| *pivot == [0; 3]);
    }

    fn create_group(&mut self, gpu: &Gpu, material: &Material, pivot: Vec3) -> wgpu::BindGroup {
        let texture = material.texture.as_ref();
        let sampling = texture.map(|texture| texture.sampling).unwrap_or_default();
        let uniform = interface::Material {
            color: material.color,
            wrap: sampling.wrap.map(|wrap| wrap as u32),
            // These are the `ALPHA_` constants of `surface.wgsl`.
            alpha: match material.alpha {
                Alpha::Opaque => 0,
                Alpha::Mask(_) => 1,
                Alpha::Blend => 2,
            },
            cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
            textured: texture.is_some().into(),
            nearest: sampling.nearest.into(),
            padding: [0; 2],
        };
        let base = texture.and_then(|texture| {
            let uploaded = self.textures.entry((Arc::as_ptr(&texture.image).addr(), Encoding::Srgb));
            uploaded.or_insert_with(|| Some(upload(gpu, &texture.image, Encoding::Srgb))).clone()
        });
        let base = self.with_sampler(gpu, base, sampling);

        let mut coating =
            Coating { pivot: pivot.into(), ..material.finish.as_ref().map_or(Coating::zeroed(), coating) };
        let mut maps = Vec::new();
        for (slot, (map, encoding)) in maps_of(material.finish.as_ref()).into_iter().enumerate() {
            let view = map.and_then(|map| self.map_texture(gpu, map, encoding));
            // A glow that has lost its map would cover the whole surface.
            if slot == EMISSIVE_SLOT && map.is_some() && view.is_none() {
                coating.emissive = [0.0; 3];
            }
            coating.maps[slot] = map.filter(|_| view.is_some()).map_or(MapPlacement::zeroed(), placement);
            maps.push(self.with_sampler(gpu, view, map.map(|map| map.sampling).unwrap_or_default()));
        }

        let uniform = gpu.buffer_of(&[uniform], BufferUsages::UNIFORM);
        let coating = gpu.buffer_of(&[coating], BufferUsages::UNIFORM);
        let mut resources = vec![uniform.as_entire_binding()];
        resources.extend(bindings(&base));
        resources.push(coating.as_entire_binding());
        resources.extend(maps.iter().flat_map(bindings));
        gpu.bind(&gpu.layouts.material, 0, &resources)
    }

    fn map_texture(&mut self, gpu: &Gpu, map: &Map, encoding: Encoding) -> Option<wgpu::TextureView> {
        let uploaded = self.textures.entry((map.encoded.as_ptr().addr(), encoding));
        uploaded.or_insert_with(|| Some(upload(gpu, &decode_image(&map.encoded).ok()?, encoding))).clone()
    }

    /// With no texture, it is white.
    fn with_sampler(&mut self, gpu: &Gpu, view: Option<wgpu::TextureView>, sampling: Sampling) -> Sampled {
        let sampler = self.samplers.entry(sampling).or_insert_with(|| sampler(gpu, sampling));
        (view.unwrap_or_else(|| gpu.fixtures.white.clone()), sampler.clone())
    }
}

type Sampled = (wgpu::TextureView, wgpu::Sampler);

fn bindings((view, sampler): &Sampled) -> [BindingResource<'_>; 2] {
    [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
}

const EMISSIVE_SLOT: usize = 2;

/// In the order of their bindings in `maps.wgsl`.
fn maps_of(finish: Option<&Finish>) -> [(Option<&Map>, Encoding); MAPS] {
    let Some(finish) = finish else { return [(None, Encoding::Linear); MAPS] };
    [
        (finish.normal_map.as_ref(), Encoding::Linear),
        (finish.metal_map.as_ref(), Encoding::Linear),
        (finish.emissive_map.as_ref(), Encoding::Srgb),
        (finish.transmission_or_occlusion_map.as_ref(), Encoding::Linear),
    ]
}

fn coating(finish: &Finish) -> Coating {
    Coating {
        is_unlit: finish.is_unlit.into(),
        emissive: finish.emissive,
        metallic: finish.metallic,
        roughness: finish.roughness,
        transmission: finish.transmission,
        normal_scale: finish.normal_scale,
        occlusion_strength: finish.occlusion_strength,
        ..Coating::zeroed()
    }
}

fn placement(map: &Map) -> MapPlacement {
    let [u, v] = [0, 1].map(|row| DMat3::from(map.map_from_uv).row(row).as_vec3().into());
    MapPlacement { u, is_there: 1, v, uses_second_uvs: map.uses_second_uvs.into() }
}

fn address_mode(wrap: Wrap) -> AddressMode {
    match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Mirror => AddressMode::MirrorRepeat,
    }
}

fn sampler(gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address_mode(sampling.wrap[0]),
        address_mode_v: address_mode(sampling.wrap[1]),
        mag_filter: if sampling.nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
