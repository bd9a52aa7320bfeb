//! Materials and their textures on the GPU, each made once however many meshes share it.

use std::{collections::HashMap, sync::Arc};

use glam::{DVec3, Vec3};
use wgpu::{AddressMode, BindingResource, BufferUsages, FilterMode};

use super::{
    Gpu, interface,
    mipmaps::{Encoding, upload},
};
use crate::load::{Alpha, Material, Wrap};

/// Materials and images are known by their addresses.
#[derive(Default)]
pub(super) struct Materials {
    /// The key also has the bits of the pivot, which is zero for most meshes.
    groups: HashMap<(usize, [u32; 3]), Uploaded>,
    textures: HashMap<usize, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
}

struct Uploaded {
    group: wgpu::BindGroup,
    /// It is held so that nothing else can take its address, or that of its image.
    _material: Arc<Material>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sampling {
    wrap: [AddressMode; 2],
    is_nearest: bool,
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
        let wrap = texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap);
        let is_nearest = texture.is_some_and(|texture| texture.nearest);
        let uniform = interface::Material {
            color: material.color,
            wrap: wrap.map(|wrap| wrap as u32),
            // These are the `ALPHA_` constants of `surface.wgsl`.
            alpha: match material.alpha {
                Alpha::Opaque => 0,
                Alpha::Mask(_) => 1,
                Alpha::Blend => 2,
            },
            cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
            textured: texture.is_some().into(),
            nearest: is_nearest.into(),
            padding: [0; 2],
        };
        let buffer = gpu.buffer_of(&[uniform], BufferUsages::UNIFORM);
        let pivot = gpu.buffer_of(&pivot.extend(0.0).to_array(), BufferUsages::UNIFORM);

        let view = texture.map_or(&gpu.fixtures.white, |texture| {
            let uploaded = self.textures.entry(Arc::as_ptr(&texture.image).addr());
            uploaded.or_insert_with(|| upload(gpu, &texture.image, Encoding::Srgb))
        });
        let sampling = Sampling { wrap: wrap.map(address_mode), is_nearest };
        let sampler = self.samplers.entry(sampling).or_insert_with(|| sampler(gpu, sampling));
        let resources = [
            buffer.as_entire_binding(),
            BindingResource::TextureView(view),
            BindingResource::Sampler(sampler),
            pivot.as_entire_binding(),
        ];
        gpu.bind(&gpu.layouts.material, 0, &resources)
    }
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
        address_mode_u: sampling.wrap[0],
        address_mode_v: sampling.wrap[1],
        mag_filter: if sampling.is_nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
