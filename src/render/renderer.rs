//! The order of the passes.

use glam::DVec2;

use super::{
    Area, Frame, Gpu, Live, PassTimes, Readback, Settings, Shaders,
    cells::Cells,
    meshes::Meshes,
    passes::{Content, HoverPass, InspectPass, PicturePass, PostPass, RefinePass, ScenePass, ShadowPass},
    readback::{Inspected, colors_of},
    recorder::Recorder,
    selection_bits::SelectionBits,
    shaders::Pipe,
    targets::Targets,
    timer::Timer,
    uniforms::{self, Uniforms},
};

/// Holds what all views of a world share.
pub(crate) struct Renderer {
    pub gpu: Gpu,
    pub look: Look,
    uploads: Uploads,
}

/// How a world is shaded.
pub(crate) struct Look {
    pub shaders: Shaders,
    pub settings: Settings,
    shadow: ShadowPass,
}

/// What the GPU has of the world.
#[derive(Default)]
struct Uploads {
    meshes: Option<Meshes>,
    cells: Option<Cells>,
    selection: SelectionBits,
}

/// One view's targets, and the passes that keep them up to date.
pub(crate) struct Canvas {
    targets: Targets,
    passes: Passes,
    timer: Timer,
    /// How many draws the last frame that changed anything took.
    pub draws: usize,
}

#[derive(Default)]
struct Passes {
    scene: ScenePass,
    post: PostPass,
    refine: RefinePass,
    picture: PicturePass,
    hover: HoverPass,
    inspect: InspectPass,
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

impl Look {
    pub fn new(gpu: &Gpu, shaders: Shaders, settings: Settings) -> Self {
        Self { shaders, settings, shadow: ShadowPass::new(gpu) }
    }

    /// The width of outlines before the scale factor, unless only the shaders know it.
    fn ring_width(&self) -> Option<f64> {
        let width = self.settings.get_by_name(self.shaders.params(), "outline_width")?;
        self.shaders.has_built_in_ring.then_some(width[0])
    }
}

impl Renderer {
    pub fn new(gpu: Gpu, shaders: Shaders, settings: Settings) -> Self {
        Self { look: Look::new(&gpu, shaders, settings), uploads: Uploads::default(), gpu }
    }

    /// Brings `canvas` up to date.
    ///
    /// Each pass draws only if something that it depends on has changed, so a hover costs just its outline.
    pub fn draw(&mut self, canvas: &mut Canvas, frame: &Frame) -> Drawn {
        self.draw_with(None, canvas, frame)
    }

    /// As [`Self::draw`], with `other_look` in place of its own if there is one.
    pub fn draw_with(&mut self, other_look: Option<&mut Look>, canvas: &mut Canvas, frame: &Frame) -> Drawn {
        let gpu = &self.gpu;
        let look = other_look.unwrap_or(&mut self.look);
        let ring_width = look.ring_width();
        let Look { shaders, settings, shadow } = look;
        canvas.fit(gpu, frame.view.size, shaders.has(Pipe::Post));
        let selection = self.uploads.selection.of(gpu, frame.selection.filter(|_| shaders.uses(Live::Selection)));
        let textures = shaders.textures().cloned().collect();
        let (meshes, cells) = self.uploads.follow(gpu, frame);
        let content = Content::new(frame, shaders, settings);
        let marks = meshes.marks.style(frame);
        let mut recorder = Recorder {
            gpu,
            frame,
            shaders,
            meshes,
            cells,
            timer: &mut canvas.timer,
            uniforms: Uniforms::new(frame, &content.params, content.relief, marks, selection, textures),
            point_stride: marks.stride,
            ring_width,
            camera: bytemuck::Zeroable::zeroed(),
            shadow_map: shadow.group.clone(),
            inspects: None,
            encoder: gpu.device.create_command_encoder(&Default::default()),
            draws: 0,
        };

        let targets = &canvas.targets;
        let Passes { scene, post, refine, picture, hover, inspect } = &mut canvas.passes;
        shadow.update(&mut recorder, &content);
        recorder.camera = uniforms::camera(frame, frame.view, content.light, shadow.sun());
        let is_new_scene = scene.update(&mut recorder, targets, &content);
        post.update(&mut recorder, targets, scene);
        let samples = refine.update(&mut recorder, targets, &content, scene, post);
        picture.update(&mut recorder, targets, refine);
        let changed = hover.update(&mut recorder, targets, picture);
        let changed = inspect.update(&mut recorder, targets, scene, refine, changed);

        if changed.is_some() {
            canvas.draws = recorder.draws;
        }
        recorder.timer.submit(gpu, recorder.encoder);
        Drawn { is_new_scene, samples, changed }
    }
}

impl Uploads {
    fn follow(&mut self, gpu: &Gpu, frame: &Frame) -> (&mut Meshes, &mut Cells) {
        self.meshes.take_if(|meshes| meshes.world != frame.world.identity);
        self.cells.take_if(|cells| !cells.suit(frame));
        let cells = self.cells.get_or_insert_with(|| Cells::new(frame));
        cells.follow(frame.world);
        let meshes = self.meshes.get_or_insert_with(|| Meshes::new(frame.world));
        meshes.follow(gpu, frame.world);
        (meshes, cells)
    }
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        Self { targets: Targets::new(gpu, [1, 1], false), passes: Passes::default(), timer: Timer::new(gpu), draws: 0 }
    }

    fn fit(&mut self, gpu: &Gpu, size: [u32; 2], has_post_process: bool) {
        if self.targets.size != size || self.targets.has_post_process != has_post_process {
            self.targets = Targets::new(gpu, size, has_post_process);
            self.passes = Passes::default();
        }
    }

    /// Whether more samples would add nothing.
    pub fn has_all_samples(&self) -> bool {
        self.passes.refine.is_finished()
    }

    /// If not, a frame that may draw their objects again will make them smoother.
    pub fn has_finished_outlines(&self) -> bool {
        self.passes.picture.is_finished() && self.passes.hover.is_finished()
    }

    /// The finished frame, in sRGB. It is another texture after a change of size.
    pub fn output(&self) -> &wgpu::TextureView {
        self.passes.inspect.output().unwrap_or(&self.targets.output)
    }

    /// Starts to read the last frame's ids and depth, or those of the pixel with this centre.
    pub fn read(&self, gpu: &Gpu, pixel: Option<DVec2>) -> Readback {
        let view = self.passes.scene.view().expect("a frame is drawn before it is read");
        Readback::start(gpu, &self.targets.scene, view, pixel)
    }

    /// Starts to read what the last frame gave to `inspect`, everywhere or at the pixel with this centre.
    pub fn read_inspected(&self, gpu: &Gpu, pixel: Option<DVec2>) -> Option<Inspected> {
        Some(Inspected::start(gpu, self.passes.inspect.values()?, pixel))
    }

    /// Each pass's last known time on the GPU.
    pub fn pass_times(&mut self, gpu: &Gpu) -> &PassTimes {
        self.timer.collect(gpu);
        &self.timer.times
    }

    /// The last frame's pixels.
    pub fn colors(&self, gpu: &Gpu) -> Result<Vec<[u8; 4]>, String> {
        colors_of(gpu, self.output())
    }
}
