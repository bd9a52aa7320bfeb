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
/// The key of the named sets of values. The first release keeps it as it does any that it does not know.
const PRESETS: &str = "presets";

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

    /// Its presets, with the values of another.
    pub fn with_values_of(&self, other: Self) -> Self {
        Self { values: other.values, others: self.others.clone() }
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
            (Control::Choice, _) => json!(param.labels[numbers[0] as usize]),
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

    pub fn reset_one(&mut self, param: &Param) {
        self.values.shift_remove(&param.name);
    }

    /// The name and the values of each preset.
    fn presets(&self) -> impl Iterator<Item = (&String, &Map<String, Value>)> {
        let presets = self.others.get(PRESETS).and_then(Value::as_object).into_iter().flatten();
        presets.filter_map(|(name, values)| Some((name, values.as_object()?)))
    }

    pub fn preset_names(&self) -> Vec<String> {
        self.presets().map(|(name, _)| name.clone()).collect()
    }

    /// The name of a preset that has just the values of now.
    pub fn current_preset(&self) -> Option<&str> {
        self.presets().find(|(_, values)| **values == self.values).map(|(name, _)| name.as_str())
    }

    pub fn apply_preset(&mut self, name: &str) -> Result<(), String> {
        let Some((_, values)) = self.presets().find(|(own, _)| *own == name) else {
            return Err(match self.preset_names().join(", ") {
                names if names.is_empty() => format!("{SETTINGS_FILE} has no presets"),
                names => format!("{SETTINGS_FILE} has no such preset, only {names}"),
            });
        };
        self.values = values.clone();
        Ok(())
    }

    /// Keeps the values of now under `name`.
    pub fn add_preset(&mut self, name: &str) -> Result<(), String> {
        let presets = self.others.entry(PRESETS).or_insert_with(|| json!({})).as_object_mut();
        let presets = presets.ok_or_else(|| format!("{SETTINGS_FILE} has something else under \"{PRESETS}\""))?;
        presets.insert(name.into(), self.values.clone().into());
        Ok(())
    }

    pub fn remove_preset(&mut self, name: &str) {
        if let Some(presets) = self.others.get_mut(PRESETS).and_then(Value::as_object_mut) {
            presets.shift_remove(name);
        }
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
