//! All objects as one tree: the entries of a scene file, and below each the nodes of its model.

use std::ops::Range;

use super::{document::World, entry::EntryModel};

/// Its rows are in the order of a list that is opened all the way. A node with no object below it has no row.
#[derive(Default)]
pub(crate) struct Tree {
    pub rows: Vec<Row>,
    /// The indices of the objects, in the order of their rows.
    objects: Vec<usize>,
}

pub(crate) struct Row {
    label: Label,
    pub depth: usize,
    /// The number of the first row that is not below it.
    pub end: usize,
    /// Its own object and those below it, as places in [`Tree::objects`].
    pub span: Range<usize>,
}

#[derive(Clone, Copy)]
enum Label {
    Object(usize),
    Entry(usize),
    Node { entry: usize, node: usize },
}

/// Lists that are read one after another, since a million small ones would take long to make.
struct Lists(Vec<(usize, usize)>);

impl Lists {
    fn new(pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_unstable();
        Self(pairs)
    }

    fn of(&self, key: usize) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        let [start, end] = [key, key + 1].map(|key| self.0.partition_point(|pair| pair.0 < key));
        self.0[start..end].iter().map(|pair| pair.1)
    }
}

impl Row {
    pub fn object(&self) -> Option<usize> {
        if let Label::Object(index) = self.label { Some(index) } else { None }
    }

    /// An object's is its own, without that of its entry.
    pub fn name<'a>(&self, world: &'a World) -> &'a str {
        let model_of = |entry: usize| world.entries[entry].model.as_ref();
        match self.label {
            Label::Object(index) => {
                let item = &world.items[index];
                let entry_name = item.source.and_then(|source| model_of(source.entry)).map_or("", |model| &model.name);
                item.name.strip_prefix(entry_name).and_then(|rest| rest.strip_prefix('/')).unwrap_or(&item.name)
            }
            Label::Entry(entry) => model_of(entry).map_or("", |model| &model.name),
            Label::Node { entry, node } => model_of(entry).map_or("", |model| model.tree.name(node)),
        }
    }
}

impl Tree {
    pub fn of(world: &World) -> Self {
        let mut tree = Self::default();
        let indices = Vec::from_iter(0..world.items.len());
        let entry_of = |index: usize| world.items[index].source.map(|source| source.entry);
        for objects in indices.chunk_by(|&a, &b| entry_of(a) == entry_of(b)) {
            match entry_of(objects[0]).and_then(|entry| Some((entry, world.entries[entry].model.as_ref()?))) {
                Some((entry, model)) if objects.len() > 1 => tree.add_model(world, entry, model, objects),
                _ => objects.iter().for_each(|&index| tree.add(Label::Object(index), 0)),
            }
        }
        tree.close_rows();
        tree
    }

    pub fn objects(&self) -> &[usize] {
        &self.objects
    }

    fn add(&mut self, label: Label, depth: usize) {
        self.rows.push(Row { label, depth, end: 0, span: self.objects.len()..0 });
        if let Label::Object(index) = label {
            self.objects.push(index);
        }
    }

    fn add_model(&mut self, world: &World, entry: usize, model: &EntryModel, objects: &[usize]) {
        let nodes = &model.tree;
        let node_of = |index: usize| Some(model.parts[world.items[index].source?.part?].node);
        let own_objects = Lists::new(objects.iter().filter_map(|&index| Some((node_of(index)?, index))));
        let mut is_needed = vec![false; nodes.len()];
        for &(mut node, _) in &own_objects.0 {
            while !std::mem::replace(&mut is_needed[node], true) {
                node = nodes.parent(node).unwrap_or(node);
            }
        }
        // The roots are listed as the children of a node past the last.
        let needed = (0..nodes.len()).filter(|&node| is_needed[node]);
        let children = Lists::new(needed.map(|node| (nodes.parent(node).unwrap_or(nodes.len()), node)));

        let top = usize::from(!model.name.is_empty());
        if top > 0 {
            self.add(Label::Entry(entry), 0);
        }
        let mut pending = Vec::from_iter(children.of(nodes.len()).rev().map(|node| (node, top)));
        while let Some((node, depth)) = pending.pop() {
            let is_group = own_objects.of(node).len() != 1;
            if is_group {
                self.add(Label::Node { entry, node }, depth);
            }
            own_objects.of(node).for_each(|index| self.add(Label::Object(index), depth + usize::from(is_group)));
            pending.extend(children.of(node).rev().map(|child| (child, depth + 1)));
        }
    }

    /// A row ends at the next that is no deeper.
    fn close_rows(&mut self) {
        for number in (0..self.rows.len()).rev() {
            let mut end = number + 1;
            while let Some(below) = self.rows.get(end).filter(|next| next.depth > self.rows[number].depth) {
                end = below.end;
            }
            self.rows[number].end = end;
            self.rows[number].span.end = self.rows.get(end).map_or(self.objects.len(), |next| next.span.start);
        }
    }
}

impl World {
    /// What an object's file says of its node, of the nodes above that, and of the whole model.
    pub fn properties(&self, index: usize) -> impl Iterator<Item = &(String, String)> {
        let place = self.items[index]
            .source
            .and_then(|source| Some((self.entries[source.entry].model.as_ref()?, source.part?)));
        place.into_iter().flat_map(|(model, part)| {
            let nodes = std::iter::successors(Some(model.parts[part].node), |&node| model.tree.parent(node));
            nodes.flat_map(|node| model.tree.properties(node)).chain(model.properties.iter())
        })
    }
}
