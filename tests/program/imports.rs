//! Which source file uses which, read from the text. A path counts for the file that defines its item, however many
//! re-exports lie between.

use std::collections::{BTreeMap, BTreeSet};

/// A path as it is written, or the path of a module from the crate's root.
type Path = Vec<String>;

/// Far more re-exports than any item passes through. It ends the search at `use name::{self}` of another crate.
const MAX_HOPS: usize = 16;
const ITEM_KEYWORDS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];

#[derive(Default)]
struct File {
    name: String,
    items: BTreeSet<String>,
    /// What each name that a `use` brings in stands for.
    imported: BTreeMap<String, Path>,
    /// The modules of `use module::*`.
    globs: Vec<Path>,
    /// The paths that the file depends on: those of its code and its private imports, but not its re-exports.
    mentions: BTreeSet<Path>,
}

/// The files of a crate, by the paths of their modules.
pub struct Imports(BTreeMap<Path, File>);

enum Target {
    Module(Path),
    /// An item that this module's file defines.
    Item(Path),
}

impl Imports {
    /// `files` gives the text of each file by its path within `src`, such as `pick/mod.rs`.
    pub fn read(files: &BTreeMap<String, String>) -> Self {
        let module_of = |name: &str| {
            let segments = name.trim_end_matches(".rs").split('/');
            segments.filter(|segment| !["mod", "lib"].contains(segment)).map(String::from).collect()
        };
        Self(files.iter().map(|(name, text)| (module_of(name), File::read(name, text))).collect())
    }

    /// Each group of files that all use each other, directly or not.
    pub fn circles(&self) -> BTreeSet<Vec<&str>> {
        let uses: BTreeMap<&str, _> = self.0.keys().map(|module| (self.name(module), self.used_by(module))).collect();
        let reached: BTreeMap<&str, _> = uses.keys().map(|&file| (file, reached_from(&uses, file))).collect();
        let circle_of =
            |file: &str| Vec::from_iter(reached[file].iter().copied().filter(|to| reached[to].contains(file)));
        uses.keys().map(|file| circle_of(file)).filter(|circle| !circle.is_empty()).collect()
    }

    /// How many pairs of files there are of which the first uses the second.
    pub fn count(&self) -> usize {
        self.0.keys().map(|module| self.used_by(module).len()).sum()
    }

    fn name(&self, module: &Path) -> &str {
        &self.0[module].name
    }

    fn used_by(&self, module: &Path) -> BTreeSet<&str> {
        let mut used = BTreeSet::new();
        for path in &self.0[module].mentions {
            if let Some(Target::Item(other)) = self.resolve(module, path, MAX_HOPS)
                && other != *module
            {
                used.insert(self.name(&other));
            }
        }
        used
    }

    /// What `path` stands for in `module`, unless that is local or of another crate.
    fn resolve(&self, module: &Path, path: &[String], hops: usize) -> Option<Target> {
        let hops = hops.checked_sub(1)?;
        let mut current = module.clone();
        for (place, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => current.clear(),
                "super" => drop(current.pop()),
                "self" => {}
                name => match self.look_up(&current, name, place + 1 == path.len(), hops)? {
                    Target::Module(inner) => current = inner,
                    item => return Some(item),
                },
            }
        }
        Some(Target::Module(current))
    }

    /// A module and a function can share a name. Only the last segment of a path can be the function.
    fn look_up(&self, module: &Path, name: &str, is_last: bool, hops: usize) -> Option<Target> {
        let file = self.0.get(module)?;
        let child = [&module[..], &[name.into()]].concat();
        let is_child = self.0.contains_key(&child);
        if is_child && !is_last {
            Some(Target::Module(child))
        } else if let Some(path) = file.imported.get(name) {
            self.resolve(module, path, hops)
        } else if file.items.contains(name) {
            Some(Target::Item(module.clone()))
        } else if is_child {
            Some(Target::Module(child))
        } else {
            // A glob of an enum's variants, or of another crate, would lead back here.
            let mut globs = file.globs.iter().filter(|glob| glob[0] != name);
            globs.find_map(|glob| self.resolve(module, &[&glob[..], &[name.into()]].concat(), hops.min(MAX_HOPS / 4)))
        }
    }
}

fn reached_from<'a>(uses: &BTreeMap<&'a str, BTreeSet<&'a str>>, start: &str) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut waiting = Vec::from_iter(&uses[start]);
    while let Some(&file) = waiting.pop() {
        if reached.insert(file) {
            waiting.extend(&uses[file]);
        }
    }
    reached
}

impl File {
    fn read(name: &str, text: &str) -> Self {
        let mut file = Self { name: name.into(), ..Self::default() };
        let without_tests = text.split("\nmod tests {").next().unwrap_or_default();
        let tokens = tokens(without_tests);
        let mut depth = 0;
        let mut at = 0;
        while at < tokens.len() {
            let before = at.checked_sub(1).map_or("", |before| tokens[before]);
            match tokens[at] {
                "{" => depth += 1,
                "}" => depth -= 1,
                "use" if tokens[at + 1] != "<" => {
                    let is_reexport = before == "pub" || before == ")";
                    at = file.read_use(&tokens, at + 1, Path::new(), is_reexport);
                    continue;
                }
                name if depth == 0 && ITEM_KEYWORDS.contains(&before) => _ = file.items.insert(name.into()),
                name if is_name(name) && ![".", "::", "mod"].contains(&before) => {
                    file.mentions.insert(path_at(&tokens[at..]));
                }
                _ => {}
            }
            at += 1;
        }
        file
    }

    /// Reads one tree of a `use` that starts at `at` and lies within `path`, and returns where it ends.
    fn read_use(&mut self, tokens: &[&str], mut at: usize, mut path: Path, is_reexport: bool) -> usize {
        while tokens[at + 1] == "::" && tokens[at] != "{" {
            path.push(tokens[at].into());
            at += 2;
        }
        match tokens[at] {
            "{" => {
                at += 1;
                while tokens[at] != "}" {
                    at = self.read_use(tokens, at, path.clone(), is_reexport);
                    at += usize::from(tokens[at] == ",");
                }
            }
            "*" => self.globs.push(path),
            last => {
                if last != "self" {
                    path.push(last.into());
                }
                let mut name = path[path.len() - 1].clone();
                if tokens[at + 1] == "as" {
                    at += 2;
                    name = tokens[at].into();
                }
                if !is_reexport {
                    self.mentions.insert(path.clone());
                }
                self.imported.insert(name, path);
            }
        }
        at + 1
    }
}

/// The path that `tokens` begin with.
fn path_at(tokens: &[&str]) -> Path {
    let further = tokens[1..].chunks_exact(2).take_while(|pair| pair[0] == "::" && is_name(pair[1]));
    [tokens[0]].into_iter().chain(further.map(|pair| pair[1])).map(String::from).collect()
}

fn is_name(token: &str) -> bool {
    token.starts_with(is_in_name)
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Names, `::` and single signs, without comments, strings and characters.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return tokens };
        if let Some(length) = length_of_comment_or_literal(text) {
            text = &text[length..];
            continue;
        }
        let length = match first {
            ':' if text.starts_with("::") => 2,
            _ if is_in_name(first) => text.find(|character| !is_in_name(character)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
}

fn length_of_comment_or_literal(text: &str) -> Option<usize> {
    for (opening, closing) in [("//", "\n"), ("/*", "*/"), ("r#\"", "\"#"), ("r\"", "\"")] {
        if let Some(rest) = text.strip_prefix(opening) {
            return Some(rest.find(closing).map_or(text.len(), |end| opening.len() + end + closing.len()));
        }
    }
    let mut characters = text.char_indices();
    let (_, quote) = characters.next()?;
    // A lifetime begins as a character does, but has no closing quote.
    let is_character = quote == '\'' && (text[1..].starts_with('\\') || text.chars().nth(2) == Some('\''));
    if quote != '"' && !is_character {
        return None;
    }
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return Some(at + 1);
        } else if character == '\\' {
            characters.next();
        }
    }
    None
}
