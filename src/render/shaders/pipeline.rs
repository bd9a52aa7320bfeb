//! One pipeline: the code that it runs, and its variants on the device, each made when it is first wanted.

use std::{
    collections::HashMap,
    error::Error,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Mutex, MutexGuard, PoisonError},
};

use naga::{ResourceBinding, ShaderStage, valid::GlobalUse};

use super::{
    error::ShaderError,
    inspect,
    parsed::{Parsed, causes},
    pipes::{Options, Pipe, Variant},
};
use crate::render::Gpu;

pub(super) struct Pipeline {
    pub pipe: Pipe,
    /// Stands for all that it runs. An edit that does not reach it leaves this the same.
    pub fingerprint: u64,
    /// The bindings that it reads, and the names of the private variables.
    pub bindings: Vec<ResourceBinding>,
    variables_read: Vec<String>,
    /// Whether it calls `inspect` for the pixels of the picture.
    pub inspects: bool,
    /// Only its own entry points, with what they use.
    module: naga::Module,
    pub options: Options,
    /// The label of its file.
    file: String,
    variants: Mutex<HashMap<Variant, Made>>,
}

struct Made {
    /// The pipeline, or why the driver has refused it.
    outcome: Result<wgpu::RenderPipeline, String>,
    is_drawn: bool,
}

/// A variant that will soon be drawn with.
pub(in crate::render) struct Successor<'a> {
    of: &'a Pipeline,
    variant: Variant,
}

impl Successor<'_> {
    pub fn pipe(&self) -> Pipe {
        self.of.pipe
    }

    /// Those of its colour targets, and then that of its depth or stencil.
    pub fn target_formats(&self) -> Vec<wgpu::TextureFormat> {
        self.of.pipe.target_formats(&self.of.options)
    }

    /// It is kept for the draws to come.
    pub fn on_own_device(&self, gpu: &Gpu) -> Option<wgpu::RenderPipeline> {
        self.of.made(gpu, self.variant, false)
    }

    pub fn on_other_device(&self, gpu: &Gpu) -> Option<wgpu::RenderPipeline> {
        self.of.create(gpu, self.variant).ok()
    }
}

impl Pipeline {
    pub fn new(pipe: Pipe, parsed: &Parsed, options: &Options) -> Self {
        let entries = pipe.entries(options);
        let mut module = parsed.module.clone();
        module.entry_points.retain(|entry| entries.contains(&(entry.name.as_str(), entry.stage)));
        // Compaction would keep every constant that has a name.
        module.constants.iter_mut().for_each(|(_, constant)| constant.name = None);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);

        let usages = Vec::from_iter(entries.iter().filter_map(|&(name, stage)| parsed.usage_of(name, stage)));
        let globals = parsed.module.global_variables.iter();
        let read = globals.filter(|&(global, _)| usages.iter().any(|usage| usage[global].contains(GlobalUse::READ)));
        let names = || module.global_variables.iter().filter_map(|(_, global)| global.name.as_deref());
        Self {
            pipe,
            fingerprint: fingerprint(&module, options),
            bindings: module.global_variables.iter().filter_map(|(_, global)| global.binding).collect(),
            variables_read: read.filter_map(|(_, global)| global.name.clone()).collect(),
            inspects: pipe.can_be_inspected() && names().any(|name| name == inspect::VARIABLE),
            options: options.for_part(&module),
            file: parsed.source.root.clone(),
            variants: Mutex::default(),
            module,
        }
    }

    pub fn reads_variable(&self, name: &str) -> bool {
        self.variables_read.iter().any(|own| own == name)
    }

    /// Has a device that draws nothing judge it, which is quick, and finds all but the faults of one driver.
    pub fn validate(&self, validator: &Gpu, parsed: &Parsed) -> Result<(), ShaderError> {
        let fragment = self.pipe.fragment_entry(&self.options);
        for variant in self.pipe.variants_with_own_entries(&self.options) {
            let vertex = self.pipe.vertex_entry(variant.faces, &self.options);
            self.create(validator, variant).map_err(|cause| parsed.refused_pipeline(vertex, fragment, &cause))?;
        }
        Ok(())
    }

    /// It is `None` if the driver refuses it, and [`Self::refusal`] then says why.
    pub fn for_drawing(&self, gpu: &Gpu, variant: Variant) -> Option<wgpu::RenderPipeline> {
        self.made(gpu, self.pipe.plainest(variant, &self.options), true)
    }

    fn made(&self, gpu: &Gpu, variant: Variant, is_drawn: bool) -> Option<wgpu::RenderPipeline> {
        let mut variants = self.variants();
        let made = variants.entry(variant).or_insert_with(|| Made { outcome: self.create(gpu, variant), is_drawn });
        made.is_drawn |= is_drawn;
        made.outcome.as_ref().ok().cloned()
    }

    /// Its twin of each variant that `earlier` has drawn a picture with, unless the two run the same code.
    pub fn successors_of(&self, earlier: &Self) -> Vec<Successor<'_>> {
        if self.fingerprint == earlier.fingerprint {
            return Vec::new();
        }
        let variants = earlier.variants();
        let drawn = variants.iter().filter(|(variant, made)| made.is_drawn && !variant.inspects);
        drawn.map(|(&variant, _)| Successor { of: self, variant: self.pipe.plainest(variant, &self.options) }).collect()
    }

    pub fn refusal(&self) -> Option<ShaderError> {
        let variants = self.variants();
        let cause = variants.values().find_map(|made| made.outcome.as_ref().err())?;
        Some(ShaderError::of_file(&self.file, &format!("this driver cannot run it: {cause}")))
    }

    fn variants(&self) -> MutexGuard<'_, HashMap<Variant, Made>> {
        self.variants.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn create(&self, gpu: &Gpu, variant: Variant) -> Result<wgpu::RenderPipeline, String> {
        let mut module = self.module.clone();
        let vertex = self.pipe.vertex_entry(variant.faces, &self.options);
        module.entry_points.retain(|entry| entry.stage == ShaderStage::Fragment || entry.name == vertex);
        if variant.inspects {
            inspect::write_in_place_of_color(&mut module);
        }
        let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(self.pipe.file()), source };
        let module = checked(gpu, || gpu.device.create_shader_module(descriptor))?;
        checked(gpu, || self.pipe.create(gpu, &module, variant, &self.options))
    }
}

/// naga's modules can be neither compared nor hashed, so their debugging text is hashed, without its places in the source.
fn fingerprint(module: &naga::Module, options: &Options) -> u64 {
    let mut hasher = DefaultHasher::new();
    options.has_post_process.hash(&mut hasher);
    for (number, part) in format!("{module:?}").split("span_info: [").enumerate() {
        let after_spans = part.split_once(']').filter(|_| number > 0);
        after_spans.map_or(part, |(_, rest)| rest).hash(&mut hasher);
    }
    hasher.finish()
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
