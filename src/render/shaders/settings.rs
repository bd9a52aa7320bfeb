//! The values that the user gave the shaders' parameters, and `params.json`, which keeps them.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Number, Value, json};

use super::params::{Control, Param};
use crate::{
    load::{self, LoadError},
    render::interface::PARAMS_BYTES,
    world::{format_color, write_atomically},
};

pub(crate) const SETTINGS_FILE: &str = "params.json";
const VERSION: u32 = 1;

/// The values that differ from the defaults, by name. Those of fields that are gone are kept, since an edit
/// may bring them back.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Settings {
    values: Map<String, Value>,
    /// The file's other keys.
    others: Map<String, Value>,
}

/// What every version of the file has. It is read first, since a later version may have changed all else.
#[derive(Deserialize)]
struct Header {
    version: f64,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: Number,
    values: Map<String, Value>,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl Settings {
    /// A folder with no such file has the defaults.
    pub fn open(folder: &Path) -> Result<Self, LoadError> {
        let path = folder.join(SETTINGS_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let document: Value = load::json(&load::read(&path)?).map_err(|cause| LoadError::new(&path, cause))?;
        let malformed = |_| LoadError::new(&path, "it needs a \"version\" and an object of \"values\"");
        let Header { version } = Header::deserialize(&document).map_err(malformed)?;
        if version > f64::from(VERSION) {
            let cause = format!("its version is {version}, but this raypick reads up to {VERSION}");
            return Err(LoadError::new(&path, cause));
        }
        let File { values, others, .. } = File::deserialize(document).map_err(malformed)?;
        Ok(Self { values, others })
    }

    pub fn save(&self, folder: &Path) -> Result<(), LoadError> {
        let file = File { version: VERSION.into(), values: self.values.clone(), others: self.others.clone() };
        write_atomically(&folder.join(SETTINGS_FILE), format!("{:#}\n", json!(file)).as_bytes())
    }

    /// Why each stored value that does not fit its field is not used.
    pub fn faults<'a>(&'a self, params: &'a [Param]) -> impl Iterator<Item = String> {
        self.values.iter().filter_map(|(name, value)| match find(params, name) {
            Some(param) => param.parse(&value.to_string()).err(),
            None => Some(format!("the shaders have no parameter `{name}`")),
        })
    }

    /// The user's value if there is one that fits, or else the default.
    pub fn get(&self, param: &Param) -> Vec<f64> {
        let own = self.values.get(&param.name).and_then(|value| param.parse(&value.to_string()).ok());
        own.unwrap_or_else(|| param.default.clone())
    }

    pub(in crate::render) fn get_by_name(&self, params: &[Param], name: &str) -> Option<Vec<f64>> {
        find(params, name).map(|param| self.get(param))
    }

    pub fn set(&mut self, param: &Param, numbers: &[f64]) {
        let value = match (param.control, numbers) {
            (Control::Checkbox, _) => json!(numbers[0] != 0.0),
            (Control::Color, _) => json!(format_color(&Vec::from_iter(numbers.iter().map(|&channel| channel as u8)))),
            (Control::Slider { .. }, [number]) => json!(number),
            (Control::Slider { .. }, _) => json!(numbers),
        };
        self.values.insert(param.name.clone(), value);
    }

    /// Sets a value from `NAME=VALUE`.
    pub fn assign(&mut self, params: &[Param], assignment: &str) -> Result<(), String> {
        let (name, text) = assignment.split_once('=').ok_or("write NAME=VALUE")?;
        let Some(param) = find(params, name.trim()) else {
            let names: Vec<_> = params.iter().map(|param| param.name.as_str()).collect();
            return Err(format!("the shaders have no parameter `{name}`, only {}", names.join(", ")));
        };
        self.set(param, &param.parse(text)?);
        Ok(())
    }

    pub fn reset(&mut self) {
        self.values.clear();
    }

    /// The content of the shaders' `params`.
    pub(in crate::render) fn bytes(&self, params: &[Param]) -> Vec<u8> {
        let mut bytes = vec![0; PARAMS_BYTES];
        for param in params {
            param.write(&self.get(param), &mut bytes);
        }
        bytes
    }
}

fn find<'a>(params: &'a [Param], name: &str) -> Option<&'a Param> {
    params.iter().find(|param| param.name == name)
}
