//! A file's `extras`, as properties. They stay text until here, so nothing in them can refuse the file.

use std::collections::HashMap;

use serde_json::Value;

use super::schema::{Document, Node, Unparsed};
use crate::load::model::metadata::{Metadata, Properties, nested_name};

/// A node with extras of its own needs a copy of its mesh's. Past this many bytes of copies, it has only its own.
const MOST_COPIED: usize = 1 << 27;

pub(super) fn of_file(document: &Document) -> Option<Properties> {
    let mut metadata = Metadata::default();
    if let Some(asset) = &document.asset {
        add(&mut metadata, "generator", &asset.generator);
        add(&mut metadata, "copyright", &asset.copyright);
        add(&mut metadata, "", &asset.extras);
    }
    add(&mut metadata, "", &document.extras);
    metadata.finish()
}

/// Gives nodes their properties, and reads each mesh's only once.
#[derive(Default)]
pub(super) struct NodeExtras {
    of_meshes: HashMap<usize, Option<Properties>>,
    copied: usize,
}

impl NodeExtras {
    /// Its own come before its mesh's.
    pub fn of(&mut self, node: &Node, document: &Document) -> Option<Properties> {
        let of_mesh = node.mesh.and_then(|mesh| self.of_mesh(mesh, document));
        if node.extras.is_none() {
            return of_mesh;
        }
        let mut metadata = Metadata::default();
        add(&mut metadata, "", &node.extras);
        if self.copied < MOST_COPIED {
            for property @ (name, value) in of_mesh.as_deref().unwrap_or_default() {
                self.copied += size_of_val(property) + name.len() + value.len();
                metadata.add(name, value);
            }
        }
        metadata.finish()
    }

    fn of_mesh(&mut self, mesh: usize, document: &Document) -> Option<Properties> {
        let extras = &document.meshes[mesh].extras;
        extras.as_ref()?;
        let read = || {
            let mut metadata = Metadata::default();
            add(&mut metadata, "", extras);
            metadata.finish()
        };
        self.of_meshes.entry(mesh).or_insert_with(read).clone()
    }
}

fn add(metadata: &mut Metadata, name: &str, json: &Unparsed) {
    if let Some(value) = json.as_ref().and_then(|json| serde_json::from_str(json.get()).ok()) {
        add_value(metadata, name, &value);
    }
}

/// A list of plain values is one property. Other lists and objects have one for each member.
fn add_value(metadata: &mut Metadata, name: &str, value: &Value) {
    let name_or_default = if name.is_empty() { "extras" } else { name };
    match value {
        _ if metadata.is_full() => {}
        Value::Null => {}
        Value::Object(members) => {
            members.iter().for_each(|(key, member)| add_value(metadata, &nested_name(name, key), member));
        }
        Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
            for (index, item) in items.iter().enumerate() {
                add_value(metadata, &nested_name(name_or_default, &index.to_string()), item);
            }
        }
        Value::Array(items) => metadata.add(name_or_default, &Vec::from_iter(items.iter().map(plain_text)).join(", ")),
        _ => metadata.add(name_or_default, &plain_text(value)),
    }
}

fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
