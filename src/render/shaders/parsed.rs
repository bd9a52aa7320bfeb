//! One WGSL file that naga has accepted, and the places in its text that errors point at. A place is an offset into
//! the joined text.

use std::error::Error;

use naga::{ResourceBinding, ShaderStage, valid::FunctionInfo};

use super::{
    error::ShaderError,
    inspect,
    joined::{Joined, Origin},
    pipes::Pipe,
    source::Sources,
};

/// It is joined only to code that uses one of its names without declaring it, so its names are free to all others.
pub(super) const INPUTS: &str = "inputs.wgsl";
/// The newest `INTERFACE_VERSION` in `common.wgsl` that this release can serve.
const INTERFACE_VERSION: u32 = 1;

pub(super) struct Parsed {
    /// The files that were joined, but for those that they include.
    pub roots: Vec<&'static str>,
    pub source: Joined,
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

impl Parsed {
    pub fn new(sources: &Sources, roots: &[&'static str]) -> Result<Self, ShaderError> {
        let parsed = Self::with_inspect(sources, roots, None)?;
        parsed.check_version()?;
        Ok(parsed)
    }

    /// `definition` is that of `inspect`. What the code calls and lacks is added, and then it is parsed again.
    fn with_inspect(sources: &Sources, roots: &[&'static str], definition: Option<&str>) -> Result<Self, ShaderError> {
        let mut source = sources.join(roots)?;
        if let Some(definition) = definition {
            source.push(definition, Origin { file: "<built-in>/inspect".into(), line: 1, is_own: false });
        }
        let error = loop {
            match naga::front::wgsl::parse_str(&source.text) {
                Ok(module) => return Self::validated(roots, source, module),
                Err(error) if is_mended_by_renaming(&error, &mut source) => {}
                Err(error) => break error,
            }
        };
        let spans = Vec::from_iter(error.labels().map(|(span, _)| span));
        let is_unknown_name = error.message().starts_with("no definition in scope");
        match spans.first().filter(|_| is_unknown_name).map(|&span| &source.text.as_str()[span]) {
            Some(inspect::FUNCTION) if definition.is_none() => Self::with_any_inspect(sources, roots),
            Some(name) if is_input(sources, name) && !roots.contains(&INPUTS) => {
                Self::with_inspect(sources, &[roots, &[INPUTS]].concat(), definition)
            }
            _ => Err(source.error(spans.into_iter().filter_map(start), error.message())),
        }
    }

    fn with_any_inspect(sources: &Sources, roots: &[&'static str]) -> Result<Self, ShaderError> {
        let mut errors = Vec::new();
        for definition in inspect::definitions() {
            match Self::with_inspect(sources, roots, Some(&definition)) {
                Ok(parsed) => return Ok(parsed),
                Err(error) => errors.push(error),
            }
        }
        // An error away from the calls comes from a definition that suits them.
        let is_elsewhere = |error: &&ShaderError| !error.to_string().contains("inspect(");
        if let Some(error) = errors.iter().find(is_elsewhere).or(errors.first().filter(|&first| first == &errors[1])) {
            return Err(error.clone());
        }
        let source = sources.join(roots)?;
        let message = "`inspect` takes a number, a bool or a vector, of the same type in every call";
        Err(source.error(source.calls_of(inspect::FUNCTION), message))
    }

    fn validated(roots: &[&'static str], source: Joined, module: naga::Module) -> Result<Self, ShaderError> {
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        let info = validator.validate(&module).map_err(|error| {
            // The innermost span comes last.
            let places: Vec<_> = error.spans().filter_map(|(span, _)| start(*span)).collect();
            let mut message = causes(error.as_inner());
            if message.contains("Binding decoration is missing") {
                message += "; a texture of your own needs a comment like `// file \"stone.png\"`, and is read with \
                            `wrap_sampler` or `clamp_sampler`";
            }
            source.error(places.into_iter().rev(), &message)
        })?;
        Ok(Self { roots: roots.into(), source, module, info })
    }

    fn check_version(&self) -> Result<(), ShaderError> {
        let key = "const INTERFACE_VERSION =";
        let Some(at) = self.source.text.find(key) else { return Ok(()) };
        let value = self.source.text[at + key.len()..].split(';').next().unwrap_or_default();
        if value.trim().parse().is_ok_and(|version: u32| version > INTERFACE_VERSION) {
            let message = format!("these shaders are of a newer raypick; this one serves version {INTERFACE_VERSION}");
            return Err(self.source.error([at], &message));
        }
        Ok(())
    }

    /// What an entry point uses, if the file has it.
    pub fn usage_of(&self, name: &str, stage: ShaderStage) -> Option<&FunctionInfo> {
        let index = self.module.entry_points.iter().position(|entry| entry.stage == stage && entry.name == name)?;
        Some(self.info.get_entry_point(index))
    }

    /// An entry point that is not among the `known` is most likely the missing one, renamed, so the error points at it.
    pub fn missing_entry(&self, name: &str, stage: ShaderStage, known: &[&str]) -> ShaderError {
        let of_stage = self.module.entry_points.iter().filter(|entry| entry.stage == stage);
        let unknown = of_stage.map(|entry| entry.name.as_str()).filter(|name| !known.contains(name));
        let places = unknown.chain([name]).filter_map(|name| self.place_of_function(name));
        let stage = format!("{stage:?}").to_lowercase();
        self.source.error(places, &format!("{} needs a @{stage} entry point named `{name}`", self.roots[0]))
    }

    /// The error for a pipeline of these entry points that wgpu has refused.
    pub fn refused_pipeline(&self, vertex: &str, fragment: &str, cause: &str) -> ShaderError {
        let mut places = self.places_of_bindings(cause);
        if cause.contains("VERTEX") {
            places.extend(self.places_of_vertex_input(cause));
            places.extend(self.place_of_function(vertex));
        } else {
            places.extend(self.place_of_function(fragment));
        }
        self.source.error(places, cause)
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

/// Whether [`INPUTS`] declares a function or a sampler of this name.
pub(super) fn is_input(sources: &Sources, name: &str) -> bool {
    sources.has_text(INPUTS, &format!("fn {name}(")) || sources.has_text(INPUTS, &format!("var {name}:"))
}

fn start(span: naga::Span) -> Option<usize> {
    span.to_range().map(|range| range.start)
}

/// An error with all that led to it.
pub(super) fn causes(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {}", causes(cause)))
}

/// Where `error` is of a name that both the user and raypick declare, it becomes the user's. An entry point cannot give
/// its name up.
fn is_mended_by_renaming(error: &naga::front::wgsl::ParseError, source: &mut Joined) -> bool {
    let name = error.message().strip_prefix("redefinition of `").and_then(|rest| rest.strip_suffix('`'));
    let places = Vec::from_iter(error.labels().filter_map(|(span, _)| start(span)));
    match (name, &places[..]) {
        (Some(name), &[first, second]) if !Pipe::is_entry(name) => source.leave_name_to_user(name, [first, second]),
        _ => false,
    }
}
