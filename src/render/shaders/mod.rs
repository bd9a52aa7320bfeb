//! From WGSL files to pipelines. A set is built whole or not at all, so a broken edit leaves the last good one.
//!
//! A build only checks the code. The driver is given a pipeline when a view needs it.

mod built_in;
mod error;
mod export;
mod given;
mod inspect;
mod joined;
mod params;
mod parsed;
mod pipeline;
mod pipes;
mod program;
mod settings;
mod source;
mod state;
mod textures;

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

pub(crate) use built_in::{EXAMPLES, Example};
pub(crate) use error::{Excerpt, ShaderError};
pub(crate) use export::{export, export_again};
pub(super) use inspect::numbers_in;
use naga::ResourceBinding;
pub(crate) use params::{Control, Param};
use pipeline::Pipeline;
pub(super) use pipeline::Successor;
pub(super) use pipes::{Faces, Pipe, Step, Variant};
use pipes::{KEEPS_LINEAR_LIGHT, POST_PROCESS};
use program::{Build, Program};
pub(crate) use settings::{SETTINGS_FILE, Settings};
pub(crate) use source::Sources;
pub(super) use state::NEVER_STORED;
use textures::Texture;

use super::{Gpu, guard_band, interface::FIRST_OWN_TEXTURE};

/// See `instance_cell.wgsl`, `post_pass.wgsl` and `fragment_state.wgsl`.
const VIEW_FROM_CELL: ResourceBinding = ResourceBinding { group: 3, binding: 0 };
const NORMALS: ResourceBinding = ResourceBinding { group: 2, binding: 3 };
const NOTED_ID: &str = "raypick_id";

/// A whole set of checked shaders. Two sets are equal if they share all their programs and textures.
#[derive(Clone)]
pub(crate) struct Shaders {
    /// The key is the name of the file.
    programs: BTreeMap<&'static str, Arc<Program>>,
    textures: Vec<Texture>,
    /// Whether outlines are as wide as `outline_width` says. Edited files may make them any width.
    pub(super) has_built_in_ring: bool,
}

/// An input that changes without the scene or the camera changing. Its value is its binding in group 0.
#[derive(Clone, Copy)]
pub(crate) enum Live {
    Pointer = 2,
    Time = 3,
    Hovered = 6,
    Selection = 7,
}

impl PartialEq for Shaders {
    fn eq(&self, other: &Self) -> bool {
        let shares_programs = self.programs.values().map(Arc::as_ptr).eq(other.programs.values().map(Arc::as_ptr));
        shares_programs && self.textures == other.textures
    }
}

impl Shaders {
    /// The pipelines and the textures of `earlier` that no edit has reached are kept.
    pub fn build(gpu: &Gpu, sources: &Sources, earlier: Option<&Self>) -> Result<Self, ShaderError> {
        /// naga recurses once for each term of an expression, and generated code may have many thousands. Only the part
        /// that is used takes memory.
        const STACK_BYTES: usize = 256 << 20;
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let building = thread.spawn_scoped(scope, || Self::build_on_this_thread(gpu, sources, earlier));
            building.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn build_on_this_thread(gpu: &Gpu, sources: &Sources, earlier: Option<&Self>) -> Result<Self, ShaderError> {
        // A folder may have had a file of this name for a use of its own, before there was such a pass.
        let has_post_process = !sources.is_unedited(POST_PROCESS) && !sources.is_included(POST_PROCESS);
        if has_post_process && sources.is_older("object.wgsl", KEEPS_LINEAR_LIGHT) {
            let advice = sources.advice_for_older(&["object.wgsl"], "a post-process");
            return Err(ShaderError::of_file(&sources.label(POST_PROCESS), &advice));
        }
        let build = Build { gpu, validator: Gpu::validator(), sources, has_post_process };
        let mut programs = BTreeMap::new();
        for file in Pipe::ALL.map(Pipe::file) {
            if !programs.contains_key(file) && (has_post_process || file != POST_PROCESS) {
                programs.insert(file, build.program(file, earlier.and_then(|earlier| earlier.programs.get(file)))?);
            }
        }
        let uploaded = earlier.map_or(&[][..], |earlier| &earlier.textures);
        Ok(Self {
            programs,
            textures: sources
                .textures
                .iter()
                .map(|file| Texture::new(gpu, file, uploaded))
                .collect::<Result<_, _>>()?,
            has_built_in_ring: ["ring.wgsl", "outline.wgsl"].iter().all(|file| sources.is_unedited(file)),
        })
    }

    /// Fails if the driver has refused a pipeline. What that should have drawn is missing from the picture.
    pub fn check(&self) -> Result<(), ShaderError> {
        self.pipelines().find_map(Pipeline::refusal).map_or(Ok(()), Err)
    }

    /// The fields of `Params`. A file that does not include that struct has none, so the longest list is taken.
    pub fn params(&self) -> &[Param] {
        let lists = self.programs.values().map(|program| program.params.as_slice());
        lists.max_by_key(|params| params.len()).unwrap_or_default()
    }

    /// Whether the two may draw other ids or another depth.
    pub fn draws_scene_unlike(&self, other: &Self) -> bool {
        self.fingerprint(Step::Scene) != other.fingerprint(Step::Scene)
    }

    /// Stands for the code that a step runs, and the user's textures that it reads.
    pub(super) fn fingerprint(&self, step: Step) -> u64 {
        let mut hasher = DefaultHasher::new();
        for pipeline in self.pipelines_of(step) {
            pipeline.fingerprint.hash(&mut hasher);
            for binding in pipeline.bindings.iter().filter(|binding| binding.group == 0) {
                let slot = binding.binding.checked_sub(FIRST_OWN_TEXTURE);
                slot.and_then(|slot| self.textures.get(slot as usize)).map(|texture| &texture.view).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// Whether any shader reads `input`.
    pub fn uses(&self, input: Live) -> bool {
        self.pipelines().any(|pipeline| reads(pipeline, input))
    }

    pub(super) fn step_uses(&self, step: Step, input: Live) -> bool {
        self.pipelines_of(step).any(|pipeline| reads(pipeline, input))
    }

    /// The last step that calls `inspect`.
    pub(super) fn inspected_step(&self) -> Option<Step> {
        self.pipelines().filter(|pipeline| pipeline.inspects).map(|pipeline| pipeline.pipe.step()).max()
    }

    pub fn calls_inspect(&self) -> bool {
        self.inspected_step().is_some()
    }

    pub(super) fn post_reads_normals(&self) -> bool {
        self.find(Pipe::Post).is_some_and(|pipeline| pipeline.bindings.contains(&NORMALS))
    }

    pub(super) fn ring_reads_id(&self) -> bool {
        self.find(Pipe::OutlinePaint).is_some_and(|pipeline| pipeline.reads_variable(NOTED_ID))
    }

    /// Whether every shader takes instances from their cell to the view. Floors are in no cell.
    pub(super) fn know_cells(&self) -> bool {
        let draws_cells = |pipeline: &&Pipeline| pipeline.pipe.is_instanced() && pipeline.pipe != Pipe::Floor;
        self.pipelines().filter(draws_cells).all(|pipeline| pipeline.bindings.contains(&VIEW_FROM_CELL))
    }

    pub(super) fn has(&self, pipe: Pipe) -> bool {
        self.find(pipe).is_some()
    }

    pub(super) fn has_guard_band(&self, pipe: Pipe) -> bool {
        self.programs[pipe.file()].options.has_constant(guard_band::CONSTANT)
    }

    /// Whether a pipeline draws a culled wireframe, whose vertices carry the normals of their triangles.
    pub(super) fn takes_edge_ends(&self, pipe: Pipe, faces: Faces) -> bool {
        pipe.takes_edge_ends(faces, &self.programs[pipe.file()].options)
    }

    /// The user's textures, in the order of their bindings.
    pub(super) fn textures(&self) -> impl Iterator<Item = &wgpu::TextureView> {
        self.textures.iter().map(|texture| &texture.view)
    }

    /// It is `None` if the driver refuses it.
    pub(super) fn pipeline(&self, gpu: &Gpu, pipe: Pipe, variant: Variant) -> Option<wgpu::RenderPipeline> {
        self.find(pipe)?.for_drawing(gpu, variant)
    }

    /// The pipelines that take the place of those that `earlier` has drawn with.
    pub(super) fn successors_of(&self, earlier: &Self) -> impl Iterator<Item = Successor<'_>> {
        self.pipelines().filter_map(|new| Some(new.successors_of(earlier.find(new.pipe)?))).flatten()
    }

    fn find(&self, pipe: Pipe) -> Option<&Pipeline> {
        self.programs.get(pipe.file())?.pipelines.iter().map(Arc::as_ref).find(|pipeline| pipeline.pipe == pipe)
    }

    fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.programs.values().flat_map(|program| &program.pipelines).map(Arc::as_ref)
    }

    fn pipelines_of(&self, step: Step) -> impl Iterator<Item = &Pipeline> {
        self.pipelines().filter(move |pipeline| pipeline.pipe.step() == step)
    }
}

fn reads(pipeline: &Pipeline, input: Live) -> bool {
    pipeline.bindings.contains(&ResourceBinding { group: 0, binding: input as u32 })
}

#[cfg(test)]
mod tests;
