//! The fields of the shaders' `Params` struct, found by reflection, and the values that the user gave them.

use std::path::Path;

use naga::{ScalarKind, TypeInner};
use serde_json::{Map, Value, json};

use super::source::{Joined, ShaderError};
use crate::{
    load::{self, LoadError, linear_from_srgb},
    world::{format_color, parse_color, write_atomically},
};

pub(crate) const FILE: &str = "params.json";
/// The size of the buffer, which leaves the struct room to grow.
pub(in crate::render) const BYTES: usize = 4096;
const VERSION: u64 = 1;

#[derive(Clone)]
pub(crate) struct Param {
    pub name: String,
    pub control: Control,
    pub default: Vec<f64>,
    /// The comment beside it.
    pub help: String,
    offset: usize,
    scalar: ScalarKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Control {
    Slider {
        low: f64,
        high: f64,
        whole: bool,
    },
    /// Its values are sRGB bytes, and the shader gets them in linear light.
    Color,
    Checkbox,
}

/// The members of the uniform at group 0, binding 1.
pub(super) fn reflect(module: &naga::Module, source: &Joined) -> Result<Vec<Param>, ShaderError> {
    let binding = Some(naga::ResourceBinding { group: 0, binding: 1 });
    let Some((_, uniform)) = module.global_variables.iter().find(|(_, global)| global.binding == binding) else {
        return Ok(Vec::new());
    };
    let TypeInner::Struct { members, .. } = &module.types[uniform.ty].inner else { return Ok(Vec::new()) };
    let mut from = module.types.get_span(uniform.ty).to_range().unwrap_or_default().start;
    let mut params = Vec::new();
    for member in members {
        let name = member.name.clone().unwrap_or_default();
        let (at, comment) = declaration(&source.text, from, &name).unwrap_or((from, ""));
        from = at;
        let (scalar, count) = match module.types[member.ty].inner {
            TypeInner::Scalar(scalar) if scalar.width == 4 => (scalar.kind, 1),
            TypeInner::Vector { size, scalar } if scalar.width == 4 => (scalar.kind, size as usize),
            _ => return Err(source.error([at], "a parameter is an f32, an i32, a u32 or a vector of them")),
        };
        let param = Param::new(name, comment, member.offset as usize, scalar, count);
        params.push(param.map_err(|cause| source.error([at], &cause))?);
    }
    Ok(params)
}

/// Where `name:` next stands outside a comment, and the comment on its line.
fn declaration<'a>(text: &'a str, from: usize, name: &str) -> Option<(usize, &'a str)> {
    text[from..].match_indices(name).find_map(|(at, _)| {
        let (before, after) = (text[..from + at].rsplit('\n').next()?, text[from + at + name.len()..].lines().next()?);
        let is_whole_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let comment = after.split_once("//").map_or("", |(_, comment)| comment.trim());
        (is_whole_word && !before.contains("//") && after.trim_start().starts_with(':')).then_some((from + at, comment))
    })
}

fn words(text: &str) -> Vec<String> {
    let text = text.replace("..", " ");
    let words = text.split(|c: char| c.is_whitespace() || ",;:=()[]\"".contains(c));
    words.filter(|word| !word.is_empty() && *word != "to").map(str::to_lowercase).collect()
}

impl Param {
    /// The comment reads `default 3, range 0..8`, `default #ff8800` or `default true`, and then anything.
    fn new(name: String, comment: &str, offset: usize, scalar: ScalarKind, count: usize) -> Result<Self, String> {
        let words = words(comment);
        let after = |key: &str| words.iter().position(|word| word == key).map(|at| &words[at + 1..]);
        let number = |word: &String| word.trim_end_matches('.').parse::<f64>().ok().filter(|number| number.is_finite());
        let given = after("default").unwrap_or_default();
        let control = match (given.first().map(String::as_str), after("range")) {
            (Some("true" | "false"), _) if count == 1 => Control::Checkbox,
            (Some(color), _) if color.starts_with('#') && count >= 3 && scalar == ScalarKind::Float => Control::Color,
            (_, Some([low, high, ..])) if number(low).is_some() && number(low) < number(high) => {
                let [low, high] = [low, high].map(|end| number(end).unwrap_or_default());
                Control::Slider { low, high, whole: scalar != ScalarKind::Float }
            }
            (_, Some(_)) => return Err(format!("write the range of `{name}` from low to high, like `range 0..8`")),
            (_, None) => {
                let (low, high) =
                    given.iter().map_while(number).fold((0.0, 1.0), |(a, b), x| ((2.0 * x).min(a), (2.0 * x).max(b)));
                Control::Slider { low, high, whole: scalar != ScalarKind::Float }
            }
        };
        let start = if let Control::Slider { low, high, .. } = control { 0.0_f64.clamp(low, high) } else { 0.0 };
        let mut param = Self { name, control, default: vec![start; count], help: comment.into(), offset, scalar };
        if after("default").is_some() {
            let length = if matches!(control, Control::Slider { .. }) { count } else { 1 };
            let text: Vec<_> = given.iter().take(length).map(|word| word.trim_end_matches('.')).collect();
            param.default = param.parse(&text.join(" "))?;
        }
        Ok(param)
    }

    fn parse(&self, text: &str) -> Result<Vec<f64>, String> {
        let (name, count, words) = (&self.name, self.default.len(), words(text));
        let single = if let [word] = &words[..] { word.as_str() } else { "" };
        match self.control {
            Control::Checkbox if matches!(single, "true" | "1") => Ok(vec![1.0]),
            Control::Checkbox if matches!(single, "false" | "0") => Ok(vec![0.0]),
            Control::Checkbox => Err(format!("`{name}` is true or false, not {text:?}")),
            Control::Color => parse_color(single)
                .map(|color| color[..count].iter().map(|&channel| channel.into()).collect())
                .ok_or_else(|| format!("`{name}` is a colour like #ff8800, not {text:?}")),
            Control::Slider { low, high, whole } => {
                let fits = |number: &f64| (low..=high).contains(number) && !(whole && number.fract() != 0.0);
                let numbers = words.iter().map(|word| word.parse().ok().filter(fits)).collect::<Option<Vec<f64>>>();
                let (kind, plural) = (if whole { "whole " } else { "" }, if count == 1 { "" } else { "s" });
                let wanted = || format!("`{name}` is {count} {kind}number{plural} from {low} to {high}, not {text:?}");
                numbers.filter(|numbers| numbers.len() == count).ok_or_else(wanted)
            }
        }
    }
}

/// The values that differ from the defaults, by name. Those of fields that are gone are kept, since an edit
/// may bring them back.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Settings {
    values: Map<String, Value>,
    /// The file's other keys.
    others: Map<String, Value>,
}

impl Settings {
    /// A folder with no such file has the defaults.
    pub fn open(folder: &Path) -> Result<Self, LoadError> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let mut others: Map<String, Value> =
            load::json(&load::read(&path)?).map_err(|cause| LoadError::new(&path, cause))?;
        match (others.shift_remove("version").and_then(|version| version.as_f64()), others.shift_remove("values")) {
            (Some(version), _) if version > VERSION as f64 => {
                Err(LoadError::new(&path, format!("its version is {version}, but this raypick reads up to {VERSION}")))
            }
            (Some(_), Some(Value::Object(values))) => Ok(Self { values, others }),
            _ => Err(LoadError::new(&path, "it needs a \"version\" and an object of \"values\"")),
        }
    }

    pub fn save(&self, folder: &Path) -> Result<(), LoadError> {
        let own = [("version".to_string(), json!(VERSION)), ("values".into(), Value::Object(self.values.clone()))];
        let document = Value::Object(own.into_iter().chain(self.others.clone()).collect());
        write_atomically(&folder.join(FILE), format!("{document:#}\n").as_bytes())
    }

    /// Why each stored value that does not fit its field is not used.
    pub fn faults<'a>(&'a self, params: &'a [Param]) -> impl Iterator<Item = String> {
        self.values.iter().filter_map(|(name, value)| match params.iter().find(|param| param.name == *name) {
            Some(param) => param.parse(&value.to_string()).err(),
            None => Some(format!("the shaders have no parameter `{name}`")),
        })
    }

    pub fn get(&self, param: &Param) -> Vec<f64> {
        let own = self.values.get(&param.name).and_then(|value| param.parse(&value.to_string()).ok());
        own.unwrap_or_else(|| param.default.clone())
    }

    pub fn set(&mut self, param: &Param, numbers: &[f64]) {
        let value = match (param.control, numbers) {
            (Control::Checkbox, _) => json!(numbers[0] != 0.0),
            (Control::Color, _) => json!(format_color(&Vec::from_iter(numbers.iter().map(|&channel| channel as u8)))),
            (_, [number]) => json!(number),
            _ => json!(numbers),
        };
        self.values.insert(param.name.clone(), value);
    }

    /// From `NAME=VALUE`.
    pub fn assign(&mut self, params: &[Param], assignment: &str) -> Result<(), String> {
        let (name, text) = assignment.split_once('=').ok_or("write NAME=VALUE")?;
        let param = params.iter().find(|param| param.name == name.trim()).ok_or_else(|| {
            let names: Vec<_> = params.iter().map(|param| param.name.as_str()).collect();
            format!("the shaders have no parameter `{name}`, only {}", names.join(", "))
        })?;
        param.parse(text).map(|numbers| self.set(param, &numbers))
    }

    pub fn reset(&mut self) {
        self.values.clear();
    }

    /// The uniform's content.
    pub(in crate::render) fn bytes(&self, params: &[Param]) -> Vec<u8> {
        let mut bytes = vec![0; BYTES];
        for param in params {
            let slots = bytes.get_mut(param.offset..).unwrap_or_default().as_chunks_mut().0;
            for (channel, (slot, number)) in slots.iter_mut().zip(self.get(param)).enumerate() {
                *slot = match (param.control, param.scalar) {
                    (Control::Color, _) if channel < 3 => linear_from_srgb(number as f32 / 255.0).to_le_bytes(),
                    (Control::Color, _) => (number as f32 / 255.0).to_le_bytes(),
                    (_, ScalarKind::Float) => (number as f32).to_le_bytes(),
                    _ => (number as i64 as u32).to_le_bytes(),
                };
            }
        }
        bytes
    }
}
