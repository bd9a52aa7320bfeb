//! The shadow map: the depth of all objects as the sun sees them. It does not depend on the camera.

use glam::DVec3;
use wgpu::BindingResource;

use super::{
    Gpu,
    instances::Instances,
    recorder::{Recorder, Use},
    shaders::Pipe,
    targets,
    uniforms::{self, Uniforms},
};
use crate::{
    pick::View,
    world::{Camera, Lens, World},
};

const SIDE: u32 = 1536;
/// In a larger scene an object's shadow is a few texels, and not worth drawing it all twice.
const MAX_OBJECTS: usize = 20_000;
const MAX_TRIANGLES: usize = 4_000_000;

pub(super) struct ShadowPass {
    map: wgpu::TextureView,
    /// Group 1 of the scene pass.
    pub group: wgpu::BindGroup,
    uniforms: Uniforms,
    instances: Instances,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Self {
        let map = targets::target(gpu, [SIDE; 2], targets::DEPTH);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let group =
            gpu.bind(&gpu.layouts.shadow, 0, &[BindingResource::TextureView(&map), BindingResource::Sampler(&sampler)]);
        Self { map, group, uniforms: Uniforms::new(gpu), instances: Instances::default() }
    }

    /// The sun's view of a world that casts shadows. `light` points towards it.
    pub fn view(world: &World, light: DVec3) -> Option<View> {
        let bounds = world.scene.loose_bounds();
        let (centre, radius) = (bounds.centre(), bounds.half().length());
        let sun = Camera {
            eye: centre + light * 1.1 * radius,
            target: centre,
            up: DVec3::Y,
            lens: Lens::Ortho(2.02 * radius),
        };
        (world.items.len() <= MAX_OBJECTS && world.triangles() <= MAX_TRIANGLES)
            .then(|| sun.view([SIDE; 2], bounds).ok())?
    }

    pub fn draw(&mut self, recorder: &mut Recorder, sun: &View, params: &[u8]) {
        let (gpu, frame) = (recorder.gpu, recorder.frame);
        self.uniforms.write(gpu, frame, &uniforms::Camera::new(frame, sun, -sun.forward(), None), params);
        self.instances.update(gpu, frame, sun, Instances::in_view(frame, sun));
        let pass = &mut recorder.begin("shadow", &[], Some(Use::Clear(&self.map)), &[&self.uniforms.group]);
        recorder.objects(pass, &self.instances, [Pipe::MeshShadow, Pipe::SphereShadow], |piece| !piece.is_blended);
    }
}
