//! Checks and compiles one WGSL file, and finds the place in the user's text of whatever is wrong with it.

use std::{
    error::Error,
    sync::{Arc, OnceLock},
};

use naga::{ResourceBinding, ShaderStage, valid::ModuleInfo};

use super::{
    params::{self, Param},
    pipelines::{Faces, OPTIONAL_ENTRIES, Options, Pipe},
    source::{Joined, ShaderError},
};
use crate::render::Gpu;

/// The newest `INTERFACE_VERSION` in `common.wgsl` that this release can serve.
const INTERFACE_VERSION: u32 = 1;

pub(super) struct Program {
    /// The file with all that it includes.
    pub text: String,
    pub params: Vec<Param>,
    /// Texts that differ only in their comments share this.
    pub compiled: Arc<Compiled>,
}

pub(super) struct Compiled {
    module: wgpu::ShaderModule,
    pub options: Options,
    pub pipelines: Vec<Pipeline>,
}

pub(super) struct Pipeline {
    pub pipe: Pipe,
    /// The bindings that it reads.
    pub bindings: Vec<ResourceBinding>,
    /// One for each of [`Faces`]. Most scenes need only the first, so the others wait until they are drawn with.
    variants: [OnceLock<wgpu::RenderPipeline>; 3],
}

/// A file that naga has accepted.
struct Parsed<'a> {
    file: &'a str,
    source: &'a Joined,
    module: naga::Module,
    info: ModuleInfo,
}

impl Program {
    pub fn new(gpu: &Gpu, file: &str, source: Joined, earlier: Option<&Self>) -> Result<Self, ShaderError> {
        let parsed = Parsed::new(file, &source)?;
        check_version(&source)?;
        let params = params::reflect(&parsed.module, &source)?;
        let compiled = match earlier {
            Some(earlier) if code(&earlier.text).eq(code(&source.text)) => earlier.compiled.clone(),
            _ => Arc::new(Compiled::new(gpu, &parsed)?),
        };
        Ok(Self { text: source.text, params, compiled })
    }
}

impl Compiled {
    fn new(gpu: &Gpu, parsed: &Parsed) -> Result<Self, ShaderError> {
        let source = wgpu::ShaderSource::Wgsl((&parsed.source.text).into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(parsed.file), source };
        let module = checked(gpu, || gpu.device.create_shader_module(descriptor));
        let module = module.map_err(|cause| parsed.source.error([], &cause))?;
        let mut compiled = Self { module, options: Options::of(&parsed.module), pipelines: Vec::new() };
        for pipe in parsed.pipes() {
            if pipe.is_left_out(&compiled.options) {
                continue;
            }
            let mut pipeline = Pipeline { pipe, bindings: Vec::new(), variants: Default::default() };
            compiled.add_variant(gpu, parsed, &mut pipeline, Faces::Both)?;
            // A variant with an entry point of its own can fail where the first did not, so it cannot wait.
            if pipe.takes_edge_ends(Faces::Front, &compiled.options) {
                compiled.add_variant(gpu, parsed, &mut pipeline, Faces::Front)?;
            }
            compiled.pipelines.push(pipeline);
        }
        Ok(compiled)
    }

    fn add_variant(&self, gpu: &Gpu, parsed: &Parsed, to: &mut Pipeline, faces: Faces) -> Result<(), ShaderError> {
        let vertex = to.pipe.vertex_entry(faces, &self.options);
        let fragment = to.pipe.fragment_entry(gpu, &self.options);
        to.bindings.extend(parsed.bindings_read_by(vertex, ShaderStage::Vertex)?);
        to.bindings.extend(parsed.bindings_read_by(fragment, ShaderStage::Fragment)?);
        match checked(gpu, || to.pipe.create(gpu, &self.module, faces, &self.options)) {
            Ok(variant) => {
                to.variants[faces as usize] = variant.into();
                Ok(())
            }
            Err(cause) => {
                let mut places = parsed.places_of_bindings(&cause);
                if cause.contains("VERTEX") {
                    places.extend(parsed.places_of_vertex_input(&cause));
                    places.extend(parsed.place_of_function(vertex));
                } else {
                    places.extend(parsed.place_of_function(fragment));
                }
                Err(parsed.source.error(places, &cause))
            }
        }
    }

    pub fn pipeline(&self, gpu: &Gpu, pipe: Pipe, faces: Faces) -> &wgpu::RenderPipeline {
        let pipeline = self.pipelines.iter().find(|pipeline| pipeline.pipe == pipe);
        let variants = &pipeline.expect("a program has all its file's pipelines").variants;
        variants[faces as usize].get_or_init(|| pipe.create(gpu, &self.module, faces, &self.options))
    }
}

/// A "place" is an offset into the joined text.
impl<'a> Parsed<'a> {
    fn new(file: &'a str, source: &'a Joined) -> Result<Self, ShaderError> {
        let module = naga::front::wgsl::parse_str(&source.text)
            .map_err(|error| source.error(error.labels().filter_map(|(span, _)| start(span)), error.message()))?;
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        let info = validator.validate(&module).map_err(|error| {
            // The innermost span comes last.
            let places: Vec<_> = error.spans().filter_map(|(span, _)| start(*span)).collect();
            source.error(places.into_iter().rev(), &causes(error.as_inner()))
        })?;
        Ok(Self { file, source, module, info })
    }

    fn pipes(&self) -> impl Iterator<Item = Pipe> {
        Pipe::ALL.into_iter().filter(|pipe| pipe.file() == self.file)
    }

    /// The bindings that an entry point reads. It is an error if the file lacks that entry point.
    fn bindings_read_by(&self, name: &str, stage: ShaderStage) -> Result<Vec<ResourceBinding>, ShaderError> {
        let index = self.module.entry_points.iter().position(|entry| entry.stage == stage && entry.name == name);
        let usage = self.info.get_entry_point(index.ok_or_else(|| self.missing_entry(name, stage))?);
        let mut bindings = Vec::new();
        for (handle, global) in self.module.global_variables.iter() {
            if let Some(binding) = global.binding
                && !usage[handle].is_empty()
            {
                bindings.push(binding);
            }
        }
        Ok(bindings)
    }

    /// An entry point that nothing asks for is most likely the missing one, renamed, so the error points at that.
    fn missing_entry(&self, name: &str, stage: ShaderStage) -> ShaderError {
        let mut known: Vec<&str> = self.pipes().map(Pipe::required_fragment_entry).collect();
        known.push("vertex");
        known.extend(OPTIONAL_ENTRIES);
        let of_stage = self.module.entry_points.iter().filter(|entry| entry.stage == stage);
        let unknown = of_stage.map(|entry| entry.name.as_str()).filter(|name| !known.contains(name));
        let places = unknown.chain([name]).filter_map(|name| self.place_of_function(name));
        let stage = format!("{stage:?}").to_lowercase();
        self.source.error(places, &format!("{} needs a @{stage} entry point named `{name}`", self.file))
    }

    fn place_of_function(&self, name: &str) -> Option<usize> {
        self.source.text.find(&format!("fn {name}(")).map(|at| at + "fn ".len())
    }

    /// Where the bindings that a pipeline's error speaks of are declared.
    fn places_of_bindings(&self, cause: &str) -> Vec<usize> {
        let globals = &self.module.global_variables;
        let mut places = Vec::new();
        for (handle, global) in globals.iter() {
            if let Some(ResourceBinding { group, binding }) = global.binding
                && cause.contains(&format!("group: {group}, binding: {binding} "))
            {
                places.extend(start(globals.get_span(handle)));
            }
        }
        places
    }

    /// Where the location that a vertex stage's error speaks of is declared, among the structs that the stage takes.
    fn places_of_vertex_input(&self, cause: &str) -> Vec<usize> {
        let Some((location, _)) = cause.split_once("Location[").and_then(|(_, rest)| rest.split_once(']')) else {
            return Vec::new();
        };
        let attribute = format!("@location({location})");
        let entries = self.module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex);
        let mut places = Vec::new();
        for argument in entries.flat_map(|entry| &entry.function.arguments) {
            if let Some(span) = self.module.types.get_span(argument.ty).to_range()
                && let Some(offset) = self.source.text[span.clone()].find(&attribute)
            {
                places.push(span.start + offset);
            }
        }
        places
    }
}

fn start(span: naga::Span) -> Option<usize> {
    span.to_range().map(|range| range.start)
}

/// The lines without their comments. A line with a block comment is kept whole, since `//` may lie within that.
fn code(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| match line.split_once("//") {
        Some((code, _)) if !line.contains("/*") && !line.contains("*/") => code,
        _ => line,
    })
}

/// Runs `create`, and catches what would otherwise be the device's error.
fn checked<T>(gpu: &Gpu, create: impl FnOnce() -> T) -> Result<T, String> {
    let internal_scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Internal);
    let validation_scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let created = create();
    let validation_error = pollster::block_on(validation_scope.pop());
    let internal_error = pollster::block_on(internal_scope.pop());
    let Some(error) = validation_error.or(internal_error) else { return Ok(created) };
    // The two outer layers only say which call failed.
    Err(error.source().and_then(Error::source).map_or(error.to_string(), causes))
}

/// An error with all that led to it.
fn causes(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {}", causes(cause)))
}

fn check_version(source: &Joined) -> Result<(), ShaderError> {
    let key = "const INTERFACE_VERSION =";
    let Some(at) = source.text.find(key) else { return Ok(()) };
    let value = source.text[at + key.len()..].split(';').next().unwrap_or_default();
    if value.trim().parse().is_ok_and(|version: u32| version > INTERFACE_VERSION) {
        let message = format!("these shaders are of a newer raypick; this one serves version {INTERFACE_VERSION}");
        return Err(source.error([at], &message));
    }
    Ok(())
}
