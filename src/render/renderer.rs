//! The order of the passes.

use glam::DVec2;

use super::{
    Area, Frame, Gpu, PassTimes, Readback, Settings, Shaders,
    cells::Cells,
    meshes::Meshes,
    passes::{Content, HoverPass, PicturePass, RefinePass, ScenePass, ShadowPass},
    readback::colors_of,
    recorder::Recorder,
    targets::Targets,
    timer::Timer,
    uniforms::{self, Uniforms},
};

/// Holds what all views of a world share.
pub(crate) struct Renderer {
    pub gpu: Gpu,
    pub shaders: Shaders,
    pub settings: Settings,
    meshes: Option<Meshes>,
    cells: Option<Cells>,
    shadow: ShadowPass,
}

/// One view's targets, and the passes that keep them up to date.
pub(crate) struct Canvas {
    targets: Targets,
    scene: ScenePass,
    refine: RefinePass,
    picture: PicturePass,
    hover: HoverPass,
    timer: Timer,
    /// How many draws the last frame that changed anything took.
    pub draws: usize,
}

/// What a frame has done to its canvas.
pub(crate) struct Drawn {
    /// Whether the ids and the depth were drawn again.
    pub is_new_scene: bool,
    /// How many samples were added to each pixel.
    pub samples: u32,
    /// The part of the output that has changed.
    pub changed: Option<Area>,
}

impl Renderer {
    pub fn new(gpu: Gpu, shaders: Shaders, settings: Settings) -> Self {
        Self { shadow: ShadowPass::new(&gpu), meshes: None, cells: None, gpu, shaders, settings }
    }

    /// Brings `canvas` up to date.
    ///
    /// Each pass draws only if something that it depends on has changed, so a hover costs just the last.
    pub fn draw(&mut self, canvas: &mut Canvas, frame: &Frame) -> Drawn {
        let Self { gpu, shaders, settings, meshes, cells, shadow } = self;
        canvas.resize(gpu, frame.view.size);
        let Canvas { targets, scene, refine, picture, hover, timer, draws } = canvas;
        meshes.take_if(|meshes| meshes.world != frame.world.identity);
        let meshes = meshes.get_or_insert_with(|| Meshes::new(gpu, frame.world));
        cells.take_if(|cells| !cells.suit(frame));
        let cells = cells.get_or_insert_with(|| Cells::new(frame));
        cells.follow(frame.world);
        let encoder = gpu.device.create_command_encoder(&Default::default());
        let content = Content::new(frame, shaders, settings);
        let uniforms = Uniforms::new(frame, &content.params, content.relief);
        let camera = bytemuck::Zeroable::zeroed();
        let ring_width = settings.get_by_name(shaders.params(), "outline_width").map(|width| width[0]);
        let ring_width = ring_width.filter(|_| shaders.has_built_in_ring);
        let mut recorder =
            Recorder { gpu, frame, shaders, meshes, cells, timer, uniforms, ring_width, camera, encoder, draws: 0 };

        shadow.update(&mut recorder, &content);
        recorder.camera = uniforms::camera(frame, frame.view, content.light, shadow.sun());
        let is_new_scene = scene.update(&mut recorder, targets, &content, shadow);
        let samples = refine.update(&mut recorder, targets, &content, scene);
        picture.update(&mut recorder, targets, scene, refine);
        let changed = hover.update(&mut recorder, targets, picture);

        if changed.is_some() {
            *draws = recorder.draws;
        }
        recorder.timer.submit(gpu, recorder.encoder);
        Drawn { is_new_scene, samples, changed }
    }
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            targets: Targets::new(gpu, [1, 1]),
            scene: ScenePass::default(),
            refine: RefinePass::default(),
            picture: PicturePass::default(),
            hover: HoverPass::default(),
            timer: Timer::new(gpu),
            draws: 0,
        }
    }

    fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) {
        if self.targets.size != size {
            self.targets = Targets::new(gpu, size);
            self.refine = RefinePass::default();
        }
    }

    /// Whether more samples would add nothing.
    pub fn has_all_samples(&self) -> bool {
        self.refine.is_finished()
    }

    /// If not, a frame that may draw their objects again will make them smoother.
    pub fn has_finished_outlines(&self) -> bool {
        self.picture.is_finished() && self.hover.is_finished()
    }

    /// The finished frame, in sRGB. It is another texture after a change of size.
    pub fn output(&self) -> &wgpu::TextureView {
        &self.targets.output
    }

    /// Starts to read the last frame's ids and depth, or those of the pixel with this centre.
    pub fn read(&self, gpu: &Gpu, pixel: Option<DVec2>) -> Readback {
        let view = self.scene.view().expect("a frame is drawn before it is read");
        Readback::start(gpu, &self.targets.scene, view, pixel)
    }

    /// Each pass's last known time on the GPU.
    pub fn pass_times(&mut self, gpu: &Gpu) -> &PassTimes {
        self.timer.collect(gpu);
        &self.timer.times
    }

    /// The last frame's pixels.
    pub fn colors(&self, gpu: &Gpu) -> Result<Vec<[u8; 4]>, String> {
        colors_of(gpu, &self.targets.output)
    }
}
