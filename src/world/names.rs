//! The names of objects, and which objects a name, a path or a glob stands for.
//!
//! An object has one name, which no other has. A part of a model also answers to its path in the model's tree, and to
//! the name or path of anything above it there. A scene file's entry stands above the whole tree.

use std::collections::{BTreeSet, HashMap};

use super::{document::World, entry::EntryModel};
use crate::load::{Names, NoMatch, NodeTree};

impl World {
    /// The indices of the objects that answer to `text`. There is at least one.
    pub fn find(&self, text: &str) -> Result<BTreeSet<usize>, NoMatch> {
        let found = self.answering_to(text);
        if !found.is_empty() {
            return Ok(found);
        }
        // Some letters of the name that is meant may not have been saved as UTF-8.
        let all_names = self.all_names();
        let place = Names::new(all_names.iter().copied()).find(text)?;
        let found = self.answering_to(all_names[place]);
        if found.is_empty() { Err(NoMatch::Missing) } else { Ok(found) }
    }

    /// `name`, or if an object has that, `name#2` and so on.
    pub(super) fn unused_name(&self, name: &str) -> String {
        let mut names = Vec::from_iter(self.items.iter().map(|item| item.name.clone()));
        names.push(name.into());
        make_unique(names.iter_mut());
        names.pop().unwrap_or_default()
    }

    fn all_names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.items.iter().map(|item| item.name.as_str()));
        for model in self.entries.iter().filter_map(|entry| entry.model.as_ref()) {
            names.push(&model.name);
            names.extend((0..model.tree.len()).map(|node| model.tree.name(node)));
        }
        names
    }

    fn answering_to(&self, text: &str) -> BTreeSet<usize> {
        let is_own_name = self.items.iter().any(|item| item.name == text);
        let pattern = Pattern::new(text, is_own_name);
        let mut found = BTreeSet::from_iter((0..self.items.len()).filter(|&at| pattern.matches(&self.items[at].name)));
        for (entry, objects) in self.parts_by_entry() {
            let Some(model) = &self.entries[entry].model else { continue };
            let in_tree = find_in_tree(model, &objects, &pattern, &found);
            found.extend(in_tree);
        }
        found
    }

    fn parts_by_entry(&self) -> HashMap<usize, Vec<PartObject>> {
        let mut by_entry = HashMap::<usize, Vec<PartObject>>::new();
        for (index, item) in self.items.iter().enumerate() {
            if let Some(source) = item.source
                && let Some(part) = source.part
                && let Some(model) = &self.entries[source.entry].model
            {
                by_entry.entry(source.entry).or_default().push(PartObject { index, node: model.parts[part].node });
            }
        }
        by_entry
    }
}

/// An object that is a part of a model.
struct PartObject {
    index: usize,
    /// Its node in the model's tree.
    node: usize,
}

/// Those of one entry's objects whose path matches, or that hang below a match or below one of `found_by_name`.
fn find_in_tree(
    model: &EntryModel,
    objects: &[PartObject],
    pattern: &Pattern,
    found_by_name: &BTreeSet<usize>,
) -> Vec<usize> {
    // An entry with only one part has given that part its name, and so is not its parent.
    if model.parts.len() > 1 && !model.name.is_empty() && pattern.matches(&model.name) {
        return objects.iter().map(|object| object.index).collect();
    }
    let tree = &model.tree;
    let mut is_match = Vec::from_iter((0..tree.len()).map(|node| pattern.matches_path(&model.name, tree, node)));
    if pattern.is_own_name {
        // `lid` means the object of that name. It must not also take `lid#2`, which the file calls `lid` too.
        for object in objects {
            is_match[object.node] = false;
        }
    }

    let mut takes_children = is_match.clone();
    for object in objects.iter().filter(|object| found_by_name.contains(&object.index)) {
        takes_children[object.node] = true;
    }
    // A parent comes before its children, so one pass reaches any depth.
    for node in 0..tree.len() {
        if tree.parent(node).is_some_and(|parent| takes_children[parent]) {
            is_match[node] = true;
            takes_children[node] = true;
        }
    }
    objects.iter().filter(|object| is_match[object.node]).map(|object| object.index).collect()
}

/// What the user has asked for.
struct Pattern<'a> {
    text: &'a str,
    /// Whether `text` is exactly the name of some object. It is then no glob, whatever characters it holds.
    is_own_name: bool,
    glob: Option<glob::Pattern>,
}

impl<'a> Pattern<'a> {
    fn new(text: &'a str, is_own_name: bool) -> Self {
        let glob = if is_own_name { None } else { glob::Pattern::new(text).ok() };
        Self { text, is_own_name, glob }
    }

    fn matches(&self, name: &str) -> bool {
        name == self.text || self.glob.as_ref().is_some_and(|glob| glob.matches(name))
    }

    /// Whether it matches the end of a node's path, with or without the entry's name in front.
    fn matches_path(&self, entry_name: &str, tree: &NodeTree, node: usize) -> bool {
        let steps = count_steps(self.text);
        if self.matches(&end_of_path(tree, node, steps)) {
            return true;
        }
        let steps_below_entry = steps.saturating_sub(count_steps(entry_name));
        !entry_name.is_empty()
            && steps_below_entry > 0
            && self.matches(&format!("{entry_name}/{}", end_of_path(tree, node, steps_below_entry)))
    }
}

fn count_steps(path: &str) -> usize {
    path.split('/').count()
}

/// The last `steps` steps of a node's path, or all if it has fewer. A name that holds a slash is never cut.
fn end_of_path(tree: &NodeTree, node: usize, steps: usize) -> String {
    let mut names = Vec::new();
    let mut steps_taken = 0;
    for name in tree.names_upwards(node) {
        names.push(name);
        steps_taken += count_steps(name);
        if steps_taken >= steps {
            break;
        }
    }
    names.reverse();
    names.join("/")
}

/// As [`make_unique`], but the names that are marked have their turn last, and so change no other.
pub(super) fn make_unique_in_turns<'a>(names: impl Iterator<Item = (&'a mut String, bool)>) {
    let (last, mut first): (Vec<_>, Vec<_>) = names.partition(|&(_, is_last)| is_last);
    make_unique(first.iter_mut().map(|(name, _)| &mut **name));
    if !last.is_empty() {
        make_unique(first.into_iter().chain(last).map(|(name, _)| name));
    }
}

/// Gives repeats `#2`, `#3` and so on, past any number that another name already has.
fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>) {
    let names = Vec::from_iter(names);
    // For each name as it was given, the number of its latest use.
    let mut latest: HashMap<String, usize> = names.iter().map(|name| (name.to_string(), 0)).collect();
    for name in names {
        let mut number = latest[name.as_str()] + 1;
        while number > 1 && latest.contains_key(&format!("{name}#{number}")) {
            number += 1;
        }
        *latest.get_mut(name.as_str()).expect("every name is a key") = number;
        if number > 1 {
            *name = format!("{name}#{number}");
        }
    }
}
