//! 3MF: a ZIP archive of XML. Each mesh that its build reaches, through any components, becomes a part.

mod objects;
mod package;
mod properties;
mod xml;

use std::collections::HashMap;

use glam::DAffine3;
use objects::{Contents, Object, ObjectKey, Reference};
use package::{Package, key_of};

use super::draft::{Draft, Placement};
use crate::load::{error::Parsed, source::Limit};

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";
/// Components that nest deeper are taken to hold themselves.
const MAX_DEPTH: usize = 256;

/// The model entries that the build reaches, by [`key_of`] their paths.
struct Entries(HashMap<String, Contents>);

pub(super) fn read(bytes: &[u8], draft: &mut Draft) -> Parsed<()> {
    let mut package = Package::open(bytes)?;
    let root = key_of(&package.root_model()?);
    let entries = Entries::read(&root, &mut package, draft)?;
    let Contents { items, unit, metadata, .. } = &entries.0[&root];
    draft.unit = *unit;
    draft.properties = metadata.clone();
    Limit::OBJECTS.check(entries.count(items, 0, &mut HashMap::new())?)?;
    entries.place(items, Parent { node: None, name: "", model_from_parent: DAffine3::IDENTITY }, draft)
}

#[derive(Clone, Copy)]
struct Parent<'a> {
    /// The nearest node above in the draft's tree, and its name.
    node: Option<usize>,
    name: &'a str,
    model_from_parent: DAffine3,
}

impl Entries {
    fn read(root: &str, package: &mut Package, draft: &mut Draft) -> Parsed<Self> {
        let mut entries = HashMap::new();
        let mut pending = vec![root.to_owned()];
        while let Some(entry) = pending.pop() {
            if entries.contains_key(&entry) {
                continue;
            }
            let contents = Contents::read(&entry, package, draft)?;
            let components = contents.objects.values().flat_map(|object| &object.components);
            // Only the root's build counts.
            let items = contents.items.iter().filter(|_| entry == root);
            pending.extend(components.chain(items).map(|reference| reference.object.entry.clone()));
            entries.insert(entry, contents);
        }
        Ok(Self(entries))
    }

    fn object(&self, ObjectKey { entry, id }: &ObjectKey) -> Parsed<&Object> {
        self.0[entry].objects.get(id).ok_or_else(|| format!("{entry} has no object {id}"))
    }

    /// How many objects some references come to, with all their components. `known` has those of the objects so far.
    fn count<'a>(
        &'a self,
        references: &'a [Reference],
        depth: usize,
        known: &mut HashMap<&'a ObjectKey, u64>,
    ) -> Parsed<u64> {
        let mut total: u64 = 0;
        for Reference { object, .. } in references {
            if !known.contains_key(object) {
                check_depth(object, depth)?;
                let below = self.count(&self.object(object)?.components, depth + 1, known)?;
                known.insert(object, below.saturating_add(1));
            }
            total = total.saturating_add(known[object]);
        }
        Ok(total)
    }

    /// An object with no name has that of the nearest one above it. The references must have been counted.
    fn place(&self, references: &[Reference], parent: Parent, draft: &mut Draft) -> Parsed<()> {
        let mut pending = Vec::from_iter(references.iter().rev().map(|reference| (reference, parent)));
        while let Some((reference, parent)) = pending.pop() {
            let object = self.object(&reference.object)?;
            let model_from_part = parent.model_from_parent * reference.parent_from_object;
            let name = if object.name.is_empty() { parent.name } else { &object.name };
            let mut node = parent.node;
            if let Some(mesh) = object.mesh {
                let own = draft.add_node_with(parent.node, name, object.metadata.clone());
                draft.placements.push(Placement::still(own, mesh, model_from_part));
                node = Some(own);
            } else if !object.name.is_empty() {
                node = Some(draft.add_node_with(parent.node, name, object.metadata.clone()));
            }
            let as_parent = Parent { node, name, model_from_parent: model_from_part };
            pending.extend(object.components.iter().rev().map(|component| (component, as_parent)));
        }
        Ok(())
    }
}

fn check_depth(object: &ObjectKey, depth: usize) -> Parsed<()> {
    if depth > MAX_DEPTH {
        return Err(format!("object {} holds itself, or lies in over {MAX_DEPTH} levels of components", object.id));
    }
    Ok(())
}
