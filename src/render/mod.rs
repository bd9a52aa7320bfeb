//! Draws a world with wgpu, for the window and the headless commands alike.
//!
//! A frame is built in layers: the shadow map, the scene, the picture (smoothed, with the selection's outline)
//! and the output (with the hovered object's). Each is drawn again only if something that it reads has changed.

mod adapter;
mod gpu;
mod guard_band;
mod instances;
mod materials;
mod meshes;
mod opengl;
mod outline;
mod readback;
mod recorder;
mod scene;
mod shaders;
mod shadow;
mod targets;
mod timer;
mod uniforms;

use glam::{DQuat, DVec2, DVec3};
pub(crate) use gpu::Gpu;
use meshes::Meshes;
use outline::{Mark, OutlinePass};
use readback::Download;
pub(crate) use readback::Readback;
use recorder::{Recorder, Use};
use scene::ScenePass;
use shaders::Pipe;
pub(crate) use shaders::{Control, Live, SETTINGS_FILE, Settings, ShaderError, Shaders, Sources};
use shadow::ShadowPass;
use targets::Targets;
pub(crate) use targets::target;
use timer::Timer;
use uniforms::Uniforms;

use crate::{
    pick::{Hit, View},
    world::{Camera, Selection, World},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Spheres {
    /// The fragment shader finds the true surface
    #[default]
    Exact,
    /// 320 triangles, which lie up to 1.8% of the radius inside it
    Faceted,
}

/// In the order of the `SHOW_` constants in `common.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum Show {
    #[default]
    Shaded,
    Depth,
    Normals,
    Ids,
    Stencil,
    Wireframe,
}

/// All that a frame shows.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub world: &'a World,
    /// With reversed depth and a plain view space, as from [`Camera::view`] or [`View::with_planes`].
    pub view: &'a View,
    pub up: DVec3,
    /// To what the camera looks at, which sizes the grid.
    pub distance: f64,
    pub selection: Option<&'a Selection>,
    pub hovered: Option<usize>,
    pub cursor: Option<DVec2>,
    pub hit: Option<Hit>,
    pub time: f64,
    pub scale: f64,
    pub spheres: Spheres,
    pub show: Show,
}

impl<'a> Frame<'a> {
    /// With nothing hovered or selected.
    pub fn new(world: &'a World, camera: &Camera, view: &'a View) -> Self {
        let (up, distance, spheres, show) = (camera.up, camera.distance(), Spheres::Exact, Show::Shaded);
        Self {
            world,
            view,
            up,
            distance,
            selection: None,
            hovered: None,
            cursor: None,
            hit: None,
            time: 0.0,
            scale: 1.0,
            spheres,
            show,
        }
    }
}

/// What all the layers are drawn from, whatever the camera.
#[derive(Clone, PartialEq)]
struct Inputs {
    world: u64,
    /// Those that draw the scene.
    shaders: Shaders,
    params: Vec<u8>,
    spheres: Spheres,
    light: DVec3,
}

/// The time and the pointer, each if some shader reads it.
type LiveInputs = (Option<f64>, Option<uniforms::Pointer>);

pub(crate) struct Renderer {
    pub gpu: Gpu,
    pub shaders: Shaders,
    pub settings: Settings,
    meshes: Option<Meshes>,
    shadow: ShadowPass,
    /// What the shadow map was drawn from, and the sun's view if there is one.
    sun: Option<(Inputs, Option<View>)>,
}

/// One view's targets, and what each layer was last drawn from.
pub(crate) struct Canvas {
    targets: Targets,
    uniforms: Uniforms,
    scene: ScenePass,
    outlines: [OutlinePass; 2],
    scene_inputs: Option<(Inputs, View, uniforms::Camera, LiveInputs)>,
    picture_inputs: Option<(Option<u64>, Shaders, LiveInputs)>,
    hovered: Option<usize>,
    timer: Timer,
    /// Of the last frame that drew anything.
    pub draws: usize,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        let (targets, uniforms, (scene, outlines)) =
            (Targets::new(gpu, [1, 1]), Uniforms::new(gpu), Default::default());
        Self {
            targets,
            uniforms,
            scene,
            outlines,
            scene_inputs: None,
            picture_inputs: None,
            hovered: None,
            timer: Timer::new(gpu),
            draws: 0,
        }
    }

    /// The finished frame, in sRGB. It is another texture after a change of size.
    pub fn output(&self) -> &wgpu::TextureView {
        &self.targets.output
    }

    /// Starts to read the last frame's ids and depth, or those of the pixel with this centre.
    pub fn read(&self, gpu: &Gpu, pixel: Option<DVec2>) -> Readback {
        let (_, view, ..) = self.scene_inputs.as_ref().expect("a frame is drawn before it is read");
        Readback::start(gpu, &self.targets, view, pixel)
    }

    /// Each pass's last known time on the GPU, in milliseconds.
    pub fn pass_times(&mut self, gpu: &Gpu) -> &[(&'static str, f64)] {
        self.timer.collect(gpu);
        &self.timer.times
    }

    /// The last frame's pixels.
    pub fn colors(&self, gpu: &Gpu) -> Result<Vec<[u8; 4]>, String> {
        Download::start(gpu, &self.targets.output, [0; 2], self.targets.size).wait(gpu)
    }
}

impl Renderer {
    pub fn new(gpu: Gpu, shaders: Shaders, settings: Settings) -> Self {
        Self { shadow: ShadowPass::new(&gpu), meshes: None, sun: None, gpu, shaders, settings }
    }

    /// Brings `canvas` up to date, and returns whether its scene layer was drawn again.
    pub fn draw(&mut self, canvas: &mut Canvas, frame: &Frame) -> bool {
        let light =
            self.param("light_direction").and_then(|light| DVec3::from_array(light.try_into().ok()?).try_normalize());
        let inputs = Inputs {
            world: frame.world.revision,
            shaders: self.shaders.of_scene(),
            params: self.settings.bytes(self.shaders.params()),
            spheres: frame.spheres,
            light: DQuat::from_rotation_arc(DVec3::Y, frame.up.normalize()) * light.unwrap_or(DVec3::Y),
        };
        let has_shadows = self.param("shadows").is_none_or(|on| on != [0.0]);
        let (gpu, shaders) = (&self.gpu, &self.shaders);
        self.meshes.take_if(|meshes| meshes.world != frame.world.identity);
        let meshes = self.meshes.get_or_insert_with(|| Meshes::new(gpu, frame.world));
        canvas.timer.collect(gpu);
        let encoder = gpu.device.create_command_encoder(&Default::default());
        let mut recorder = Recorder { gpu, frame, shaders, meshes, timer: &mut canvas.timer, encoder, draws: 0 };

        self.sun.take_if(|(earlier, _)| *earlier != inputs);
        let (_, sun) = self.sun.get_or_insert_with(|| {
            let sun = has_shadows.then(|| ShadowPass::view(frame.world, inputs.light)).flatten();
            sun.iter().for_each(|sun| self.shadow.draw(&mut recorder, sun, &inputs.params));
            (inputs.clone(), sun)
        });
        let camera = uniforms::Camera::new(frame, frame.view, inputs.light, sun.as_ref());
        canvas.uniforms.write(gpu, frame, &camera, &inputs.params);
        if canvas.targets.size != frame.view.size {
            canvas.targets = Targets::new(gpu, frame.view.size);
        }
        let (targets, uniforms) = (&canvas.targets, &canvas.uniforms.group);
        let live = |reader: fn(Pipe) -> bool| {
            let is_read = |input: Live| shaders.users(input).any(reader);
            (is_read(Live::Time).then_some(frame.time), is_read(Live::Pointer).then(|| uniforms::Pointer::new(frame)))
        };

        let new_scene =
            replace(&mut canvas.scene_inputs, Some((inputs, frame.view.clone(), camera, live(Pipe::draws_scene))));
        if new_scene {
            canvas.scene.draw(&mut recorder, targets, [uniforms, &self.shadow.group]);
        }
        let selected = frame.selection.map(Selection::indices);
        let new_picture = replace(
            &mut canvas.picture_inputs,
            Some((frame.selection.map(Selection::revision), shaders.clone(), live(|_| true))),
        ) | new_scene;
        if new_picture {
            let pipe = if matches!(frame.show, Show::Shaded | Show::Wireframe) { Pipe::Resolve } else { Pipe::Buffers };
            let mut pass =
                recorder.begin("resolve", &[Use::Clear(&targets.picture)], None, &[uniforms, &targets.scene.group]);
            recorder.screen(&mut pass, pipe, 0);
            drop(pass);
            canvas.outlines[0].draw(
                &mut recorder,
                targets,
                uniforms,
                Mark::Selected,
                selected.into_iter().flatten().copied(),
            );
        }
        // A selected object keeps the selection's colour, so that a click shows at once.
        let hovered = frame.hovered.filter(|index| !selected.is_some_and(|selected| selected.contains(index)));
        if replace(&mut canvas.hovered, hovered) | new_picture {
            let (from, to) = (targets.picture.texture(), targets.output.texture());
            recorder.encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
            canvas.outlines[1].draw(&mut recorder, targets, uniforms, Mark::Hovered, hovered.into_iter());
            canvas.draws = recorder.draws;
        }
        let encoder = recorder.encoder;
        canvas.timer.submit(gpu, encoder);
        new_scene
    }

    fn param(&self, name: &str) -> Option<Vec<f64>> {
        self.shaders.params().iter().find(|param| param.name == name).map(|param| self.settings.get(param))
    }
}

/// Stores `new`, and returns whether it differs.
pub(crate) fn replace<T: PartialEq>(stored: &mut T, new: T) -> bool {
    std::mem::replace(stored, new) != *stored
}

#[cfg(test)]
mod tests;
