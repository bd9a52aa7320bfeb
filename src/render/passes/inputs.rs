//! The inputs that more than one pass depends on.

use glam::{DQuat, DVec3};

use crate::render::{
    Frame, Live, Settings, Shaders, Spheres,
    interface::{Pointer, Relief},
    recorder::Recorder,
    shaders::Step,
    uniforms,
};
use crate::world::Selection;

/// The mean of more samples than this would be lost in the rounding of its target.
const MOST_SAMPLES: u32 = 256;

/// What is drawn and how it is lit, whatever the camera.
#[derive(Clone, PartialEq)]
pub(in crate::render) struct Content {
    /// The world's revision, which covers its objects, its section and its culling.
    world: u64,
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
            spheres: frame.spheres,
            params: settings.bytes(shaders.params()),
            light: DQuat::from_rotation_arc(DVec3::Y, frame.up.normalize()) * light,
            has_shadows: number("shadows") != Some(0.0),
            samples: number("refine_samples").map_or(0, |samples| (samples as u32).min(MOST_SAMPLES)),
            relief: Relief {
                occlusion: number("occlusion").unwrap_or(0.0),
                creases: number("creases").unwrap_or(0.0),
                eye_dome: number("eye_dome").unwrap_or(1.0),
                padding: 0,
            },
        }
    }
}

/// The code that a step runs, and what it reads of the inputs that change all the time.
#[derive(PartialEq)]
pub(super) struct StepInputs {
    code: u64,
    time: Option<f64>,
    pointer: Option<Pointer>,
    hovered: Option<usize>,
    /// The revision of the selection.
    selection: Option<u64>,
}

impl StepInputs {
    pub fn of(step: Step, &Recorder { shaders, frame, .. }: &Recorder) -> Self {
        let uses = |input: Live| shaders.step_uses(step, input);
        Self {
            code: shaders.fingerprint(step),
            time: uses(Live::Time).then_some(frame.time),
            pointer: uses(Live::Pointer).then(|| uniforms::pointer(frame)),
            hovered: frame.hovered.filter(|_| uses(Live::Hovered)),
            selection: frame.selection.filter(|_| uses(Live::Selection)).map(Selection::revision),
        }
    }
}
