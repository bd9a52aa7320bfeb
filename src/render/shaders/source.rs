//! WGSL files, built in or from a folder, and their joining by `#include`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use super::{
    built_in::{self, Example},
    error::ShaderError,
    joined::{Joined, Origin},
    textures::{self, Declaration, ImageFile, TextureFile},
};
use crate::load::{self, LoadError};

/// The files of a shader folder at one moment. Any that it lacks is the built-in one.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Sources {
    folder: PathBuf,
    /// Each file's text, or why it could not be read.
    pub(super) files: BTreeMap<String, Result<String, String>>,
    /// The textures that the files in use declare, in the order of their bindings.
    pub(super) textures: Vec<TextureFile>,
}

impl Sources {
    pub fn read(folder: &Path) -> Result<Self, LoadError> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(folder).map_err(|error| LoadError::new(folder, error))?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".wgsl") && !name.starts_with('.') {
                files.insert(name, load::read_text(&entry.path()).map_err(|error| error.cause().into()));
            }
        }
        Ok(Self::new(folder.into(), files, |name| ImageFile::on_disk(folder.join(name))))
    }

    pub fn of_example(example: &'static Example) -> Self {
        let files = BTreeMap::from([(example.file.into(), Ok(example.text.into()))]);
        let image =
            |name: &str| example.images.iter().find(|(own, _)| *own == name).map_or(&[][..], |(_, bytes)| bytes);
        Self::new(example.name.into(), files, |name| ImageFile::BuiltIn(image(name)))
    }

    fn new(
        folder: PathBuf,
        files: BTreeMap<String, Result<String, String>>,
        image: impl Fn(&str) -> ImageFile,
    ) -> Self {
        let mut sources = Self { folder, files, textures: Vec::new() };
        for (file, text) in &sources.files {
            if built_in::text(file).is_none() && !sources.is_included(file) {
                continue;
            }
            for (line, number) in text.as_deref().unwrap_or_default().lines().zip(1..) {
                if let Some(declared) = Declaration::on(line)
                    && sources.slot_of(&declared).is_none()
                {
                    let image = image(declared.name);
                    sources.textures.push(TextureFile::new(&declared, image, sources.label(file), number));
                }
            }
        }
        sources
    }

    /// A folder that has no files, or that is gone.
    pub fn none_in(folder: &Path) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The path of each of the folder's shaders and textures.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let names = self.files.keys().chain(self.textures.iter().map(|texture| &texture.name));
        names.map(|name| self.folder.join(name))
    }

    /// Marks the files of `earlier` that are gone. Falling back to the built-in one would hide the accident.
    pub fn missing_from(mut self, earlier: &Self) -> Self {
        let deleted = "the file was deleted; put it back, or restart to use the built-in one";
        for name in earlier.files.keys().filter(|name| built_in::text(name).is_some()) {
            self.files.entry(name.clone()).or_insert(Err(deleted.into()));
        }
        self
    }

    /// Whether a file is the built-in one, or a copy of it.
    pub(super) fn is_unedited(&self, name: &str) -> bool {
        match (self.text(name), built_in::text(name)) {
            (Some(Ok(own)), Some(built_in)) => own.lines().eq(built_in.lines()),
            _ => false,
        }
    }

    /// Whether any file of the folder includes this one.
    pub(super) fn is_included(&self, name: &str) -> bool {
        self.files.values().flatten().flat_map(|text| text.lines()).any(|line| included_by(line) == Some(name))
    }

    /// Whether the built-in file of this name has `word`, and the folder's has not.
    pub(super) fn is_older(&self, name: &str, word: &str) -> bool {
        built_in::text(name).is_some_and(|text| text.contains(word)) && !self.has_text(name, word)
    }

    pub(super) fn has_text(&self, name: &str, part: &str) -> bool {
        self.text(name).is_some_and(|text| text.is_ok_and(|text| text.contains(part)))
    }

    /// What to tell a user whose files with these names are too old for `feature`.
    pub(super) fn advice_for_older(&self, names: &[&str], feature: &str) -> String {
        let command = format!("raypick shaders export {} {}", self.folder.display(), names.join(" "));
        format!("{feature} needs a newer {}; export again with `{command}`", names.join(", "))
    }

    /// Some files with all that they include, each once.
    pub(super) fn join(&self, names: &[&str]) -> Result<Joined, ShaderError> {
        let mut joined = Joined::new(self.label(names[0]));
        let mut seen = BTreeSet::new();
        for name in names {
            self.append(name, &mut joined, &mut seen)?;
        }
        Ok(joined)
    }

    fn append(&self, name: &str, joined: &mut Joined, seen: &mut BTreeSet<String>) -> Result<(), ShaderError> {
        if !seen.insert(name.into()) {
            return Ok(());
        }
        let file = self.label(name);
        let is_own = !self.is_unedited(name);
        let origin = |line: usize| Origin { file: file.clone(), line, is_own };
        let text = self.text(name).unwrap_or(Err("there is no such file"));
        let text = text.map_err(|cause| ShaderError::of_file(&file, cause))?;
        if text.trim().is_empty() {
            return Err(ShaderError::of_file(&file, "the file is empty"));
        }
        for (line, number) in text.lines().zip(1..) {
            let fault = |message: &str| ShaderError::within(&file, number, ("", line), message);
            if let Some(other) = included_by(line) {
                if self.text(other).is_none() {
                    return Err(fault("an #include must name a .wgsl file of this folder, in quotes"));
                }
                self.append(other, joined, seen)?;
                continue;
            }
            // The attributes get a line of their own, so that the columns of the user's stay as they are.
            if let Some(slot) = Declaration::on(line).and_then(|declared| self.slot_of(&declared)) {
                joined.push(&textures::attributes(slot, line).map_err(|cause| fault(&cause))?, origin(number));
            }
            joined.push(line, origin(number));
        }
        joined.end_file(origin(text.trim_end().lines().count()));
        Ok(())
    }

    fn slot_of(&self, declared: &Declaration) -> Option<usize> {
        self.textures.iter().position(|texture| texture.name == declared.name && texture.encoding == declared.encoding)
    }

    /// The text of a file or why it could not be read, if the file exists.
    pub(super) fn text(&self, name: &str) -> Option<Result<&str, &str>> {
        let own = self.files.get(name).map(|text| text.as_deref().map_err(String::as_str));
        own.or_else(|| built_in::text(name).map(Ok))
    }

    pub(super) fn label(&self, name: &str) -> String {
        if self.files.contains_key(name) {
            self.folder.join(name).display().to_string()
        } else {
            format!("<built-in>/{name}")
        }
    }
}

/// The name that an `#include` line gives. It is empty if that has no quotes.
fn included_by(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix("#include")?;
    Some(rest.split('"').nth(1).unwrap_or_default())
}
