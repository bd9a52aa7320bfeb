//! One WGSL file with entry points: its parameters and its pipelines.

use std::sync::Arc;

use super::{
    error::ShaderError,
    given,
    params::{self, Param},
    parsed::Parsed,
    pipeline::Pipeline,
    pipes::{OPTIONAL_ENTRIES, Options, POST_PASS, POST_PROCESS, Pipe},
    source::Sources,
};
use crate::render::Gpu;

pub(super) struct Program {
    /// The files that were joined, and their text with all that they include.
    roots: Vec<&'static str>,
    text: String,
    pub params: Vec<Param>,
    pub options: Options,
    pub pipelines: Vec<Arc<Pipeline>>,
}

/// What all the programs of one set are built from.
pub(super) struct Build<'a> {
    pub gpu: &'a Gpu,
    pub validator: Gpu,
    pub sources: &'a Sources,
    pub has_post_process: bool,
}

impl Build<'_> {
    /// All of `earlier` that the edits do not reach is kept.
    pub fn program(&self, file: &'static str, earlier: Option<&Arc<Program>>) -> Result<Arc<Program>, ShaderError> {
        if let Some(earlier) = earlier
            && earlier.options.has_post_process == self.has_post_process
            && earlier.text == self.sources.join(&earlier.roots)?.text
        {
            return Ok(earlier.clone());
        }
        let roots: &[&str] = if file == POST_PROCESS { &[file, POST_PASS] } else { &[file] };
        let parsed = Parsed::new(self.sources, roots)?;
        let params = params::reflect(&parsed.module, &parsed.source)?;
        let options = Options::new(self.gpu, &parsed.module, self.has_post_process);
        let mut pipelines = Vec::new();
        for pipe in Pipe::of_file(file).filter(|pipe| !pipe.is_left_out(&options)) {
            self.check_entries(pipe, &parsed, &options)?;
            let new = Pipeline::new(pipe, &parsed, &options);
            let mut old = earlier.into_iter().flat_map(|earlier| &earlier.pipelines);
            pipelines.push(match old.find(|old| old.pipe == pipe && old.fingerprint == new.fingerprint) {
                Some(unreached) => unreached.clone(),
                None => new.validate(&self.validator, &parsed).map(|()| Arc::new(new))?,
            });
        }
        let text = self.sources.join(&parsed.roots)?.text;
        Ok(Arc::new(Program { roots: parsed.roots, text, params, options, pipelines }))
    }

    fn check_entries(&self, pipe: Pipe, parsed: &Parsed, options: &Options) -> Result<(), ShaderError> {
        for (name, stage) in pipe.entries(options) {
            let Some(usage) = parsed.usage_of(name, stage) else {
                let mut known = Vec::from_iter(Pipe::of_file(pipe.file()).map(Pipe::required_fragment_entry));
                known.push("vertex");
                known.extend(OPTIONAL_ENTRIES);
                return Err(parsed.missing_entry(name, stage, &known));
            };
            given::check(self.sources, parsed, usage)?;
        }
        Ok(())
    }
}
