//! The shadow map: the depth of all objects as the sun sees them. It does not depend on the camera.
//!
//! The sun culls as the eye does, so the light falls into a room through the walls that can be seen through.

use glam::DVec3;
use wgpu::BindingResource;

use super::inputs::Content;
use crate::{
    pick::{Primitive, View},
    render::{
        Detail, Gpu, Latest,
        recorder::{Attach, Purpose, Recorder},
        shaders::Step,
        targets, uniforms,
    },
    world::{Camera, Lens, World},
};

/// The map's side, in texels.
const SIDE: u32 = 1536;
/// In a larger scene an object's shadow is a few texels, and not worth drawing it all twice.
const MAX_OBJECTS: usize = 20_000;
const MAX_TRIANGLES: usize = 4_000_000;
/// The sun stands just outside the sphere around the scene, at this many radii from its centre.
const SUN_DISTANCE: f64 = 1.1;
/// The map spans this many of those radii, which leaves a border for the filter's taps.
const MAP_SPAN: f64 = 2.02;

/// All that the pass depends on.
#[derive(PartialEq)]
struct Key {
    content: Content,
    code: u64,
}

pub(in crate::render) struct ShadowPass {
    drawn: Latest<Key>,
    detail: Detail,
    sun: Option<View>,
    map: wgpu::TextureView,
    /// The map and its sampler, which are group 1 of the scene pass.
    pub group: wgpu::BindGroup,
}

impl ShadowPass {
    pub fn new(gpu: &Gpu) -> Self {
        let map = targets::target(gpu, [SIDE; 2], targets::DEPTH);
        Self { drawn: Latest::default(), detail: Detail::Full, sun: None, group: shadow_group(gpu, &map), map }
    }

    /// The view that the map was drawn from, or `None` if there are no shadows.
    pub fn sun(&self) -> Option<&View> {
        self.sun.as_ref()
    }

    pub fn update(&mut self, recorder: &mut Recorder, content: &Content) {
        let frame = recorder.frame;
        let is_too_coarse = self.detail == Detail::Coarse && frame.detail == Detail::Full;
        let key = Key { content: content.clone(), code: recorder.shaders.fingerprint(Step::Shadow) };
        if !self.drawn.update(key) && !is_too_coarse {
            return;
        }
        self.detail = frame.detail;
        self.sun = if content.has_shadows { view_from_sun(frame.world, content.light) } else { None };
        let Some(sun) = &self.sun else { return };
        recorder.camera = uniforms::camera(frame, sun, -sun.forward(), None);
        let instances = recorder.instances_in(sun);
        let mut pass = recorder.begin("shadow", &[], Some(Attach::Clear(&self.map)), None);
        recorder.objects(&mut pass, &instances, Purpose::Shadow);
    }
}

pub(in crate::render) fn shadow_group(gpu: &Gpu, map: &wgpu::TextureView) -> wgpu::BindGroup {
    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(wgpu::CompareFunction::GreaterEqual),
        ..Default::default()
    });
    let resources = [BindingResource::TextureView(map), BindingResource::Sampler(&sampler)];
    gpu.bind(&gpu.layouts.shadow, 0, &resources)
}

/// `light` points towards the sun. An empty world has no such view, and nor has one that is too large for shadows.
fn view_from_sun(world: &World, light: DVec3) -> Option<View> {
    if world.items.len() > MAX_OBJECTS || world.count(Primitive::Surface) > MAX_TRIANGLES {
        return None;
    }
    let bounds = world.scene.loose_bounds();
    let radius = bounds.half().length();
    let sun = Camera {
        eye: bounds.centre() + light * SUN_DISTANCE * radius,
        target: bounds.centre(),
        up: DVec3::Y,
        lens: Lens::Ortho(MAP_SPAN * radius),
    };
    sun.view([SIDE; 2], bounds).ok()
}
