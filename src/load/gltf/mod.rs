//! glTF 2.0, as JSON or in a GLB container.

mod data;
mod meshopt;
mod nodes;
mod paint;
mod primitive;
mod schema;

use std::collections::HashMap;

use data::Data;
use glam::DAffine3;
use nodes::Tree;
use paint::{Paint, Paints};
use primitive::Pose;
use schema::{Document, Versioned, item};
use serde_json::Value;

use super::{
    error::Parsed,
    model::Draft,
    soup::{self, Soup},
    text,
};

const UNDERSTOOD: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
];
/// An extension with one of these in its name changes how things look, and not where they are.
const ONLY_LOOKS: [&str; 8] = ["material", "texture", "light", "technique", "animation", "audio", "xmp", "interactiv"];

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let (json, chunk) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    // An older file's JSON has another shape, and its version says why.
    let document: Document = text::json(json).or_else(|cause| {
        text::json::<Versioned>(json).map_or(Ok(()), |versioned| check_version(&versioned.asset))?;
        let mut value = text::json(json)?;
        make_whole(&mut value);
        serde_json::from_value(value).map_err(|_| cause)
    })?;
    check_version(&document.asset)?;
    for name in document.extensions_required.iter().filter(|name| !UNDERSTOOD.contains(&name.as_str())) {
        if !ONLY_LOOKS.iter().any(|word| name.to_lowercase().contains(word)) {
            return Err(format!("it requires the extension {name}, which is not supported and may affect geometry"));
        }
        draft.warn(format!("it requires the extension {name}, which is not supported, so it may look different"));
    }

    let data = Data::new(&document, draft.source, chunk);
    let tree = Tree::new(&document)?;
    let nodes = || tree.shown.iter().filter_map(|&index| Some((index, document.nodes[index].mesh?)));
    let mut reader =
        Reader { data: &data, tree: &tree, paints: Paints::default(), soups: HashMap::new(), triangles: 0 };
    let mut parts = 0usize;
    for (index, _) in nodes() {
        parts = parts.saturating_add(nodes::instance_count(&document, &document.nodes[index])?);
    }
    super::source::Limit::OBJECTS.check(parts as u64)?;
    nodes()
        .try_for_each(|(index, mesh)| reader.node(index, mesh, draft).map_err(|cause| format!("node {index}: {cause}")))
}

/// glTF allows an integer to be written as `3.0`.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(entries) => entries.values_mut().for_each(make_whole),
        _ => value
            .as_f64()
            .filter(|&number| number == f64::from(number as u32))
            .into_iter()
            .for_each(|number| *value = (number as u32).into()),
    }
}

fn check_version(asset: &Option<schema::Asset>) -> Parsed<()> {
    let version = asset.as_ref().ok_or("this JSON has no \"asset\", so it is not glTF")?.version.to_string();
    let supported = version.trim_start_matches('"').starts_with('2');
    if supported { Ok(()) } else { Err(format!("glTF version {version} is not supported, only 2")) }
}

/// A GLB file's JSON, and its binary chunk if it has one.
fn chunks(bytes: &[u8]) -> Parsed<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(|rest| rest.first_chunk()).map(|&word| u32::from_le_bytes(word) as usize);
        word.ok_or_else(|| format!("byte {}: the file ends within a GLB header", bytes.len()))
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(format!("GLB version {version} is not supported, only 2"));
    } else if length > bytes.len() {
        return Err(format!("byte 8: the header claims {length} bytes, but the file ends after {}", bytes.len()));
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= length {
        let size = word(at)?;
        let chunk = bytes[at + 8..].get(..size);
        let chunk = chunk.ok_or_else(|| format!("byte {at}: a chunk claims {size} bytes, more than the file holds"))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + size;
    }
    Ok((json.ok_or("byte 12: the GLB file has no JSON chunk")?, binary))
}

struct Reader<'a, 'd> {
    data: &'a Data<'d>,
    tree: &'a Tree,
    paints: Paints,
    /// The soup for each mesh, skin and set of weights, so that nodes share what they can.
    soups: HashMap<(usize, Option<usize>, Vec<u64>), usize>,
    triangles: usize,
}

impl Reader<'_, '_> {
    fn node(&mut self, index: usize, mesh_index: usize, draft: &mut Draft) -> Parsed<()> {
        let node = &self.data.document.nodes[index];
        let mesh = item(&self.data.document.meshes, mesh_index, "mesh")?;
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        let skin = node.skin.filter(|_| mesh.primitives.iter().any(|each| each.attributes.contains_key("JOINTS_0")));
        let key = (mesh_index, skin, weights.iter().map(|weight| weight.to_bits()).collect());
        let soup = *self.soups.entry(key).or_insert(draft.soups.len());
        if soup == draft.soups.len() {
            let joints = skin.map_or(Ok(Vec::new()), |skin| self.tree.joints(self.data, skin))?;
            let mut soup = Soup::default();
            for (number, primitive) in mesh.primitives.iter().enumerate() {
                let added = self.primitive(primitive, &Pose { weights, joints: &joints }, &mut soup, draft);
                added.map_err(|cause| format!("mesh {mesh_index}, primitive {number}: {cause}"))?;
            }
            draft.soups.push(soup);
        }
        // A skin's joints place its vertices, and the node's own transform does not.
        let place = if skin.is_some() { DAffine3::IDENTITY } else { self.tree.places[index] };
        let name = if node.name.is_empty() { &mesh.name } else { &node.name };
        let instances = nodes::instances(self.data, node)?;
        draft.parts.extend(instances.into_iter().map(|instance| (name.clone(), soup, place * instance)));
        Ok(())
    }

    fn primitive(
        &mut self,
        primitive: &schema::Primitive,
        pose: &Pose,
        soup: &mut Soup,
        draft: &mut Draft,
    ) -> Parsed<()> {
        let [points, lines, triangles] = primitive::counts(self.data, primitive)?;
        draft.points = draft.points.saturating_add(points);
        draft.lines = draft.lines.saturating_add(lines);
        self.triangles = self.triangles.saturating_add(triangles);
        soup::check_triangles(self.triangles)?;
        if triangles == 0 {
            return Ok(());
        }
        let paint = match primitive.material {
            Some(material) => self.paints.get(material, self.data, draft)?,
            None => Paint::plain(primitive.attributes.contains_key("COLOR_0")),
        };
        primitive::add(self.data, primitive, pose, &paint, soup, draft)
    }
}
