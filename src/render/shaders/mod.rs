//! From WGSL files to pipelines. A set is built whole or not at all, so a broken edit leaves the last good one.

mod params;
mod pipelines;
mod source;

use std::{collections::BTreeMap, error::Error, sync::Arc};

pub(super) use params::BYTES as PARAMS_BYTES;
pub(crate) use params::{Control, FILE as SETTINGS_FILE, Param, Settings};
use pipelines::Options;
pub(super) use pipelines::Pipe;
use source::Joined;
pub(crate) use source::{ShaderError, Sources};

use super::Gpu;

/// The newest `INTERFACE_VERSION` in `common.wgsl` that this release can serve.
const INTERFACE_VERSION: u32 = 1;

/// The compiled files, by name. Two sets are equal if they share them all.
#[derive(Clone)]
pub(crate) struct Shaders(BTreeMap<&'static str, Arc<Program>>);

struct Program {
    text: String,
    params: Vec<Param>,
    options: Options,
    /// Each pipeline, with the bindings of group 0 that it reads.
    pipelines: Vec<(Pipe, wgpu::RenderPipeline, Vec<u32>)>,
}

/// Inputs that change without the scene or the camera changing, by their binding.
#[derive(Clone, Copy)]
pub(crate) enum Live {
    Pointer = 2,
    Time = 3,
}

impl PartialEq for Shaders {
    fn eq(&self, other: &Self) -> bool {
        self.0.values().zip(other.0.values()).all(|(a, b)| Arc::ptr_eq(a, b))
    }
}

impl Shaders {
    /// Files whose joined code is as in `earlier` keep their pipelines.
    pub fn build(gpu: &Gpu, sources: &Sources, earlier: Option<&Self>) -> Result<Self, ShaderError> {
        let mut programs = BTreeMap::new();
        for file in Pipe::ALL.map(Pipe::file) {
            if !programs.contains_key(file) {
                let source = sources.join(file)?;
                let program = match earlier.map(|earlier| &earlier.0[file]) {
                    Some(earlier) if earlier.text == source.text => earlier.clone(),
                    earlier => Arc::new(Program::new(gpu, file, source, earlier.map(Arc::as_ref))?),
                };
                programs.insert(file, program);
            }
        }
        Ok(Self(programs))
    }

    /// Only the files that draw the scene, for comparing.
    pub(super) fn of_scene(&self) -> Self {
        let mut programs = self.0.clone();
        programs.retain(|_, program| program.pipelines.iter().any(|(pipe, ..)| pipe.draws_scene()));
        Self(programs)
    }

    pub fn params(&self) -> &[Param] {
        self.0.values().map(|program| &program.params).max_by_key(|params| params.len()).map_or(&[], |params| params)
    }

    pub fn uses(&self, input: Live) -> bool {
        self.users(input).next().is_some()
    }

    pub(super) fn users(&self, input: Live) -> impl Iterator<Item = Pipe> {
        let pipelines = self.0.values().flat_map(|program| &program.pipelines);
        pipelines.filter(move |(_, _, bindings)| bindings.contains(&(input as u32))).map(|(pipe, ..)| *pipe)
    }

    pub(super) fn has_guard_band(&self, pipe: Pipe) -> bool {
        self.0[pipe.file()].options.has_guard_band
    }

    pub(super) fn pipeline(&self, pipe: Pipe) -> &wgpu::RenderPipeline {
        let found = self.0[pipe.file()].pipelines.iter().find(|(own, ..)| *own == pipe);
        &found.expect("a program has all its file's pipelines").1
    }
}

impl Program {
    fn new(gpu: &Gpu, file: &str, source: Joined, earlier: Option<&Self>) -> Result<Self, ShaderError> {
        let start = |span: naga::Span| span.to_range().map(|range| range.start);
        let module = naga::front::wgsl::parse_str(&source.text)
            .map_err(|error| source.error(error.labels().filter_map(|(span, _)| start(span)), error.message()))?;
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        let info = validator.validate(&module).map_err(|error| {
            // The innermost span comes last.
            let spans: Vec<_> = error.spans().filter_map(|(span, _)| start(*span)).collect();
            source.error(spans.into_iter().rev(), &causes(error.as_inner()))
        })?;
        check_version(&source)?;
        let params = params::reflect(&module, &source)?;
        let options = Options::of(&module);
        if let Some(earlier) = earlier.filter(|earlier| code(&earlier.text).eq(code(&source.text))) {
            return Ok(Self { text: source.text, params, options, pipelines: earlier.pipelines.clone() });
        }

        let descriptor =
            wgpu::ShaderModuleDescriptor { label: Some(file), source: wgpu::ShaderSource::Wgsl((&source.text).into()) };
        let compiled =
            checked(gpu, || gpu.device.create_shader_module(descriptor)).map_err(|cause| source.error([], &cause))?;
        let pipes = || Pipe::ALL.into_iter().filter(|pipe| pipe.file() == file);
        let function = |name: &str| source.text.find(&format!("fn {name}(")).map(|at| at + 3);
        let mut pipelines = Vec::new();
        for pipe in pipes() {
            let mut bindings = Vec::new();
            let names = [pipe.entries()[0], pipe.fragment_entry(gpu, options)];
            for (name, stage) in names.into_iter().zip([naga::ShaderStage::Vertex, naga::ShaderStage::Fragment]) {
                let entries = || module.entry_points.iter().enumerate().filter(|(_, entry)| entry.stage == stage);
                let Some((index, _)) = entries().find(|(_, entry)| entry.name == name) else {
                    let strays = entries()
                        .filter(|(_, entry)| entry.name != pipelines::ENTRY_AT_DEPTH)
                        .filter(|(_, entry)| !pipes().any(|pipe| pipe.entries().contains(&entry.name.as_str())));
                    let places = strays.filter_map(|(_, entry)| function(&entry.name)).chain(function(name));
                    let stage = format!("{stage:?}").to_lowercase();
                    return Err(source.error(places, &format!("{file} needs a @{stage} entry point named `{name}`")));
                };
                let used = module
                    .global_variables
                    .iter()
                    .filter(|&(global, _)| !info.get_entry_point(index)[global].is_empty());
                bindings.extend(
                    used.filter_map(|(_, global)| global.binding).filter(|at| at.group == 0).map(|at| at.binding),
                );
            }
            let pipeline = checked(gpu, || pipe.create(gpu, &compiled, options)).map_err(|cause| {
                let entry = names[usize::from(!cause.contains("VERTEX"))];
                source.error(misfits(&module, &source.text, &cause).chain(function(entry)), &cause)
            })?;
            pipelines.push((pipe, pipeline, bindings));
        }
        Ok(Self { text: source.text, params, options, pipelines })
    }
}

/// The lines without their comments. A line with a block comment is kept whole, since `//` may lie within that.
fn code(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| {
        line.split_once("//").filter(|_| !line.contains("*/") && !line.contains("/*")).map_or(line, |(code, _)| code)
    })
}

/// Runs `create`, and catches what would otherwise be the device's error.
fn checked<T>(gpu: &Gpu, create: impl FnOnce() -> T) -> Result<T, String> {
    let scopes =
        [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation].map(|kind| gpu.device.push_error_scope(kind));
    let created = create();
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors
        .first()
        .map_or(Ok(created), |error| Err(error.source().and_then(Error::source).map_or(error.to_string(), causes)))
}

fn causes(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {}", causes(cause)))
}

/// Where the binding or the location that a pipeline's error speaks of is declared.
fn misfits(module: &naga::Module, text: &str, cause: &str) -> impl Iterator<Item = usize> {
    let named = |at: &naga::ResourceBinding| cause.contains(&format!("group: {}, binding: {} ", at.group, at.binding));
    let globals = module.global_variables.iter().filter(move |(_, global)| global.binding.as_ref().is_some_and(named));
    let mut places: Vec<_> =
        globals.filter_map(|(global, _)| Some(module.global_variables.get_span(global).to_range()?.start)).collect();
    let location = cause.split_once("Location[").and_then(|(_, rest)| rest.split_once(']'));
    if let Some((location, _)) = location.filter(|_| cause.contains("VERTEX")) {
        // A vertex's inputs are the members of its arguments.
        let vertex = module.entry_points.iter().filter(|entry| entry.stage == naga::ShaderStage::Vertex);
        let spans = vertex
            .flat_map(|entry| &entry.function.arguments)
            .filter_map(|input| module.types.get_span(input.ty).to_range());
        places.extend(spans.filter_map(|span| Some(span.start + text[span].find(&format!("@location({location})"))?)));
    }
    places.into_iter()
}

fn check_version(source: &Joined) -> Result<(), ShaderError> {
    let key = "const INTERFACE_VERSION =";
    let Some(at) = source.text.find(key) else { return Ok(()) };
    match source.text[at + key.len()..].split(';').next().and_then(|version| version.trim().parse::<u32>().ok()) {
        Some(version) if version > INTERFACE_VERSION => Err(source.error(
            [at],
            &format!("these shaders are of a newer raypick; this one serves version {INTERFACE_VERSION}"),
        )),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests;
