//! From WGSL files to pipelines. A set is built whole or not at all, so a broken edit leaves the last good one.

mod params;
mod pipelines;
mod program;
mod settings;
mod source;

use std::{collections::BTreeMap, sync::Arc};

use naga::ResourceBinding;
pub(crate) use params::{Control, Param};
pub(super) use pipelines::{Faces, NEVER_STORED, Pipe};
use program::{Pipeline, Program};
pub(crate) use settings::{SETTINGS_FILE, Settings};
pub(crate) use source::{ShaderError, Sources};

use super::{Gpu, guard_band};

/// See `instance_cell.wgsl`.
const VIEW_FROM_CELL: ResourceBinding = ResourceBinding { group: 3, binding: 0 };

/// A whole set of compiled shaders. Two sets are equal if they share all their programs.
#[derive(Clone)]
pub(crate) struct Shaders {
    /// The key is the name of the file.
    programs: BTreeMap<&'static str, Arc<Program>>,
    /// Whether outlines are as wide as `outline_width` says. Edited files may make them any width.
    pub(super) has_built_in_ring: bool,
}

/// An input that changes without the scene or the camera changing. Its value is its binding in group 0.
#[derive(Clone, Copy)]
pub(crate) enum Live {
    Pointer = 2,
    Time = 3,
}

impl PartialEq for Shaders {
    fn eq(&self, other: &Self) -> bool {
        self.programs.values().map(Arc::as_ptr).eq(other.programs.values().map(Arc::as_ptr))
    }
}

impl Shaders {
    /// Files whose joined code is as in `earlier` keep their pipelines.
    pub fn build(gpu: &Gpu, sources: &Sources, earlier: Option<&Self>) -> Result<Self, ShaderError> {
        let mut programs = BTreeMap::new();
        for file in Pipe::ALL.map(Pipe::file) {
            if programs.contains_key(file) {
                continue;
            }
            let source = sources.join(file)?;
            let program = match earlier.map(|earlier| &earlier.programs[file]) {
                Some(earlier) if earlier.text == source.text => earlier.clone(),
                earlier => Arc::new(Program::new(gpu, file, source, earlier.map(Arc::as_ref))?),
            };
            programs.insert(file, program);
        }
        Ok(Self {
            programs,
            has_built_in_ring: ["ring.wgsl", "outline.wgsl"].iter().all(|file| sources.is_unedited(file)),
        })
    }

    /// Only the files that draw the scene, so that an edit to any other compares as no change.
    pub(super) fn of_scene(&self) -> Self {
        let mut programs = self.programs.clone();
        programs.retain(|_, program| program.compiled.pipelines.iter().any(|pipeline| pipeline.pipe.draws_scene()));
        Self { programs, ..*self }
    }

    /// The fields of `Params`. A file that does not include that struct has none, so the longest list is taken.
    pub fn params(&self) -> &[Param] {
        let lists = self.programs.values().map(|program| program.params.as_slice());
        lists.max_by_key(|params| params.len()).unwrap_or_default()
    }

    /// Whether any shader reads `input`.
    pub fn uses(&self, input: Live) -> bool {
        self.readers(input).next().is_some()
    }

    /// Whether any shader that draws the scene reads `input`.
    pub(super) fn scene_uses(&self, input: Live) -> bool {
        self.readers(input).any(|pipeline| pipeline.pipe.draws_scene())
    }

    fn readers(&self, input: Live) -> impl Iterator<Item = &Pipeline> {
        let binding = ResourceBinding { group: 0, binding: input as u32 };
        self.pipelines().filter(move |pipeline| pipeline.bindings.contains(&binding))
    }

    fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.programs.values().flat_map(|program| &program.compiled.pipelines)
    }

    /// Whether every shader takes instances from their cell to the view. Floors are in no cell.
    pub(super) fn know_cells(&self) -> bool {
        let draws_cells = |pipeline: &&Pipeline| pipeline.pipe.is_instanced() && pipeline.pipe != Pipe::Floor;
        self.pipelines().filter(draws_cells).all(|pipeline| pipeline.bindings.contains(&VIEW_FROM_CELL))
    }

    pub(super) fn has(&self, pipe: Pipe) -> bool {
        self.pipelines().any(|pipeline| pipeline.pipe == pipe)
    }

    pub(super) fn has_guard_band(&self, pipe: Pipe) -> bool {
        self.programs[pipe.file()].compiled.options.has_constant(guard_band::CONSTANT)
    }

    /// Whether a pipeline draws a culled wireframe, whose vertices carry the normals of their triangles.
    pub(super) fn takes_edge_ends(&self, pipe: Pipe, faces: Faces) -> bool {
        pipe.takes_edge_ends(faces, &self.programs[pipe.file()].compiled.options)
    }

    pub(super) fn pipeline(&self, gpu: &Gpu, pipe: Pipe, faces: Faces) -> &wgpu::RenderPipeline {
        self.programs[pipe.file()].compiled.pipeline(gpu, pipe, faces)
    }
}

#[cfg(test)]
mod tests;
