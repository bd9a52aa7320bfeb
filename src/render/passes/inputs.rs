//! The inputs that more than one pass depends on.

use glam::{DQuat, DVec3};

use crate::render::{
    Frame, Live, Settings, Shaders, Spheres,
    interface::{Pointer, Relief},
    uniforms,
};

/// The mean of more samples than this would be lost in the rounding of its target.
const MOST_SAMPLES: u32 = 256;

/// What is drawn and how it is lit, whatever the camera.
#[derive(Clone, PartialEq)]
pub(in crate::render) struct Content {
    /// The world's revision, which covers its objects, its section and its culling.
    world: u64,
    /// Only the shaders that draw objects.
    shaders: Shaders,
    spheres: Spheres,
    /// The bytes of the shaders' `Params`.
    pub params: Vec<u8>,
    /// The direction towards the light, in the world.
    pub light: DVec3,
    pub has_shadows: bool,
    /// How many samples of each pixel a finished picture has. With none, it is not refined.
    pub samples: u32,
    pub relief: Relief,
}

impl Content {
    pub fn new(frame: &Frame, shaders: &Shaders, settings: &Settings) -> Self {
        // The user's `Params` may lack any of these, or give it another type.
        let light = match settings.get_by_name(shaders.params(), "light_direction").as_deref() {
            Some(&[x, y, z]) => DVec3::new(x, y, z).normalize_or(DVec3::Y),
            _ => DVec3::Y,
        };
        let number = |name: &str| settings.get_by_name(shaders.params(), name).map(|numbers| numbers[0] as f32);
        Self {
            world: frame.world.revision,
            shaders: shaders.of_scene(),
            spheres: frame.spheres,
            params: settings.bytes(shaders.params()),
            light: DQuat::from_rotation_arc(DVec3::Y, frame.up.normalize()) * light,
            has_shadows: number("shadows") != Some(0.0),
            samples: number("refine_samples").map_or(0, |samples| (samples as u32).min(MOST_SAMPLES)),
            relief: Relief {
                occlusion: number("occlusion").unwrap_or(0.0),
                creases: number("creases").unwrap_or(0.0),
                padding: [0; 2],
            },
        }
    }
}

/// The time and the pointer, which change all the time. So each counts only if a shader reads it.
#[derive(PartialEq)]
pub(super) struct LiveInputs {
    time: Option<f64>,
    pointer: Option<Pointer>,
}

impl LiveInputs {
    pub fn read_by(shaders: &Shaders, frame: &Frame) -> Self {
        Self {
            time: shaders.uses(Live::Time).then_some(frame.time),
            pointer: shaders.uses(Live::Pointer).then(|| uniforms::pointer(frame)),
        }
    }

    /// As [`Self::read_by`], for the pipelines that draw objects into the scene or the shadow map.
    pub fn read_by_scene(shaders: &Shaders, frame: &Frame) -> Self {
        Self {
            time: shaders.scene_uses(Live::Time).then_some(frame.time),
            pointer: shaders.scene_uses(Live::Pointer).then(|| uniforms::pointer(frame)),
        }
    }
}
